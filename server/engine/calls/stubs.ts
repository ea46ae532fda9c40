import type * as Ast from "../../language/ast.js";
import type { ForeignFunction, Module } from "../../language/program.js";
import type { Json } from "../../protocol/values.js";
import { derive, fork, type Context } from "../context.js";
import { read } from "../expressions/evaluate.js";
import { Binding, Scope, type Value } from "../expressions/scope.js";
import { bindParameters } from "./parameters.js";

/** What a test can stand in for: a prompt, a tool, or a built-in by its name. */
export type Stubbed = Ast.Declaration | ForeignFunction | string;

export class Stubs {
  private readonly clauses = new Map<unknown, Ast.StubClause>();

  constructor(
    test: Ast.TestDeclaration,
    readonly module: Module,
  ) {
    for (const clause of test.clauses) {
      if (clause.kind !== "stub") continue;
      const definition = module.scope.get(clause.name.text);
      const stubbed = definition?.kind === "declared" ? definition.declaration : definition;
      this.clauses.set(identityOf(stubbed ?? clause.name.text), clause);
    }
  }

  find(stubbed: Stubbed): Ast.StubClause | undefined {
    return this.clauses.get(identityOf(stubbed));
  }
}

/** A tool is the same tool whichever file imports it. */
function identityOf(stubbed: Stubbed): unknown {
  const isForeign = typeof stubbed !== "string" && stubbed.kind === "foreign";
  return isForeign ? `${stubbed.path}#${stubbed.name}` : stubbed;
}

export type Stub = (args: (Value | undefined)[], attempt: number) => Promise<Json>;

export function stubFor(stubbed: Stubbed, context: Context): Stub | undefined {
  const { stubs } = context.run;
  const clause = stubs?.find(stubbed);
  if (!stubs || !clause) return undefined;

  return async (args, attempt) => {
    const counts = Scope.of(stubs.module).withValues({
      sample: context.work?.number ?? 0,
      attempt,
    });
    const own = derive(fork(context), { scope: counts });
    const given = args.map((value) => (value === undefined ? undefined : Binding.of(value)));
    return read(clause.value, derive(own, { scope: bindParameters(clause, given, own) }));
  };
}

// Each case is a program with one slip, marked «so», and the one diagnostic that it should draw.
import { describe, expect, test } from "vitest";
import { applied, checked } from "../programs.js";

const PRELUDE = `
type Step = { a: number, op: "+" | "-" }
prompt say(topic) "Say \${topic}"
prompt rate(idea) -> number "Rate \${idea}"
prompt steps(left: [number]) -> [Step] "Steps for \${left}"
prompt verdict(idea) -> "sure" | "likely" "Judge \${idea}"
`;

const FILES = {
  "code.ts": "export function pair(a: number, b: number) {}\nexport const LIMIT = 3",
  "broken.ts": "export function (",
  "lib.got": "topology apply(x, judge) { x | score(judge(it)) }",
};

function onlyFinding(marked, path = "main.got") {
  const text = PRELUDE + marked.replace(/[«»]/g, "");
  const found = checked(text, FILES, path).diagnostics;
  expect(found.map(({ message }) => message)).toHaveLength(1);
  const [{ span }] = found;
  const underlined = `${text.slice(0, span.start)}«${text.slice(span.start, span.end)}»${text.slice(span.end)}`;
  expect(underlined.slice(PRELUDE.length)).toBe(marked);
  return { ...found[0], text };
}

/** The topology is not `main`, so the prelude's unused names draw no hints. */
const inBody = (body) => `topology t() { ${body} }`;

function cases(wrap, rows) {
  test.each(rows)("%s", (marked, code, message) => {
    const finding = onlyFinding(wrap(marked));
    expect(finding.code).toBe(code);
    expect(finding.message).toContain(message);
  });
}

// prettier-ignore
describe("names", () => cases(inBody, [
  ["«sya»(1)", "unknown-name", 'Unknown name "sya". Did you mean "say"?'],
  ["«length»([1])", "unknown-name", 'Did you mean "len"?'],
  ["«constructor»", "unknown-name", 'Unknown name "constructor".'],
  ["1 | «genrate»(say(it), n: 3) | keep(1)", "unknown-stage", 'Did you mean "generate"?'],
  ["1 | «filter»(it > index)", "unknown-stage", 'Did you mean "where"?'],
  ["1 | «serch»(\"beam\", depth: 2) { | generate(say(it)) }", "unknown-stage", '"search"'],
  ["say(«it»)", "misplaced-name", "for each thought"],
  ["1 | generate(it | each { say(«it») })", "misplaced-name", "name the input"],
  ["1 | aggregate(«it»)", "misplaced-name", "for each thought"],
  ["1 | generate(it, n: «index»)", "misplaced-name", "for each thought"],
  ["«generate»(1)", "stage-without-pipe", 'goes after a "|"'],
  ["let keep = 2 return 1 | «keep»(keep)", "shadowed-stage", "hidden here"],
  ["let text = 2 return «text»(1)", "not-callable", "hides the built-in"],
  ["[1] | branch(steps(it)) | where(it.«po» == 1)", "unknown-field", 'no field "po" in { a: number'],
  ["{ score: 1 }.«scroe»", "unknown-field", 'Did you mean "score"?'],
  ["[1].«length»", "unknown-field", "Use len"],
  ["say(1).«a»", "unknown-field", "Give the prompt a type"],
  ["{ a: 1, «a»: 2 }", "duplicate-field", '"a" is given twice.'],
  ["let «spare» = 1 return 2", "unused-name", '"spare" is never used.'],
]));

// prettier-ignore
describe("arguments", () => cases(inBody, [
  ["«say»()", "missing-argument", '"say" needs the argument "topic".'],
  ["say(1, «2», 3)", "extra-argument", '"say" takes 1 argument, but is given 3.'],
  ["say(«topci»: 1)", "unknown-argument", 'Did you mean "topic"?'],
  ["say(1, «topic»: 2)", "duplicate-field", "given twice"],
  ["1 | generate(it, «samples»: 3)", "unknown-argument", "It has: value, n, role."],
  ["1 | generate(n: 2, «say(it)»)", "misplaced-argument", "go before"],
  ["1 | refine(say(it), «mx»: 3)", "unknown-argument", '"max"'],
  ["1 | «refine»(say(it))", "missing-bound", '"refine" needs "max"'],
  ['1 | «search»("dfs") { | generate(say(it)) }', "missing-bound", '"depth" or "steps"'],
  ["1 | «each»", "missing-block", "needs a block"],
  ["1 | generate «{ say(it) }»", "unexpected-block", "takes no block"],
  ["1 | each { x, «y» => x + y }", "extra-block-name", 'only with "after"'],
  ["| «generate»(say(it))", "missing-input", '"t" takes no arguments'],
  ["1 | generate(«say»)", "not-called", 'this is the prompt "say". Call it: say(…).'],
  ["say(«words»)", "not-called", "built-in function"],
  ["1 | generate(it, n: «0»)", "bad-number", '"n" must be at least 1.'],
]));

// prettier-ignore
describe("types and shapes", () => cases(inBody, [
  ["1 | score(«say(it)»)", "type-mismatch", "Give the prompt a type: say(…) -> number."],
  ["1 | branch(«say(it)»)", "type-mismatch", "say(…) -> [text]."],
  ["1 | score(«it > 1»)", "type-mismatch", "number(…) makes true 1"],
  ["1 | where(«rate(it)»)", "type-mismatch", "should be bool, but this is number"],
  ["1 | generate(it, n: «2.5»)", "type-mismatch", "should be int, but this is 2.5"],
  ['1 | score(it) | keep(1, by: «"lowset"»)', "type-mismatch", 'Did you mean "lowest"?'],
  ['steps([1, «"2"»])', "type-mismatch", "Each item should be number, but this is text."],
  ['"a" | generate(steps(«it»))', "type-mismatch", 'The "left" of steps should be [number]'],
  ["if «1» then 2 else 3", "type-mismatch", "A condition should be bool"],
  ['«"a" + 1»', "bad-operands", 'write "${…}"'],
  ["«1 in 2»", "bad-operands", '"in" does not work on int and int.'],
  ['«[1]["a"]»', "bad-index", "Cannot look up text in [int]."],
  ["let all = 1 | generate(rate(it), n: 2) return «all» * 2", "type-mismatch", "keep(1)"],
  ["let k = 1 let top = 1 | score(it) | keep(k) return -«top»", "type-mismatch", "read as a list"],
  ["let one = 1 | generate(rate(it)) return sum(«one»)", "type-mismatch", "one thought"],
  ["1 | repeat(max: 2) { xs => «xs» * 2 }", "type-mismatch", "read as a list"],
  ['verdict(1) == «"likley"»', "never-equal", 'Did you mean "likely"?'],
  ["{ sure: 2, likley: 1 }[«verdict(1)»]", "missing-key", 'may be "likely"'],
]));

// prettier-ignore
describe("choosing by score where nothing has scored", () => cases(inBody, [
  ["1 | generate(say(it), n: 3) | «keep»(2) | keep(1)", "unscored", 'Add "score" or "vote"'],
  ["1 | score(it) | generate(say(it), n: 3) | unique | «keep»(1)", "unscored", "nothing has scored"],
  ["1 | each { | generate(say(it)) } | where(«score» > 1)", "unscored", "nothing has scored"],
  ['1 | «search»("beam", depth: 2, width: 2) { | generate(say(it), n: 3) } | keep(1)', "unscored", "its block"],
  ['1 | «search»("mcts", depth: 2) { | generate(say(it), n: 3) }', "unscored", "its block"],
]));

// prettier-ignore
describe("declarations", () => cases((text) => text, [
  ['prompt «say»() "Again"', "duplicate-name", "already declared"],
  ["input a: «string»", "unknown-type", 'Did you mean "text"?'],
  ["input a: [«Stpe»]", "unknown-type", 'Did you mean "Step"?'],
  ["type Tree = { below: [«Tree»] }", "circular-definition", "in terms of itself"],
  ["const a = b + 1 param b = «a»", "circular-definition", '"a" is defined in terms of itself.'],
  ["topology f() { «a» } const a = f()", "circular-definition", "itself"],
  ['input a: Step = { a: 1, op: «"*"» }', "type-mismatch", 'The field "op"'],
  ["input a: Step = «{ a: 1 }»", "missing-field", 'lacks the field "op"'],
  ["const a = «say»(1)", "effect-in-constant", 'A const is worked out before the run starts, so it cannot use the prompt "say".'],
  ["topology f() { rate(1) } param a = «f»()", "effect-in-constant", 'the prompt "rate"'],
  ["topology on(x, f) { f(x) } const a = on(1, «say»)", "effect-in-constant", 'the prompt "say"'],
  ["const a = 1 | generate(say(it)) | «unique»", "effect-in-constant", "a pipeline"],
  ['budget { calls: number(«ask»("?")) }', "effect-in-constant", "A budget"],
  ["topology f(a = «say»(1)) { a }", "effect-in-constant", "A default"],
  ["budget { «call»: 5 }", "unknown-option", 'Did you mean "calls"?'],
  ["budget { calls: 5 } «budget» { usd: 1 }", "duplicate-budget", "only one"],
  ['model m { id: "a/b", «api_key»: "k" }', "secret-in-file", "never holds a URL or a key"],
  ['prompt p() { «maxTokens»: 5 } "Go"', "unknown-option", '"max_tokens"'],
  ['prompt p() -> int { check: «it» } "Go"', "type-mismatch", '"check" should be bool'],
  ['prompt p(topic) "On ${«topci»}"', "unknown-name", '"topic"'],
  ['param s = "bem" topology t() { 1 | search(«s», depth: 1) { | score(1) } }', "type-mismatch", '"beam"'],
]));

// prettier-ignore
describe("imports", () => cases((text) => text, [
  ['use { a, B } from «"./gone.got"» topology t(b: B) { a(b) }', "unknown-file", "Cannot find"],
  ['use { a } from «"std/gone"»', "unknown-file", "no standard module"],
  ['use { a } from «"lodash"»', "unsupported-import", "name a .tot"],
  ['use { a } from «"./broken.ts"»', "broken-import", "syntax error"],
  ['use { «piar» } from "./code.ts" const a = pair(1, 2)', "unknown-export", '"pair"'],
  ['use { «aply» } from "./lib.got" const a = aply', "unknown-export", '"apply"'],
  ['use { «LIMIT» } from "./code.ts"', "not-a-function", "only functions"],
  ['use { pair as «two» } from "./code.ts"', "unused-name", "never used"],
  ['use { pair } from "./code.ts" const a = «pair»(1)', "missing-argument", '"b"'],
  ['use { pair } from "./code.ts" const a = pair(1, «b»: 2)', "named-argument", "by position"],
  ['use tool { pair } from "./code.ts" const a = «pair»(1, 2)', "effect-in-constant", "the tool"],
  ['use { apply } from "./lib.got" topology t() { 1 | apply(«rate(1)») }', "type-mismatch", "without calling it"],
  ['use { apply } from "./lib.got" use { pair } from "./code.ts" topology t() { 1 | apply(«pair») }', "unfit-callable", '"apply" calls this with 1 argument, but "pair" needs 2.'],
]));

// prettier-ignore
describe("tests", () => cases((clauses) => `input size: int topology main() { steps([size]) | branch(it) } test "t" { ${clauses} }`, [
  ["given «szie» = 1", "bad-given", 'Did you mean "size"?'],
  ['given size = «"big"»', "type-mismatch", "should be int"],
  ["stub «main»() = 1", "bad-stub", "cannot be stubbed"],
  ["stub say(a, «b») = a", "extra-argument", "takes 1 argument"],
  ["expect stats.«cals» == 1", "unknown-field", '"calls"'],
  ["expect «result»", "type-mismatch", "An expectation should be bool"],
  ["expect «sample» == 0", "unknown-name", "sample"],
]));

test("merging in a .tot file draws a warning whose fix renames it", () => {
  const { severity, fixes } = onlyFinding(inBody("1 | «aggregate»(them)"), "a/plan.tot");
  expect(severity).toBe("warning");
  expect(fixes).toEqual([{ title: "Rename the file to plan.got", renameTo: "a/plan.got" }]);
});

test.each([
  "«sya»(1)",
  "1 | «repeat» { | generate(say(it)) }",
  "1 | «refine»(say(it),)",
  '1 | «search»("dfs") { | generate(say(it)) }',
  '1 | score(it) | keep(1, by: «"lowset"»)',
  "1 | generate(«brainstorm»(it, it, 3))",
])("every fix for %s leaves nothing to report", (body) => {
  const { text, fixes } = onlyFinding(`# A comment.\n${inBody(body)}`);
  expect(fixes).not.toEqual([]);
  for (const fix of fixes) {
    const fixed = applied(text, fix);
    expect(checked(fixed).diagnostics).toEqual([]);
    expect(fixed).toContain("# A comment.\ntopology");
  }
});

test.each([
  'promt write(x) "Write ${x}"\ntopology main() { write(1) }',
  'prompt write(x "Write ${x}"\ntopology main() { write(1) }',
  'prompt write(x) -> "Write ${x}"\ntopology main() { write(1) }',
  'topology main() { write(1) }\nconst a = """\nprompt write(x) "Write"',
  "topology main() { 1 | generate(it | keep(1) }",
  "topology main() { let a = 1 a }",
  "input a\ntopology main() { a + 1 }",
])("a syntax error draws no others: %s", (text) => {
  expect(checked(text).diagnostics.map(({ message }) => message)).toHaveLength(1);
});

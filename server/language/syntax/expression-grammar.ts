// The grammar of expressions. Operators are read in a row; precedence.ts gives them their ranks.
import * as T from "./tokens.js";
import { TolerantParser, type Rule } from "./tolerant-parser.js";

export abstract class ExpressionGrammar extends TolerantParser {
  protected readonly name: Rule = this.RULE("name", () => {
    if (!this.RECORDING_PHASE && this.atReservedName()) {
      const word = this.CONSUME(T.Word, { LABEL: "text" });
      this.report(T.spanOf(word), `\`${word.image}\` is a reserved word. Choose another name.`);
    } else if (!this.lacks(T.Name, "a name")) {
      this.CONSUME(T.Name, { LABEL: "text" });
    }
  });

  /** A field or a label: any word, or text in quotes. */
  protected readonly key: Rule = this.RULE("key", () => {
    this.CONSUME(T.Key, { LABEL: "text" });
  });

  protected readonly expression: Rule = this.RULE("expression", () => {
    this.nested(() => {
      const startsFromInput = this.at(T.Bar);
      this.OPTION(() => this.part(this.stage));
      if (!startsFromInput) this.operation();
      this.MANY(() => this.part(this.stage));
    });
  });

  private operation(): void {
    this.part(this.operand);
    this.MANY1({
      GATE: () => !this.at(T.Not) || this.at(T.In, 2),
      DEF: () => {
        this.OPTION1(() => this.CONSUME(T.Not, { LABEL: "operator" }));
        this.CONSUME(T.Infix, { LABEL: "operator" });
        this.part(this.operand);
      },
    });
  }

  private readonly stage: Rule = this.RULE("stage", () => {
    this.CONSUME(T.Bar);
    this.part(this.callee);
    this.OPTION(() => this.part(this.arguments));
    this.OPTION1(() => this.part(this.block));
    this.ACTION(() => {
      if (!this.at(T.Infix) && !this.at(T.Dot)) return;
      const message = `Put the pipeline in parentheses to use \`${this.LA(1).image}\` on its result.`;
      this.report(T.spanOf(this.LA(1)), message);
    });
  });

  private readonly callee: Rule = this.RULE("callee", () => {
    if (!this.lacks(T.Name, "a stage")) this.CONSUME(T.Name, { LABEL: "text" });
  });

  private readonly operand: Rule = this.RULE("operand", () => {
    this.MANY(() => this.CONSUME(T.Prefix, { LABEL: "prefix" }));
    if (!this.RECORDING_PHASE && (!this.offers(T.ValueStart) || this.at(T.Bar))) {
      return this.complain("a value");
    }
    this.OR(this.values);
    this.MANY1(() => this.OR1(this.suffixes));
  });

  // Built once: these are the parser's hottest choices.
  private readonly values = [
    { ALT: () => this.CONSUME(T.Name, { LABEL: "name" }) },
    { ALT: () => this.CONSUME(T.Constant, { LABEL: "constant" }) },
    { ALT: () => this.part(this.string, "value") },
    { ALT: () => this.part(this.list, "value") },
    { ALT: () => this.part(this.parenthesized, "value") },
    { ALT: () => this.part(this.conditional, "value") },
    { ALT: () => this.part(this.atBlockNames(2) ? this.block : this.record, "value") },
  ];

  private readonly suffixes = [
    { ALT: () => this.part(this.arguments, "suffix") },
    { ALT: () => this.part(this.member, "suffix") },
    { ALT: () => this.part(this.index, "suffix") },
  ];

  private readonly member: Rule = this.RULE("member", () => {
    this.CONSUME(T.Dot);
    const isUnfinished = this.startsLine(1) && this.atBoundary();
    if (this.RECORDING_PHASE || (this.at(T.Word) && !isUnfinished)) this.part(this.key);
    else this.complain("a field's name");
  });

  private readonly index: Rule = this.RULE("index", () => {
    const opener = this.CONSUME(T.LeftBracket);
    this.part(this.expression);
    this.close(T.RightBracket, opener);
  });

  private readonly arguments: Rule = this.RULE("arguments", () => {
    this.itemsOf(this.CONSUME(T.LeftParen), {
      item: this.argument,
      atItem: () => this.offers(T.ValueStart) || this.atLabel(),
      noun: "an argument",
      closer: T.RightParen,
    });
  });

  private readonly argument: Rule = this.RULE("argument", () => {
    this.OPTION({
      GATE: () => this.atLabel(),
      DEF: () => {
        this.part(this.key);
        this.expectInstead(T.Colon, T.Equals, "after an argument's name");
      },
    });
    this.part(this.expression);
  });

  protected readonly string: Rule = this.RULE("string", () => {
    this.OR([
      { ALT: () => this.CONSUME(T.PlainString, { LABEL: "plain" }) },
      {
        ALT: () => {
          this.CONSUME(T.StringStart, { LABEL: "start" });
          this.MANY(() => {
            this.CONSUME(T.HoleStart);
            this.part(this.expression);
            this.endHole();
          });
          this.CONSUME(T.StringEnd);
        },
      },
    ]);
  });

  private readonly list: Rule = this.RULE("list", () => {
    const opener = this.CONSUME(T.LeftBracket);
    if (this.RECORDING_PHASE || this.offers(T.ValueStart) || this.at(T.For)) {
      this.part(this.expression);
      this.OPTION(() => this.part(this.loop));
      this.endItem(T.RightBracket);
    }
    this.itemsOf(opener, {
      item: this.expression,
      atItem: () => this.offers(T.ValueStart),
      noun: "a value",
      closer: T.RightBracket,
    });
  });

  /** What makes a list a comprehension. */
  private readonly loop: Rule = this.RULE("loop", () => {
    this.CONSUME(T.For);
    this.part(this.name);
    this.expect(T.In, "and a list");
    this.part(this.expression, "source");
    this.OPTION(() => {
      this.CONSUME(T.If);
      this.part(this.expression, "condition");
    });
    this.ACTION(() => {
      const isLast = this.atBoundary() || (this.at(T.Comma) && this.at(T.RightBracket, 2));
      if (!isLast) this.complain("`]`");
    });
  });

  private readonly parenthesized: Rule = this.RULE("parenthesized", () => {
    const opener = this.CONSUME(T.LeftParen);
    this.part(this.expression);
    this.close(T.RightParen, opener);
  });

  private readonly conditional: Rule = this.RULE("conditional", () => {
    this.CONSUME(T.If);
    this.part(this.expression, "condition");
    this.expect(T.Then);
    this.part(this.expression, "whenTrue");
    if (this.expect(T.Else, "and a value")) this.part(this.expression, "whenFalse");
  });

  protected readonly record: Rule = this.RULE("record", () => {
    if (this.lacks(T.LeftBrace, "`{`")) return;
    this.itemsOf(this.CONSUME(T.LeftBrace), {
      item: this.field,
      atItem: () => this.at(T.Key) && !this.atBoundary(),
      noun: "a field's name",
      closer: T.RightBrace,
    });
  });

  private readonly field: Rule = this.RULE("field", () => {
    this.part(this.key);
    if (this.expectInstead(T.Colon, T.Equals, "and a value") || !this.startsLine(1)) {
      this.part(this.expression);
    }
  });

  protected readonly block: Rule = this.RULE("block", () => {
    if (this.lacks(T.LeftBrace, "`{`")) return;
    const opener = this.CONSUME(T.LeftBrace);
    this.OPTION({
      GATE: () => this.atBlockNames(1),
      DEF: () => {
        this.MANY(() => {
          this.part(this.name);
          this.OPTION1(() => this.CONSUME(T.Comma));
        });
        this.CONSUME(T.FatArrow);
      },
    });
    const indent = this.indentOf(1);
    const listenIfAligned = () => {
      if (this.nesting === 0 && indent !== undefined && this.indentOf(1) === indent) this.listen();
    };
    let hasLets = false;
    this.MANY1(() => {
      listenIfAligned();
      this.part(this.binding);
      hasLets = true;
    });
    if (this.at(T.Return)) listenIfAligned();
    if (hasLets || this.at(T.Return)) this.expect(T.Return, "and the result");
    this.part(this.expression);
    this.close(T.RightBrace, opener);
  });

  private readonly binding: Rule = this.RULE("binding", () => {
    this.CONSUME(T.Let);
    this.part(this.name);
    this.expectInstead(T.Equals, T.Colon, "and a value");
    this.part(this.expression);
    this.ACTION(() => {
      if (this.atBoundary()) return;
      this.complainAfterValue("`let` or `return`");
      this.skipTo(() => this.startsLine(1) && this.offers(T.Name));
    });
  });

  /** Whether `a, b =>` starts so many tokens ahead. */
  private atBlockNames(from: number): boolean {
    let ahead = from;
    while (this.at(T.Name, ahead) && this.at(T.Comma, ahead + 1)) ahead += 2;
    if (this.at(T.Name, ahead)) ahead++;
    return ahead > from && this.at(T.FatArrow, ahead);
  }

  private atLabel(): boolean {
    return this.at(T.Word) && (this.at(T.Colon, 2) || (this.at(T.Equals, 2) && !this.atBoundary()));
  }

  private atReservedName(): boolean {
    if (!this.at(T.Word) || this.at(T.Name) || this.startsLine(1)) return false;
    return [T.Equals, T.Colon, T.Comma, T.In, T.LeftParen, T.RightParen].some((t) => this.at(t, 2));
  }
}

// Source text for property tests: random programs that parse, and damaged real ones.
import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";

/** Seeded and quick, unless THICKET_FUZZ_RUNS asks for more rounds, which draw a new seed. */
export function rounds(quick) {
  const asked = Number(process.env.THICKET_FUZZ_RUNS);
  return asked > 0 ? { numRuns: asked } : { numRuns: quick, seed: 24 };
}

/** A tree without its offsets and comments: what the program means. */
export function meaningOf(tree) {
  const dropped = ["start", "end", "headEnd", "comments"];
  return JSON.parse(
    JSON.stringify(tree, (key, value) => (dropped.includes(key) ? undefined : value)),
  );
}

/** Every .tot and .got file that ships. */
export const SHIPPED = ["examples", "server"].flatMap((folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => /\.[tg]ot$/.test(name))
    .map((name) => ({
      path: `${folder}/${name}`,
      text: readFileSync(`${folder}/${name}`, "utf8"),
    })),
);

const oneOf = (...tokens) => fc.constantFrom(...tokens);
const row = (...parts) =>
  fc.tuple(...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part)));
const maybe = (...parts) => fc.oneof(fc.constant([]), row(...parts));
const some = (part, maxLength = 3) => fc.array(part, { maxLength });
const commas = (part) =>
  fc
    .tuple(some(part), fc.boolean())
    .map(([items, trails]) =>
      items.map((item, at) => (trails || at < items.length - 1 ? [item, ","] : item)),
    );

const name = oneOf("a", "it", "them", "letter", "größe", "from", "a_rather_long_name_for_a_value");
const key = fc.oneof(name, oneOf("in", "type", '"two words"'));
const constant = oneOf("0", "12.5", "1e3", "true", "null");
const string = oneOf(
  '""',
  '"a # b \\n \\${"',
  '"${ a  +1 } and ${f("}")}"',
  '"""\n    Two  \n\n      lines, ${it # why\n}\n  """',
  '""""a """ b""""',
);

const grammar = fc.letrec((tie) => {
  const choice = (...options) => fc.oneof({ maxDepth: 4, depthIdentifier: "tree" }, ...options);
  const expression = tie("expression");
  const args = row("(", commas(row(maybe(name, ":"), expression)), ")");
  const body = fc.oneof(
    expression,
    row(some(row("let", name, "=", expression), 2), "return", expression),
  );
  const block = row("{", maybe(name, maybe(",", name), "=>"), body, "}");
  const stage = row("|", oneOf("keep", "each", "generate", "a"), maybe(args), maybe(block));
  const operator = oneOf("+", "-", "*", "%", "==", "and", "or", "in", ["not", "in"]);
  const record = row("{", commas(row(key, ":", expression)), "}");
  const type = tie("type");
  return {
    block,
    record,
    operand: choice(
      fc.oneof(name, constant, string),
      record,
      row("[", commas(expression), "]"),
      row("[", expression, "for", name, "in", expression, maybe("if", expression), "]"),
      row("(", expression, ")"),
      row("{", name, "=>", body, "}"),
      row(tie("operand"), fc.oneof(args, row(".", name), row("[", expression, "]"))),
      row(oneOf("-", "not"), tie("operand")),
    ),
    expression: choice(
      tie("operand"),
      row(tie("operand"), some(row(operator, tie("operand")))),
      row(maybe(tie("operand")), stage, some(stage)),
      row("if", expression, "then", expression, "else", expression),
    ),
    type: choice(
      oneOf("text", "Step", "null", '"sure"', ["-", "1"]),
      row("[", type, "]"),
      row(type, "|", type),
      row("{", "[", "text", "]", ":", type, "}"),
      row("{", commas(row(key, maybe("?"), ":", type)), "}"),
    ),
  };
});

const { expression, type, block, record } = grammar;
const parameters = row("(", commas(row(name, maybe(":", type), maybe("=", expression))), ")");
const clause = fc.oneof(
  row("given", name, "=", expression),
  row("stub", name, parameters, "=", expression),
  row("expect", expression),
);
const declaration = fc.oneof(
  row("input", name, ":", type, maybe("=", expression)),
  row("param", name, maybe(":", type), "=", expression),
  row("const", name, "=", expression),
  row("type", name, "=", type),
  row("model", name, record),
  row("budget", record),
  row("prompt", name, parameters, maybe("->", type), maybe(record), string),
  row("topology", oneOf("main", "a"), parameters, block),
  row("use", maybe("tool"), "{", commas(row(name, maybe("as", name))), "}", "from", '"./a.tot"'),
  row("test", '"title"', "{", some(clause), "}"),
);

const gap = fc.oneof(
  { arbitrary: fc.constant(" "), weight: 12 },
  { arbitrary: oneOf("\n", "\n\n\n", "\t "), weight: 2 },
  { arbitrary: oneOf(" #\n", "\n #\n", "\n\n#\n#\n\n"), weight: 1 },
);

/** Programs that parse, with line ends and numbered comments between any two tokens. */
export const programs = fc
  .tuple(some(declaration), fc.array(gap, { minLength: 23, maxLength: 61 }))
  .map(([declarations, gaps]) => {
    let comments = 0;
    const numbered = (space) => space.replaceAll("#", () => `# note ${++comments}`);
    const tokens = declarations.flat(Infinity);
    return tokens.map((token, at) => token + numbered(gaps[at % gaps.length])).join("");
  });

const scrap = fc.oneof(
  oneOf(...'"" " """ ${ \\ { } ( ) [ ] | , . : = => -> # if let return not prompt use'.split(" ")),
  oneOf("", "\n", "\r", "\0", "\ud83d", "__proto__", "constructor"),
  fc.string({ unit: "binary", maxLength: 3 }),
);

/** A real or random program, and then its versions as a few pieces are cut out or put in. */
export const edited = fc
  .tuple(
    fc.oneof(oneOf(...SHIPPED.map(({ text }) => text)), programs),
    fc.array(fc.tuple(fc.noBias(fc.nat(999_983)), fc.nat(12), scrap), {
      minLength: 1,
      maxLength: 4,
    }),
  )
  .map(([original, edits]) => {
    const versions = [original];
    for (const [position, cut, inserted] of edits) {
      const text = versions.at(-1);
      const at = position % (text.length + 1);
      versions.push(text.slice(0, at) + inserted + text.slice(at + cut));
    }
    return versions;
  });

export const damaged = edited.map((versions) => versions.at(-1));

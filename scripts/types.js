// Writes the library's type declarations to dist/types. Run it after the build, which empties dist/.
import { fileURLToPath } from "node:url";
import ts from "typescript";

const root = fileURLToPath(new URL("..", import.meta.url));
const { config } = ts.readConfigFile(`${root}tsconfig.json`, ts.sys.readFile);
const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, root);

const program = ts.createProgram([`${root}server/library/index.ts`], {
  ...options,
  noEmit: false,
  incremental: false,
  tsBuildInfoFile: undefined,
  declaration: true,
  emitDeclarationOnly: true,
  // `npm run typecheck` does the checking.
  noCheck: true,
  rootDir: root,
  outDir: `${root}dist/types`,
  typeRoots: [`${root}node_modules/@types`],
});

for (const { file, messageText } of program.emit().diagnostics) {
  console.error(`${file?.fileName}: ${ts.flattenDiagnosticMessageText(messageText, "\n")}`);
  process.exitCode = 1;
}

// Writes the two API references from the headers and the package's declarations. With --check, it
// fails if they are out of date.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";

import ts from "typescript";

import { statusFinder } from "./statuses.mjs";

const failuresOf = statusFinder();

const prose = (comment) => comment.replace(/^\/\/ ?/gm, "").trim();
const squeeze = (code) => code.replace(/\s+/g, " ").replace("( ", "(").trim();

/** One row for calls that stand together under a comment. Only a definition's defaults need none. */
function describeCalls(comment, code) {
  const calls = Array.from(code.matchAll(/^(?:KM_API|static inline) ([^;{]+)/gm), ([, call]) => squeeze(call));
  const nameOf = (call) => /(\w+)\(/.exec(call)[1];
  if (!comment && !nameOf(calls[0]).endsWith("_default")) throw new Error(`${nameOf(calls[0])} needs a comment.`);
  const failures = new Set(
    calls.filter((call) => call.startsWith("km_status ")).flatMap((call) => failuresOf(nameOf(call))),
  );
  const shown = calls.map((call) => `\`${call.replace(/^km_status |, km_error \*error/g, "")}\``);
  return `| ${shown.join("<br>")} | ${squeeze(prose(comment)) || "The defaults."} | ${[...failures].join(", ")} |`;
}

function describeHeader(name) {
  const text = readFileSync(`include/kinemesh/${name}`, "utf8");
  const types = text.match(/^(?:\/\/.*\n)*(?:typedef |enum )[^;{]*(?:\{(?:.*\}|[^]*?^\})[^;]*)?;.*/gm) ?? [];
  const groups = text.matchAll(/^((?:\/\/.*\n)*)((?:(?:KM_API [^;]+;|static inline [^{]+\{(?:.*\}|[^]*?\n\}))\n)+)/gm);
  return [
    `## [${name}](../include/kinemesh/${name})`,
    prose(/^(\/\/.*\n)+/.exec(text)[0]),
    ...(types.length > 0
      ? [`<details><summary>Types</summary>\n\n\`\`\`h\n${types.join("\n\n")}\n\`\`\`\n\n</details>`]
      : []),
    `| Call | | May fail with |\n|---|---|---|\n${Array.from(groups, ([, comment, code]) => describeCalls(comment, code)).join("\n")}\n`,
  ].join("\n\n");
}

function describePackage(entry) {
  const program = ts.createProgram([entry], { module: ts.ModuleKind.NodeNext, noLib: true, types: [] });
  const checker = program.getTypeChecker();
  const about = (symbol) => squeeze(ts.displayPartsToString(symbol.getDocumentationComment(checker)));
  const written = (node) => `\`${squeeze(node.getText().replace(/\/\*\*[^]*?\*\/|^(export )?(declare )?|;$/g, ""))}\``;
  const row = (symbol) => {
    const calls = symbol.declarations.filter((node) => !ts.isSetAccessor(node));
    const field = calls.length < symbol.declarations.length ? "`$1" : "`readonly $1";
    const code = calls.map((node) => written(node).replace(/^`get (\w+)\(\)/, field));
    return `| ${code.join("<br>").replaceAll("|", "\\|")} | ${about(symbol)} |`;
  };
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)));
  const symbols = exported
    .map((symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  const isOurs = ({ declarations: [node] }) => !program.isSourceFileFromExternalLibrary(node.getSourceFile());
  const isShown = ({ declarations: [node] }) =>
    !(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier) &&
    !ts.isTypeParameterDeclaration(node) &&
    !node.getText().startsWith("#");
  return symbols
    .map((symbol) => {
      const [node] = symbol.declarations;
      if (!symbol.members) return `### ${symbol.name}\n\n${written(node)}\n${about(symbol) && `\n${about(symbol)}\n`}`;
      const bases =
        node.heritageClauses?.flatMap(({ types }) => types.map((type) => checker.getTypeAtLocation(type).symbol)) ?? [];
      const hidden = bases.filter((base) => base && !symbols.includes(base) && isOurs(base));
      const members = [symbol, ...hidden].flatMap((each) => [
        ...(each.members?.values() ?? []),
        ...(each.exports?.values() ?? []),
      ]);
      const intro = [
        about(symbol),
        ...bases.filter((base) => symbols.includes(base)).map((base) => `It has all of \`${base.name}\`.`),
      ];
      const rows = members.filter((member) => member.declarations && isShown(member)).map(row);
      return [
        `### ${symbol.name}\n`,
        intro.join(" ").trim() && `${intro.join(" ").trim()}\n`,
        rows.length > 0 && `| Member | |\n|---|---|\n${rows.join("\n")}\n`,
      ]
        .filter(Boolean)
        .join("\n");
    })
    .join("\n");
}

const pages = {
  "docs/api-c.md": `# C reference

Written from the headers by \`make reference\`. \`<kinemesh/kinemesh.h>\` has all but \`io.h\`, \`paint.h\` and \`ffi.h\`. These hold for every call that does not say otherwise:

- **Units** are metres, kilograms, seconds and radians, and vectors are in world space. Each header's types give their fields' units and defaults.
- **Ownership.** What is passed in is copied, and stays yours. What a \`_create\`, \`_load\` or \`_read\` call gives through a pointer is yours to destroy, or for a shape to release.
  What a handle names is its world's or scene's, and goes with that. Any other pointer that comes back is borrowed.
- **Errors.** A call that is shown with no return type returns a \`km_status\`, and but for those of \`ffi.h\` takes a \`km_error *\` last, which may be NULL. When it fails it changes nothing.
  The last column has the statuses that its code can reach, each without its \`KM_\`.

| Status | Meaning |
|---|---|
| INVALID_ARGUMENT | A pointer is NULL, a number is out of range or not finite, or a definition did not start from its defaults |
| INVALID_HANDLE | A handle is zero, stale, or from another world or scene |
| OUT_OF_MEMORY | The allocator returned NULL |
| LIMIT_PASSED | A [stated limit](files.md#limits) would be passed |
| FILE_ACCESS, BAD_FILE | A file cannot be read or written; a file or snapshot is damaged |
| UNSUPPORTED | A format, version or extension cannot be read |

${readdirSync("include/kinemesh")
  .filter((name) => name !== "kinemesh.h")
  .sort()
  .map(describeHeader)
  .join("\n")}`,
  "docs/api-javascript.md": `# JavaScript reference

Written from the package's declarations by \`make reference\`.

## kinemesh

${describePackage("dist/index.d.ts")}
## kinemesh/level

${describePackage("dist/level/index.d.ts")}
## kinemesh/littlejs

${describePackage("dist/littlejs/index.d.ts")}
## kinemesh/react

${describePackage("dist/react/index.d.ts")}`,
};

for (const [path, text] of Object.entries(pages)) {
  if (process.argv[2] !== "--check") writeFileSync(path, text);
  else if (readFileSync(path, "utf8") !== text) throw new Error(`${path} is out of date; run \`make reference\`.`);
}

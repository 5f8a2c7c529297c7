// Writes the two API references from the headers and the package's declarations. With --check, it
// fails if they are out of date.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";

import ts from "typescript";

const prose = (comment) => comment.replace(/^\/\/ ?/gm, "").trim();
const squeeze = (code) => code.replace(/\s+/g, " ").replace("( ", "(").trim();

function describeHeader(name) {
  const text = readFileSync(`include/kinemesh/${name}`, "utf8");
  const types = Array.from(
    text.matchAll(/^(?:typedef (?:struct|enum) (\w+)|typedef \w+ (km_\w+)\()/gm),
    (m) => `\`${m[1] ?? m[2]}\``,
  );
  const groups = text.matchAll(/^((?:\/\/.*\n)*)((?:(?:KM_API [^;]+;|static inline [^{]+\{(?:.*\}|[^]*?\n\}))\n)+)/gm);
  const rows = Array.from(groups, ([, comment, code]) => {
    const calls = Array.from(
      code.matchAll(/^(?:KM_API|static inline) ([^;{]+)/gm),
      ([, call]) => `\`${squeeze(call).replace(/^km_status |, km_error \*error/g, "")}\``,
    );
    return `| ${calls.join("<br>")} | ${squeeze(prose(comment))} |`;
  });
  const heading = `## [${name}](../include/kinemesh/${name})\n\n${prose(/^(\/\/.*\n)+/.exec(text)[0])}\n`;
  return `${heading}${types.length ? `\nTypes: ${types.join(", ")}.\n` : ""}\n| Call | |\n|---|---|\n${rows.join("\n")}\n`;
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

Written from the headers by \`make reference\`; they also give each struct's fields, units and defaults. A call that is shown with no
return type returns a \`km_status\`, and takes a \`km_error *\` last. \`<kinemesh/kinemesh.h>\` has all but \`io.h\` and \`paint.h\`.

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

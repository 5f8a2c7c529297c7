// Checks the imports of the TypeScript sources: check-imports.mjs [FOLDER], by default js/src.
//
// A file may import only from its own layer and lower ones, even for types, and the imports that remain at run time
// may form no cycle.
import { readFileSync, readdirSync } from "node:fs";
import { join, posix, sep } from "node:path";

import ts from "typescript";

// Lowest first.
const LAYERS = ["runtime", "mirror", "world", "query", "scene", "level", "littlejs", "react"];
// The package's entry points, which are above every layer.
const ENTRY_POINTS = ["index.ts", "core.ts", "level/index.ts", "littlejs/index.ts", "react/index.ts"];
// The folder of the modules that the build writes, which is below every layer.
const BINARY = "binary/";

/** A file's place in the order of layers, or undefined if it is in none. */
function rankOf(file) {
  if (ENTRY_POINTS.includes(file)) return LAYERS.length;
  if (file.startsWith(BINARY)) return -1;
  const index = LAYERS.indexOf(file.split("/")[0]);
  return index < 0 ? undefined : index;
}

/**
 * The module that a syntax node imports, if any. Under `verbatimModuleSyntax` only `import type` and `export type` are
 * erased: `import { type A }` still loads its module.
 */
function importIn(node) {
  if (ts.isImportDeclaration(node))
    return { name: node.moduleSpecifier.text, atRunTime: !node.importClause?.isTypeOnly };
  if (ts.isExportDeclaration(node)) return { name: node.moduleSpecifier?.text, atRunTime: !node.isTypeOnly };
  if (ts.isImportTypeNode(node)) return { name: node.argument.literal?.text, atRunTime: false };
  if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword)
    return { name: node.arguments[0].text, atRunTime: true };
  return {};
}

function relativeImportsOf(root, file) {
  const imports = [];
  function visit(node) {
    const { name, atRunTime } = importIn(node);
    if (name?.startsWith("."))
      imports.push({ target: posix.join(posix.dirname(file), name).replace(/\.js$/, ".ts"), atRunTime });
    ts.forEachChild(node, visit);
  }
  visit(ts.createSourceFile(file, readFileSync(join(root, file), "utf8"), ts.ScriptTarget.Latest));
  return imports;
}

function findUpwardImports(graph) {
  return [...graph].flatMap(([file, imports]) => {
    if (rankOf(file) === undefined) return [`${file} is in no layer`];
    return imports
      .filter(({ target }) => !(rankOf(target) <= rankOf(file)))
      .map(({ target }) => `${file} imports ${target}, which is not at or below its layer`);
  });
}

/** A depth-first search, in which an edge back into the current path closes a cycle. */
function findCycles(graph) {
  const faults = [];
  const visited = new Set();
  function visit(file, path) {
    if (path.includes(file)) faults.push(`run-time cycle: ${[...path.slice(path.indexOf(file)), file].join(" -> ")}`);
    if (visited.has(file)) return;
    visited.add(file);
    for (const { target, atRunTime } of graph.get(file) ?? []) if (atRunTime) visit(target, [...path, file]);
  }
  for (const file of graph.keys()) visit(file, []);
  return faults;
}

const root = process.argv[2] ?? "js/src";
const files = readdirSync(root, { recursive: true })
  .map((name) => name.replaceAll(sep, "/"))
  .filter((name) => name.endsWith(".ts") && !name.endsWith(".d.ts"))
  .sort();
const graph = new Map(files.map((file) => [file, relativeImportsOf(root, file)]));
const faults = [...findUpwardImports(graph), ...findCycles(graph)];
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;

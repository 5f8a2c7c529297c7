// Builds the package into dist/: compiles the TypeScript, compiles the C core to WebAssembly, cuts a smaller module for
// queries from that, and embeds each in a script.
import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import { compress } from "lzma1";

import { chooseCompiler } from "./compilers.mjs";
import { listSources } from "./sources.mjs";
import { functionNames, keepFunctions } from "./wasm-sections.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const { resolve } = createRequire(import.meta.url);
const OUT = "build/wasm";

const compiler = chooseCompiler();
const features = ["simd128", "bulk-memory", "nontrapping-fptoint", "sign-ext"].map((name) => `-m${name}`);
const flags = [
  ...[...features, "-std=c17", "-Iinclude", "-Isrc", "-DNDEBUG", "-fvisibility=hidden"],
  ...["-ffp-contract=off", "-fno-math-errno", "-fno-vectorize", "-fno-slp-vectorize", "-fno-unroll-loops"],
];

const run = promisify(execFile);

async function compile() {
  const jobs = listSources(".").map(({ path, optimisation }) => ({
    words: [...flags, optimisation],
    input: path,
    output: `${OUT}/${path.replaceAll("/", "-")}.o`,
  }));
  await compiler.compile(jobs);
  return jobs.map(({ output }) => output);
}

async function link(objects, name, options) {
  const layout = "--stack-first,-z,stack-size=1048576,--max-memory=4294967296";
  const path = `${OUT}/${name}.wasm`;
  await compiler.link(["-mexec-model=reactor", `-Wl,${[layout, ...options].join(",")}`], objects, path);
  return readFileSync(path);
}

/** The native calls of a compiled script and of all that it imports. */
function callsFrom(path, seen = new Set()) {
  if (seen.has(path) || path.includes("binary")) return [];
  seen.add(path);
  const text = readFileSync(path, "utf8");
  const imports = Array.from(text.matchAll(/^(?:import|export) (?:[^;]*from )?"(\.[^"]*)";/gm), ([, name]) => name);
  return [
    ...Array.from(text.matchAll(/\bnative\.(\w+)\(/g), ([, name]) => name),
    ...imports.flatMap((name) => callsFrom(join(dirname(path), name), seen)),
  ];
}

/** The objects that queries and players call only if they have a world or a level, which load the whole module. */
const FOR_WORLDS =
  /dynamics-|control-(crowd|pushing|sensors|weight)\.|shapes-(heightfield_triangles|outline|voxel_faces)\./;

// The linker finds the functions that the queries need. They are then cut out of the whole module, and not taken from
// that link, so that every address stays the same.
async function cutForQueries(objects, whole) {
  const exports = [...new Set(callsFrom("dist/query/index.js"))].map((name) => `--export=${name}`);
  const linked = objects.filter((path) => !FOR_WORLDS.test(path));
  const module = await link(linked, "queries-needed", [...exports, "--import-undefined"]);
  const needed = new Set(functionNames(module).values());
  for (const { name } of WebAssembly.Module.imports(new WebAssembly.Module(module))) needed.delete(name);
  writeFileSync(`${OUT}/queries-linked.wasm`, keepFunctions(whole, needed));
}

// --low-memory-unused is safe because the lowest kilobyte is the far end of the stack, and holds no data. Alignments
// are only hints, and --dealign makes them all alike, which packs better.
async function optimise(name) {
  const passes = [
    ...["--low-memory-unused", "--traps-never-happen"],
    ...["-O3", "--dealign", "--strip-debug", "--strip-producers", "--strip-target-features"],
  ];
  const [input, output] = [`${OUT}/${name}-linked.wasm`, `${OUT}/${name}.wasm`];
  await run(process.execPath, [resolve("binaryen/bin/wasm-opt"), "--strip-dwarf", ...passes, input, "-o", output]);
  return readFileSync(output);
}

async function embed(name, bytes) {
  const { walkModule } = await import("../dist/runtime/packing.js");
  const streams = [];
  let at = 0;
  walkModule(
    (stream) => {
      if (at === bytes.length) return -1;
      (streams[stream] ??= []).push(bytes[at]);
      return bytes[at++];
    },
    () => at,
  );
  const lengths = Array.from(streams, (stream) => stream?.length ?? 0);
  const base64 = Buffer.from(compress(Uint8Array.from(streams.flat()), 9)).toString("base64");
  writeFileSync(`dist/binary/${name}.js`, `export const packed = ${JSON.stringify({ lengths, base64 })};\n`);
}

rmSync("dist", { recursive: true, force: true });
for (const folder of [OUT, "dist/binary"]) mkdirSync(folder, { recursive: true });
execFileSync(process.execPath, [resolve("typescript/bin/tsc"), "-p", "js"], { stdio: ["ignore", 2, 2] });
const objects = await compile();
await cutForQueries(objects, await link(objects, "whole-linked", ["--export-dynamic"]));
await Promise.all(["whole", "queries"].map(async (name) => embed(name, await optimise(name))));

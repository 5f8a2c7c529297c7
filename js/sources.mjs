// Lists the C sources of the WebAssembly module, and chooses whether each is compiled for speed or for size.
import { readFileSync, readdirSync } from "node:fs";
import { join, sep } from "node:path";

// A source has this line if a step, a ray, a player's move or a tree's build spends its time there.
const HOT_MARKER = /^#include "base\/hot\.h"/m;

/** Returns `{ path, optimisation }` for each source, with paths relative to the checkout at `root`. */
export function listSources(root) {
  const sources = ["src", "js/native"]
    .flatMap((folder) =>
      readdirSync(join(root, folder), { recursive: true }).map((name) => `${folder}/${name.replaceAll(sep, "/")}`),
    )
    .filter((path) => path.endsWith(".c") && !/^src\/io\/|_avx2/.test(path))
    .sort()
    .map((path) => ({ path, optimisation: HOT_MARKER.test(readFileSync(join(root, path), "utf8")) ? "-O2" : "-Oz" }));
  if (!sources.some(({ optimisation }) => optimisation === "-O2"))
    throw new Error('No source includes "base/hot.h", so the whole module would be compiled for size, and be slow.');
  return sources;
}

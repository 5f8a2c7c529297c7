// The tutorial's level, built from the table in its first step as Blender would export it.
import { readFileSync } from "node:fs";

import { Document, cube } from "../cli/support.mjs";

/** The level as glTF text, which loaders tell by its content. */
export function tutorialLevel() {
  const doc = new Document();
  const POSITION = doc.accessor(
    cube.positions.map((x) => 2 * x),
    3,
  );
  const mesh = doc.mesh({ attributes: { POSITION }, indices: doc.accessor(cube.indices, 1) });
  const rows = readFileSync("docs/tutorial.md", "utf8").matchAll(
    /^\| (\w+) \| (\w+) > Cube \| (.*) \| (.*) \| `(.*)` \|$/gm,
  );
  for (const [, name, kind, location, size, physics] of rows) {
    const [[x, y, z], [width, depth, height]] = [location, size].map((cell) => cell.split(",").map(Number));
    const scale = [width, height, depth].map((length) => (kind === "Mesh" ? length / 2 : length));
    doc.add("nodes", { name, translation: [x, z, -y], scale, extras: { physics }, ...(kind === "Mesh" && { mesh }) });
  }
  return JSON.stringify(doc.finish());
}

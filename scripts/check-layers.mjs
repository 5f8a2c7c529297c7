// Checks that includes point down the table of layers in docs/architecture.md, and never up.
import { readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";

const table = readFileSync("docs/architecture.md", "utf8").matchAll(/^\| `src\/(\w+)\/` \|/gm);
const layers = Array.from(table, ([, name]) => name);
const faults = [];

function check(folder, faultIn) {
  for (const name of readdirSync(folder, { recursive: true })) {
    const path = join(folder, name);
    if (!/\.(c|h|cpp)$/.test(name) || name.includes("node_modules")) continue;
    for (const [, quote, header] of readFileSync(path, "utf8").matchAll(/^#\s*include ([<"])(.+)[>"]/gm)) {
      const fault = faultIn(path, header, quote === '"');
      if (fault) faults.push(`${path} includes ${header}, ${fault}`);
    }
  }
}

check("src", (path, header, ours) => {
  const [own, other] = [path.split("/")[1], header.split("/")[0]];
  if (!layers.includes(own)) return "but is in no layer";
  if (other === "kinemesh") return own !== "io" && /\/(io|paint)\.h/.test(header) && "which is of libkinemesh-io";
  if (!ours) return own !== "io" && /jansson|draco|meshopt/.test(header) && "but the core has no dependencies";
  return !(layers.indexOf(other) >= layers.indexOf(own)) && `which is not at or below ${own}`;
});
for (const folder of ["include", "cli", "js", "examples", "bench"])
  check(folder, (path, header, ours) => {
    const leaves = ours && !join(dirname(path), header).startsWith(`${folder}/`);
    return (leaves || layers.includes(header.split("/")[0])) && "which is no public header";
  });

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;

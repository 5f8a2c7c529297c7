// A worker thread that runs npm's clang. That has a file system of its own, so each job's inputs are copied into it with
// the headers, and its output is copied back.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { sep } from "node:path";
import { parentPort } from "node:worker_threads";

import { runClang } from "@yowasp/clang";

const headers = ["include", "src", "js/native"].flatMap((folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".h"))
    .map((name) => `${folder}/${name.replaceAll(sep, "/")}`),
);
const read = (path) => [path, readFileSync(path)];
const headerFiles = headers.map(read);

function treeOf(files) {
  const tree = {};
  for (const [path, bytes] of files) {
    const names = path.split("/");
    names.slice(0, -1).reduce((folder, name) => (folder[name] ??= {}), tree)[names.at(-1)] = bytes;
  }
  return tree;
}

// Loading it ahead of the first job keeps its progress off standard output.
await runClang(undefined, undefined, { fetchProgress: () => undefined });

parentPort.on("message", async ({ words, inputs, output }) => {
  const files = treeOf([...headerFiles, ...inputs.map(read)]);
  const { out } = await runClang(["clang", ...words, ...inputs, "-o", "out"], files, { decodeASCII: false });
  writeFileSync(output, out);
  parentPort.postMessage(null);
});

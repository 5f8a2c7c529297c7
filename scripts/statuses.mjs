// Works out which failures each C function may return, from the statuses that its source and its callees' name.
import { readFileSync, readdirSync } from "node:fs";

const STATUSES = [
  "INVALID_ARGUMENT",
  "INVALID_HANDLE",
  "OUT_OF_MEMORY",
  "LIMIT_PASSED",
  "FILE_ACCESS",
  "BAD_FILE",
  "UNSUPPORTED",
];

/** Macros, functions and tables, each from its first line to the first that closes it. */
const DEFINITION =
  /^#define (\w+)(?:.*\\\n)*.*|^(?!typedef|#)\w[^;{}=()]*?(\w+)(?:\([^;{}]*\)|\[\w*\] =)\s*\{(?:.*\};?$|[^]*?^\S.*$)/gm;

function readDefinitions() {
  const byName = new Map();
  for (const path of readdirSync("src", { recursive: true }).filter((name) => /\.[ch]$/.test(name))) {
    const source = readFileSync(`src/${path}`, "utf8").replace(/\/\/.*|"(?:\\.|[^"\\\n])*"/g, "");
    for (const [text, macro, name = macro] of source.matchAll(DEFINITION)) {
      const head = text.slice(0, text.indexOf(name));
      // A snapshot's archive keeps the status that its void functions give it.
      const passesOn = macro || /km_status|const/.test(head) || path.startsWith("snapshot");
      const isLocal = path.endsWith(".c") && /^static|^#/.test(head);
      if (passesOn) byName.set(isLocal ? `${path}:${name}` : name, { path, text });
    }
  }
  return byName;
}

/** Returns a function from a call's name to its failures, without their KM_. */
export function statusFinder() {
  const definitions = readDefinitions();
  function collect(key, words) {
    const { path, text } = definitions.get(key);
    // A status that is compared with is not returned, nor is that of a call which is given no error to fill in.
    const returned = text.replace(/[=!]= KM_\w+|\w+\((?:[^()]|\([^()]*\))*, NULL\)(?= *[;=!])/g, "");
    for (const [word] of returned.matchAll(/\w+/g)) {
      const found = definitions.has(`${path}:${word}`) ? `${path}:${word}` : word;
      if (!words.has(found) && definitions.has(found)) collect(found, words.add(found));
      words.add(found);
    }
    return words;
  }
  return (name) => {
    const words = collect(name, new Set([name]));
    return STATUSES.filter((status) => words.has(`KM_${status}`));
  };
}

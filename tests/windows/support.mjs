// Runs programs for the tests of the Windows builds.
import { execFileSync } from "node:child_process";

export const mingw = "x86_64-w64-mingw32";

// Runs a program that must succeed, and returns what it printed, with Linux's line ends.
export function run(program, words, options = {}) {
  const [file, ...rest] = program.endsWith(".exe") ? ["wine", program, ...words] : [program, ...words];
  return execFileSync(file, rest, { encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 26, ...options }).replaceAll(
    "\r\n",
    "\n",
  );
}

export const hashOfRun = (program, ...words) => JSON.parse(run(program, ["run", ...words, "--json"])).hash;

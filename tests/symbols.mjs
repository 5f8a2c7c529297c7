// What the tests need to hold a library's symbols to its API.
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";

// The sorted names of the functions that the headers in FOLDER/kinemesh declare.
export const apiOf = (folder) =>
  readdirSync(`${folder}/kinemesh`)
    .map((name) => readFileSync(`${folder}/kinemesh/${name}`, "utf8"))
    .join("")
    .match(/(?<=^KM_API [^(]*)\bkm_\w+(?=\()/gm)
    .sort();

// The sorted names of the global symbols that static libraries define.
export const globalsOf = (archives, nm = "nm") =>
  execFileSync(nm, ["-g", "--defined-only", ...archives], { encoding: "utf8" })
    .match(/(?<=^[0-9a-f]+ \w ).*/gm)
    .sort();

// C that defines names which the libraries use inside. A program aborts if they call its own.
export const clashingSource = `#include <stdlib.h>
void km_allocate(void) { abort(); }
void km_read_file(void) { abort(); }
const int km_shape_types = 0;
`;

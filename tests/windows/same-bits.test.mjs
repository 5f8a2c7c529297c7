// The Windows builds give the golden hashes, and the command line gives the results of Linux's.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";

import { folder } from "../cli/support.mjs";
import { hashOfRun, mingw, run } from "./support.mjs";

const [linux, windows] = ["build/kinemesh", "build/windows/mingw/kinemesh.exe"];

function checkGoldenHashes(printer) {
  const golden = readFileSync("tests/data/golden.hashes", "utf8");
  const widest = /\bavx2\b/.test(readFileSync("/proc/cpuinfo", "utf8")) ? "avx2" : "sse2";
  for (const [lanes, name] of Object.entries({ widest, 128: "sse2" }))
    for (const threads of ["1", "2", "5"])
      assert.equal(run(printer, [lanes, threads]), `${name} ${golden}`, `${lanes} lanes, ${threads} threads`);
}

test("MinGW's core gives the golden hashes", () => checkGoldenHashes("build/windows/mingw/tests/print_hash.exe"));

test("the core from Clang's MSVC mode gives the golden hashes", () => {
  const printer = `${folder}/print_hash.exe`;
  run(`${mingw}-gcc-win32`, [
    ...["-std=c17", "-ffp-contract=off", "-Iinclude", "-Isrc", "-o", printer],
    ...["tests/print_hash.c", "tests/support/mixed_world.c", "tests/support/yard.c"],
    "build/windows/clang-cl/kinemesh.lib",
    "-Wl,--defsym,__chkstk=___chkstk_ms,--undefined,___chkstk_ms", // MinGW's name for the stack probe
  ]);
  checkGoldenHashes(printer);
});

// Clang takes these in its MSVC mode too, so compiling does not find them.
test("only platform.h has GCC's builtins, attributes and pragmas", () => {
  const users = readdirSync("src", { recursive: true })
    .filter((name) => /\.[ch]$/.test(name))
    .filter((name) =>
      /__builtin_|__attribute|__typeof|__asm|__int128|_Pragma|#pragma/.test(readFileSync(`src/${name}`)),
    );
  assert.deepEqual(users, ["base/platform.h"]);
});

test("run gives Linux's hashes, on one thread and on several", () => {
  for (const scene of ["examples/playground.gltf", "examples/village.json", "tests/data/puppet.gltf"]) {
    const words = [scene, "--scenery", "--seconds", 2, "--drop", 300];
    const wanted = hashOfRun(linux, ...words);
    assert.match(wanted, /^[0-9a-f]{16}$/);
    for (const threads of [1, 4]) assert.equal(hashOfRun(windows, ...words, "--threads", threads), wanted, scene);
  }
});

test("run and export write Linux's bytes", () => {
  for (const verb of ["run", "export"]) {
    const [first, second] = [linux, windows].map((program) => {
      run(program, [verb, "examples/playground.gltf", "-o", `${folder}/out.glb`]);
      return readFileSync(`${folder}/out.glb`);
    });
    assert.ok(first.equals(second), verb);
  }
});

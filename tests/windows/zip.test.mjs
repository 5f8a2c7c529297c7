// Unpacks the Windows zip outside the checkout, runs its command line, and builds programs against it.
import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";

import { folder } from "../cli/support.mjs";
import { samplesIn } from "../docs/samples.mjs";
import { apiOf, clashingSource, globalsOf } from "../symbols.mjs";
import { hashOfRun, mingw, run } from "./support.mjs";

const name = `kinemesh-${/KM_VERSION "(.*)"/.exec(readFileSync("include/kinemesh/base.h"))[1]}-windows-x64`;
const root = `${folder}/${name}`;
const inFolder = { cwd: folder, env: { ...process.env, PKG_CONFIG_LIBDIR: `${root}/lib/pkgconfig` } };
run("cmake", ["-E", "tar", "xf", resolve(`build/${name}.zip`)], inFolder);
run(`${root}/bin/kinemesh.exe`, ["export", "examples/playground.gltf", "-o", `${folder}/scene.glb`]);
writeFileSync(`${folder}/game.c`, samplesIn("c", "README.md")[0].code);
writeFileSync(`${folder}/clash.c`, clashingSource);

const importsOf = (path) => run(`${mingw}-objdump`, ["-p", path]).match(/(?<=DLL Name: ).*/g);

function checkGame(path, isShared) {
  const env = { ...process.env, WINEPATH: isShared ? `${root}/bin` : "" };
  assert.match(run(path, [], { cwd: folder, env }), /^300 steps/);
  assert.equal(importsOf(path).includes("libkinemesh-io.dll"), isShared);
}

function buildGame(flags) {
  run("sh", ["-ec", `${mingw}-gcc-win32 game.c clash.c -o game.exe ${flags}`], inFolder);
  return `${folder}/game.exe`;
}

test("its command line gives Linux's hash", () => {
  const scene = "examples/playground.gltf";
  assert.equal(hashOfRun(`${root}/bin/kinemesh.exe`, scene), hashOfRun("build/kinemesh", scene));
});

test("it needs no DLL but its own and those of Windows", () => {
  const files = readdirSync(`${root}/bin`).sort();
  assert.deepEqual(files, ["kinemesh.exe", "libkinemesh-io.dll", "libkinemesh.dll"]);
  const needed = new Set(files.flatMap((file) => importsOf(`${root}/bin/${file}`)));
  assert.deepEqual([...needed].sort(), ["KERNEL32.dll", "libkinemesh.dll", "msvcrt.dll"]);
});

test("it has the manual and the licences", () => {
  assert.match(readFileSync(`${root}/share/doc/kinemesh/docs/installing.md`, "utf8"), /Windows/);
  for (const part of ["jansson", "meshoptimizer", "draco", "popt", "libpng1.6", "zlib", "libjpeg-turbo", "mingw-w64"])
    assert.match(readFileSync(`${root}/licenses/${part}.txt`, "utf8"), /copyright/i);
});

test("its libraries offer only the API", () => {
  const libraries = ["kinemesh", "kinemesh-io"];
  const archives = libraries.map((library) => `${root}/lib/lib${library}.a`);
  assert.deepEqual(globalsOf(archives, `${mingw}-nm`), apiOf(`${root}/include`));
  const dlls = libraries.map((library) => `${root}/bin/lib${library}.dll`);
  const exported = run("llvm-readobj-19", ["--coff-exports", ...dlls]).match(/(?<=Name: ).*/g);
  assert.deepEqual(exported.sort(), apiOf(`${root}/include`));
});

test("a program links its DLLs, through either kind of import library", () => {
  checkGame(buildGame("$(pkg-config --cflags --libs kinemesh-io)"), true);
  checkGame(buildGame(`-I${root}/include ${root}/lib/kinemesh-io.lib ${root}/lib/kinemesh.lib`), true);
});

test("a program links it statically, through pkg-config", () => {
  checkGame(buildGame("-static $(pkg-config --static --cflags --libs kinemesh-io)"), false);
});

test("a program links it statically, through CMake", () => {
  const [finding] = samplesIn("cmake", "docs/installing.md");
  writeFileSync(
    `${folder}/CMakeLists.txt`,
    `cmake_minimum_required(VERSION 3.21)\nproject(game C)\nadd_executable(game game.c clash.c)\n${finding.code}`,
  );
  run(
    "cmake",
    ["-B", "out", "--toolchain", resolve("cmake/mingw-w64.cmake"), `-DCMAKE_FIND_ROOT_PATH=${root}`],
    inFolder,
  );
  run("cmake", ["--build", "out"], inFolder);
  checkGame(`${folder}/out/game.exe`, false);
});

// Builds the README's program outside the checkout, each way that docs/installing.md gives, and runs a scene.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { test } from "node:test";

import { commitCheckout } from "../checkout.mjs";
import { call, folder } from "../cli/support.mjs";
import { apiOf, clashingSource, globalsOf } from "../symbols.mjs";
import { samplesIn } from "./samples.mjs";

const build = dirname(resolve(process.env.KINEMESH ?? "build/kinemesh"));
const [installing, compiling, packing] = samplesIn("sh", "docs/installing.md").map(({ code }) =>
  code.trim().split("\n"),
);
const [finding, fetching] = samplesIn("cmake", "docs/installing.md").map(({ code }) => code);
const sh = (cwd, line, env = {}) =>
  execFileSync("sh", ["-ec", line], { cwd, env: { ...process.env, ...env }, encoding: "utf8", stdio: "pipe" });

function newProject(name, cmake, program = samplesIn("c", "README.md")[0].code) {
  const project = join(folder, name);
  mkdirSync(project);
  writeFileSync(join(project, "game.c"), program + clashingSource);
  writeFileSync(
    join(project, "CMakeLists.txt"),
    `cmake_minimum_required(VERSION 3.21)\nproject(game C)\nadd_executable(game game.c)\n${cmake}`,
  );
  call("export", "examples/playground.gltf", "-o", join(project, "scene.glb"));
  return project;
}

const hash = /Hash: +(\w+)/.exec(call("run", "examples/playground.gltf").stdout)[1];

function useWithPkgConfig(name, prefix) {
  const libraries = dirname(dirname(sh(".", `find ${prefix} -name kinemesh.pc`)));
  const project = newProject(name, "");
  const env = { PKG_CONFIG_PATH: `${libraries}/pkgconfig`, LD_LIBRARY_PATH: libraries };
  assert.match(sh(project, `${compiling[0]} && ./game`, env), /^300 steps/);
  assert.match(sh(".", `${prefix}/bin/kinemesh run examples/playground.gltf`), new RegExp(hash));
  assert.match(sh(project, `env -i ${prefix}/bin/kinemesh view scene.glb 2>&1 || true`), /no display/);
  assert.ok(existsSync(`${prefix}/share/man/man1/kinemesh.1`));
  return libraries;
}

// The README's program has no player and takes no snapshot, so the linker can drop their code.
function linkStatically(libraries) {
  const project = newProject("static", "");
  const flags = "$(pkg-config --static --cflags --libs kinemesh-io | sed -E 's/-l(kinemesh[-a-z]*)/-l:lib\\1.a/g')";
  const env = { PKG_CONFIG_PATH: `${libraries}/pkgconfig` };
  assert.match(sh(project, `cc game.c -o game -Wl,--gc-sections ${flags} && ./game`, env), /^300 steps/);
  const kept = sh(project, "nm -j --defined-only game");
  assert.match(kept, /^km_file_load$/m);
  assert.doesNotMatch(kept, /^km_(player_move|snapshot_)/m);
}

test("an installation serves pkg-config and CMake, static and shared, and exports only the API", () => {
  const prefix = join(folder, "prefix");
  assert.equal(installing[0], "make");
  sh(".", installing[1].replace("sudo ", "").replace(" build", ` ${build}`).replace("/usr/local", prefix));
  const libraries = useWithPkgConfig("plain", prefix);
  for (const target of ["kinemesh::io", "kinemesh::io-shared"]) {
    const project = newProject(target.replace("::", "-"), finding.replace("kinemesh::io", target));
    assert.match(
      sh(project, `cmake -B out -DCMAKE_PREFIX_PATH=${prefix} >&2 && cmake --build out >&2 && out/game`),
      /^300 steps/,
    );
    assert.equal(sh(project, "ldd out/game").includes("libkinemesh"), target.endsWith("shared"));
  }
  const api = apiOf("include");
  assert.deepEqual(
    sh(libraries, "nm -Dj --defined-only libkinemesh.so libkinemesh-io.so").match(/^\w+$/gm).sort(),
    api,
  );
  assert.deepEqual(globalsOf([`${libraries}/libkinemesh.a`, `${libraries}/libkinemesh-io.a`]), api);
  linkStatically(libraries);
});

test("the .deb and the tarball each hold a whole installation", () => {
  sh(".", `${packing[0].replace(/ +#.*/, "").replace("build/", `${build}/`)} -B ${folder}`);
  sh(
    folder,
    "mkdir tarball && tar -xf kinemesh-*.tar.gz -C tarball --strip-components=1 && dpkg-deb -x kinemesh_*.deb deb",
  );
  assert.match(sh(folder, "dpkg-deb -f kinemesh_*.deb Depends"), /libjansson/);
  useWithPkgConfig("from-tarball", join(folder, "tarball"));
  useWithPkgConfig("from-deb", join(folder, "deb/usr"));
});

test("FetchContent builds the core from a git URL, with no dependency to be found", () => {
  const url = `file://${commitCheckout(join(folder, "repository"))}`;
  const project = newProject("fetched", fetching, readFileSync("tests/docs/core_only.c", "utf8"));
  const nothing = ["PkgConfig", "SDL2", "meshoptimizer"]
    .map((name) => `-DCMAKE_DISABLE_FIND_PACKAGE_${name}=ON`)
    .join(" ");
  const configure = `cmake -B out -DKINEMESH_REPOSITORY=${url} ${nothing}`;
  assert.equal(sh(project, `${configure} >&2 && cmake --build out -j 2 >&2 && out/game`), "0.50\n");
});

test("plain make names what is missing and installs nothing, where make demo installs it", () => {
  const programs = join(folder, "programs");
  mkdirSync(programs);
  for (const name of ["sudo", "apt-get"]) writeFileSync(join(programs, name), "echo ran $0 $*", { mode: 0o755 });
  writeFileSync(join(programs, "dpkg-query"), "case $* in *libpopt-dev) ;; *) echo ok installed ;; esac", {
    mode: 0o755,
  });
  const [plain, demo] = ["", "demo"].map((target) =>
    sh(".", `make -n ${target} | grep scripts/need | sh 2>&1`, { PATH: `${programs}:${process.env.PATH}` }),
  );
  assert.match(plain, /missing: libpopt-dev\n/);
  assert.doesNotMatch(plain, /^ran/m);
  assert.match(demo, /^ran .*install.* libpopt-dev$/m);
});

// Every sample in the manual is compiled or run: here, or for installing and the tutorial in their own tests. The
// C reference's types are the headers' own text.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { test } from "node:test";

import { ask, call, folder, save } from "../cli/support.mjs";
import { pages, samples, samplesIn } from "./samples.mjs";

const program = resolve(process.env.KINEMESH ?? "build/kinemesh");

function succeeds(command, words, options) {
  const done = spawnSync(command, words, { encoding: "utf8", ...options });
  assert.equal(done.status, 0, `${command} ${words.join(" ")}\n${done.stdout}${done.stderr}\n${options?.input ?? ""}`);
}

test("no sample is in a language that nothing checks", () => {
  for (const { page, language } of samples)
    assert.ok(["c", "cpp", "h", "html", "js", "jsx", "json", "sh", "cmake", "text"].includes(language), page);
});

test("the C and C++ samples compile", () => {
  const flags = ["-Wall", "-Werror", "-Wno-unused", "-Iinclude", "-isystem", "/usr/include/SDL2", "-fsyntax-only"];
  for (const { code } of samplesIn("c")) {
    const input = code.includes("int main")
      ? code
      : `#include "tests/docs/surroundings.h"\nvoid sample(void) {\n${code}}`;
    succeeds("gcc", ["-xc", "-std=c17", ...flags, "-"], { input });
  }
  const given =
    "irr::scene::IMeshSceneNode *floorNode, irr::scene::IMeshSceneNode *crateNode, irr::video::IVideoDriver *driver, double seconds";
  for (const { code } of samplesIn("cpp"))
    succeeds("g++", ["-xc++", ...flags, "-isystem", "/usr/include/irrlicht", "-"], {
      input: `#include "examples/irrlicht/physics.h"\n#include <kinemesh/kinemesh.h>\n#include <kinemesh/paint.h>\nvoid sample(${given}) {\n${code}}`,
    });
});

test("the JavaScript samples check against the package's types", () => {
  const things = {
    "T.Scene": "scene",
    "T.Mesh": "crate, floor",
    "T.Mesh[]": "tyres",
    "T.Group": "character",
    "T.Camera": "camera",
    "T.WebGLRenderer": "renderer",
    "T.Texture": "texture",
    "T.Vector2": "pointer",
    "T.Vector3": "position, velocity, anchor, axis, impulse",
    "K.World": "world",
    "K.Body": "body, wall, door",
    "K.Player": "player",
    "K.ScenePhysics": "physics",
    "L.Level": "level",
    WebSocket: "socket",
    Uint8Array: "received",
    number: "seconds",
    "new () => T.Object3D": "Coin",
    "(speed?: number) => void": "playThud, openGate",
    "typeof L.LevelTypes": "LevelTypes",
    'typeof import("three/addons/loaders/GLTFLoader.js").GLTFLoader': "GLTFLoader",
  };
  const classes = ["Body", "GLTFPhysics", "Joint", "Player", "Raycaster", "SphereCollider", "Vehicle"];
  const globals = [...Object.entries(things), ...classes.map((name) => [`typeof K.${name}`, name])].flatMap(
    ([type, names]) => names.split(", ").map((name) => `const ${name}: ${type};`),
  );
  const out = "build/samples";
  rmSync(out, { recursive: true, force: true });
  mkdirSync(out, { recursive: true });
  writeFileSync(
    `${out}/surroundings.d.ts`,
    `import * as T from "three"; import * as K from "kinemesh"; import * as L from "kinemesh/level"; declare global { ${globals.join("\n")} }`,
  );
  [...samplesIn("js"), ...samplesIn("jsx")].forEach(({ page, language, code }, i) =>
    writeFileSync(`${out}/${page.replace("/", "-")}-${i}.${language}`, `${code}export {};`),
  );
  const compilerOptions = {
    checkJs: true,
    noEmit: true,
    jsx: "react-jsx",
    strict: false,
    module: "nodenext",
    target: "es2022",
    skipLibCheck: true,
    types: [],
  };
  writeFileSync(`${out}/tsconfig.json`, JSON.stringify({ compilerOptions }));
  succeeds("node", ["node_modules/typescript/bin/tsc", "-p", out]);
});

test("the commands run, and the level samples load with no warning", () => {
  for (const name of ["scene.glb", "level.glb", "tree.glb"])
    call("export", "examples/playground.gltf", "-o", join(folder, name));
  for (const name of ["level.json", "tower.json"]) copyFileSync("examples/game/courtyard.json", join(folder, name));
  symlinkSync(resolve("examples"), join(folder, "examples"));
  const lines = samplesIn("sh")
    .filter(({ page }) => page !== "docs/installing.md")
    .flatMap(({ code }) => code.trim().split("\n"));
  for (const [command, ...words] of lines.map((line) => line.replace(/ +#.*/, "").split(/ +/))) {
    assert.match(command, /^(make|(build\/)?kinemesh)$/);
    if (command === "make") succeeds("make", ["-n", ...words]);
    else if (words[0] === "view")
      assert.match(spawnSync(program, words, { cwd: folder, env: {}, encoding: "utf8" }).stderr, /no display/);
    else succeeds(program, words, { cwd: folder });
  }
  for (const { code } of samplesIn("json"))
    assert.ok(ask("inspect", save(`{"objects": [${code}]}`, "sample.json"), "--strict").bodies.length > 0);
});

test("links lead somewhere, and the README lists every page", () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  for (const page of pages)
    for (const [, path, anchor] of readFileSync(page, "utf8").matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)) {
      const target = path ? join(dirname(page), path) : page;
      assert.ok(existsSync(target), `${page}: ${path}`);
      const headings = anchor ? readFileSync(target, "utf8").match(/(?<=^#+ ).*/gm) : [""];
      assert.ok(headings.map(anchorOf).includes(anchor), `${page}: ${path}#${anchor}`);
    }
  for (const page of pages.slice(1)) assert.ok(readFileSync("README.md", "utf8").includes(`(${page})`), page);
});

test("the man page, the manual and the references are in step with the code", () => {
  const [man, manual] = ["cli/kinemesh.1", "docs/command-line.md"].map((path) =>
    readFileSync(path, "utf8").replaceAll("\\-", "-"),
  );
  for (const flag of call("--help").stdout.match(/--[\w-]+/g))
    assert.ok(man.includes(flag) && (manual.includes(flag) || flag === "--output"), flag);
  execFileSync("node", ["scripts/write-reference.mjs", "--check"]);
});

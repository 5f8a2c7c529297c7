// Paths and arguments outside ASCII, the standard streams, and the forms that paths take on Windows.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";

import { ask, call, command, folder, oneCube, onWindows, refused, save } from "./support.mjs";

// No one legacy code page has all of these, and the last takes two units of UTF-16.
const odd = "é Ж 箱 🎲";
const crate = oneCube({ name: odd, extras: { physics: { mass: 1 } } });
const windowsOnly = { skip: !onWindows && "it is about Windows" };
const withDrive = (path) => `Z:${path.replaceAll("/", "\\")}`;

mkdirSync(`${folder}/${odd}/deep`, { recursive: true });
const sideFile = save(crate.data, `${odd}/deep/${odd}.bin`);
const sceneWith = (uri) => save(crate.finish(uri), `${odd}/${odd}.gltf`);

test("a scene, its side file and its names may be outside ASCII", () => {
  for (const uri of [`deep/${odd}.bin`, encodeURI(`deep/${odd}.bin`), `deep\\${odd}.bin`])
    assert.equal(ask("inspect", sceneWith(uri)).bodies[0].name, odd);
  assert.ok(call("inspect", sceneWith(`deep/${odd}.bin`)).stdout.includes(odd));
  refused(`${folder}/${odd}/no ${odd}.gltf`, /not found/);
  refused(`${folder}/${odd}`, /a folder/);
});

test("outputs outside ASCII replace what was there, and leave nothing else", () => {
  const out = `out ${odd}`;
  mkdirSync(`${folder}/${out}`);
  const names = ["glb", "jsonl", "png"].map((type) => `${odd}.${type}`);
  const [baked, trace, picture] = names.map((name) => save("old", `${out}/${name}`));
  ask("run", crate.save(), "--seconds", 0.05, "-o", baked, "--trace", trace);
  ask("render", baked, "--size", "8x8", "-o", picture);
  assert.equal(JSON.parse(readFileSync(trace, "utf8").split("\n")[0]).bodies[0].name, odd);
  assert.equal(readFileSync(picture, "latin1").slice(0, 8), "\x89PNG\r\n\x1a\n");
  assert.match(call("run", baked, "-o", `${folder}/${out}/../${out}/${names[0]}`).stderr, /overwritten/);
  assert.deepEqual(readdirSync(`${folder}/${out}`).sort(), names);
});

test("--type and --rays take names outside ASCII", () => {
  const level = save({ littlejs3D: 1, objects: [{ type: odd }] }, `${odd}/${odd}.json`);
  assert.equal(ask("inspect", level, "--type", `${odd}=${sceneWith(`deep/${odd}.bin`)}`).triangles, 12);
  const rays = save("0 5 0 0 -1 0\r\n", `${odd}/${odd}.txt`);
  assert.ok(call("ray", crate.save(), "--rays", rays).stdout.includes(odd));
});

test("the standard streams are not translated", () => {
  const [program, ...words] = [...command, "ray", crate.save(), "--rays", "-"];
  const cast = (input) => spawnSync(program, words, { input, encoding: "utf8" });
  assert.match(cast("0 5 0 0 -1 0\r\n").stdout, /^[^\r]+\n$/);
  // In text mode Windows takes this byte for the end of the input.
  assert.match(cast("0 5 0 0 -1 0\n\x1a\n").stderr, /^[^\r]*line 2[^\r]*\n$/);
});

test("paths may have drive letters and backslashes", windowsOnly, () => {
  const scene = withDrive(sceneWith(`deep/${odd}.bin`));
  for (const path of [scene, `\\\\?\\${scene}`]) assert.equal(ask("inspect", path).triangles, 12);
  ask("export", scene, "-o", withDrive(`${folder}/${odd}.glb`));
  assert.equal(readFileSync(`${folder}/${odd}.glb`, "latin1").slice(0, 4), "glTF");
  assert.match(call("run", scene, "-o", scene.replace(".gltf", ".GLTF")).stderr, /overwritten/);
});

test("a side file on a drive is outside the scene's folder", windowsOnly, () => {
  for (const uri of [withDrive(sideFile), `Z:${sideFile}`, withDrive(sideFile).slice(2)]) {
    refused(sceneWith(uri), /outside the scene's folder/);
    assert.equal(ask("inspect", sceneWith(uri), "--allow-outside-files").triangles, 12);
  }
});

// \\?\ leads to local files too, so these try the rule for \\HOST with no host.
test("a side file is never a network path, however that is spelt", windowsOnly, () => {
  for (const start of ["\\\\?\\", "/\\?\\", "%5C%5C?\\", "\\??\\"]) {
    const done = call("inspect", sceneWith(start + withDrive(sideFile)), "--allow-outside-files");
    assert.match(done.stderr, /only local files are read/);
  }
});

test("NUL is a device, and view says that there is no viewer", windowsOnly, () => {
  refused("NUL", /a device or pipe/);
  assert.equal(call("run", crate.save(), "--seconds", 0, "-o", "NUL").status, 0);
  assert.match(call("view", crate.save()).stderr, /no viewer on Windows/);
});

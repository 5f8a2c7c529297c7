// Level files, through the command line: walking, rays, baking and bad files.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import validator from "gltf-validator";

import { ask, call, drawn, folder, near, oneCube, refused, save } from "./support.mjs";

const level = (content) => save(content, "level.json");
const down = (path, x, ...flags) => ask("ray", path, "--from", `${x},9,0`, "--dir", "0,-1,0", ...flags).hits[0];

test("the sample level is walked into its keep, and bakes to a valid file that draws the same", async () => {
  const [path, baked] = ["examples/village.json", join(folder, "village.glb")];
  near(ask("walk", path, "--from", "0,0,11", "--velocity", "0,0,-6").position, [0, 0, -10.7], 0.02);
  ask("run", path, "--seconds", "0.1", "-o", baked);
  assert.equal((await validator.validateBytes(new Uint8Array(readFileSync(baked)))).issues.numErrors, 0);
  near(drawn(baked), drawn(path));
  assert.ok(ask("run", path, "--drop", "50").bodies.every(({ position: [x, y, z] }) => y > 0 || Math.hypot(x, z) > 30));
});

test("bodies and hits are numbered by their type, counting what is not solid", () => {
  const path = level({
    objects: [false, true, true].map((solid, x) => ({ type: "Box", pos: [2 * x, 0, 0], properties: { solid } })),
  });
  assert.deepEqual(
    ask("inspect", path).bodies.map(({ instance }) => instance),
    [1, 2],
  );
  assert.deepEqual([down(path, 4).instance, down(path, 0).instance, down(path, 0, "--only-colliders")], [2, 0, null]);
});

test("the player meets a solid prefab's box, and rays its parts", () => {
  const objects = [{ type: "Box" }, { type: "Box", pos: [4, 2, 0] }];
  const path = level({ objects: [{ type: "P", properties: { solid: true } }] });
  const flags = ["--prefab", `P=${save({ attached: true, objects }, "p.json")}`];
  near([down(path, 0, ...flags).point[1], down(path, 2, ...flags, "--only-colliders").point[1]], [0.5, 2.5]);
  near(ask("walk", path, "--from", "2,3,0", "--velocity", "0,0,0", ...flags).position, [2, 2.5, 0], 0.02);
});

test("what cannot be read is refused with its cause", () => {
  refused(level({ littlejs3D: 2 }), /version 2/);
  refused(level('{"objects": [\n{"type" "Box"}]}'), /line 2/);
  for (const comment of ["// my level", "/* my level */", "# my level"])
    refused(level(`\n${comment}\n{"littlejs3D": 1}`), /line 2, column 1: .*comments are not allowed/);
  refused(level('{\r"objects": [\r\n] // none\r}'), /line 3, column 3: .*comments are not allowed/);
  refused(level('{"objects": [{"type": "Box"},\n]}'), /line 2, .*comma is not allowed after the last/);
  const many = (type) => Array(1000).fill({ type });
  refused(level({ prefabs: { P: { objects: many("P") } }, objects: many("P") }), /limit/);
  assert.match(call("inspect", level({}), "--prefab", `P=${save(oneCube())}`).stderr, /not a level/);
  assert.match(call("inspect", level({}), "--type", "T=missing.glb").stderr, /missing.glb.*not found/);
  assert.equal(call("inspect", level({}), "--type", "T").status, 2);
  assert.equal(call("inspect", level({ objects: [{ type: "Coin" }] }), "--strict").status, 1);
});

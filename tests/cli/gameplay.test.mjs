// Belts, one-way platforms, fluids and the physical player, through the command line.
import assert from "node:assert/strict";
import { test } from "node:test";

import { readPng } from "./png.mjs";
import { Document, ask, folder, near } from "./support.mjs";

/** A file of boxes, each given as its name, centre, size, markup and other fields. */
function boxes(...list) {
  const doc = new Document();
  const mesh = doc.cube();
  for (const [name, translation, scale, physics, more] of list)
    doc.add("nodes", { name, mesh, translation, scale, extras: { physics }, ...more });
  return doc.save();
}

const FLOOR = ["floor", [0, -0.5, 0], [200, 1, 200], {}];
const POOL = ["pool", [0, 1, 0], [20, 2, 20], { fluid: 1000 }];

test("effects go by an object's own axes, and do the same after an export", () => {
  const turned = { rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2] };
  const path = boxes(
    FLOOR,
    [...POOL.slice(0, 3), { fluid: 1000, flow: [0.3, 0, 0] }, turned],
    ["raft", [0, 2.1, 0], [2, 0.4, 2], { mass: 400 }],
    ["belt", [30, 0.5, 0], [40, 1, 4], { surfaceVelocity: [1, 0, 0] }, turned],
    ["crate", [30, 1.5, 0], [1, 1, 1], { mass: 5 }],
    ["shelf", [-30, 2, 0], [6, 0.2, 3], { oneWay: true }],
    ["die", [-30, 0.25, 0], [0.5, 0.5, 0.5], { mass: 1, velocity: [0, 9, 0] }],
  );
  const exported = `${folder}/effects.glb`;
  ask("export", path, "-o", exported);
  for (const file of [path, exported]) {
    const { bodies } = ask("run", file, "--seconds", 12, "--strict");
    const named = (name) => bodies.find((body) => body.name === name);
    near([named("raft").position[1], ...named("raft").velocity], [2.1, 0, 0, -0.3], 0.005);
    near([...named("crate").velocity, named("die").position[1]], [0, 0, -1, 2.35], 0.005);
  }
});

test("only a physical player sinks a raft", () => {
  const path = boxes(FLOOR, POOL, ["raft", [0, 2.1, 0], [2, 0.4, 2], { mass: 400 }]);
  const height = (...flags) =>
    ask("walk", path, "--from", "0,2.3,0", "--velocity", "0,0,0", "--seconds", 10, ...flags).position[1];
  near([height("--push"), height("--physical")], [2.3, 2.28], 0.003);
});

test("render shows a fluid as a blue tint over what is in it", () => {
  const out = `${folder}/pool.png`;
  const path = boxes(FLOOR, POOL, ["stone", [3, 0.5, 0], [2, 1, 2], {}]);
  ask(
    "render",
    path,
    "-o",
    out,
    "--size",
    "160x120",
    "--from",
    "0,30,0",
    "--to",
    "0,0,0",
    "--fov",
    60,
    "--no-colliders",
  );
  const { at } = readPng(out);
  const blueness = ([red, , blue]) => blue - red;
  assert.ok(blueness(at(70, 60)) > blueness(at(10, 60)) + 40);
  const row = Array.from({ length: 50 }, (_, i) => at(55 + i, 60).join());
  assert.ok(new Set(row).size > 1, "the stone or its shadow shows through");
});

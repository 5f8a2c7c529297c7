// `check`, `--conventions`, `--scale` and `--gravity`, and joints in a file's markup.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";

import { Document, ask, call, folder, near, save } from "./support.mjs";

// Saves a scene of unit cubes.
function scene(...nodes) {
  const doc = new Document();
  const mesh = doc.cube();
  for (const { physics, ...node } of nodes) doc.add("nodes", { mesh, ...node, extras: physics && { physics } });
  return doc.save();
}

const floor = { name: "floor", translation: [0, -0.5, 0], scale: [20, 1, 20], physics: {} };

test("check lists problems, and refuses them only under --strict", () => {
  const path = scene(floor, { name: "sunk\u001b[2J", physics: { mass: 1 } });
  const [{ message, ...problem }] = ask("check", path).problems;
  assert.deepEqual(problem, { kind: "overlap", name: "sunk\u001b[2J", instance: 0 });
  assert.match(message, /0.5 m inside "floor"/);
  const { status, stdout } = call("check", path);
  assert.ok(status === 0 && stdout.includes("(overlap)") && !stdout.includes("\u001b"));
  assert.equal(call("check", path, "--strict").status, 1);

  const sound = scene(floor, { translation: [0, 1, 0], physics: { mass: 1 } });
  assert.deepEqual(ask("check", sound, "--strict"), { problems: [], warnings: [] });
  assert.deepEqual(ask("check", scene({})).warningCodes, ["NO_BODIES"]);
});

test("a joint's options nest as deep as they need to in a file", () => {
  const motor = { position: 0.5, spring: { frequency: 5 } };
  const joint = [{ type: "slider", axis: [0, 0, 1], axes: { x: { motor } } }];
  near(ask("run", scene({ physics: { mass: 1, joint } }), "--strict").bodies[0].position, [0, 0, 0.5], 2e-3);
});

test("a conventional name gets a note from every verb, until --conventions reads it", () => {
  const path = scene({ name: "Crate-rigid" });
  assert.match(ask("inspect", path, "--strict").notes[0], /"Crate-rigid".*--conventions/);
  assert.equal(ask("ray", path, "--from", "0,5,0", "--dir", "0,-1,0").notes.length, 1);
  const { notes, bodies } = ask("inspect", path, "--conventions");
  assert.deepEqual([notes, bodies[0].name, bodies[0].type], [undefined, "Crate-rigid", "dynamic"]);
});

test("--scale is a parent of all, in every format and in what is written", () => {
  const path = scene({ translation: [0, 300, 0], scale: [100, 100, 100], physics: { type: "dynamic" } });
  const out = join(folder, "scaled.glb");
  for (const verb of ["run", "export"]) {
    ask(verb, path, "--scale", "0.01", "-o", out);
    const { bounds, bodies } = ask("inspect", out);
    near([bounds.min[1], bounds.max[1], bodies[0].mass], [2.5, 3.5, 1000], 1e-2);
  }
  near(ask("inspect", save("v 0 0 0\nv 1 0 0\nv 0 3 0\nf 1 2 3\n", "a.obj"), "--scale", "2").bounds.max, [2, 6, 0]);
  const level = "examples/game/courtyard.json";
  const [plain, doubled] = ["1", "2"].map((scale) => ask("inspect", level, "--scale", scale));
  assert.deepEqual([doubled.warnings, doubled.bodies.length], [plain.warnings, plain.bodies.length]);
  near(
    doubled.bodies[0].bounds.max,
    plain.bodies[0].bounds.max.map((x) => 2 * x),
  );
  assert.equal(call("inspect", path, "--scale", "0").status, 2);
});

test("--gravity pulls bodies and the player", () => {
  const path = scene({ physics: { mass: 1 } });
  near(ask("run", path, "--gravity", "-1,0,0", "--seconds", "2").bodies[0].velocity, [-2, 0, 0]);
  const walk = ["walk", path, "--from", "9,0,0", "--velocity", "0,0,0", "--seconds", "2"];
  near(ask(...walk, "--gravity", "0,-1,0").position, [9, -2, 0], 0.05);
});

test("motion far from the origin is baked relative to where it starts", () => {
  const out = join(folder, "far.glb");
  const path = scene({ translation: [5e6 + 0.1, 0, 0], physics: { mass: 1, gravityScale: 0, velocity: [0.1, 0, 0] } });
  ask("run", path, "--seconds", "1", "-o", out);
  const doc = readFileSync(out, "latin1").replace('"mass":1', '"mass":0');
  const { bounds } = ask("inspect", save(Buffer.from(doc, "latin1"), "far2.glb"), "--play", "all", "--at", "1");
  near([bounds.min[0]], [5e6 - 0.3], 1e-3);
});

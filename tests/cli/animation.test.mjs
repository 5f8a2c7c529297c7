// Animations, skins and ragdolls from glTF: playing, aiming at, baking and drawing them, and their faults.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import validator from "gltf-validator";

import { puppet } from "./puppet.mjs";
import { ask, call, folder, near } from "./support.mjs";

const named = ({ bodies }, name) => bodies.find((body) => body.name === name);
const rayAt = (path, x, y, ...flags) => ask("ray", path, "--from", `${x},${y},3`, "--dir", "0,0,-1", ...flags).hits[0];

async function written(verb, path, ...flags) {
  const output = `${folder}/${verb}.glb`;
  const report = ask(verb, path, "-o", output, ...flags);
  const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(output)));
  assert.deepEqual(
    issues.messages.filter(({ severity }) => severity === 0),
    [],
  );
  return { output, report };
}

test("what moves a kinematic body plays unless --play says otherwise, and carries its load", () => {
  const path = puppet().save();
  const playing = (...flags) => ask("inspect", path, ...flags).animations.map((animation) => animation.playing);
  assert.deepEqual(ask("inspect", path).animations, [
    { name: "wave", duration: 2, repeats: true, playing: false },
    { name: "rise", duration: 2, repeats: false, playing: true },
  ]);
  assert.deepEqual(playing("--play", "wave"), [true, false]);
  assert.deepEqual(playing("--play", "all"), [true, true]);
  assert.deepEqual(playing("--play", "none"), [false, false]);
  const crate = named(ask("run", path, "--seconds", 1), "crate");
  near([crate.position[1], crate.velocity[1]], [2.25, 1.5], 0.01);
  near(named(ask("inspect", path, "--at", 5), "lift").position, [5, 2.5, 0]);
  assert.match(call("run", path, "--play", "dance").stderr, /no animation "dance"; it has "wave", "rise"/);
});

test("a ray meets the posed and morphed skin, and names the bone", () => {
  const path = puppet().save();
  assert.equal(rayAt(path, -0.7, 1), null);
  assert.equal(rayAt(path, 0, 0.5).bone, "shoulder");
  for (const time of [1.05, 3.05]) {
    const hit = rayAt(path, -0.7, 1.05, "--play", "wave", "--at", time);
    assert.deepEqual([hit.name, hit.bone], ["arm", "elbow"]);
    near(hit.point, [-0.7, 1.05, 0.2]);
  }
});

test("a bake keeps keyframes, morphs and the skin", async () => {
  const { output } = await written("run", puppet().save(), "--seconds", 2, "--play", "all");
  const [{ name }] = ask("inspect", output).animations;
  near(rayAt(output, -0.7, 1.05, "--play", name, "--at", 1.05).point, [-0.7, 1.05, 0.2]);
  assert.equal(rayAt(output, 5, 1.9, "--play", name, "--at", 1).name, "lift");
});

test("a ragdoll is explained, falls, and is baked onto its bones", async () => {
  const path = puppet({ ragdoll: true, mass: 8, angularVelocity: [0, 0, 1] }).save();
  const elbow = named(ask("inspect", path, "--strict"), "elbow");
  near([elbow.mass, ...elbow.position], [4, 0, 1, 0]);
  assert.match(elbow.colliders[0].why, /50% of the skin/);
  const { output, report } = await written("run", path, "--seconds", 6);
  const { position, sleeping } = named(report, "elbow");
  assert.ok(sleeping && position[1] < 0.2 && position[0] < -0.5);
  const bytes = readFileSync(output);
  const { animations, nodes, skins } = JSON.parse(bytes.subarray(20, 20 + bytes.readUInt32LE(12)));
  const moved = animations[0].channels.map(({ target }) => nodes[target.node].name);
  assert.ok(skins[0].joints.every((joint) => moved.includes(nodes[joint].name)));
  assert.equal(rayAt(path, position[0] - 0.5, 0.1, "--at", 6).bone, "elbow");
  assert.deepEqual((await written("export", path)).report.joints, 1);
});

test("a picture has the posed skin", () => {
  const path = puppet().save();
  const picture = (...flags) => {
    const view = ["--from", "0,1,4", "--to", "0,1,0", "--size", "64x64", "--play", "wave"];
    ask("render", path, "-o", `${folder}/pose.png`, ...view, ...flags);
    return readFileSync(`${folder}/pose.png`);
  };
  assert.notDeepEqual(picture("--at", 0.5), picture());
  assert.deepEqual(picture("--at", 0.5), picture("--at", 2.5));
});

for (const [fault, edit, code, words] of [
  [
    "times out of order",
    (data) => (data.times = [0, 2, 1]),
    "INVALID_ANIMATION",
    /channel 0 of animation 0 "wave".*order/,
  ],
  ["a joint out of range", (data) => (data.joints[4] = 9), "INVALID_SKIN", /"arm": joint 9 is out of range/],
  ["weights that sum to 0", (data) => (data.weights[12] = 0), "INVALID_SKIN", /"arm".*vertex 3 sum to 0/],
  ["a singular bind matrix", (data) => data.binds.fill(0, 16, 28), "INVALID_SKIN", /"elbow", is singular/],
])
  test(`a file with ${fault} gets a warning that names it, and the rest loads`, () => {
    const path = puppet(undefined, edit).save();
    const report = ask("run", path, "--seconds", 3, "--play", "all");
    assert.deepEqual(report.warningCodes, [code]);
    assert.match(report.warnings[0], words);
    near(named(report, "lift").position, [5, 2.5, 0]);
    assert.equal(call("run", path, "--strict").status, 1);
  });

// Joints, empties and instances in markup, naming conventions, and checking a scene, through three.js.
import assert from "node:assert/strict";
import test from "node:test";

import { Player } from "kinemesh";
import * as THREE from "three";

import { cube, floor, near, run, stage, v } from "./support.mjs";

const jointCount = (world) => new Set([...world.bodies].flatMap((body) => [...body.fixtures])).size;

function group(fields, ...children) {
  const made = Object.assign(new THREE.Group(), fields);
  for (const child of children) made.add(child);
  return made;
}

test("a joint in markup is a Joint, to the nearest object of its name in the file", (t) => {
  const pair = (x, loadedName) => {
    const frame = cube({ name: loadedName, at: [x, 0, 0], physics: {} });
    frame.userData.name = "Door frame.001";
    const axes = { x: { min: 0, max: 0 }, y: { min: 0, max: 0 }, z: { min: 0, max: 0 } };
    const joint = { type: "hinge", to: "Door frame.001", axis: v(0, 0, 1), max: 0.5, motor: { speed: 1 }, axes };
    return [frame, cube({ at: [x, 2, 0], physics: { mass: 1, joint } })];
  };
  const pairs = [pair(0, "Door_frame001"), pair(9, "Door_frame001_1")];
  const { world, physics, scene, warnings } = stage(t, ...pairs.map((both) => group({}, ...both)));
  physics.addScene(scene);
  run(world, 1);
  assert.deepEqual([warnings, jointCount(world)], [[], 2]);
  for (const [frame, door] of pairs) {
    const joint = physics.getJoint(door);
    assert.ok(joint.type === "hinge" && joint.bodyA === physics.getBody(frame) && !physics.getJoint(door, 1));
    near([joint.position, door.rotation.z], [0.5, 0.5], 0.01);
  }
  physics.removeObject(pairs[0][0]);
  assert.deepEqual([physics.getJoint(pairs[0][1]), jointCount(world)], [null, 1]);
});

test("a rope hangs from an unmarked object, and addObject takes a joint", (t) => {
  const hook = group({ name: "hook" });
  hook.position.y = 5;
  const lamp = cube({
    name: "lamp",
    at: [0, 4, 0],
    physics: { mass: 1, joint: { type: "distance", to: "hook", max: 3 } },
  });
  const { world, physics, scene, warnings } = stage(t, hook, lamp);
  const tag = cube({ at: [0, 2, 0] });
  scene.add(tag);
  physics.addObject(tag, { mass: 1, joint: [{ type: "fixed", to: "lamp" }] });
  assert.equal(jointCount(world), 2);
  run(world, 3);
  near([lamp.position.y, tag.position.y], [2, 0], 0.01);
  assert.deepEqual(warnings, []);
  assert.throws(() => physics.addObject(cube(), { mass: 1, joint: "hing" }), /physics.joint/);
});

test("a live scene makes a joint again with either body", (t) => {
  const wall = cube({ name: "wall", physics: {} });
  const door = cube({ at: [2, 0, 0], physics: { mass: 1, joint: { type: "fixed", to: "wall" } } });
  const { world, physics, scene } = stage(t, wall, door);
  physics.addScene(scene, { live: true });
  wall.userData.physics = { friction: 1 };
  run(world, 0.5);
  assert.ok(jointCount(world) === 1 && physics.getJoint(door).bodyA === physics.getBody(wall));
  near(door.position, [2, 0, 0], 1e-3);
  door.userData.physics = { mass: 1 };
  run(world, 0.5);
  assert.ok(jointCount(world) === 0 && door.position.y < -1);
});

test("empties stop the player and sense it, and an instance weighs its asset", (t) => {
  const [wall, zone] = [false, true].map((sensor) => group({ userData: { physics: { collider: "box", sensor } } }));
  wall.position.set(6, 1, 0);
  zone.position.set(2, 1, 0);
  const asset = cube({ at: [0, 0.5, 9], physics: { mass: 5 } });
  const instance = group({ userData: { physics: { mass: 100 } } }, asset);
  const { world, physics, scene, warnings } = stage(t, floor(), wall, zone, instance);
  assert.deepEqual([warnings, physics.getBody(instance)], [[], null]);
  near(physics.getBody(asset).mass, 100);

  const player = new Player({ scene, world });
  const entered = [];
  player.addEventListener("sensorenter", ({ body }) => entered.push(body.object));
  for (let i = 0; i < 180; i++) player.move(v(3, 0, 0), 1 / 60);
  near(player.position.x, 4.7, 0.02);
  assert.deepEqual(entered, [zone]);
});

test("conventions mark objects by their names", (t) => {
  const statue = cube({ name: "Statue", at: [5, 0, 0] });
  const [hull, crate, bush, guard] = ["USP_Statue_00", "Crate-rigid001", "Bush-noimp", "Guard-colonly"].map((name) =>
    cube({ name, at: [5, 3, 0] }),
  );
  crate.userData.physics = "{friction: 0.1}";
  const { physics, scene, warnings } = stage(t);
  scene.add(hull, statue, crate, bush, guard);
  physics.addScene(scene, { conventions: true });
  assert.deepEqual(warnings, []);
  assert.deepEqual([hull.parent, hull.visible, bush.parent, guard.visible], [statue, false, null, false]);
  const [{ shape, position }, ...rest] = physics.getBody(statue).colliders;
  assert.deepEqual([shape, position.y, rest], ["sphere", 3, []]);
  assert.deepEqual([physics.getBody(crate).type, physics.getBody(guard).type], ["dynamic", "static"]);
  near(physics.getBody(crate).colliders[0].friction, 0.1);
});

test("a copy of a collision mesh goes with the copy of its owner", (t) => {
  const objects = ["Statue", "Statue.001", "UCX_Statue_00", "UCX_Statue_00.001"].map((name) => cube({ name }));
  const { physics, scene } = stage(t);
  physics.addScene(scene.add(...objects), { conventions: true });
  assert.deepEqual(
    objects.slice(2).map((hull) => hull.parent.name),
    ["Statue", "Statue.001"],
  );
});

test("check names the objects at fault, and leaves the world as it was", (t) => {
  const crate = cube({ name: "crate", at: [0, 3, 0], physics: { mass: 1 } });
  const { world, physics, scene } = stage(t, cube({ name: "ground" }), crate);
  run(world, 0.1);
  const [hash, height] = [world.hash, crate.position.y];
  const [{ message, ...problem }, ...rest] = physics.check({ root: scene });
  assert.deepEqual([problem.kind, problem.name, rest], ["falls", "crate", []]);
  assert.ok(problem.object === crate && problem.body === physics.getBody(crate));
  assert.match(message, /through "ground", which has no body/);
  assert.deepEqual([world.hash, crate.position.y], [hash, height]);
  run(world, 0.4);
  near(crate.position.y, 3 - 9.81 / 8, 0.03);
  assert.throws(() => physics.check({ seconds: -1 }), /seconds/);
});

test("a kinematic body keeps its marked velocity under a new parent that does not move it", (t) => {
  const lift = cube({ physics: { type: "kinematic", velocity: [0, 1, 0] } });
  const { world, scene } = stage(t, lift);
  new THREE.Scene().add(scene);
  run(world, 1);
  near(lift.position, [0, 1, 0]);
});

test("in a live scene an asset follows its instance's markup, and leaves it when the instance gets a mesh", (t) => {
  const asset = cube({ physics: { mass: 5 } });
  const instance = group({ userData: { physics: { mass: 100 } } });
  const { physics, scene } = stage(t, instance);
  physics.addScene(scene, { live: true });
  const massesAfter = (change) => {
    change();
    physics.refresh();
    return [instance, asset].map((object) => Math.round(physics.getBody(object)?.mass ?? 0));
  };
  assert.deepEqual(
    massesAfter(() => instance.add(asset)),
    [0, 100],
  );
  assert.deepEqual(
    massesAfter(() => (instance.userData.physics = { mass: 50 })),
    [0, 50],
  );
  assert.deepEqual(
    massesAfter(() => instance.add(cube({ at: [3, 0, 0] }))),
    [50, 5],
  );
});

// What rays and players cost over frames: scans, the ageing and sharing of trees, and building those in slices.
import assert from "node:assert/strict";
import { test } from "node:test";

import * as K from "kinemesh";
import * as THREE from "three";

import { cube, floor, mesh, near, run, stage, v } from "./support.mjs";

const down = (scene, options) => new K.Raycaster({ scene, ...options }).set(v(0.1, 9, 0.2), v(0, -1, 0));

// Adds an object that counts how often it is looked at.
function countScans(scene) {
  const counter = { scans: 0 };
  const probe = Object.defineProperty(new THREE.Object3D(), "visible", { get: () => (counter.scans++, true) });
  scene.add(probe);
  return counter;
}

function hills(cells) {
  const geometry = new THREE.PlaneGeometry(40, 40, cells, cells).rotateX(-Math.PI / 2);
  const { position } = geometry.attributes;
  for (let i = 0; i < position.count; i++) position.setY(i, Math.sin(position.getX(i)) * Math.sin(position.getZ(i)));
  return geometry;
}

test('with autoUpdate "frame", one scan serves all players and rays, however the frame ends', async () => {
  const box = cube();
  const scene = new THREE.Scene().add(floor(), box);
  const players = [3, 6].map((x) => new K.Player({ scene, position: v(x, 0, 0), autoUpdate: "frame" }));
  const rays = [down(scene, { autoUpdate: "frame" }), down(box, { autoUpdate: "frame" })];
  const [counter, world] = [countScans(scene), new K.World()];
  const movePlayers = () => players.forEach((player) => player.move(v(), 1 / 60));
  movePlayers();
  const ends = [() => Promise.resolve(), K.nextFrame, () => world.step(), movePlayers];
  for (const [i, end] of ends.entries()) {
    counter.scans = 0;
    box.position.y = i;
    const waiting = end();
    if (waiting) await waiting;
    for (const ray of [...rays, ...rays]) near(ray.closestIntersection().point.y, i + 0.5);
    if (end !== movePlayers) movePlayers();
    assert.equal(counter.scans, 1);
  }
  assert.throws(() => new K.Player({ scene, autoUpdate: "often" }), /"frame"/);
});

test("rays age the trees once a frame, so a page that only casts rays has them freed", async (t) => {
  const scene = new THREE.Scene().add(mesh(hills(40)));
  const cache = new K.TreeCache();
  const { limit } = cache;
  t.after(() => (cache.limit = limit));
  cache.limit = 1;
  for (const autoUpdate of [true, false]) {
    const raycaster = down(scene, { autoUpdate });
    raycaster.closestIntersection();
    raycaster.set(v(0, 9, 0), v(0, 1, 0));
    for (let i = 0; i < 3000; i++) raycaster.closestIntersection();
    assert.ok(cache.size > 50000);
    for (let frame = 0; frame < 2200; frame++) await raycaster.closestIntersection();
    assert.equal(cache.size, 0);
  }
});

test("trees are prepared in slices, and then rays build nothing", () => {
  const [scene, cache] = [new THREE.Scene().add(mesh(hills(150))), new K.TreeCache()];
  const before = cache.size;
  let slices = 1;
  while (!cache.prepare(scene, { milliseconds: 0 })) slices++;
  const { size } = cache;
  assert.ok(slices > 15 && size > before + 5e5);
  near(down(scene).closestIntersection().point.y, Math.sin(0.1) * Math.sin(0.2), 0.02);
  assert.ok(cache.size === size && cache.prepare(scene, { milliseconds: 0 }) && cache.prepare(scene));
  assert.throws(() => cache.prepare(scene, { milliseconds: -1 }), /milliseconds is -1/);
});

test("a collider, a world's player and rays use one tree", (t) => {
  const { world, scene } = stage(t, mesh(hills(400), { physics: {} }));
  const player = new K.Player({ scene, world, position: v(0, 50, 0) });
  const raycaster = down(scene);
  raycaster.update(scene);
  // Takes up the memory that fitting has left free, so that another tree would have to grow it.
  const ballast = [];
  for (const start = K.memorySize(); K.memorySize() === start;) {
    ballast.push(new THREE.Scene().add(mesh(new THREE.BufferGeometry().copy(hills(100)))));
    raycaster.update(ballast.at(-1));
  }
  const memory = K.memorySize();
  player.position.y = 0;
  player.move(v(), 1 / 60);
  assert.ok(player.grounded && raycaster.closestIntersection());
  assert.ok(new K.TreeCache(world).size > 5e6);
  assert.ok(K.memorySize() - memory < 1e6, `memory grew by ${K.memorySize() - memory}`);
  world.dispose();
  assert.ok(raycaster.closestIntersection() && ballast.length > 0);
});

test("a morphed mesh that has not changed is not read again", (t) => {
  const geometry = new THREE.BoxGeometry();
  geometry.morphAttributes.position = [geometry.clone().scale(1, 3, 1).attributes.position];
  const meshes = [0, 1, 0.5, NaN].map((weight) => Object.assign(mesh(geometry), { morphTargetInfluences: [weight] }));
  const node = new THREE.Group().add(meshes[2], meshes[3]);
  node.userData.name = "Node";
  const { world, scene } = stage(t, meshes[0], meshes[1], node);
  const [player, raycaster] = [new K.Player({ scene, world, position: v(9, 0, 0) }), down(scene)];
  raycaster.update(scene);
  const { array } = geometry.attributes.position;
  Object.defineProperty(geometry.attributes.position, "array", { get: () => assert.fail("it was read") });
  player.move(v(), 1 / 60);
  raycaster.update(scene);
  Object.defineProperty(geometry.attributes.position, "array", { value: array });
  near(raycaster.closestIntersection().point.y, 1.5);
});

test("a player starts at its avatar, carries it under any parent, and passes through its meshes and bodies", (t) => {
  const avatar = new THREE.Group().add(
    cube({ at: [0, 1, 0] }),
    cube({ at: [0, 1, 0], physics: { type: "kinematic" } }),
  );
  const parent = new THREE.Group().translateX(3).rotateY(1).add(avatar.translateY(1));
  const { world, scene } = stage(t, floor(), parent);
  for (const options of [{ scene }, { scene, world }, { world }]) {
    const start = avatar.getWorldPosition(v());
    const player = new K.Player({ ...options, object: avatar });
    for (let i = 0; i < 60; i++) {
      world.step();
      player.move(v(0, 0, 2), 1 / 60);
    }
    near(player.position, [start.x, 0, start.z + 2], 0.01);
    near(avatar.getWorldPosition(v()), player.position, 1e-9);
    player.remove();
  }
  run(world, 0.1);
  const other = new K.Player({ scene, position: v(3, 0, 3) });
  for (let i = 0; i < 60; i++) other.move(v(0, 0, 4), 1 / 60);
  assert.ok(other.position.z < 6);
});

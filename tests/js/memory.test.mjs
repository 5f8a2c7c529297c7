// Memory use: nothing leaks, and a frame allocates nothing.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { getHeapSpaceStatistics } from "node:v8";

import * as K from "kinemesh";
import * as THREE from "three";

import { collectUntil, cube, floor, gc, mesh, stage, v } from "./support.mjs";

function heapUsed() {
  gc();
  return process.memoryUsage().heapUsed;
}

test("a million bodies come and go and leave memory flat", async (t) => {
  const { world, physics, scene } = stage(t, floor());
  const corners = [v(), v(1), v(0, 1), v(0, 0, 1)];
  world.addEventListener("contactend", () => {});
  function churn(rounds) {
    for (let round = 0; round < rounds; round++) {
      const object = cube({ at: [0, 9, 0] });
      const bodies = Array.from({ length: 100 }, (_, i) => {
        const collider = i > 0 ? new K.SphereCollider({ radius: 0.2 }) : new K.ConvexCollider({ points: corners });
        return world.addBody(new K.Body({ position: v(i - 50, 0.2, 0), colliders: [collider] }));
      });
      physics.addObject(object, { mass: 1 });
      scene.add(object);
      if (round % 20 === 0) world.step();
      for (const body of bodies) world.removeBody(body);
      physics.removeObject(object.removeFromParent());
    }
  }
  churn(200);
  await new Promise(setImmediate);
  const [wasm, js] = [K.memorySize(), heapUsed()];
  churn(10000);
  await new Promise(setImmediate);
  assert.equal(K.memorySize(), wasm);
  await collectUntil(() => heapUsed() < js + 1e6);
});

test("worlds come and go and leave memory flat", () => {
  const cycle = () => {
    const world = new K.World();
    const scene = new THREE.Scene().add(floor(), mesh(new THREE.TorusKnotGeometry(1, 0.3, 20, 6), { physics: {} }));
    world.use(new K.ScenePhysics()).addScene(scene);
    new K.Player({ scene, world, pushes: true }).move(v(1), 0.1);
    world.dispose();
  };
  cycle();
  const size = K.memorySize();
  for (let i = 0; i < 500; i++) cycle();
  assert.equal(K.memorySize(), size);
});

test("a frame allocates nothing, once the code is warm", (t) => {
  const balls = new THREE.InstancedMesh(new THREE.SphereGeometry(0.4), undefined, 20);
  for (let i = 0; i < 20; i++) balls.setMatrixAt(i, new THREE.Matrix4().setPosition(i, 1 + i / 9, 5));
  balls.userData.physics = { mass: 1, restitution: 1 };
  const { world, scene } = stage(
    t,
    floor(),
    balls,
    cube({ at: [0, 9, -9], physics: { type: "kinematic", angularVelocity: [1, 2, 3] } }),
  );
  const player = new K.Player({ scene, world });
  const still = v();
  let hits = 0;
  world.addEventListener("hit", () => hits++);
  const young = () => getHeapSpaceStatistics().find((space) => space.space_name === "new_space").space_used_size;
  function frames(count) {
    for (let i = 0; i < count; i++) {
      world.update(0.015625);
      player.move(still, 0.015625);
    }
  }
  // Reading the statistics itself takes some, and the smallest object takes 16 bytes.
  let least = Infinity;
  for (let round = 0; round < 40 && least > 8; round++) {
    frames(2000);
    const before = young();
    frames(10000);
    if (young() >= before) least = Math.min(least, (young() - before) / 10000);
  }
  assert.ok(hits > 100 && least <= 8, `${least} bytes a frame`);
});

test("a mesh that is streamed out is collected, and its memory freed", async () => {
  const cache = new K.TreeCache();
  const scene = new THREE.Scene();
  const raycaster = new K.Raycaster({ scene }).set(v(0, 0, 9), v(0, 0, -1));
  const empty = cache.size;
  const streamIn = () => {
    const tile = mesh(new THREE.PlaneGeometry(9, 9, 200, 200));
    scene.add(tile);
    assert.ok(raycaster.closestIntersection().object === tile && cache.size > empty + 1e6);
    scene.remove(tile);
    return new WeakRef(tile);
  };
  const first = streamIn();
  await collectUntil(() => !first.deref() && cache.size === empty);

  for (let i = 0; i < 3; i++) streamIn();
  const size = K.memorySize();
  for (let i = 0; i < 20; i++) streamIn();
  assert.equal(raycaster.closestIntersection(), null);
  assert.deepEqual([cache.size, K.memorySize(), cache.limit], [empty, size, 32 << 20]);
});

test("a world that is dropped is collected with all that is in it, the first one too", () => {
  const script = `
    import * as K from "kinemesh";
    import { collectUntil, cube, floor } from "./tests/js/support.mjs";
    import { Scene } from "three";
    function play(disposes) {
      const [world, scene] = [new K.World(), new Scene().add(floor())];
      for (let i = 0; i < 300; i++) scene.add(cube({ at: [0, 2 * i, 0], physics: { mass: 1 } }));
      world.use(new K.ScenePhysics()).addScene(scene, { live: true });
      const [player, snapshot] = [new K.Player({ scene, world }), world.saveSnapshot()];
      world.addEventListener("hit", () => [player, snapshot]);
      world.step();
      if (disposes) world.dispose();
      return new WeakRef(world);
    }
    const sizes = [];
    for (let i = 0; i < 12; i++) {
      const world = play(i % 2 === Number(process.argv[1]));
      const registry = new FinalizationRegistry(() => sizes.push(K.memorySize()));
      (globalThis.registries ??= []).push(registry);
      registry.register(world.deref(), 0);
      await collectUntil(() => sizes.length > i);
      await new Promise(setImmediate);
    }
    console.log(sizes[11] - sizes[3]);`;
  for (const first of ["0", "1"])
    assert.equal(
      execFileSync(process.execPath, ["--input-type=module", "-e", script, first], { encoding: "utf8" }),
      "0\n",
    );
});

// Gravity volumes, and a glTF's gravity, through the package.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Body, GLTFPhysics, SphereCollider } from "kinemesh";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

import { near, run, stage, v } from "./support.mjs";

const probe = (world) =>
  world.addBody(new Body({ position: v(30, 40, 0), colliders: [new SphereCollider({ radius: 0.5 })] }));

async function load(nodes, extensions, onWarning = assert.fail) {
  const json = { asset: { version: "2.0" }, scenes: [{ nodes: [...nodes.keys()] }], nodes, extensions };
  return GLTFPhysics.addTo(new GLTFLoader(), { onWarning }).parseAsync(JSON.stringify(json), "");
}

test("a collider's gravity pulls, is read back, is saved and can be taken away", (t) => {
  const { world } = stage(t);
  const gravity = { type: "line", points: [v(0, 0, -1), v(0, 0, 1)], strength: 5, stop: true };
  const volume = new SphereCollider({ radius: 100, gravity });
  world.addBody(new Body({ type: "static", colliders: [volume] }));
  const body = probe(world);
  const bytes = world.saveSnapshot().toBytes();
  volume.gravity = null;
  assert.equal(volume.gravity, null);
  world.restoreSnapshot(bytes);
  run(world, 1);
  near(body.velocity, [-3, -4, 0], 1e-3);
  assert.deepEqual([volume.gravity.type, volume.gravity.points.length], ["line", 2]);
  assert.throws(() => (volume.gravity = { type: "line" }), /points/);
  assert.throws(() => (volume.gravity = { strenght: 1 }), /strenght/);
});

test("GLTFPhysics gives the file's gravity and its volumes", async (t) => {
  const extensions = {
    OMI_physics_body: { trigger: { shape: 0 } },
    OMI_physics_gravity: { type: "point", gravity: 5 },
  };
  const gltf = await load([{ extensions }], {
    OMI_physics_gravity: { gravity: 0 },
    OMI_physics_shape: { shapes: [{ type: "sphere", sphere: { radius: 100 } }] },
  });
  const { world } = stage(t, gltf.scene);
  world.gravity = gltf.userData.gravity;
  const body = probe(world);
  run(world, 1);
  near(body.velocity, [-3, -4, 0], 1e-3);
  near((await load([], { OMI_physics_gravity: { gravity: 2 } })).userData.gravity, [0, -2, 0]);
  assert.equal((await load([{}])).userData.gravity, undefined);
});

test("GLTFPhysics names an extension that it does not read", async () => {
  const warnings = [];
  await load([{ extensions: { OMI_vehicle_body: {} } }], {}, (message) => warnings.push(message));
  assert.match(warnings.join(), /OMI_vehicle_body/);
});

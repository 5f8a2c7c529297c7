// The code that each `onWarning` gets beside a warning's text, from C and from JavaScript itself.
import assert from "node:assert/strict";
import { test } from "node:test";

import { GLTFPhysics } from "kinemesh";
import { LevelTypes } from "kinemesh/level";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

import { cube, mesh, stage, v } from "./support.mjs";

test("a scene's warnings have codes", (t) => {
  const outOfRange = new THREE.BoxGeometry().setIndex([0, 1, 99]);
  const objects = [
    cube({ physics: { mass: "heavy" } }),
    cube({ physics: { mas: 1 } }),
    mesh(outOfRange, { physics: {} }),
  ];
  assert.deepEqual([...new Set(stage(t, ...objects).codes)].sort(), [
    "BODY_SKIPPED",
    "INVALID_GEOMETRY",
    "INVALID_MARKUP",
    "UNKNOWN_FIELD",
  ]);
});

test("addObject throws for a fault in its physics, and only warns of others, whatever the objects are named", (t) => {
  const { world, physics, codes } = stage(t);
  assert.throws(() => physics.addObject(cube(), { mas: 1 }), { name: "RangeError", message: /not a known field$/ });
  assert.throws(() => physics.addObject(cube(), { mass: 1, collider: "mesh" }), /a dynamic body cannot have/);
  assert.deepEqual([world.bodies.size, codes], [0, []]);

  const point = new THREE.BufferGeometry().setFromPoints([v(), v(), v()]);
  physics.addObject(new THREE.Group().add(cube(), mesh(point, { name: '": physics.' })), { mass: 1 });
  assert.deepEqual([world.bodies.size, codes], [1, ["COLLIDER_SKIPPED"]]);
});

test("a level's warnings have codes, and its list of them holds only text", async () => {
  const heard = [];
  const types = new LevelTypes({ onWarning: (message, code) => heard.push([message, code]) });
  types.add("Broken", () => assert.fail("no hinge"));
  const objects = [{ type: "Ghost" }, { type: "Box", pos: "here" }, { type: "Broken" }];
  // Node has no images, so the sky box cannot load.
  const level = types.load({ objects, scene: { skyBox: Array(6).fill("data:,") } }, { scene: new THREE.Scene() });
  await level.ready;
  assert.deepEqual(
    heard.map(([, code]) => code),
    ["UNKNOWN_TYPE", "INVALID_VALUE", "OBJECT_SKIPPED", "RESOURCE_NOT_LOADED"],
  );
  assert.deepEqual(
    level.warnings,
    heard.map(([message]) => message),
  );
});

test("the glTF plug-in's warnings have codes", async () => {
  const codes = [];
  const loader = GLTFPhysics.addTo(new GLTFLoader(), { onWarning: (_, code) => codes.push(code) });
  const nodes = [{ extensions: { KHR_physics_rigid_bodies: { joint: { joint: 0 } } } }];
  const extensions = { KHR_physics_rigid_bodies: { physicsJoints: [{}] } };
  await loader.parseAsync(
    JSON.stringify({ asset: { version: "2.0" }, scenes: [{ nodes: [0] }], nodes, extensions }),
    "",
  );
  assert.deepEqual(codes, ["JOINT_SKIPPED"]);
});

test("a fault in markup is reported once for each object", (t) => {
  const faulty = () => cube({ physics: { mass: -1 } });
  assert.deepEqual(stage(t, faulty().add(faulty())).codes, ["INVALID_MARKUP", "INVALID_MARKUP"]);
});

// Every kind of object that three.js draws: against its own Raycaster, under the player, and as bodies.
import assert from "node:assert/strict";
import { test } from "node:test";

import * as K from "kinemesh";
import * as THREE from "three";
import { TransformControls } from "three/addons/controls/TransformControls.js";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import { Line2 } from "three/addons/lines/Line2.js";
import { LineGeometry } from "three/addons/lines/LineGeometry.js";

import { cube, floor, mesh, near, run, seeded, stage, v } from "./support.mjs";

const placed = (x, y, z) => new THREE.Matrix4().makeTranslation(x, y, z);
const topAt = (scene, x, options) =>
  new K.Raycaster({ scene }).set(v(x, 50, 0.1), v(0, -1, 0)).closestIntersection(options);

function batchOf(geometries, material = new THREE.MeshBasicMaterial()) {
  const batch = new THREE.BatchedMesh(40, 5000, 20000, material);
  for (const geometry of geometries) batch.addGeometry(geometry);
  return batch;
}

function addInstance(batch, geometryId, matrix) {
  const id = batch.addInstance(geometryId);
  batch.setMatrixAt(id, matrix);
  return id;
}

// As GLTFLoader makes a node whose mesh has several materials.
function nodeOf(...primitives) {
  const group = new THREE.Group().add(...primitives);
  group.userData.name = "Node";
  return group;
}

function walk(player, world, velocity, seconds) {
  for (let i = 0; i < 60 * seconds; i++) {
    world?.step();
    player.move(velocity, 1 / 60);
  }
  return player.position;
}

// Makes random objects of every kind, and random changes to them.
function randomScene(random) {
  const pick = (list) => list[Math.floor(random(0, list.length))];
  const vector = (size) => v(random(-size, size), random(-size, size), random(-size, size));
  const scale = () => v(random(0.5, 2), random(0.5, 2), random(0.5, 2));
  const turn = () => new THREE.Quaternion().setFromEuler(new THREE.Euler(...vector(3)));
  const matrix = () => new THREE.Matrix4().compose(vector(4), turn(), scale());
  const material = () =>
    new THREE.MeshBasicMaterial({ side: pick([THREE.FrontSide, THREE.BackSide, THREE.DoubleSide]) });
  const geometry = () =>
    pick([
      () => new THREE.BoxGeometry(2, 2, 2),
      () => new THREE.CylinderGeometry(0.7, 1, 2, 7),
      () => new THREE.TorusGeometry(1, 0.4, 5, 7),
    ])();
  const plain = () => new THREE.Mesh(random() < 0.3 ? geometry().toNonIndexed() : geometry(), material());
  const withGroups = (object) => {
    object.geometry = new THREE.BoxGeometry(2, 2, 2, 2, 1, 1);
    object.geometry.groups.splice(Math.floor(random(0, 6)), 1);
    return Object.assign(object, { material: Array.from({ length: 6 }, material) });
  };
  const instanced = () => {
    const made = new THREE.InstancedMesh(geometry(), material(), 3);
    for (let i = 0; i < 3; i++) made.setMatrixAt(i, matrix());
    return made;
  };
  const kinds = [
    plain,
    instanced,
    () => new THREE.Group(),
    () => withGroups(plain()),
    () => withGroups(instanced()),
    () => Object.assign(plain(), { raycast: pick([() => {}, () => null, () => false]) }),
    () => Object.assign(plain(), { matrixWorld: matrix(), matrixWorldAutoUpdate: false }),
    () => new THREE.LOD().addLevel(plain(), 0).addLevel(plain(), 5),
    () => {
      const batch = batchOf([geometry(), geometry()], material());
      for (let i = 0; i < 4; i++) addInstance(batch, i % 2, matrix());
      return batch;
    },
  ];
  const scene = new THREE.Scene();
  const objects = [];
  const place = (object) =>
    object.position.copy(vector(3)) && object.quaternion.copy(turn()) && object.scale.copy(scale());
  const add = () => {
    const object = pick(kinds)();
    place(object);
    pick([scene, scene, ...objects.filter((each) => each.parent === scene)]).add(object);
    objects.push(object);
  };
  const changes = [
    add,
    place,
    (object) => (object.visible = !object.visible),
    (object) => object.layers.set(pick([0, 1])),
    (object) => scene.add(object),
    (object) => object.removeFromParent(),
    (object) => object.matrixWorldAutoUpdate || object.matrixWorld.copy(matrix()),
    (object) => object.isMesh && Array.isArray(object.material) && object.geometry.groups.pop(),
    (object) => object.isLOD && object.addLevel(plain(), 9).levels.reverse(),
    (object) => object.isInstancedMesh && (object.count = pick([1, 2, 3])),
    (object) => object.isBatchedMesh && addInstance(object, object.addGeometry(geometry()), matrix()),
    (object) => object.isBatchedMesh && object.deleteInstance(addInstance(object, 0, matrix())),
    (object) => object.isBatchedMesh && object.setVisibleAt(1, random() < 0.5).setMatrixAt(2, matrix()),
  ];
  for (let i = 0; i < 14; i++) add();
  return { scene, vector, change: () => pick(changes)(pick(objects)) };
}

// Three's own hits, with the documented differences that these scenes show: an LOD is its first level, once, and a
// `raycast` that returns false hides its children in any layer.
function hitsOfThree(raycaster, scene) {
  const hits = [];
  scene.updateMatrixWorld(true);
  (function visit(object) {
    // Under shear, three's bounding spheres are too small, and it misses hits.
    const everywhere = new THREE.Sphere(v(), 1e4);
    if (object.isMesh) object.boundingSphere = object.geometry.boundingSphere = everywhere;
    if (object.isBatchedMesh) object.getBoundingSphereAt = (_, target) => target.copy(everywhere);
    if (!object.isLOD && object.raycast(raycaster, object.layers.test(raycaster.layers) ? hits : []) === false) return;
    const farLevels = object.levels?.slice(1).map((level) => level.object) ?? [];
    for (const child of object.children) if (!farLevels.includes(child)) visit(child);
  })(scene);
  return hits.sort((a, b) => a.distance - b.distance);
}

test("on random scenes of every kind, as they change, intersectObject gives three's own hits", () => {
  const identify = ({ object, faceIndex, instanceId, batchId, face }) =>
    [object.id, faceIndex, instanceId, batchId, face.a, face.materialIndex].join();
  let compared = 0;
  for (let seed = 1; seed <= 25; seed++) {
    const random = seeded(7919 * seed);
    const { scene, vector, change } = randomScene(random);
    const [ours, theirs] = [new K.Raycaster(), new THREE.Raycaster()];
    for (const raycaster of [ours, theirs]) if (seed % 2) raycaster.layers.enable(1);
    for (let round = 0; round < 60; round++) {
      change();
      const origin = vector(12);
      const direction = vector(3).sub(origin).normalize();
      theirs.set(origin, direction);
      const [got, want] = [ours.set(origin, direction).intersectObject(scene), hitsOfThree(theirs, scene)];
      // We give one hit where a ray all but grazes an edge, and three gives two.
      if (want.some((hit, i) => i > 0 && hit.distance - want[i - 1].distance < 1e-3)) continue;
      assert.deepEqual(got.map(identify).sort(), want.map(identify).sort(), `seed ${seed}, round ${round}`);
      got.forEach((hit, i) => near([hit.distance, ...hit.uv], [want[i].distance, ...want[i].uv], 1e-3));
      compared += want.length;
    }
  }
  assert.ok(compared > 2000, `only ${compared} hits were compared`);
});

test("intersectObjects takes three's arguments", () => {
  const [parent, child] = [cube(), cube({ at: [0, 3, 0] })];
  parent.add(child);
  const origin = v(0.1, 9, 0.2);
  const raycaster = new K.Raycaster(origin, v(0, -1, 0), 0, 9);
  const target = [{ distance: 6 }];
  assert.equal(raycaster.intersectObjects([parent], true, target), target);
  near(
    target.map(({ distance }) => distance),
    [5.5, 6, 6.5, 8.5],
  );
  assert.deepEqual(
    raycaster.intersectObject(parent, false).map(({ object }) => object),
    [parent],
  );
  origin.x = 5;
  assert.deepEqual(raycaster.intersectObject(parent), []);
});

test("layers count only when they are asked for", () => {
  const [upper, lower] = [cube({ at: [0, 3, 0] }), cube()];
  upper.layers.set(5);
  const scene = new THREE.Scene().add(upper.add(lower.translateY(-3)));
  assert.equal(topAt(scene, 0).object, upper);
  assert.equal(topAt(scene, 0, { layers: true }).object, lower);
  assert.equal(topAt(scene, 0, { layers: upper.layers }).object, upper);
  const raycaster = new K.Raycaster({ scene }).set(v(0, 9, 0.1), v(0, -1, 0));
  raycaster.layers.set(2);
  assert.equal(raycaster.closestIntersection(), null);
  assert.equal(raycaster.closestIntersection({ layers: false }).object, upper);
});

test("an empty raycast hides one mesh from rays, in any spelling, and not from the player", () => {
  const block = cube({ at: [0, 0.5, 0] });
  const scene = new THREE.Scene().add(block);
  const empty = [
    "() => {}",
    "()=>null",
    "function (a, b) { /* none */ }",
    "_ => void 0",
    "({ raycast() { return; } }).raycast",
  ];
  const real = [
    "(a, b) => b.push(a)",
    "function (...all) { return all[0]; }",
    "function () { /* } */ arguments[0](); }",
  ];
  for (const source of [...empty, ...real]) {
    block.raycast = (0, eval)(`(${source})`);
    assert.equal(topAt(scene, 0) === null, empty.includes(source), source);
  }
  block.raycast = () => {};
  near(walk(new K.Player({ scene, position: v(0, 2, 0) }), null, v(), 1).y, 1, 0.01);
});

test("an LOD is its first level, whichever is shown", (t) => {
  const [close, far] = [cube(), mesh(new THREE.BoxGeometry(3, 3, 3))];
  const lod = new THREE.LOD().addLevel(close, 0).addLevel(far, 10);
  close.userData.physics = far.userData.physics = {};
  const { world, scene } = stage(t, lod);
  lod.update(Object.assign(new THREE.PerspectiveCamera(), { matrixWorld: placed(0, 0, 99) }));
  assert.deepEqual([close.visible, world.bodies.size, topAt(scene, 0).object], [false, 1, close]);
  assert.equal(topAt(scene, 0, { objects: [far] }).object, far);
  assert.equal(topAt(scene, 0).object, close);
});

test("helpers are seen by rays, and are neither walls nor bodies unless they are marked", (t) => {
  const arrow = new THREE.ArrowHelper(v(0, 1, 0), v(2, 0, 0), 2, "red", 2, 2);
  const gizmo = new TransformControls(new THREE.PerspectiveCamera()).attach(cube({ at: [40, 0, 0] }));
  const line = new Line2(new LineGeometry().setPositions([20, 1, 20, 25, 1, 20]));
  const crate = cube({ at: [0, 0.5, 9], physics: { mass: 1 } }).add(arrow.clone());
  const { world, physics, scene } = stage(t, floor(), arrow, gizmo.getHelper(), line, crate);
  physics.addScene(scene, { scenery: true });
  assert.deepEqual([world.bodies.size, physics.getBody(crate).colliders.length], [2, 1]);
  assert.equal(topAt(scene, 2).object, arrow.cone);
  assert.equal(new K.Raycaster({ scene }).set(v(-5, 1.5, 5), v(0, 0, -1)).closestIntersection(), null);
  for (const given of [world, undefined])
    near(walk(new K.Player({ scene, world: given, position: v(-2, 0, 0) }), given, v(4, 0, 0), 2), [6, 0, 0], 0.01);
  arrow.collider = true;
  assert.ok(walk(new K.Player({ scene, position: v(-2, 0, 0) }), null, v(4, 0, 0), 1).distanceTo(v(2, 0, 0)) > 0.5);
});

test("each instance of a marked BatchedMesh is a body, and rewinds", (t) => {
  const batch = batchOf([new THREE.BoxGeometry(), new THREE.SphereGeometry(0.25, 32, 16)]);
  for (let i = 0; i < 3; i++) addInstance(batch, i % 2, placed(3 * i, 4, 0));
  batch.deleteInstance(0);
  batch.userData.physics = { mass: 1 };
  const { world, physics, scene } = stage(t, floor(), batch);
  const bodies = batch.userData.physics.body;
  assert.deepEqual(
    bodies.map((body) => body && [body.instance, body.colliders[0].shape]),
    [null, [1, "sphere"], [2, "box"]],
  );
  const heights = () => [1, 2].map((id) => batch.getMatrixAt(id, new THREE.Matrix4()).elements[13]);
  const snapshot = world.saveSnapshot();
  run(world, 2);
  near(heights(), [0.25, 0.5], 0.005);
  assert.equal(topAt(scene, 6).batchId, 2);
  batch.setMatrixAt(2, placed(9, 0.5, 0));
  world.step();
  near(physics.getBody(batch, 2).position.x, 9);
  physics.removeObject(batch);
  world.restoreSnapshot(snapshot);
  near(heights(), [4, 4]);
  assert.equal(physics.getBody(batch, 2).instance, 2);
});

test("a BatchedMesh keeps the trees of the geometries that an edit leaves alone", () => {
  const batch = batchOf([new THREE.SphereGeometry(1, 48, 24)]);
  addInstance(batch, 0, placed(0, 0, 0));
  const [scene, cache] = [new THREE.Scene().add(batch), new K.TreeCache()];
  topAt(scene, 0);
  const { size } = cache;
  batch.addGeometry(new THREE.BoxGeometry());
  assert.equal(topAt(scene, 9), null);
  assert.equal(cache.size, size);
  batch.setGeometryAt(0, new THREE.BoxGeometry(1, 6, 1));
  near(topAt(scene, 0).point.y, 3);
});

function halvesOfBox() {
  return [0, 18].map((start) => {
    const half = new THREE.BoxGeometry();
    half.setIndex([...half.index.array.slice(start, start + 18)]);
    return half;
  });
}

test("an instanced mesh of several materials has one whole body for each instance", (t) => {
  const parts = halvesOfBox().map((half) => new THREE.InstancedMesh(half, undefined, 2));
  for (const part of parts) for (let i = 0; i < 2; i++) part.setMatrixAt(i, placed(3 * i, 2 + i, 0));
  const node = nodeOf(...parts);
  node.userData.physics = { mass: 2 };
  const { world } = stage(t, floor(), node);
  assert.deepEqual(
    node.userData.physics.body.map(({ colliders }) => colliders.map(({ shape }) => shape)),
    [["box"], ["box"]],
  );
  run(world, 2);
  for (const {
    instanceMatrix: { array },
  } of parts)
    near([array[13], array[28], array[29]], [0.5, 3, 0.5], 0.005);
});

test("one primitive opens and closes to the player, and its node stays one body", (t) => {
  const [sides, rest] = halvesOfBox().map((half) => mesh(half, { physics: {} }));
  sides.collider = false;
  const node = nodeOf(sides, rest);
  node.scale.setScalar(3);
  const { world, scene } = stage(t, floor(), node.translateY(1.5));
  assert.deepEqual([world.bodies.size, node.userData.physics.body.colliders[0].shape], [2, "box"]);
  const player = new K.Player({ scene, world, position: v(-3, 0, 0) });
  near(walk(player, world, v(3, 0, 0), 2).x, 3, 0.01);
  delete sides.collider;
  near(walk(player, world, v(-3, 0, 0), 2).x, 1.8, 0.02);
});

test("a body moves an object whose matrixWorld is set by hand, whatever its parent does", (t) => {
  const box = cube({ physics: { mass: 1 }, matrixWorld: placed(5, 3, 0), matrixWorldAutoUpdate: false });
  const parent = new THREE.Group().translateX(-20).add(box);
  const { world } = stage(t, floor(), parent);
  run(world, 0.5);
  parent.position.x = 7;
  run(world, 3);
  near(v().setFromMatrixPosition(box.matrixWorld), [5, 0.5, 0], 0.005);
  assert.ok(box.userData.physics.body.sleeping);
});

test("a still rounded box is its hull, however fine, unless it has been bent", (t) => {
  const { physics } = stage(t);
  const shapeOf = (geometry) => physics.addObject(mesh(geometry)).colliders[0].shape;
  for (const segments of [1, 2, 6]) assert.equal(shapeOf(new RoundedBoxGeometry(2, 1, 4, segments, 0.2)), "convex");
  const bent = new RoundedBoxGeometry(2, 1, 4, 2, 0.2);
  const { position } = bent.attributes;
  for (let i = 0; i < position.count; i++) position.setY(i, position.getY(i) + 3 * Math.abs(position.getX(i)));
  assert.equal(shapeOf(bent), "mesh");
});

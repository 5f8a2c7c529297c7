// Bodies that come, change and go with their objects; addObject's markup; and the hook before each step.
import assert from "node:assert/strict";
import { test } from "node:test";

import * as K from "kinemesh";
import * as THREE from "three";

import { cube, floor, mesh, near, run, seeded, stage, v } from "./support.mjs";

function liveStage(t, options) {
  const made = stage(t, floor());
  made.physics.addScene(made.scene, { live: true, ...options });
  return made;
}

const topAt = (world, x = 0, z = 0) => world.castRay(v(x, 99, z), v(0, -1, 0)).point.y;

test("after any changes, a live scene has the bodies that a fresh one gets", (t) => {
  for (let seed = 1; seed <= 20; seed++) {
    const random = seeded(104729 * seed);
    const pick = (list) => list[Math.floor(random(0, list.length))];
    const scenery = seed % 4 === 0;
    const { world, scene } = liveStage(t, { scenery });
    const geometries = [
      new THREE.BoxGeometry(),
      new THREE.CylinderGeometry(0.5, 0.5, 2, 16),
      new THREE.ConeGeometry(1, 1, 4),
    ];
    const objects = [];
    const isUnder = (object, top) => object === top || (!!object && isUnder(object.parent, top));
    const add = () => {
      const made = random() < 0.3 ? new THREE.Group() : mesh(pick(geometries));
      if (random() < 0.6) made.userData.physics = {};
      made.position.set(random(-3, 3), random(0, 2), random(-3, 3));
      objects.push(made);
      pick([scene, ...objects.slice(0, -1)]).add(made);
    };
    const changes = [
      add,
      add,
      (object) => object.removeFromParent(),
      (object) => pick([scene, ...objects.filter((other) => !isUnder(other, object))]).add(object),
      (object) => object.scale.set(random(0.5, 2), random(0.5, 2), random(0.5, 2)),
      (object) => object.isMesh && (object.geometry = pick(geometries)),
      (object) => (object.userData = { physics: pick([undefined, {}, { friction: random() }]) }),
    ];
    add();
    for (let round = 0; round < 30; round++) {
      for (let i = 0; i < random(0, 3); i++) pick(changes)(pick(objects));
      world.step();
      const fresh = new K.World();
      fresh.use(new K.ScenePhysics({ onWarning() {} })).addScene(scene.clone(), { scenery });
      const describe = ({ bodies }) =>
        Array.from(bodies, ({ colliders }) => `${colliders.length} ${colliders[0].friction.toFixed(3)}`).sort();
      assert.deepEqual(describe(world), describe(fresh), `seed ${seed}, round ${round}`);
      for (let i = 0; i < 20; i++) {
        const [x, z] = [random(-5, 5), random(-5, 5)];
        near(topAt(world, x, z), topAt(fresh, x, z), 0.05);
      }
      fresh.dispose();
    }
  }
});

test("a rescaled body keeps its identity, joints, velocity and material, and rewinds", (t) => {
  const { world, physics, scene } = liveStage(t);
  const box = cube({ at: [0, 9, 0], physics: { type: "dynamic", gravityScale: 0, angularVelocity: [0, 1, 0] } });
  scene.add(box);
  physics.refresh();
  const { body } = box.userData.physics;
  const [collider] = body.colliders;
  collider.friction = 0.25;
  const joint = world.addJoint(new K.Joint({ type: "ball", bodyB: body, anchor: v(0, 9, 0) }));
  const snapshot = world.saveSnapshot();
  box.scale.setScalar(2);
  run(world, 0.2);
  assert.ok(physics.getBody(box) === body && body.colliders[0] === collider && joint.world);
  near([body.mass, collider.friction, body.angularVelocity.y, topAt(world)], [8000, 0.25, 1, 10], 0.01);
  const bytes = snapshot.toBytes();
  physics.removeObject(box);
  world.restoreSnapshot(bytes);
  near(topAt(world), 9.5);
});

test("an object that starts with no scale or no mesh gets its body when it has one, with one warning", (t) => {
  const { world, scene, codes } = liveStage(t);
  const [popping, loading] = [cube({ physics: {} }), new THREE.Group().translateX(5)];
  popping.scale.setScalar(0);
  loading.userData.physics = {};
  scene.add(popping, loading);
  run(world, 0.1);
  popping.scale.setScalar(2);
  loading.add(cube());
  run(world, 0.1);
  near([topAt(world), topAt(world, 5)], [1, 0.5]);
  assert.deepEqual(codes, ["BODY_SKIPPED", "BODY_SKIPPED"]);
});

test("instances come and go in a live scene, and the others keep their velocities", (t) => {
  const { world, physics, scene } = liveStage(t);
  const instanced = new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 3);
  const batch = new THREE.BatchedMesh(9, 99, 99, new THREE.MeshBasicMaterial());
  const at = (i, z) => new THREE.Matrix4().makeTranslation(3 * i, 50, z);
  batch.addGeometry(new THREE.BoxGeometry());
  for (let i = 0; i < 3; i++) instanced.setMatrixAt(i, at(i, 0));
  for (let i = 0; i < 2; i++) batch.setMatrixAt(batch.addInstance(0), at(i, 5));
  instanced.count = 2;
  for (const each of [instanced, batch]) scene.add(Object.assign(each, { userData: { physics: { mass: 1 } } }));
  run(world, 1);
  const kept = physics.getBody(batch, 1);
  instanced.count = 3;
  batch.setMatrixAt(batch.addInstance(0), at(2, 5));
  batch.deleteInstance(0);
  physics.refresh();
  const speeds = (object) => [0, 1, 2].map((i) => physics.getBody(object, i)?.velocity.y ?? 99);
  near([...speeds(instanced), ...speeds(batch)], [-9.81, -9.81, 0, 99, -9.81, 0], 0.01);
  assert.equal(physics.getBody(batch, 1), kept);
  batch.setMatrixAt(batch.addInstance(0), at(0, 5));
  physics.refresh();
  near(physics.getBody(batch, 0).position, [0, 50, 5]);
});

test("a body that is removed by hand stays away, a restore's bodies are put right, and removeObject ends it all", (t) => {
  const { world, physics, scene } = liveStage(t);
  const [removed, early, late] = [0, 3, 6].map((x) => cube({ at: [x, 0, 0], physics: {} }));
  const tops = () => (run(world, 0.05), [0, 3, 6].map((x) => topAt(world, x)));
  scene.add(removed, early);
  world.step();
  physics.removeObject(removed);
  const snapshot = world.saveSnapshot();
  scene.add(late).remove(early);
  near(tops(), [0, 0, 0.5]);
  world.restoreSnapshot(snapshot);
  near(tops(), [0, 0, 0.5]);
  physics.removeObject(scene);
  scene.add(early);
  world.step();
  assert.equal(world.bodies.size, 0);
});

test("bodies stay put when they or an ancestor leave a parent, and follow to a new one", (t) => {
  const box = cube({ at: [1, 5, 0], physics: { mass: 1 } });
  const room = new THREE.Group().translateZ(3).add(box);
  const house = new THREE.Group().translateX(20).rotateY(Math.PI).add(room);
  const { world, physics, scene } = stage(t, floor(), house);
  const body = physics.getBody(box);
  room.removeFromParent();
  house.position.x = 0;
  run(world, 2);
  near(body.position, [19, 0.5, -3], 0.005);
  near(box.position, [1, 0.5, 0], 0.005);
  scene.add(room);
  world.step();
  near(body.position, [1, 0.5, 3], 0.005);
});

test("a concave prop that is made dynamic reports its hull, and rewinds to its triangles", (t) => {
  const ring = mesh(new THREE.TorusGeometry(1, 0.25), { at: [0, 2, 0], physics: { type: "kinematic", mass: 5 } });
  const { world, physics } = stage(t, floor(), ring);
  const [body, snapshot] = [physics.getBody(ring), world.saveSnapshot()];
  body.type = "dynamic";
  assert.deepEqual([body.colliders[0].shape, body.mass], ["convex", 5]);
  world.restoreSnapshot(snapshot);
  assert.deepEqual([body.colliders[0].shape, body.type], ["mesh", "kinematic"]);
});

test("addObject merges into markup that is the object's own, and never reaches another's", (t) => {
  const { physics, scene } = stage(t);
  const [own, shared, apart] = [{ friction: 0.2 }, { friction: 0.3 }, { friction: 0.4 }];
  const [a, b, c, d, e] = [own, shared, shared, apart, apart].map((markup) => cube({ physics: markup }));
  const [unmarked, written] = [cube(), cube({ physics: '{"mass": 2}' })];
  scene.add(a, b, c);
  for (const object of [a, b, d, unmarked, written]) physics.addObject(object, { mass: 5 });
  assert.ok(a.userData.physics === own && own.mass === 5 && own.body.mass === 5);
  assert.deepEqual([b.userData.physics, shared], [{ friction: 0.3, mass: 5 }, { friction: 0.3 }]);
  assert.deepEqual(
    [c, e].map((object) => physics.addObject(object).type),
    ["static", "static"],
  );
  assert.deepEqual([e.userData.physics, d.userData.physics.body.mass], [{ friction: 0.4 }, 5]);
  assert.deepEqual(
    [unmarked, written].map(({ userData }) => JSON.stringify(userData)),
    ["{}", '{"physics":"{\\"mass\\": 2}"}'],
  );

  physics.removeObject(a);
  assert.throws(() => physics.addObject(a, { mass: 1, fiction: 1 }), /fiction/);
  assert.equal(physics.addObject(a).mass, 5);
});

test("objects that share a whole userData each get their own body there", (t) => {
  const userData = { physics: { mass: 1 } };
  const boxes = [0, 3].map((x) => cube({ at: [x, 0, 0], userData }));
  stage(t, ...boxes);
  near(
    boxes.map((box) => box.userData.physics.body.position.x),
    [0, 3],
  );
});

test("a body made by hand is left alone, and its mesh is part of no other", (t) => {
  const { world, physics, scene, warnings } = stage(t);
  const body = world.addBody(new K.Body({ colliders: [new K.SphereCollider({ radius: 0.5 })] }));
  const [object, parent] = [cube({ physics: { mass: 1, body } }), cube({ physics: {} })];
  physics.addScene(scene.add(parent.add(object)), { scenery: true });
  assert.equal(physics.addObject(object, { mass: 9 }), body);
  physics.removeObject(object);
  assert.deepEqual([world.bodies.size, physics.getBody(parent).colliders.length, warnings], [2, 1, []]);
  assert.deepEqual(object.userData.physics, { mass: 1, body });
});

test("a collider's offset and rotation are its position and quaternion", () => {
  const rotation = new THREE.Quaternion(0, 1, 0, 0);
  const collider = new K.SphereCollider({ radius: 1, offset: v(1, 2, 3), rotation });
  near([...collider.position, ...collider.quaternion], [1, 2, 3, 0, 1, 0, 0]);
  collider.offset = v(4, 5, 6);
  near([...collider.position, ...collider.rotation], [4, 5, 6, 0, 1, 0, 0]);
  assert.throws(() => new K.SphereCollider({ radius: 1, offset: v(), position: v() }), /give only one/);
});

test("a spring in a step hook gives the same bits at any frame rate", (t) => {
  const hashes = [30, 60, 144].map((rate) => {
    const box = cube({ at: [1, 0, 0], physics: { mass: 1, gravityScale: 0 } });
    const { world, physics } = stage(t, box);
    const body = physics.getBody(box);
    let calls = 0;
    const stop = world.addStepHook((timeStep) => {
      calls += 60 * timeStep;
      body.applyForce(body.position.clone().multiplyScalar(-(Math.PI ** 2)));
    });
    for (let i = 0; i < rate; i++) world.update(1 / rate);
    stop();
    world.step();
    near([calls, body.position.x], [60, -1], 0.05);
    return world.hash;
  });
  assert.equal(new Set(hashes).size, 1);
});

test("with a step hook, a frame's forces last the frame, events come once, and a hook may throw or dispose", (t) => {
  const box = cube({ at: [0, 0.6, 0], physics: { mass: 2, friction: 0 } });
  const { world, physics } = stage(t, floor(), box);
  const body = physics.getBody(box);
  let [contacts, hook] = [0, () => {}];
  world.addEventListener("contactbegin", () => contacts++);
  world.addStepHook(() => hook());
  for (const seconds of Array(10).fill([0.05, 0.05]).flat()) {
    body.applyForce(v(4, 0, 0));
    world.update(seconds);
  }
  near([body.velocity.x, contacts], [2, 1]);
  hook = () => assert.fail("from the hook");
  assert.throws(() => world.update(0.05), /from the hook/);
  hook = () => world.dispose();
  world.update(0.05);
  assert.throws(() => world.step(), /disposed/);
});

test("a body that is rescaled, or whose instances grow in number, loses none of its fall at any frame rate", (t) => {
  for (const rate of [30, 60, 144]) {
    const { world, physics, scene } = liveStage(t);
    const [plain, growing] = [0, 3].map((x) => cube({ at: [x, 10, 0], physics: { mass: 1 } }));
    const crowd = new THREE.InstancedMesh(new THREE.BoxGeometry(0.1, 0.1, 0.1), undefined, 150);
    for (let i = 0; i < 150; i++) crowd.setMatrixAt(i, new THREE.Matrix4().makeTranslation(i, 10, 5));
    Object.assign(crowd, { count: 1, userData: { physics: { mass: 1 } } });
    scene.add(plain, growing, crowd);
    for (let frame = 0; frame < rate; frame++) {
      growing.scale.multiplyScalar(1.002);
      crowd.count++;
      world.update(1 / rate);
    }
    near(growing.position.y, plain.position.y);
    near(physics.getBody(crowd).position.y, plain.position.y, 1e-3);
  }
});

test("an instance that is scaled to nothing gets a body once it has a size", (t) => {
  const { world, physics, scene } = liveStage(t);
  const pool = new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 2);
  pool.setMatrixAt(0, new THREE.Matrix4().makeTranslation(0, 0.5, 0));
  pool.setMatrixAt(1, new THREE.Matrix4().makeScale(0, 0, 0));
  scene.add(Object.assign(pool, { userData: { physics: { mass: 1 } } }));
  run(world, 0.1);
  pool.setMatrixAt(1, new THREE.Matrix4().makeTranslation(5, 2, 0));
  pool.instanceMatrix.needsUpdate = true;
  run(world, 2);
  near(physics.getBody(pool, 1).position.y, 0.5, 0.005);
});

test("a joint in markup comes back with the object that it goes to", (t) => {
  const { world, physics, scene } = liveStage(t);
  const hook = () => cube({ name: "hook", at: [0, 5, 0], physics: {} });
  const [first, load] = [hook(), cube({ at: [0, 3, 0], physics: { mass: 1, joint: { type: "fixed", to: "hook" } } })];
  scene.add(first, load);
  world.step();
  scene.remove(first);
  world.step();
  assert.equal(physics.getJoint(load), null);
  scene.add(hook());
  run(world, 1);
  near(load.position.y, 3, 0.01);
});

test("what stays in a growing trigger, or on a growing floor, gets one event", (t) => {
  const { world, physics, scene } = liveStage(t);
  const growing = [cube({ physics: {} }), cube({ at: [0, 1, 0], physics: { sensor: true } })];
  const crate = cube({ at: [0, 1, 0], physics: { mass: 1 } });
  scene.add(...growing, crate);
  physics.refresh();
  const events = [];
  for (const type of ["sensorenter", "sensorexit", "contactbegin", "contactend"])
    physics.getBody(crate).addEventListener(type, () => events.push(type));
  for (let step = 0; step < 30; step++) {
    for (const object of growing) object.scale.x += 0.01;
    world.step();
  }
  assert.deepEqual(events.sort(), ["contactbegin", "sensorenter"]);
});

// Belts, one-way platforms, fluids, contacts and the player's further abilities, through the package.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Body, BoxCollider, MeshCollider, Player, SphereCollider, Vehicle, World } from "kinemesh";
import * as THREE from "three";

import { cube, floor, mesh, near, run, stage, v } from "./support.mjs";

const DT = 1 / 60;
const box = (size, options) => mesh(new THREE.BoxGeometry(...size), options);
const ball = (world, position, options) =>
  world.addBody(new Body({ position, colliders: [new SphereCollider({ radius: 0.5 })], ...options }));

function walk(world, player, seconds, velocity = v()) {
  for (let i = 0; i < seconds * 60; i++) {
    world?.step();
    player.move(velocity, DT);
  }
}

test("a belt carries a crate and the player, and both follow a change to its collider", (t) => {
  const [belt, crate] = [floor({ surfaceVelocity: [2, 0, 0] }), cube({ at: [0, 0.5, 3], physics: { mass: 1 } })];
  const { world, physics, scene } = stage(t, belt, crate);
  const player = new Player({ scene, world });
  walk(world, player, 1);
  near(physics.getBody(crate).velocity, [2, 0, 0], 0.01);
  near(player.position, [2, 0, 0], 0.01);
  const [collider] = physics.getBody(belt).colliders;
  near(collider.surfaceVelocity, [2, 0, 0]);
  collider.surfaceVelocity = v(0, 0, -1);
  walk(world, player, 1);
  near(physics.getBody(crate).velocity, [0, 0, -1], 0.01);
  near(player.position, [2, 0, -1], 0.01);
  assert.throws(() => (collider.surfaceVelocity = v(NaN)), /surfaceVelocity is/);
});

test("a player with no world jumps through a one-way shelf, reports it, and drops back", () => {
  const shelf = box([4, 0.2, 4], { at: [0, 1.9, 0], physics: { oneWay: true } });
  const player = new Player({ scene: new THREE.Scene().add(floor(), shelf) });
  player.jump(7);
  walk(null, player, 2);
  near(player.position.y, 2, 0.001);
  assert.deepEqual(
    player.touches.map(({ object, body }) => [object, body]),
    [[shelf, null]],
  );
  near(player.touches[0].normal, [0, 1, 0]);
  player.dropThrough();
  walk(null, player, 1);
  near(player.position.y, 0, 0.001);
  player.remove();
});

test("a raft made by hand floats, and sinks further under a physical player", (t) => {
  const { world } = stage(t);
  const water = new BoxCollider({ size: v(20, 4, 20), fluid: 1000 });
  world.addBody(new Body({ type: "static", position: v(0, -2, 0), colliders: [water] }));
  const raft = world.addBody(new Body({ mass: 400, colliders: [new BoxCollider({ size: v(2, 0.4, 2) })] }));
  run(world, 15);
  near(raft.position.y, 0.1, 0.004);
  const [rider, swimmer] = [{ position: v(0, 0.3, 0), physical: true }, { position: v(5, -1, 0) }].map(
    (options) => new Player({ world, ...options }),
  );
  walk(world, rider, 15);
  near(raft.position.y, 0.08, 0.004);
  assert.ok(swimmer.fluid === water && rider.fluid === null && rider.body.type === "dynamic");
  near(swimmer.fluidDepth, 1, 0.001);
});

test("up can be changed in place, and a snapshot brings it back", (t) => {
  const { world, scene } = stage(t, floor(), box([9, 1, 9], { at: [0, 5.5, 0], physics: {} }));
  const player = new Player({ scene, world });
  const bytes = world.saveSnapshot().toBytes();
  player.up.set(0, -2, 0);
  walk(world, player, 2);
  near([...player.position, ...player.up, ...player.groundNormal], [0, 5, 0, 0, -1, 0, 0, -1, 0], 0.001);
  world.restoreSnapshot(bytes);
  near(player.up, [0, 1, 0]);
  player.up.set(0, 0, 0);
  assert.throws(() => player.move(v(), DT), /up is zero/);
  near(player.up, [0, 1, 0]);
});

test("a body lists its contacts, can be disabled, and is thrown by an explosion", (t) => {
  const ground = floor();
  const { world, physics } = stage(t, ground);
  const body = ball(world, v(0, 0.5, 0), { mass: 6 });
  run(world, 1);
  const [contact, ...others] = body.contacts;
  assert.ok(contact.body === physics.getBody(ground) && contact.ownCollider === body.colliders[0] && !others.length);
  near([...contact.normal, contact.impulse], [0, 1, 0, 6 * 9.81 * DT], 0.01);
  const blast = { position: v(-1.5, 0.5, 0), radius: 2, impulse: 48 / Math.PI };
  body.enabled = false;
  world.explode(blast);
  assert.deepEqual([body.enabled, body.contacts, body.velocity.x], [false, [], 0]);
  body.enabled = true;
  world.explode(blast);
  near(body.velocity, [1, 0, 0]);
  assert.throws(() => world.explode({ ...blast, radius: -1 }), /radius/);
});

test("sleep thresholds are options and properties", (t) => {
  const world = new World({ gravity: v(), sleepSpeed: 0.3 });
  t.after(() => world.dispose());
  const bodies = [0, Infinity].map((sleepTime, i) =>
    ball(world, v(0, 3 * i, 0), { velocity: v(0.1, 0, 0), sleepTime }),
  );
  run(world, 1);
  assert.deepEqual(
    [world.sleepSpeed, bodies[1].sleepTime, ...bodies.map((body) => body.sleeping)],
    [0.3, Infinity, true, false],
  );
  assert.throws(() => (world.sleepTime = -1), /sleep time/);
});

test("the hook vetoes and changes contacts, cannot change the world, and its error comes after the step", (t) => {
  const ground = floor();
  const { world, physics } = stage(t, ground);
  physics.getBody(ground).colliders[0].hooked = true;
  const [ghost, rider] = [ball(world, v(0, 0.5, 0)), ball(world, v(3, 0.5, 0), { lockRotation: true })];
  world.contactHook = (contact) => {
    contact.surfaceVelocity.set(0, 0, contact.bodyB.position.x);
    return contact.bodyB !== ghost;
  };
  run(world, 1);
  near([...ghost.velocity, ...rider.velocity], [0, -9.81, 0, 0, 0, 3], 0.01);
  world.contactHook = ({ bodyB }) => world.removeBody(bodyB);
  assert.throws(() => world.step(), /contactHook may read/);
  assert.ok(world.stepCount === 61 && rider.world === world);
  world.contactHook = null;
  run(world, 1);
  near(rider.velocity, [0, 0, 0], 0.01);
});

test("triangles' materials reach hits, wheels and the player, on fitted colliders and on others", (t) => {
  for (const isFitted of [true, false]) {
    const geometry = new THREE.PlaneGeometry(40, 40, 2, 1).rotateX(-Math.PI / 2);
    const ground = mesh(geometry, { physics: {} });
    const { world, physics, scene } = stage(t, ...(isFitted ? [ground] : []));
    const collider = isFitted ? physics.getBody(ground).colliders[0] : new MeshCollider({ geometry });
    assert.throws(() => collider.setMaterials([{}], Uint8Array.of(0, 1)), /triangle 1 has material 1/);
    collider.setMaterials([{}, { friction: 0 }], Uint8Array.of(0, 0, 1, 1));
    if (!isFitted) world.addBody(new Body({ type: "static", colliders: [collider] }));
    const body = world.addBody(
      new Body({ position: v(0, 0.6, 9), colliders: [new BoxCollider({ size: v(2, 0.2, 3) })] }),
    );
    const wheels = [-1, 1].flatMap((z) => [-1, 1].map((x) => ({ position: v(x, 0, z), width: 0.2 })));
    const car = world.addVehicle(new Vehicle({ body, wheels }));
    const puck = ball(world, v(3, 0.5, 0), { velocity: v(2, 0, 0) });
    run(world, 1);
    world.restoreSnapshot(world.saveSnapshot().toBytes());
    assert.deepEqual(
      car.wheels.map(({ contact }) => contact.material),
      [0, 1, 0, 1],
    );
    assert.deepEqual(
      [-9, 9].map((x) => world.castRay(v(x, 1, -9), v(0, -1, 0)).material),
      [0, 1],
    );
    assert.equal(new Player({ scene, world, position: v(9, 0, -9) }).groundMaterial, 1);
    near(puck.velocity, [2, 0, 0]);
  }
});

// The Player, with and without a world.
import assert from "node:assert/strict";
import { test } from "node:test";

import * as K from "kinemesh";
import * as THREE from "three";

import { cube, floor, mesh, near, stage, v } from "./support.mjs";

function walk(player, seconds, x, eachFrame) {
  for (let frame = 0; frame < Math.round(60 * seconds); frame++) {
    eachFrame?.();
    player.move(v(x), 1 / 60);
  }
}

const wall = (x, options) => mesh(new THREE.BoxGeometry(1, 4, 9), { at: [x + 0.5, 2, 0], ...options });

test("with no world a player walks its scene, and follows changes to it", () => {
  const [ground, door] = [floor(null), wall(2, { visible: false })];
  const scene = new THREE.Scene().add(ground, door);
  new K.Raycaster().update(wall(1));
  const player = new K.Player({ scene });
  walk(player, 1, 3);
  near(player.position, [1.7, 0, 0], 1e-3);
  assert.ok(player.grounded && player.hitWall && player.groundObject === ground);
  door.collider = false;
  walk(player, 1, 3, () => (ground.position.y += 0.01));
  near(player.position, [4.7, 0.6, 0], 1e-3);
  player.jump(4);
  player.crouching = true;
  walk(player, 0.4, 0);
  near([player.position.y, player.height], [0.6 + 1.6 - 9.81 * 0.08, 1.08], 1e-3);
  scene.remove(ground);
  player.position.set(0, 0, 0);
  player.momentum.set(2, 0, 0);
  walk(player, 1, 0);
  near(player.position, [2, -4.905, 0], 1e-3);
});

test("with a world a player pushes bodies, collides with hand-made colliders, and is reported by sensors", (t) => {
  const [gate, crate] = [
    wall(1, { physics: { sensor: true } }),
    cube({ at: [4, 0.5, 0], physics: { mass: 10, lockRotation: true } }),
  ];
  const { world, scene } = stage(t, floor(), gate, crate);
  world.addBody(
    new K.Body({ type: "static", position: v(-3, 1, 0), colliders: [new K.SphereCollider({ radius: 1 })] }),
  );
  const player = new K.Player({ scene, world, pushes: true });
  const seen = [];
  for (const type of ["sensorenter", "sensorexit"])
    player.addEventListener(type, ({ body }) => seen.push(`${type} ${body.object === gate}`));
  walk(player, 1, -3, () => world.step());
  near(player.position.x, -1.7, 0.01);
  walk(player, 3, 3, () => world.step());
  assert.deepEqual(seen, ["sensorenter true", "sensorexit true"]);
  assert.ok(player.position.x > 6 && crate.position.x > player.position.x + 0.79 && player.body.type === "kinematic");
  player.remove();
  assert.equal(world.bodies.size, 4);
  assert.throws(() => player.move(v(), 0.1), /removed/);
});

test("bad arguments are named, and a player is freed with its world", () => {
  const world = new K.World();
  const player = new K.Player({ world, position: v(0, 5, 0) });
  assert.throws(() => new K.Player({ world, stepHeight: -1 }), { name: "RangeError", message: /stepHeight/ });
  assert.throws(() => new K.Player({}), /neither a scene nor a world/);
  assert.throws(() => player.move(v(NaN), 0.1), /velocity/);
  player.position.x = NaN;
  assert.throws(() => player.move(v(), 0.1), /position/);
  near(player.position, [0, 5, 0]);
  world.dispose();
  assert.throws(() => player.jump(1), /disposed/);
});

test("a player that is made inside a sensor enters it at its first move", (t) => {
  const { world } = stage(t, floor(), cube({ physics: { sensor: true } }));
  const player = new K.Player({ world });
  const events = [];
  for (const type of ["sensorenter", "sensorexit"]) player.addEventListener(type, () => events.push(type));
  for (let frame = 0; frame < 60; frame++) player.move(v(2), 1 / 60);
  assert.deepEqual(events, ["sensorenter", "sensorexit"]);
});

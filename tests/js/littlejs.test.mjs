// kinemesh/littlejs: the level calls of LittleJS.
import assert from "node:assert/strict";
import { test } from "node:test";

import * as L from "kinemesh/littlejs";
import * as THREE from "three";

import { near, stage, v } from "./support.mjs";

function catchWarnings(t) {
  const warn = t.mock.method(console, "warn", () => {});
  return () => warn.mock.calls.map(({ arguments: [message] }) => message).join("\n");
}

test("what a type makes gets its declared properties, the rotation, and the scale times its own", () => {
  class Vec {
    constructor(x, y, z) {
      Object.assign(this, { x, y, z });
    }
  }
  const half = new Vec(0.5, 0.5, 0.5);
  class Orc {
    rotation3D = new Vec(0, 0, 0);
    scale3D = half;
    constructor(pos, properties) {
      this.seen = [...pos, properties.health, properties.label];
    }
  }
  L.level3DAddType("Orc", Orc, { health: 3, speed: 2 });
  L.level3DAddType("Coin", () => new THREE.Group());
  L.level3DAddType("Lamp", (pos) => new THREE.Group().translateOnAxis(pos.add(v(0, 1, 0)), 1));
  L.level3DAddType("Note", () => ({}));
  const place = { pos: [1, 2, 3], rotation: [0, 90, 0], scale: [2, 4, 6] };
  const properties = { health: 7, label: "a" };
  const [orc, coin, lamp, note] = L.level3DLoad({
    objects: ["Orc", "Coin", "Lamp", "Note"].map((type) => ({ type, ...place, properties })),
  });
  assert.deepEqual([orc.seen, orc.health, orc.speed, orc.label], [[1, 2, 3, 7, "a"], 7, 2, undefined]);
  assert.deepEqual([orc.scale3D, half], [new Vec(1, 2, 3), new Vec(0.5, 0.5, 0.5)]);
  near([orc.rotation3D.y, coin.rotation.y, note.rotation.y], Array(3).fill(Math.PI / 2), 1e-3);
  near([...coin.position, ...coin.scale, ...lamp.position, ...note.scale], [1, 2, 3, 2, 4, 6, 1, 3, 3, 2, 4, 6]);
  assert.equal(coin.parent, null);
});

test("the block map comes first, and what made nothing or failed is left out", (t) => {
  const warnings = catchWarnings(t);
  const [maps, starts] = [[], []];
  L.level3DVoxelSetup({ texture: new THREE.Texture(), columns: 4, rows: 4 }, (map) => maps.push(map));
  L.level3DAddType("Start", (pos) => starts.push(pos));
  L.level3DAddType("Broken", () => assert.fail("no"));
  const objects = ["Start", "Broken", "Unknown", "Box"].map((type) => ({ type }));
  const made = L.level3DLoad(JSON.stringify({ objects, voxels: { size: [2, 1, 1], blocks: [1, 5] } }));
  assert.deepEqual([made.length, made[0].getBlock(0, 0, 0), maps, starts.length], [2, 5, [made[0]], 1]);
  assert.ok(/Broken/.test(warnings()) && /Unknown/.test(warnings()));
});

test("a level's prefabs are added, and give way to the game's and to a later level's", async (t) => {
  catchWarnings(t);
  const of = (count) => ({ objects: Array(count).fill({ type: "Box" }) });
  const partsOf = (type) => L.level3DSpawn(type).children.length;
  await L.level3DLoadPrefab("Tower", `data:application/json,${JSON.stringify(of(1))}`);
  const [tower, hut] = L.level3DLoad({
    prefabs: { Tower: of(2), Hut: of(3), Box: of(4), Junk: 7 },
    objects: [{ type: "Tower" }, { type: "Hut" }],
  });
  assert.deepEqual([tower.children.length, hut.children.length, partsOf("Hut"), partsOf("Box")], [1, 3, 3, 0]);
  L.level3DLoad({ prefabs: { Hut: of(5) } });
  assert.deepEqual([partsOf("Tower"), partsOf("Hut"), L.level3DSpawn("Nothing")], [1, 5, undefined]);
});

test("a type in a prefab is made at its place in the world", () => {
  const seen = [];
  L.level3DAddType("Flag", (pos) => (seen.push(pos.clone()), new THREE.Group().translateOnAxis(pos, 1)));
  L.level3DAddPrefab("Camp", { objects: [{ type: "Flag", pos: [1, 0, 0] }] });
  const camp = L.level3DSpawn("Camp", v(10, 0, 0), v(0, Math.PI / 2, 0), v(2, 2, 2));
  near(seen[0], [10, 0, -2]);
  near(camp.children[0].getWorldPosition(v()), [10, 0, -2]);
});

test("mesh types, spawning in radians, replacing a built-in type, and a scene with physics", (t) => {
  const { world, physics, scene } = stage(t);
  const texture = new THREE.Texture();
  L.level3DAddMesh("Rock", new THREE.BoxGeometry(2, 2, 2), texture, { r: 1, g: 0, b: 0, a: 0.5 });
  L.level3DLoad({ objects: [{ type: "Box" }] }, { scene, physics });
  const rock = L.level3DSpawn("Rock", v(5, 0, 0), v(0, 1, 0), v(1, 2, 1), { solid: true });
  assert.deepEqual(
    [rock.parent, rock.material.map, rock.material.color.getHex(), rock.material.opacity],
    [scene, texture, 0xff0000, 0.5],
  );
  near([rock.rotation.y, world.bodies.size, world.castRay(v(5, 9, 0), v(0, -1, 0)).point.y], [1, 2, 2]);
  L.level3DAddType("Box", (pos, { size }) => ({ size }), { size: 3 });
  assert.equal(L.level3DLoad({ objects: [{ type: "Box" }] })[0].size, 3);
  assert.throws(() => L.level3DAddType("Bad", {}), /make is an object/);
});

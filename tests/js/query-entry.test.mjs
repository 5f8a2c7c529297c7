// kinemesh/query: its small module alone, and the whole taking over from it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { packed as queries } from "../../dist/binary/queries.js";
import { packed as whole } from "../../dist/binary/whole.js";
import { unpackModule } from "../../dist/runtime/packing.js";

const node = (script) => execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" });

// Uses each kind of mesh, and each thing that a player and a raycaster do. `between` runs half way.
const play = (entry, between = "") => `
  import * as Q from "${entry}";
  import * as THREE from "three";
  import { makeCharacter } from "./js/examples/character.js";
  const v = (x = 0, y = 0, z = 0) => new THREE.Vector3(x, y, z);
  const add = (geometry, at) => { const mesh = new THREE.Mesh(geometry); mesh.position.copy(at); scene.add(mesh); return mesh; };
  const scene = new THREE.Scene();
  const floor = add(new THREE.BoxGeometry(30, 1, 30), v(0, -0.5, 0));
  floor.userData.physics = { friction: 1 };
  const lift = add(new THREE.BoxGeometry(3, 0.3, 3), v(3, 0, 0));
  lift.userData.physics = { type: "kinematic" };
  const dense = add(new THREE.SphereGeometry(0.5, 200, 100), v(6, 0, 0));
  add(new THREE.BoxGeometry(), v(-3, 1, 0)).raycastBoundsOnly = true;
  const morphed = add(new THREE.BoxGeometry(), v(8, 0, 0));
  morphed.geometry.morphAttributes.position = [new THREE.BoxGeometry(1, 2, 1).attributes.position];
  morphed.updateMorphTargets();
  scene.add(makeCharacter(new THREE.MeshBasicMaterial()).translateX(1).translateZ(1));
  const object = add(new THREE.BoxGeometry(), v(0, 1, 0));
  const [player, raycaster, log] = [new Q.Player({ scene, object }), new Q.Raycaster({ scene }), []];
  const camera = new THREE.PerspectiveCamera();
  camera.position.set(0, 1, 9);
  while (!new Q.TreeCache().prepare(scene, { milliseconds: 0 }));
  for (let frame = 0; frame < 240; frame++) {
    if (frame === 120) { ${between} }
    if (frame === 30) player.jump(3);
    if (frame === 200) dense.removeFromParent();
    player.crouching = frame % 50 > 40;
    lift.rotation.y = morphed.morphTargetInfluences[0] = frame / 240;
    player.move(v(2.5, 0, 0), 1 / 60);
    const hits = raycaster.setFromCamera({ x: Math.sin(frame) / 2, y: 0 }, camera).intersections({ frustumCull: true });
    const batch = new Q.RayBatch(1);
    batch.directions.set([Math.cos(frame), -0.2, Math.sin(frame)]);
    raycaster.castRays(batch);
    log.push(...player.position, player.groundObject?.id, batch.distances[0], hits.map(({ distance }) => distance));
  }
  player.remove();
  console.log(JSON.stringify(log));`;

test("each packed module is plain ASCII, and unpacks to the bytes that were built", () => {
  for (const [name, packed] of Object.entries({ queries, whole })) {
    assert.ok(readFileSync(`dist/binary/${name}.js`).every((byte) => byte < 128));
    assert.ok(readFileSync(`build/wasm/${name}.wasm`).equals(unpackModule(packed)));
  }
});

test("the small module gives the same bits as the whole, which can take over from it at any time", () => {
  const expected = node(play("kinemesh"));
  assert.ok(JSON.parse(expected).at(-6) > 5);
  assert.equal(node(play("kinemesh/query")), expected);
  const upgrade = `
    const K = await import("kinemesh");
    const world = new K.World();
    const other = new THREE.Scene().add(floor.clone());
    world.use(new K.ScenePhysics()).addScene(other);
    world.step();
    if (K.Player !== Q.Player || !new Q.Player({ world }).grounded) throw new Error("they do not mix");`;
  assert.equal(node(play("kinemesh/query", upgrade)), expected);
});

test("importing kinemesh/query after the whole package changes nothing", () => {
  const script = `
    import { World } from "kinemesh";
    const world = new World();
    await import("kinemesh/query");
    world.step();
    console.log(world.stepCount);`;
  assert.equal(node(script), "1\n");
});

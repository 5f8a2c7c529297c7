// Skins, morphs and ragdolls in three.js, where the user's own AnimationMixer gives the pose.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Player, RayBatch, Raycaster } from "kinemesh";
import * as THREE from "three";

import { WALK, makeCharacter } from "../../js/examples/character.js";
import { cube, floor, mesh, near, run, seeded, stage, v } from "./support.mjs";

const HITBOXES = { ragdoll: true, type: "kinematic", mass: 70 };
const placeOf = (object) => object.getWorldPosition(v());

function walker(physics) {
  const character = makeCharacter(new THREE.MeshBasicMaterial({ side: THREE.DoubleSide }), 3);
  if (physics) character.userData.physics = { ...physics };
  const mixer = new THREE.AnimationMixer(character);
  mixer.clipAction(WALK).play();
  return { character, mixer, skin: character.getObjectByName("skin"), bone: (name) => character.getObjectByName(name) };
}

function play(world, mixer, steps) {
  for (let step = 0; step < steps; step++) {
    mixer.update(world.timeStep);
    world.step();
  }
}

// Compares random rays at the skin with three.js's own, and returns the hits.
function checkRays(raycaster, scene, skin, random) {
  scene.updateMatrixWorld();
  skin.computeBoundingSphere();
  const hits = [];
  for (let i = 0; i < 40; i++) {
    const vertex = Math.floor(random(0, skin.geometry.attributes.position.count));
    const direction = v(random(-1, 1), random(-0.2, 0), random(-1, 1)).normalize();
    const from = skin.localToWorld(skin.getVertexPosition(vertex, v()));
    from.add(v(random(-0.02, 0.02), 0.01, 0)).addScaledVector(direction, -4);
    const [want] = new THREE.Raycaster(from, direction).intersectObject(skin);
    const got = raycaster.set(from, direction).closestIntersection();
    near(got?.distance ?? 0, want?.distance ?? 0, 1e-3);
    if (got) hits.push(got);
  }
  assert.ok(hits.length > 20);
  return hits;
}

for (const bindMode of ["attached", "detached"])
  test(`rays meet a morphed, walking skin that is ${bindMode} where three.js's do, and name its bones`, () => {
    const [{ character, mixer, skin }, random] = [walker(), seeded(1)];
    const { normal, skinIndex } = skin.geometry.attributes;
    skin.geometry.morphAttributes.position = [normal];
    skin.geometry.morphTargetsRelative = true;
    skin.updateMorphTargets();
    skin.bindMode = bindMode;
    const scene = new THREE.Scene().add(character);
    const raycaster = new Raycaster({ scene });
    for (let frame = 0; frame < 6; frame++) {
      mixer.update(0.17);
      skin.morphTargetInfluences[0] = 0.01 * frame;
      character
        .rotateY(0.4)
        .translateZ(0.5)
        .scale.setScalar(1 + frame / 10);
      for (const { bone, face } of checkRays(raycaster, scene, skin, random))
        assert.equal(bone, skin.skeleton.bones[skinIndex.getX(face.a)]);
    }
  });

test("a batch of rays gives each hit's bone", () => {
  const { character, skin } = walker();
  const batch = new RayBatch(2);
  batch.origins.set([0, 1.65, 3, 0.1, 0.3, 3]);
  batch.directions.set([0, 0, -1, 0, 0, -1]);
  new Raycaster({ scene: new THREE.Scene().add(character) }).castRays(batch);
  assert.deepEqual(
    [...batch.bones].map((index) => skin.skeleton.bones[index].name),
    ["head", "leftShin"],
  );
});

test("the player stands on a morph where it is drawn", () => {
  const slab = mesh(new THREE.BoxGeometry(4, 1, 4));
  slab.geometry.morphAttributes.position = [slab.geometry.clone().translate(0, -2, 0).attributes.position];
  slab.updateMorphTargets();
  const player = new Player({ scene: new THREE.Scene().add(slab), position: v(0, 0.6, 0) });
  for (const weight of [0, 0.5, 1]) {
    slab.morphTargetInfluences[0] = weight;
    for (let i = 0; i < 60; i++) player.move(v(), 1 / 60);
    near(player.position.y, 0.5 - 2 * weight, 0.02);
  }
  player.remove();
});

test("a lift that a mixer moves carries a crate at its own speed", (t) => {
  const lift = mesh(new THREE.BoxGeometry(4, 1, 4), { physics: { type: "kinematic" } });
  const crate = cube({ at: [0, 1, 0], physics: { mass: 5 } });
  const { world } = stage(t, lift, crate);
  const mixer = new THREE.AnimationMixer(lift);
  const track = new THREE.VectorKeyframeTrack(".position", [0, 4], [0, 0, 0, 2, 4, 0]);
  mixer.clipAction(new THREE.AnimationClip("up", 4, [track])).play();
  play(world, mixer, 120);
  near(crate.userData.physics.body.velocity, [0.5, 1, 0], 0.01);
  near(crate.position.y, 3, 0.01);
});

test("a limp ragdoll lies down with its skin, whatever the mixer says, and sleeps", (t) => {
  const { character, mixer, skin, bone } = walker({ ragdoll: true, mass: 70, velocity: [0, 0, 1] });
  const { world, physics, scene, warnings } = stage(t, floor(), character);
  const ragdoll = physics.getRagdoll(character);
  assert.deepEqual([ragdoll.mode, ragdoll.bones.length, ragdoll.bodies.length, warnings], ["limp", 15, 13, []]);
  near(
    ragdoll.bodies.reduce((sum, { mass }) => sum + mass, 0),
    70,
  );
  assert.match(ragdoll.getBody(bone("leftShin")).colliders[0].why, /knee/);
  assert.equal(ragdoll.getBody(bone("leftThumb")).object, bone("leftForearm"));
  play(world, mixer, 480);
  assert.ok(ragdoll.bodies.every((body) => body.sleeping));
  for (const body of ragdoll.bodies) near(placeOf(body.object), body.position);
  assert.ok(placeOf(bone("head")).y < 0.6);
  scene.children[0].visible = false;
  checkRays(new Raycaster({ scene }), scene, skin, seeded(2));
});

test("hitboxes follow the mixer, go limp at its speed, and blend back", (t) => {
  const [{ character, mixer, bone }, twin] = [walker(HITBOXES), walker()];
  const { world, physics } = stage(t, floor(), character);
  const ragdoll = physics.getRagdoll(character);
  const shin = ragdoll.getBody(bone("leftShin"));
  const both = { update: (seconds) => [mixer, twin.mixer].forEach((each) => each.update(seconds)) };
  play(world, both, 25);
  near(shin.position, placeOf(twin.bone("leftShin")));
  const spin = shin.angularVelocity.clone();
  assert.ok(spin.x > 1);

  ragdoll.setMode("limp");
  assert.equal(shin.type, "dynamic");
  near(shin.angularVelocity, spin);
  play(world, both, 120);
  assert.ok(placeOf(bone("hips")).y < 0.5);

  ragdoll.setMode("animated", { seconds: 0.5 });
  for (let step = 0, last = placeOf(bone("head")); step < 32; step++, last = placeOf(bone("head"))) {
    play(world, both, 1);
    assert.ok(placeOf(bone("head")).distanceTo(last) < 0.2);
  }
  assert.equal(ragdoll.blend, 1);
  for (const { name } of ragdoll.bones) near(placeOf(bone(name)), placeOf(twin.bone(name)));
});

test("a powered ragdoll walks on after a blow, but for a limb with no strength", (t) => {
  const [{ character, mixer, bone }, twin] = [walker(HITBOXES), walker()];
  character.position.y = twin.character.position.y = 1;
  const { world, physics } = stage(t, character);
  const ragdoll = physics.getRagdoll(character);
  ragdoll.setMode("powered");
  ragdoll.setStrength(0, bone("rightThumb"));
  assert.deepEqual(
    ["rightForearm", "rightArm"].map((name) => ragdoll.getStrength(bone(name))),
    [0, 1],
  );
  assert.deepEqual([ragdoll.getJoint(bone("leftShin")).type, ragdoll.getJoint(bone("head")).type], ["hinge", "ball"]);
  ragdoll.bodies[1].applyImpulse(v(0, 0, -80));
  play(world, mixer, 180);
  twin.mixer.update(3);
  near(placeOf(bone("head")), placeOf(twin.bone("head")), 0.03);
  near(placeOf(bone("leftFoot")), placeOf(twin.bone("leftFoot")), 0.12);
  ragdoll.setMode("limp");
  assert.equal(ragdoll.getJoint(bone("hips")), null);
});

test("a snapshot takes a ragdoll back to its mode, strengths and pose", (t) => {
  const { character, mixer, bone } = walker(HITBOXES);
  const { world, physics } = stage(t, floor(), character);
  const ragdoll = physics.getRagdoll(character);
  const script = () => {
    for (const [i, mode] of ["limp", "animated", "powered"].entries()) {
      ragdoll.setMode(mode, { seconds: 0.2 });
      ragdoll.setStrength(0.1 * (i + 1));
      for (let step = 0; step < 15; step++) {
        mixer.setTime(world.stepCount / 60);
        world.step();
      }
    }
    return ragdoll.bodies.map((body) => body.position.toArray());
  };
  script();
  const [snapshot, head] = [world.saveSnapshot(), placeOf(bone("head"))];
  const ends = script();
  ragdoll.setMode("limp");
  ragdoll.setStrength(1);
  world.restoreSnapshot(snapshot);
  assert.equal(ragdoll.mode, "powered");
  near(ragdoll.getStrength(bone("head")), 0.3);
  near(placeOf(bone("head")), head);
  assert.deepEqual(script(), ends);
});

test("a ragdoll is removed whole, comes back with a restore, and refuses what is not its own", (t) => {
  const { character } = walker({ ragdoll: true });
  const { world, physics } = stage(t, character);
  const [ragdoll, snapshot] = [physics.getRagdoll(character), world.saveSnapshot()];
  assert.throws(() => ragdoll.setMode("floppy"), /setMode: mode/);
  assert.throws(() => ragdoll.setStrength(2), /strength/);
  assert.throws(() => ragdoll.setStrength(1, character), /not one of the ragdoll's bones/);
  physics.removeObject(character);
  assert.deepEqual([physics.getRagdoll(character), [...world.bodies]], [null, []]);
  assert.throws(() => ragdoll.mode, /have been removed/);
  world.restoreSnapshot(snapshot);
  assert.equal(physics.getRagdoll(character), ragdoll);
  run(world, 1);
  near(placeOf(ragdoll.bones[0]).y, 0.95 - 9.81 / 2, 0.1);
});

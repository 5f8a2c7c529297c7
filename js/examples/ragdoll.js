// Example: a walking character that staggers when it is shot, falls when it is shot in the head or twice, and gets up.
import { Raycaster, ScenePhysics, World } from "kinemesh";
import * as THREE from "three";

import { RISE, WALK, makeCharacter } from "./character.js";
import { animate, camera, orbit, paint, renderer, scene, shadowed } from "./view.js";

const ground = shadowed(new THREE.Mesh(new THREE.BoxGeometry(40, 1, 40), paint(0xb8c2cc)));
ground.position.y = -0.5;
ground.userData.physics = {};

export const character = makeCharacter(paint(0xe07040));
character.userData.physics = { ragdoll: true, type: "kinematic", mass: 70 };
scene.add(ground, character);

export const world = new World();
const physics = world.use(new ScenePhysics());
physics.addScene(scene);
export const ragdoll = physics.getRagdoll(character);

const mixer = new THREE.AnimationMixer(character);
const [walk, rise] = [mixer.clipAction(WALK).play(), mixer.clipAction(RISE)];
const [STAGGER_SECONDS, DOWN_SECONDS] = [1.2, 3];

export let state = "walking";
let elapsed = 0;

function enter(next, mode, seconds = 0) {
  [state, elapsed] = [next, 0];
  ragdoll.setMode(mode, { seconds });
}

export function shoot(hit, direction) {
  const falls = state !== "walking" || hit.bone.name === "head";
  enter(falls ? "down" : "staggering", falls ? "limp" : "powered");
  const limb = ragdoll.getBody(hit.bone);
  limb.applyImpulse(direction.clone().multiplyScalar(Math.min(6 * limb.mass, 90)), hit.point);
}

function getUp() {
  const { x, z } = ragdoll.bodies[0].position;
  // A character that was shot over the edge gets up on the ground.
  character.position.set(x, 0, z).clampScalar(-18, 18);
  walk.stop();
  rise.reset().play();
  mixer.update(0);
  enter("rising", "animated", RISE.duration / 2);
}

// It walks in a circle, by turning until the middle of the ground is on its left.
function stroll(seconds) {
  const middle = character.worldToLocal(new THREE.Vector3());
  const turn = THREE.MathUtils.clamp(0.6 - middle.z + (middle.x - 2) / 2, -1, 1);
  character.rotateY(turn * seconds).translateZ(1.1 * seconds);
}

export function frame(seconds) {
  elapsed += seconds;
  if (state === "walking" || state === "staggering") stroll(seconds);
  if (state === "staggering") ragdoll.setStrength(Math.min(0.02 + (elapsed / STAGGER_SECONDS) ** 3, 1));
  if (state === "staggering" && elapsed > STAGGER_SECONDS) enter("walking", "animated", 0.3);
  if (state === "down" && (elapsed > DOWN_SECONDS || ragdoll.bodies[0].position.y < -10)) getUp();
  if (state === "rising" && elapsed + seconds > RISE.duration - 0.2) {
    walk.reset().play().crossFadeFrom(rise, 0.2);
    enter("walking", "animated");
  }
  mixer.update(seconds);
  world.update(seconds);
}

const raycaster = new Raycaster({ scene });
renderer.domElement.addEventListener("click", ({ clientX, clientY }) => {
  const pointer = new THREE.Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight);
  const hit = raycaster.setFromCamera(pointer, camera).closestIntersection();
  if (hit?.bone) shoot(hit, raycaster.ray.direction);
});

character.position.x = -2;
orbit([0, 2.5, 6], [0, 0.8, 0]);
animate(frame);

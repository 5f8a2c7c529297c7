// First-person controls, shared by the examples that have a Player.
import * as THREE from "three";
import { PointerLockControls } from "three/addons/controls/PointerLockControls.js";

import { camera, renderer } from "./view.js";

/** A player that is this many metres below its start has fallen off the level. */
const LONGEST_FALL = 30;

/**
 * Connects the keys, the mouse and the camera to a player, and puts it back at its start if it falls off the level.
 * @param {import("kinemesh").Player} player
 * @returns {(seconds: number) => void} The function to call each frame.
 */
export function firstPerson(player) {
  const controls = new PointerLockControls(camera, renderer.domElement);
  renderer.domElement.addEventListener("click", () => controls.lock());
  const held = new Set();
  addEventListener("keydown", ({ code }) => held.add(code));
  addEventListener("keyup", ({ code }) => held.delete(code));
  addEventListener("blur", () => held.clear());

  const [velocity, heading] = [new THREE.Vector3(), new THREE.Euler(0, 0, 0, "YXZ")];
  const start = player.position.clone();
  const eyeLevel = () => player.position.y + player.height - 0.15;
  camera.position.y = eyeLevel();
  return (seconds) => {
    if (player.position.y < start.y - LONGEST_FALL) {
      player.position.copy(start);
      player.momentum.set(0, 0, 0);
      camera.position.y = eyeLevel();
    }
    heading.setFromQuaternion(camera.quaternion).x = 0;
    velocity.set(held.has("KeyD") - held.has("KeyA"), 0, held.has("KeyS") - held.has("KeyW"));
    velocity.applyEuler(heading).setLength(player.crouching ? 2 : 4.5);
    player.crouching = held.has("KeyC");
    if (held.has("Space")) player.jump(5);
    player.move(velocity, seconds);

    // The eye follows a little behind, which smooths out stairs.
    const eye = THREE.MathUtils.damp(camera.position.y, eyeLevel(), 18, seconds);
    camera.position.copy(player.position).setY(eye);
  };
}

// Example: water, a boat, a belt and one-way platforms, all from markup, with a player that has weight.
import { Player, ScenePhysics, World } from "kinemesh";
import * as THREE from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

import { firstPerson } from "./first-person.js";
import { animate, paint, scene, shadowed } from "./view.js";

const box = (size, at = [0, 0, 0]) => new THREE.BoxGeometry(...size).translate(...at);

function add(geometry, at, color, physics) {
  const mesh = shadowed(new THREE.Mesh(geometry, paint(color)));
  mesh.position.set(...at);
  mesh.userData.physics = physics;
  scene.add(mesh);
  return mesh;
}

add(box([30, 4, 12]), [0, -2, 6], 0xc9c1b2, {});
add(box([30, 1, 20]), [0, -3.5, -10], 0xb9a77e, {});
add(box([4, 0.3, 9]).rotateX(-0.36), [11, -1.72, -4.2], 0xc9c1b2, {});
for (const side of [-1, 1]) add(box([1, 6, 32]), [15.5 * side, -1, -4], 0xd8cfc0, {});
for (const z of [-20.5, 12.5]) add(box([32, 6, 1]), [0, -1, z], 0xd8cfc0, {});
const water = add(box([30, 2.6, 20]), [0, -1.7, -10], 0x2a78bf, { fluid: 1000 });
Object.assign(water.material, { transparent: true, opacity: 0.55, side: THREE.DoubleSide });
water.castShadow = false;

add(box([1.6, 0.2, 8]), [-4, 0.1, 3], 0x343a40, { surfaceVelocity: [0, 0, -1.2] });
export const crates = [1, 3, 5, 6.5].map((z) => add(box([0.7, 0.7, 0.7]), [-4, 0.6, z], 0xe08a3c, { mass: 90 }));
for (const height of [1.1, 2.2, 3.3]) add(box([3, 0.1, 3]), [5, height - 0.05, 4], 0xf2c230, { oneWay: true });

const hull = mergeGeometries([
  box([2.2, 0.6, 3.4]),
  box([1.55, 0.6, 1.55])
    .rotateY(Math.PI / 4)
    .translate(0, 0, -1.7),
]);
export const boat = add(hull, [1, -0.3, -2.2], 0xc0405a, { mass: 900, centerOfMass: [0, -0.2, -0.28] });

export const world = new World();
world.use(new ScenePhysics()).addScene(scene);
export const player = new Player({ scene, world, position: new THREE.Vector3(0, 0, 9), physical: true });

let swims = false;
addEventListener("keydown", ({ code }) => {
  if (code === "KeyQ") player.dropThrough();
  if (code === "Space") swims = true;
});
addEventListener("keyup", ({ code }) => (swims &&= code !== "Space"));

const walk = firstPerson(player);
animate((passed) => {
  const seconds = world.limitFrame(passed);
  world.update(seconds);
  // How a player swims is the game's own rule: here it floats chest-deep, and can kick upwards.
  if (player.fluidDepth > 1.2) player.momentum.y = swims ? 6 : THREE.MathUtils.damp(player.momentum.y, 2, 8, seconds);
  walk(seconds);
});

// Example: a raycast car, with hinged gates and decomposed props to run into.
import { Joint, ScenePhysics, Vehicle, World } from "kinemesh";
import * as THREE from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

import { animate, camera, paint, scene, shadowed } from "./view.js";

export const world = new World();
const physics = world.use(new ScenePhysics());
const box = (size, at = [0, 0, 0]) => new THREE.BoxGeometry(...size).translate(...at);

function add(geometry, color, at, markup) {
  const mesh = shadowed(new THREE.Mesh(geometry, paint(color)));
  mesh.position.set(...at);
  scene.add(mesh);
  physics.addObject(mesh, markup);
  return mesh;
}

add(box([300, 1, 300]), 0xa9b8a0, [0, -0.5, 0], {});
add(box([5, 0.3, 9]).rotateX(0.2), 0x868e96, [0, 0.72, -32], {});

const legs = [-0.3, 0.3].flatMap((x) => [-0.3, 0.3].map((z) => box([0.08, 0.7, 0.08], [x, 0.35, z])));
const chair = mergeGeometries([...legs, box([0.7, 0.08, 0.7], [0, 0.7, 0]), box([0.7, 0.8, 0.08], [0, 1.1, -0.31])]);
export const chairs = Array.from({ length: 15 }, (_, i) =>
  add(chair, 0xb5793c, [(i % 5) - 2, 0, -4 - 1.3 * Math.floor(i / 5)], { mass: 6, collider: "decompose" }),
);
const tyre = new THREE.TorusGeometry(0.45, 0.18, 10, 24).rotateX(Math.PI / 2);
for (let i = 0; i < 12; i++)
  add(tyre, 0x343a40, [1.4 * (i % 3) - 1.4, 0.18 + 0.37 * Math.floor(i / 3), -18], {
    mass: 9,
    collider: "decompose",
    tolerance: 0.08,
  });

for (const side of [-1, 1]) {
  add(box([0.2, 1.8, 0.2]), 0x495057, [2.15 * side, 0.9, 4], {});
  const gate = add(box([1.95, 1.2, 0.08]), 0xf1f3f5, [side, 0.9, 4], { mass: 25 });
  const hinge = { anchor: new THREE.Vector3(2 * side, 0.9, 4), axis: new THREE.Vector3(0, 1, 0), min: -1.8, max: 1.8 };
  const motor = { position: 0, spring: { frequency: 0.4, dampingRatio: 0.3 } };
  world.addJoint(new Joint({ type: "hinge", bodyB: physics.getBody(gate), ...hinge, motor }));
}

const START = new THREE.Vector3(0, 0.8, 14);
export const car = add(
  mergeGeometries([box([1.7, 0.5, 3.8]), box([1.5, 0.5, 1.8], [0, 0.5, 0.3])]),
  0xd9480f,
  START.toArray(),
  { mass: 1200, centerOfMass: [0, -0.2, 0], collider: "decompose" },
);
const wheel = new THREE.CylinderGeometry(0.35, 0.35, 0.25, 12).rotateZ(Math.PI / 2);
const wheels = [-1.3, 1.3].flatMap((z) =>
  [-0.9, 0.9].map((x) => ({
    position: new THREE.Vector3(x, -0.05, z),
    object: shadowed(new THREE.Mesh(wheel, paint(0x212529))),
  })),
);
car.add(...wheels.map(({ object }) => object));
export const vehicle = world.addVehicle(new Vehicle({ body: physics.getBody(car), wheels }));

const held = new Set();
addEventListener("keydown", ({ code }) => held.add(code));
addEventListener("keyup", ({ code }) => held.delete(code));
addEventListener("blur", () => held.clear());
const either = (plus, minus) => held.has(plus) - held.has(minus);

const CAMERA_START = new THREE.Vector3(4, 5, 24);
const LOWEST_Y = -20;

function putCarBack() {
  // A vehicle that is added anew starts with its wheels at rest.
  vehicle.remove();
  Object.assign(vehicle.body, {
    position: START,
    quaternion: new THREE.Quaternion(),
    velocity: new THREE.Vector3(),
    angularVelocity: new THREE.Vector3(),
  });
  for (const each of vehicle.wheels) each.steering = 0;
  world.addVehicle(vehicle);
  camera.position.copy(CAMERA_START);
}
addEventListener("keydown", ({ code }) => code === "KeyR" && putCarBack());

const chase = new THREE.Vector3();
camera.position.copy(CAMERA_START);
animate((seconds) => {
  const { body } = vehicle;
  const lock = 0.55 / (1 + body.velocity.length() / 12);
  vehicle.wheels.forEach((each, i) => {
    each.steering = i < 2 ? THREE.MathUtils.damp(each.steering, lock * either("KeyA", "KeyD"), 8, seconds) : 0;
    each.drive = 450 * either("KeyW", "KeyS");
    each.brake = held.has("Space") ? 1500 : 15;
  });
  if (body.position.y < LOWEST_Y) putCarBack();
  world.update(seconds);
  chase.subVectors(camera.position, car.position).setY(0).setLength(9).setY(4);
  camera.position.addVectors(car.position, chase);
  camera.lookAt(car.position);
});

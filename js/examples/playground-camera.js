// Keeps a model of any size in the part of the playground's window that the panel leaves free.
import * as THREE from "three";

import { boundsOf, radiusOf } from "./playground-bounds.js";
import { camera, orbit, scene, sun } from "./view.js";

const FIRST_DIRECTION = new THREE.Vector3(0.5, 0.65, 1.1);
const SUN_DIRECTION = sun.position.clone().normalize();
/** The share of the free part of the window that a model may fill. */
const FILL = 0.85;
const SECONDS_BETWEEN_MEASURES = 0.2;

const controls = orbit(FIRST_DIRECTION.toArray(), [0, 0, 0]);
const bounds = new THREE.Box3();
let subject = null;
let sinceMeasured = 0;

// The camera follows the model until the user moves it.
let follows = true;
const letGo = () => (follows = false);
controls.addEventListener("start", () => controls.addEventListener("change", letGo));
controls.addEventListener("end", () => controls.removeEventListener("change", letGo));

// The panel is on the left of a wide window, and at the bottom of a tall one.
const free = new THREE.Vector2();
function centreBesidePanel() {
  const { right, top } = document.querySelector("aside").getBoundingClientRect();
  const [left, below] = innerWidth > innerHeight ? [right, 0] : [0, innerHeight - top];
  free.set(innerWidth - left, innerHeight - below);
  camera.setViewOffset(innerWidth, innerHeight, -left / 2, below / 2, innerWidth, innerHeight);
}
addEventListener("resize", centreBesidePanel);

scene.add(sun.target);
// Without a bias, a mesh that has two sides or no normals shades itself in stripes.
sun.shadow.bias = -0.001;

/** How far from the middle of the bounds the camera has to be, as it is turned now, to see all of them. */
function fittingDistance(centre) {
  const slope = (FILL * Math.tan(THREE.MathUtils.degToRad(camera.fov / 2))) / innerHeight;
  const toView = camera.quaternion.clone().invert();
  const distances = Array.from({ length: 8 }, (_, i) => {
    const corner = new THREE.Vector3(
      ...["x", "y", "z"].map((axis, k) => ((i >> k) & 1 ? bounds.max : bounds.min)[axis]),
    );
    const { x, y, z } = corner.sub(centre).applyQuaternion(toView);
    return z + Math.max(Math.abs(x) / free.x, Math.abs(y) / free.y) / slope;
  });
  return Math.max(...distances, 1.1 * radiusOf(bounds));
}

/** Moves the camera a share of the way to where it sees all of the bounds. */
function approach(share) {
  const centre = bounds.getCenter(new THREE.Vector3());
  const offset = new THREE.Vector3(0, 0, fittingDistance(centre)).applyQuaternion(camera.quaternion);
  camera.position.lerp(offset.add(centre), share);
  controls.target.lerp(centre, share);
}

function scaleDepthAndShadows() {
  const radius = radiusOf(bounds);
  const distance = camera.position.distanceTo(controls.target);
  Object.assign(controls, { minDistance: radius / 1000, maxDistance: 50 * radius });
  Object.assign(camera, { near: distance / 100, far: distance + 20 * radius }).updateProjectionMatrix();
  sun.position.copy(bounds.getCenter(sun.target.position)).addScaledVector(SUN_DIRECTION, 2 * radius);
  sun.shadow.normalBias = radius / 300;
  const sides = { left: -radius, right: radius, bottom: -radius, top: radius, near: radius / 2, far: 6 * radius };
  Object.assign(sun.shadow.camera, sides).updateProjectionMatrix();
}

/**
 * Turns the camera to a run's model, and follows that from now on.
 * @param {import("./playground-run.js").Run} run
 */
export function frame(run) {
  track(run);
  bounds.union(boundsOf(subject));
  follows = true;
  centreBesidePanel();
  camera.position.copy(FIRST_DIRECTION);
  camera.lookAt(0, 0, 0);
  approach(1);
  scaleDepthAndShadows();
}

/**
 * Changes to another run of the same model, and leaves the camera where the user has put it.
 * @param {import("./playground-run.js").Run} run
 */
export function track(run) {
  subject = run.copy;
  bounds.copy(run.bounds);
}

/**
 * Widens the view as the model's bodies spread. Call it each frame.
 * @param {number} seconds
 */
export function follow(seconds) {
  sinceMeasured += seconds;
  if (sinceMeasured >= SECONDS_BETWEEN_MEASURES) {
    sinceMeasured = 0;
    bounds.union(boundsOf(subject));
    centreBesidePanel();
  }
  if (follows) approach(1 - Math.exp(-6 * seconds));
  scaleDepthAndShadows();
}

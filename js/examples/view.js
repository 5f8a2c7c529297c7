// What the example pages share: a lit scene that fills the window. It has no physics.
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

export const scene = new THREE.Scene();
export const camera = new THREE.PerspectiveCamera(55, 1, 0.1, 500);
export const renderer = new THREE.WebGLRenderer({ antialias: true });

export const sun = new THREE.DirectionalLight(0xffffff, 2.2);
sun.position.set(18, 30, 12);
sun.castShadow = true;
sun.shadow.mapSize.setScalar(2048);
sun.shadow.normalBias = 0.03;
Object.assign(sun.shadow.camera, { left: -25, right: 25, top: 25, bottom: -25 });
scene.add(sun, new THREE.HemisphereLight(0xffffff, 0x667080, 1.4));
scene.background = new THREE.Color(0xdfe8f0);
renderer.shadowMap.enabled = true;
document.body.append(renderer.domElement);

function fit() {
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener("resize", fit);
fit();

export const paint = (color) => new THREE.MeshLambertMaterial({ color });

export const shadowed = (mesh) => Object.assign(mesh, { castShadow: true, receiveShadow: true });

export function orbit(from, to) {
  const controls = new OrbitControls(camera, renderer.domElement);
  camera.position.set(...from);
  controls.target.set(...to);
  controls.update();
  return controls;
}

/** Calls `frame` with the seconds that have passed, and then draws. */
export function animate(frame) {
  let last;
  renderer.setAnimationLoop((now) => {
    frame(Math.min((now - (last ?? now)) / 1000, 0.25));
    last = now;
    renderer.render(scene, camera);
  });
}

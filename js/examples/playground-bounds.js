// Measures the space that a model takes up in the playground.
import * as THREE from "three";

const POSES_PER_CLIP = 16;

/**
 * The box round an object as it is now. A skin counts in its first pose, and by where its bones are.
 * @param {THREE.Object3D} root
 * @returns {THREE.Box3}
 */
export function boundsOf(root) {
  const [bounds, point] = [new THREE.Box3(), new THREE.Vector3()];
  root.updateMatrixWorld(true);
  root.traverse((object) => {
    if (object.isInstancedMesh) object.computeBoundingBox();
    if (object.isBone && object.parent.isBone) bounds.expandByPoint(point.setFromMatrixPosition(object.matrixWorld));
  });
  return bounds.expandByObject(root);
}

/**
 * The box round all the poses that a mixer's clips go through. It leaves the mixer at the last of them.
 * @param {THREE.AnimationMixer} mixer It has just started the clips.
 * @param {THREE.AnimationClip[]} clips
 * @returns {THREE.Box3}
 */
export function sweptBounds(mixer, clips) {
  const bounds = boundsOf(mixer.getRoot());
  const longest = Math.max(0, ...clips.map(({ duration }) => duration));
  for (let i = 0; longest > 0 && i < POSES_PER_CLIP; i++) {
    mixer.update(longest / POSES_PER_CLIP);
    bounds.union(boundsOf(mixer.getRoot()));
  }
  return bounds;
}

/**
 * Half of a box's diagonal, or 1 for a box that is a point.
 * @param {THREE.Box3} bounds
 * @returns {number}
 */
export const radiusOf = (bounds) => bounds.min.distanceTo(bounds.max) / 2 || 1;

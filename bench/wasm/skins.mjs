// A crowd of walking skins, and the rays that are cast into it each frame.
import * as THREE from "three";

import { seeded } from "./scenes.mjs";

const [CROWD, BONES, RAYS] = [100, 20, 100];

// A tube of 10,000 triangles, 2 m tall, in which each vertex follows two bones.
function tube() {
  const geometry = new THREE.CylinderGeometry(0.25, 0.25, 2, 50, 100, true).translate(0, 1, 0);
  const { position } = geometry.attributes;
  const places = Array.from({ length: position.count }, (_, i) => Math.max(position.getY(i), 0) * 0.499 * (BONES - 1));
  const indices = places.flatMap((place) => [Math.floor(place), Math.floor(place) + 1, 0, 0]);
  const weights = places.flatMap((place) => [1 - (place % 1), place % 1, 0, 0]);
  geometry.setAttribute("skinIndex", new THREE.Uint16BufferAttribute(indices, 4));
  return geometry.setAttribute("skinWeight", new THREE.Float32BufferAttribute(weights, 4));
}

function addSkin(scene, geometry, index) {
  const skin = new THREE.SkinnedMesh(geometry, new THREE.MeshBasicMaterial({ side: THREE.DoubleSide }));
  const bones = Array.from({ length: BONES }, (_, i) => new THREE.Bone().translateY(i && 2 / (BONES - 1)));
  bones.forEach((bone, i) => (bones[i - 1] ?? skin).add(bone));
  skin.bind(new THREE.Skeleton(bones));
  // Three.js is spared the bounds that it would have to find again each frame: this sphere holds every pose.
  skin.boundingSphere = new THREE.Sphere(new THREE.Vector3(0, 1, 0), 1.1);
  skin.position.set(4 * (index % 10) - 18, 0, 4 * Math.floor(index / 10) - 18);
  scene.add(skin);
  return skin;
}

/** `frame(n)` poses the crowd as a game would, and gives that frame's rays: each from above, at someone. */
export function crowd() {
  const [scene, geometry] = [new THREE.Scene(), tube()];
  const skins = Array.from({ length: CROWD }, (_, i) => addSkin(scene, geometry, i));
  const frame = (number) => {
    for (const [i, { skeleton }] of skins.entries())
      skeleton.bones.forEach((bone, k) => (bone.rotation.z = 0.06 * Math.sin(0.1 * number + i + 0.5 * k)));
    scene.updateMatrixWorld();
    const random = seeded(number + 1);
    return Array.from({ length: RAYS }, () => {
      const origin = new THREE.Vector3(random(-20, 20), 12, random(-20, 20));
      const aim = new THREE.Vector3(random(-0.4, 0.4), random(0, 2), 0).add(
        skins[Math.floor(random(0, CROWD))].position,
      );
      return new THREE.Ray(origin, aim.sub(origin).normalize());
    });
  };
  return { scene, frame };
}

// A skinned figure with two clips, standing in for one loaded from a file. It has no physics.
import * as THREE from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

const sides = (rows) =>
  ["left", "right"].flatMap((side, i) =>
    rows.map(([name, parent, from, to, radius]) => [
      side + name,
      /^[A-Z]/.test(parent) ? side + parent : parent,
      ...[from, to].map(([x, y, z]) => [i ? -x : x, y, z]),
      radius,
    ]),
  );

// Each bone's name, parent, origin and tip, and the radius of the capsule round it. The figure faces +Z.
const BONES = [
  ["hips", null, [0, 0.95, 0], [0, 1.05, 0], 0.13],
  ["chest", "hips", [0, 1.15, 0], [0, 1.38, 0], 0.15],
  ["head", "chest", [0, 1.6, 0], [0, 1.7, 0], 0.1],
  ...sides([
    ["Arm", "chest", [0.22, 1.44, 0], [0.24, 1.18, 0], 0.05],
    ["Forearm", "Arm", [0.24, 1.16, 0], [0.25, 0.88, 0.04], 0.045],
    ["Thumb", "Forearm", [0.25, 0.9, 0.07], [0.25, 0.87, 0.1], 0.012],
    ["Thigh", "hips", [0.1, 0.9, 0], [0.1, 0.52, 0], 0.075],
    ["Shin", "Thigh", [0.1, 0.5, 0], [0.1, 0.13, 0], 0.055],
    ["Foot", "Shin", [0.1, 0.06, 0], [0.1, 0.06, 0.16], 0.05],
  ]),
];

function capsule([, , from, to, radius], bone, detail) {
  const along = new THREE.Vector3(...to).sub(new THREE.Vector3(...from));
  const geometry = new THREE.CapsuleGeometry(radius, along.length(), detail, 2 * detail)
    .translate(0, along.length() / 2, 0)
    .applyQuaternion(new THREE.Quaternion().setFromUnitVectors(THREE.Object3D.DEFAULT_UP, along.normalize()))
    .translate(...from);
  const forEachVertex = (four) => Array.from({ length: geometry.attributes.position.count }, () => four).flat();
  geometry.setAttribute("skinIndex", new THREE.Uint16BufferAttribute(forEachVertex([bone, 0, 0, 0]), 4));
  geometry.setAttribute("skinWeight", new THREE.Float32BufferAttribute(forEachVertex([1, 0, 0, 0]), 4));
  return geometry;
}

/** Returns a group that holds the bones and the skin. */
export function makeCharacter(material, detail = 6) {
  const character = new THREE.Group();
  const bones = BONES.map(([name, parent, from]) => {
    const bone = Object.assign(new THREE.Bone(), { name });
    bone.position.set(...from);
    (character.getObjectByName(parent) ?? character).attach(bone);
    return bone;
  });
  const skin = new THREE.SkinnedMesh(mergeGeometries(BONES.map((row, i) => capsule(row, i, detail))), material);
  character.add(Object.assign(skin, { name: "skin", frustumCulled: false, castShadow: true })).updateMatrixWorld();
  skin.bind(new THREE.Skeleton(bones));
  return character;
}

// `swings` gives each bone's angles about X, at even times through the clip.
function clip(name, seconds, heights, swings) {
  const times = heights.map((_, i) => (seconds * i) / (heights.length - 1));
  const turn = (angle) => [Math.sin(angle / 2), 0, 0, Math.cos(angle / 2)];
  const tracks = BONES.map(
    ([bone]) =>
      new THREE.QuaternionKeyframeTrack(
        `${bone}.quaternion`,
        times,
        (swings[bone] ?? times.map(() => 0)).flatMap(turn),
      ),
  );
  const rise = new THREE.VectorKeyframeTrack(
    "hips.position",
    times,
    heights.flatMap((y) => [0, y, 0]),
  );
  return new THREE.AnimationClip(name, seconds, [rise, ...tracks]);
}

export const WALK = clip("walk", 1.1, [0.92, 0.96, 0.92, 0.96, 0.92], {
  leftThigh: [-0.4, 0, 0.3, -0.25, -0.4],
  rightThigh: [0.3, -0.25, -0.4, 0, 0.3],
  leftShin: [0.1, 0.05, 0.3, 0.9, 0.1],
  rightShin: [0.3, 0.9, 0.1, 0.05, 0.3],
  leftArm: [0.4, 0, -0.4, 0, 0.4],
  rightArm: [-0.4, 0, 0.4, 0, -0.4],
  leftForearm: [-0.1, -0.3, -0.6, -0.3, -0.1],
  rightForearm: [-0.6, -0.3, -0.1, -0.3, -0.6],
});

const both = (name, angles) => ({ [`left${name}`]: angles, [`right${name}`]: angles });

export const RISE = clip("rise", 1.6, [0.45, 0.45, 0.95], {
  chest: [0.7, 0.7, 0],
  ...both("Arm", [-1, -1, 0]),
  ...both("Thigh", [-1.3, -1.3, 0]),
  ...both("Shin", [2.1, 2.1, 0]),
  ...both("Foot", [-0.8, -0.8, 0]),
});

// Plays a model's animations in the playground, by the rules that the C library has for them.
import * as THREE from "three";

/**
 * The clips that can play at once: each one that moves nothing that an earlier one moves.
 * @param {THREE.AnimationClip[]} clips
 * @returns {THREE.AnimationClip[]}
 */
export function compatibleClips(clips) {
  const taken = new Set();
  return clips.filter(({ tracks }) => {
    if (tracks.some(({ name }) => taken.has(name))) return false;
    for (const { name } of tracks) taken.add(name);
    return true;
  });
}

function endsWhereItBegan(track) {
  const interpolant = track.createInterpolant();
  const [first, last] = [0, track.times.at(-1)].map((time) => [...interpolant.evaluate(time)]);
  const matches = (sign) => first.every((value, i) => Math.abs(value - sign * last[i]) < 1e-4);
  return matches(1) || (track.ValueTypeName === "quaternion" && matches(-1));
}

/**
 * Starts clips in place of a mixer's others, and poses its objects for their first frame.
 * A clip that ends where it began repeats, and any other holds its last pose.
 * @param {THREE.AnimationMixer} mixer
 * @param {THREE.AnimationClip[]} clips
 */
export function play(mixer, clips) {
  mixer.stopAllAction();
  for (const clip of clips) {
    const repeats = clip.duration > 0 && clip.tracks.every(endsWhereItBegan);
    const action = mixer.clipAction(clip).setLoop(repeats ? THREE.LoopRepeat : THREE.LoopOnce, Infinity);
    action.clampWhenFinished = true;
    action.play();
  }
  mixer.update(0);
}

/**
 * Keeps clips from moving dynamic bodies, which belong to the physics. A body under an animated parent goes to the root.
 * @param {THREE.AnimationClip[]} clips
 * @param {THREE.Object3D} root
 * @param {Set<THREE.Object3D>} dynamic The objects that have dynamic bodies.
 * @returns {THREE.AnimationClip[]} The clips without the tracks that move those objects.
 */
export function freeDynamicBodies(clips, root, dynamic) {
  const animated = new Set();
  const isKept = ({ name }) => {
    const { nodeName, propertyName } = THREE.PropertyBinding.parseTrackName(name);
    if (propertyName === "morphTargetInfluences") return true;
    const object = THREE.PropertyBinding.findNode(root, nodeName);
    if (dynamic.has(object)) return false;
    animated.add(object);
    return true;
  };
  const kept = clips.map(
    ({ name, duration, tracks }) => new THREE.AnimationClip(name, duration, tracks.filter(isKept)),
  );
  for (const object of dynamic) {
    let isCarried = false;
    object.traverseAncestors((ancestor) => (isCarried ||= animated.has(ancestor)));
    if (isCarried && !object.isBone) root.attach(object);
  }
  return kept;
}

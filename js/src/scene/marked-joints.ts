// Wraps the joints that the native scene makes from the `joint` field of markup.
import type { MirrorNode } from "../mirror/mirror-node.js";
import { SCENE_JOINT } from "../runtime/binding.js";
import { checkCount } from "../runtime/errors.js";
import { heap, native, scratchIndex } from "../runtime/native.js";
import { type Joint, adoptJoint, typeOfJoint } from "../world/joint.js";
import type { World } from "../world/world.js";

/** Whether the markup at or under a node may ask for a joint. */
export function mentionsJoint(node: MirrorNode): boolean {
  if (/joint/i.test(node.physicsMarkup)) return true;
  for (const child of node.children) if (mentionsJoint(child)) return true;
  return false;
}

/** The joints of a node's markup, or with `incoming` those of others' that end on it. */
export function jointsOf(world: World, node: MirrorNode, incoming: boolean): Joint[] {
  const count = checkCount(native.objectJoints(world.mirror.scene, world.address, node.slot, incoming));
  const records = heap().f64.slice(scratchIndex(), scratchIndex() + count * SCENE_JOINT.SIZE);
  return Array.from({ length: count }, (_, i) => {
    const [id, slot] = [SCENE_JOINT.joint, SCENE_JOINT.wrapper].map((field) => records[i * SCENE_JOINT.SIZE + field]);
    return world.slots.ownerOf<Joint>(slot) ?? adoptJoint(world, id, typeOfJoint(world.address, id));
  });
}

/** Wraps each new joint that has an end at or under a node. The bodies must have been wrapped. */
export function adoptMarkedJoints(world: World, node: MirrorNode): void {
  for (const incoming of [false, true]) jointsOf(world, node, incoming);
  for (const child of node.children) adoptMarkedJoints(world, child);
}

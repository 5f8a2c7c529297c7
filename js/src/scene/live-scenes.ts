// Live scenes, whose bodies come, change and go with their objects. The mirror reports what its syncs find, whoever asks
// for them, and the bodies are brought up to date before the next step.
import type { Object3D } from "three";

import type { MirrorNode } from "../mirror/mirror-node.js";
import { hasInstanceCount } from "../mirror/node-content.js";
import type { MirrorObserver } from "../mirror/scene-mirror.js";
import { OBJECT_FLAG, STATUS } from "../runtime/binding.js";
import { native } from "../runtime/native.js";
import type { Body } from "../world/body.js";
import type { World } from "../world/world.js";
import { motionOf, resumeMotion } from "./body-motion.js";
import { publishBody } from "./body-property.js";
import { jointsOf } from "./marked-joints.js";
import type { ObjectBinding } from "./object-binding.js";

/** What live scenes ask of their ScenePhysics. */
export interface LiveHost {
  /** Undefined for a node with no bodies, and for a ragdoll's limb. */
  bindingOf(node: MirrorNode): ObjectBinding | undefined;
  /** Makes the missing bodies at and under an object. */
  addBodies(object: Object3D, scenery: boolean): void;
  /** Makes one object's bodies, with any `physics` that it was last added with. False, and silent, if it cannot. */
  addQuietly(object: Object3D): boolean;
  /** Whether an object was last added with `physics` that is not in its markup. */
  hasOwnPhysics(object: Object3D): boolean;
  /** Removes a node's own bodies. */
  removeBodies(node: MirrorNode): void;
}

/** What a node's bodies were made from: its markup with that of any instances of it, and a description of each body's meshes. */
interface Recipe {
  readonly markup: string;
  shapes: string[];
  /** The instances that got no body, since they were scaled to nothing. */
  readonly collapsed: readonly number[];
}

function describeParts(node: MirrorNode): string {
  let text = `${node.mesh?.id ?? ""} ${node.batch?.instances.map((instance) => instance?.mesh?.id).join() ?? ""}`;
  for (const child of node.instances ? [] : node.children) {
    if (child.hasBodies || child.flags & OBJECT_FLAG.noBody) continue;
    const parts = describeParts(child);
    if (/\d/.test(parts))
      text += `(${child.transform.rescales} ${child.instanceCount} ${child.physicsMarkup} ${parts})`;
  }
  return text;
}

/** One description for each instance of a batch, or else one for all of the node's bodies. */
const describeShapes = (node: MirrorNode): string[] =>
  node.batch ? Array.from(node.batch.instances, (instance) => String(instance?.mesh?.id)) : [describeParts(node)];

const isCollapsed = ({ instances }: MirrorNode, instance: number): boolean =>
  !!instances &&
  [0, 4, 8].some((axis) => instances.subarray(16 * instance + axis, 16 * instance + axis + 3).every((x) => x === 0));

const collapsedInstances = (node: MirrorNode): number[] =>
  Array.from({ length: node.instances ? node.instanceCount : 0 }, (_, i) => i).filter((i) => isCollapsed(node, i));

/** Empties a set, and returns those of its nodes that are still in the mirror. */
function drain(nodes: Set<MirrorNode>): MirrorNode[] {
  const list = [...nodes].filter(({ slot }) => slot);
  nodes.clear();
  return list;
}

function isAtOrUnder(node: MirrorNode | null, tops: { has: (node: MirrorNode) => boolean }): boolean {
  while (node && !tops.has(node)) node = node.parent;
  return node !== null;
}

export class LiveScenes implements MirrorObserver {
  readonly #roots = new Map<MirrorNode, { object: Object3D; scenery: boolean }>();
  readonly #recipes = new WeakMap<MirrorNode, Recipe>();
  /** Nodes that may need bodies, at or under them. */
  readonly #changed = new Set<MirrorNode>();
  /** Nodes that are part of a body that may be out of date. */
  readonly #touched = new Set<MirrorNode>();
  /** Nodes with bodies at or under them, which may have been rescaled. */
  readonly #moved = new Set<MirrorNode>();
  /** Nodes with bodies at or under them, which may have left the live scenes. */
  readonly #left = new Set<MirrorNode>();
  /** Marked nodes that could not be given a body, as for lack of a mesh or a scale. */
  readonly #waiting = new Set<MirrorNode>();
  /** Nodes that have lost a joint with the object that it went to, and how many joints each had. */
  readonly #unjointed = new Map<MirrorNode, number>();
  /** The asset that each marked instance last had. */
  readonly #assets = new WeakMap<MirrorNode, MirrorNode>();
  /** Nodes that have lost their bodies by leaving. */
  readonly #wereLive = new WeakSet<MirrorNode>();

  constructor(
    private readonly world: World,
    private readonly host: LiveHost,
  ) {}

  /** Makes a scene live, once its bodies have been made. */
  add(object: Object3D, scenery: boolean): void {
    const { mirror } = this.world;
    const node = mirror.syncSubtree(object);
    if (!this.#roots.has(node)) mirror.pin(node, 1);
    this.#roots.set(node, { object, scenery });
    this.survey(node);
    mirror.observer = this;
  }

  /** Stops following the scenes at and under an object. */
  remove(object: Object3D): void {
    const { mirror } = this.world;
    const top = mirror.find(object);
    for (const node of this.#roots.keys()) {
      if (!isAtOrUnder(node, { has: (other) => other === top })) continue;
      this.#roots.delete(node);
      mirror.pin(node, -1);
    }
    if (this.#roots.size === 0) mirror.observer = null;
  }

  /** A node has been given bodies, whose recipe is recorded once all that come with them are made. */
  noteBodies(node: MirrorNode): void {
    this.#recipes.delete(node);
    this.#waiting.delete(node);
  }

  /** A restore has given a node bodies, or taken them away. Those of an object that has left go again. */
  noteRestored(node: MirrorNode): void {
    if (this.#wereLive.has(node)) this.#left.add(node);
    this.onChange(node);
  }

  onChange(node: MirrorNode): void {
    if (isAtOrUnder(node, this.#roots)) this.#changed.add(node);
  }

  onTouch(node: MirrorNode): void {
    if (isAtOrUnder(node, this.#roots)) this.#touched.add(node);
  }

  onMove(node: MirrorNode): void {
    if (node.transform.wasRescaled) this.onTouch(node);
    if ((node.pinCount > 0 || this.#waiting.size > 0) && isAtOrUnder(node, this.#roots)) this.#moved.add(node);
  }

  onLeave(node: MirrorNode): void {
    if (!node.parent || !isAtOrUnder(node.parent, this.#roots)) return;
    this.#touched.add(node.parent);
    if (node.pinCount > 0) this.#left.add(node);
  }

  /** Scans the scenes, and makes, refits and removes bodies as their objects have changed. */
  update(): void {
    if (this.#roots.size === 0) return;
    for (const { object } of this.#roots.values()) this.world.mirror.syncSubtree(object);
    if (this.#left.size > 0) for (const node of drain(this.#left)) this.#removeIfGone(node);
    if (this.#changed.size > 0) this.#addToChanged(drain(this.#changed));
    if (this.#touched.size > 0) this.#reviseTouched(drain(this.#touched));
    if (this.#moved.size === 0) return;
    for (const node of this.#waiting) if (isAtOrUnder(node, this.#moved)) this.#revise(node);
    for (const node of drain(this.#moved)) this.#refitRescaled(node);
  }

  // What has left is no longer scanned, so its nodes are walked: objects may have been taken out of it since.
  #removeIfGone(node: MirrorNode): void {
    if (isAtOrUnder(node, this.#roots)) return;
    for (const child of [...node.children]) if (child.pinCount > 0) this.#removeIfGone(child);
    if (!node.hasBodies) return;
    this.#wereLive.add(node);
    for (const joint of jointsOf(this.world, node, true))
      for (const end of [joint.bodyA, joint.bodyB]) {
        const other = end?.object && this.world.mirror.find(end.object);
        if (other && other !== node && !this.#unjointed.has(other))
          this.#unjointed.set(other, jointsOf(this.world, other, false).length);
      }
    this.host.removeBodies(node);
  }

  /** Makes again the joints whose other ends may have come back. */
  #rejoin(): void {
    for (const [node, count] of this.#unjointed) {
      const [object, root] = [node.object.deref(), node.slot ? this.#rootOf(node) : undefined];
      if (object && root) this.host.addBodies(object, root.scenery);
      if (!root || jointsOf(this.world, node, false).length >= count) this.#unjointed.delete(node);
    }
  }

  #addToChanged(nodes: readonly MirrorNode[]): void {
    const all = new Set(nodes);
    for (const node of nodes) {
      if (!isAtOrUnder(node.parent, all)) this.#removeClaimedScenery(node);
      if (node.hasBodies) this.#revise(node);
      if (node.pinCount > 0) this.#moved.add(node);
      this.#touched.add(node.isMarked || node.hasBodies ? (node.parent ?? node) : node);
      if (!node.hasBodies) this.#touched.add(node);
    }
    for (const node of nodes) {
      const [object, root] = [node.object.deref(), this.#rootOf(node)];
      if (object && root && !isAtOrUnder(node.parent, all)) this.host.addBodies(object, root.scenery);
    }
    this.#rejoin();
  }

  #reviseTouched(nodes: readonly MirrorNode[]): void {
    for (const owner of new Set(nodes.map((node) => this.#ownerOf(node)))) if (owner) this.#revise(owner);
    const above = new Set<MirrorNode>();
    for (const node of nodes)
      for (let at: MirrorNode | null = node; at?.slot && !above.has(at); at = at.parent) above.add(at);
    for (const node of above) this.#reviseInstance(node);
  }

  /** Brings up to date the body of a node that has become an instance of an asset, or is one, or was. */
  #reviseInstance(node: MirrorNode): void {
    const [before, now] = [this.#assets.get(node), this.#assetOf(node)];
    const [object, root] = [node.object.deref(), this.#rootOf(node)];
    if (now) this.#assets.set(node, now);
    else if (this.#assets.delete(node) && object && root) this.host.addBodies(object, root.scenery);
    for (const asset of new Set([before, now])) if (asset?.hasBodies) this.#revise(asset);
  }

  #assetOf({ isMarked, hasBodies, slot }: MirrorNode): MirrorNode | null {
    const { mirror, slots } = this.world;
    return isMarked && !hasBodies ? slots.ownerOf<MirrorNode>(native.objectAsset(mirror.scene, slot)) : null;
  }

  #markupOf(node: MirrorNode): string {
    let markup = node.physicsMarkup;
    for (let at = node.parent; at; at = at.parent) if (this.#assetOf(at) === node) markup += at.physicsMarkup;
    return markup;
  }

  /** Removes the bodies of scenery that is now under a marked object, and so is part of that. */
  #removeClaimedScenery(node: MirrorNode): void {
    const binding = node.isMarked ? undefined : this.host.bindingOf(node);
    if (binding && !this.host.hasOwnPhysics(binding.object) && isAtOrUnder(node, { has: ({ isMarked }) => isMarked }))
      this.host.removeBodies(node);
    for (const child of node.children) if (child.pinCount > 0) this.#removeClaimedScenery(child);
  }

  #rootOf(node: MirrorNode | null): { scenery: boolean } | undefined {
    return node ? (this.#roots.get(node) ?? this.#rootOf(node.parent)) : undefined;
  }

  #ownerOf(node: MirrorNode | null): MirrorNode | null {
    while (node && !node.hasBodies && !this.#waiting.has(node)) node = node.parent;
    return node;
  }

  /** Records the recipes of the new bodies at and under a node, and the nodes there that have been refused one. */
  survey(node: MirrorNode): void {
    if (!isAtOrUnder(node, this.#roots)) return;
    const visit = (part: MirrorNode): void => {
      if (part.hasBodies && !this.#recipes.has(part))
        this.#recipes.set(part, {
          markup: this.#markupOf(part),
          shapes: describeShapes(part),
          collapsed: collapsedInstances(part),
        });
      if (part.isMarked && !part.hasBodies && native.objectWasSkipped(this.world.mirror.scene, part.slot))
        this.#waiting.add(part);
      const asset = this.#assets.has(part) ? null : this.#assetOf(part);
      if (asset) this.#assets.set(part, asset);
      part.children.forEach(visit);
    };
    visit(node);
  }

  /** Brings one node's bodies up to date with its markup and meshes. */
  #revise(node: MirrorNode): void {
    const [object, binding, recipe] = [node.object.deref(), this.host.bindingOf(node), this.#recipes.get(node)];
    if (!object || !node.slot || !this.#rootOf(node) || !(node.isMarked || binding)) {
      this.#waiting.delete(node);
    } else if (this.#waiting.has(node)) {
      if (this.host.addQuietly(object)) this.#waiting.delete(node);
    } else if (binding && recipe) {
      const hasSameMarkup = recipe.markup === this.#markupOf(node);
      if (!hasSameMarkup || !hasInstanceCount(object, node) || !this.#refitReshaped(binding, recipe))
        this.#remake(binding, hasSameMarkup);
      else if (!binding.isEmpty) publishBody(object, binding.published);
    }
  }

  /** Returns false if a body cannot be fitted to what its object now draws. */
  #refitReshaped({ node, bodies }: ObjectBinding, recipe: Recipe): boolean {
    const [before, now] = [recipe.shapes, (recipe.shapes = describeShapes(node))];
    return [...bodies].every((body, i) => {
      const which = node.batch ? i : 0;
      if (!body || (before[which] ?? now[which]) === now[which]) return true;
      if (!node.batch || node.batch.instances[i]?.mesh) return this.#refit(body);
      this.world.registry.remove(body);
      native.objectRemoveBody(this.world.mirror.scene, node.slotOf(i));
      return true;
    });
  }

  #remake({ object, node, bodies }: ObjectBinding, keepsMotion: boolean): void {
    const motions = keepsMotion ? bodies.map((body) => body && motionOf(this.world, body)) : [];
    this.host.removeBodies(node);
    if (this.host.hasOwnPhysics(object)) this.host.addQuietly(object);
    this.host.addBodies(object, this.#rootOf(node)?.scenery ?? false);
    this.host.bindingOf(node)?.bodies.forEach((body, i) => {
      const motion = motions[i];
      if (motion && body?.type === "dynamic") resumeMotion(this.world, body, motion);
    });
  }

  #refitRescaled(node: MirrorNode): void {
    const binding = this.host.bindingOf(node);
    if (binding && this.#recipes.get(node)?.collapsed.some((i) => !isCollapsed(node, i))) this.#remake(binding, true);
    for (const body of this.host.bindingOf(node)?.bodies ?? [])
      if (body && native.bodyIsRescaled(this.world.mirror.scene, body.state.slot)) this.#refit(body);
    for (const child of node.children) if (child.pinCount > 0) this.#refitRescaled(child);
  }

  #refit(body: Body): boolean {
    if (native.bodyRefit(this.world.mirror.scene, body.state.slot) !== STATUS.OK) return false;
    this.world.registry.rereadColliders(body);
    return true;
  }
}

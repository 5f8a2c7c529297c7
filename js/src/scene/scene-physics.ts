// ScenePhysics, the plug-in that gives bodies to a three.js scene's objects and keeps objects and bodies in sync.
import type { Mesh, Object3D } from "three";

import { positionOf } from "../mirror/geometry.js";
import { isFarLevel } from "../mirror/kinds.js";
import { handMadeBodyOf, hasPhysics } from "../mirror/markup.js";
import type { MirrorNode } from "../mirror/mirror-node.js";
import { primitivesOf } from "../mirror/primitives.js";
import { Arena } from "../runtime/arena.js";
import { NO_OPTIONS, flag, integer, knownOptions, number, object3D, wrongType } from "../runtime/arguments.js";
import { STATUS } from "../runtime/binding.js";
import { lastError } from "../runtime/errors.js";
import { native } from "../runtime/native.js";
import { toMarkupValue, writeValue } from "../runtime/values.js";
import type { WarningHandler } from "../runtime/warnings.js";
import type { Body } from "../world/body.js";
import type { Joint } from "../world/joint.js";
import type { Plugin } from "../world/plugin.js";
import type { World } from "../world/world.js";
import { hasPhysicsObject, mergePhysics } from "./body-property.js";
import { applyConventions } from "./conventions.js";
import { LiveScenes } from "./live-scenes.js";
import { adoptMarkedJoints, jointsOf, mentionsJoint } from "./marked-joints.js";
import type { ObjectBinding } from "./object-binding.js";
import type { PhysicsMarkup } from "./physics-markup.js";
import { type Problem, findProblems } from "./problems.js";
import type { Ragdoll } from "./ragdoll.js";
import { SceneBindings } from "./scene-bindings.js";
import { SceneJoints } from "./scene-joints.js";
import { SceneRagdolls } from "./scene-ragdolls.js";

export interface AddSceneOptions {
  /** Every mesh that is part of no marked object becomes a static body; default false. */
  scenery?: boolean;
  /** Throws, and makes nothing, if making the bodies gives any warning; default false. */
  strict?: boolean;
  /** From now on, bodies come, are rescaled and go with the objects under the root; default false. */
  live?: boolean;
  /** First marks the objects as Godot's and Unreal's names ask; default false. */
  conventions?: boolean;
}

/**
 * Gives bodies to the objects of a three.js scene, with colliders that match what they draw, and keeps
 * the two together. An object that the game moves takes its body with it; a kinematic one pushes things.
 */
export class ScenePhysics implements Plugin {
  #world: World | null = null;
  readonly #onWarning: WarningHandler | undefined;
  #bindings: SceneBindings | null = null;
  readonly #joints = new SceneJoints();
  #ragdolls: SceneRagdolls | null = null;
  #live: LiveScenes | null = null;
  /** The `physics` that each object was last added with, unless that is now in its markup. */
  readonly #ownPhysics = new WeakMap<Object3D, PhysicsMarkup | string>();
  /** Some markup has asked for a joint, which may come with any body from now on. */
  #hasMarkedJoints = false;

  /** `onWarning` gets faults in markup, and objects that get no body or joint. By default they go to the console. */
  constructor(options: { onWarning?: WarningHandler } = NO_OPTIONS) {
    knownOptions("ScenePhysics", options, ["onWarning"]);
    if (options.onWarning !== undefined && typeof options.onWarning !== "function")
      throw wrongType("ScenePhysics: onWarning", options.onWarning, "a function");
    this.#onWarning = options.onWarning;
  }

  attach(world: World): void {
    if (this.#world || world.plugins.some((plugin) => plugin instanceof ScenePhysics))
      throw new Error("ScenePhysics: a world uses one, and it serves one world");
    this.#world = world;
    const bindings = (this.#bindings = new SceneBindings(world, {
      noteBodies: (node) => this.#live?.noteBodies(node),
      noteRestored: (node) => this.#live?.noteRestored(node),
      noteLossOfBody: (object) => this.#ragdolls?.noteLossOfBody(object) ?? false,
    }));
    this.#ragdolls = new SceneRagdolls(world, {
      bind: (bone) => bindings.bindIfItHasBodies(bone),
      bodyOf: (bone) => bindings.get(bone)?.bodies[0] ?? null,
    });
    this.#live = new LiveScenes(world, {
      bindingOf: (node) => {
        const binding = bindings.get(node);
        return binding && this.#ragdolls?.isBone(binding.object) ? undefined : binding;
      },
      addBodies: (object, scenery) => this.#addBodies(object, scenery, false),
      addQuietly: (object) => !(this.#addObject(object, this.#ownPhysics.get(object)) instanceof Error),
      hasOwnPhysics: (object) => this.#ownPhysics.has(object),
      removeBodies: (node) => this.#removeBodies(bindings.get(node)?.bodies),
    });
    if (this.#onWarning) world.mirror.onWarning = this.#onWarning;
  }

  /**
   * Gives a body to each object at or under `root` that has `userData.physics`, and then makes the joints that
   * markup or GLTFPhysics asks for there. Objects that have a body or joint are left alone.
   */
  addScene(root: Object3D, options: AddSceneOptions = NO_OPTIONS): void {
    this.#ready();
    knownOptions("addScene", options, ["scenery", "strict", "live", "conventions"]);
    const scenery = flag("addScene: scenery", options.scenery ?? false);
    const strict = flag("addScene: strict", options.strict ?? false);
    const live = flag("addScene: live", options.live ?? false);
    object3D("addScene: root", root);
    if (flag("addScene: conventions", options.conventions ?? false)) applyConventions(root);
    this.#addBodies(root, scenery, strict);
    if (live) this.#live?.add(root, scenery);
  }

  /**
   * Gives a body to one object, marked or not, with `physics` over its own markup. If that is an object, the fields are
   * merged into it. An object that has a body is left alone. Returns what it writes to `userData.physics.body`: the
   * body, or for instances a list with null where a body could not be made. For a ragdoll it returns the limbs' bodies.
   */
  addObject(object: Object3D, physics?: PhysicsMarkup | string): Body | (Body | null)[] {
    this.#ready();
    const { isMesh, geometry, children, name, type } = object3D("addObject: object", object) as Mesh;
    if (physics !== undefined && (physics === null || !["object", "string"].includes(typeof physics)))
      throw wrongType("addObject: physics", physics, "an object such as {mass: 1}");
    if (isMesh && children.length === 0 && !positionOf(geometry))
      throw new RangeError(`addObject: the geometry of "${name || type}" has no position attribute`);
    const result = (handMadeBodyOf(object) as Body | Body[] | null) ?? this.#addObject(object, physics);
    if (result instanceof Error) throw result;
    return result;
  }

  /** Removes any bodies of an object, of its instances and of its descendants. A live scene there stops being live. */
  removeObject(object: Object3D): void {
    this.#ready();
    this.#live?.remove(object3D("removeObject: object", object));
    object.traverse((part) => {
      this.#removeBodies(this.getRagdoll(part)?.bodies ?? this.#bindingOf(part)?.bodies);
      this.#ownPhysics.delete(part);
    });
  }

  /** Brings the bodies of live scenes up to date now, and not only before the next step. */
  refresh(): void {
    this.#ready();
    this.#live?.update();
  }

  /** The ragdoll of an object that is marked `ragdoll: true`, while it has bodies. */
  getRagdoll(object: Object3D): Ragdoll | null {
    return this.#ragdolls?.get(object3D("getRagdoll: object", object)) ?? null;
  }

  /** The body of an object, or of one of its instances. */
  getBody(object: Object3D, instance = 0): Body | null {
    return (
      this.#bindingOf(object3D("getBody: object", object))?.bodies[
        integer("getBody: instance", instance, 0, 2 ** 32)
      ] ?? null
    );
  }

  /** One of the joints that an object's markup or its glTF extension asks for, until it is removed. */
  getJoint(object: Object3D, index = 0): Joint | null {
    const ofExtension = this.#joints.get(object3D("getJoint: object", object));
    const node = this.#world?.mirror.find(object);
    const marked = node ? jointsOf(this.#world as World, node, false) : [];
    return (ofExtension ? [ofExtension, ...marked] : marked)[integer("getJoint: index", index, 0, 2 ** 32)] ?? null;
  }

  /**
   * Runs the world for some seconds, by default 5, puts it back as it was, and says what went wrong. No step hook is
   * called. With `root`, it can also name a mesh there that things fall through for lack of a body.
   */
  check(options: { root?: Object3D; seconds?: number } = NO_OPTIONS): Problem[] {
    const world = this.#ready();
    knownOptions("check", options, ["root", "seconds"]);
    const seconds = number("check: seconds", options.seconds ?? 5);
    if (options.root !== undefined) world.mirror.syncSubtree(object3D("check: root", options.root));
    this.beforeStep();
    return findProblems(world, seconds);
  }

  beforeStep(): void {
    this.#world?.mirror.beginPass();
    this.#live?.update();
    this.#syncBindings();
  }

  #syncBindings(): void {
    this.#world?.mirror.beginPass();
    this.#bindings?.sendTransforms();
    this.#ragdolls?.sendPoses();
  }

  afterStep(): void {
    this.#bindings?.finishMoves();
    this.#ragdolls?.writePoses(false);
  }

  /** @internal */
  pin(): () => void {
    return (this.#bindings as SceneBindings).pin(this.#ragdolls?.nodes ?? []);
  }

  /** @internal */
  rebind(): void {
    const bindings = this.#bindings as SceneBindings;
    bindings.rebind();
    this.#ragdolls?.refresh(bindings.objects);
  }

  /** @internal */
  syncObjects(restored: boolean): void {
    this.#bindings?.finishMoves();
    if (restored) this.#ragdolls?.writePoses(true);
    this.#syncBindings();
  }

  #ready(): World {
    if (!this.#world) throw new Error("ScenePhysics: pass it to world.use() first");
    this.#world.ready();
    this.#world.mirror.beginPass();
    return this.#world;
  }

  #addBodies(root: Object3D, scenery: boolean, strict: boolean): void {
    const world = this.#ready();
    const { mirror, address } = world;
    const tops: MirrorNode[] = [];
    const others: Object3D[] = [];
    // Only subtrees that may be part of a body are mirrored, and the places of any that a joint may go to.
    const search = (object: Object3D): void => {
      if (scenery || hasPhysics(object) || primitivesOf(object)?.some(hasPhysics)) {
        tops.push(mirror.syncSubtree(object, true));
        return;
      }
      if (object.name) others.push(object);
      for (const child of object.children) if (!isFarLevel(child)) search(child);
    };
    search(root);
    if (tops.some(mentionsJoint)) {
      this.#hasMarkedJoints = true;
      for (const object of others) mirror.syncAncestors(object);
    }
    const top = mirror.syncAncestors(root);
    const status = native.objectAddBodies(mirror.scene, address, top.slot, scenery, strict);
    const bindAll = (node: MirrorNode): void => {
      if ((scenery || node.isMarked) && !this.#ragdolls?.adopt(node)) this.#bindings?.bind(node);
      node.children.forEach(bindAll);
    };
    if (status === STATUS.OK) tops.forEach(bindAll);
    if (this.#hasMarkedJoints) adoptMarkedJoints(world, top);
    this.#live?.survey(top);
    this.#finishCall(status);
    for (const { message, code } of this.#joints.addAll(world, root)) mirror.onWarning(message, code);
  }

  #addObject(object: Object3D, physics: PhysicsMarkup | string | undefined): Body | (Body | null)[] | Error {
    const { mirror, address } = this.#ready();
    const node = mirror.syncSubtree(object, true);
    mirror.reportWarnings();
    const isNew = !node.hasBodies && !this.#ragdolls?.get(object);
    const errors = Arena.use((arena) => {
      const fields = physics === undefined ? 0 : writeValue(arena, toMarkupValue(physics, 1));
      return node.bodySlots.map((slot) =>
        native.objectAddBody(mirror.scene, address, slot, fields) === STATUS.OK ? null : lastError(),
      );
    });
    const warnings = mirror.takeWarnings();
    // A fault that would only be a warning in an object's own markup is a bad argument in `physics`.
    const fault =
      physics === undefined
        ? undefined
        : warnings.find(({ code }) => code === "INVALID_MARKUP" || code === "UNKNOWN_FIELD");
    if (fault && isNew) this.#bindings?.removeNativeBodies(node);
    if (!errors.includes(null) && errors[0]) return errors[0];
    if (fault) return new RangeError(fault.message.replace(", so it is ignored", ""));
    if (isNew) this.#keepPhysics(object, physics);
    const ragdoll = this.#ragdolls?.adopt(node);
    const binding = ragdoll ? null : this.#bindings?.bind(node);
    this.#hasMarkedJoints ||= mentionsJoint(node) || /joint/i.test(JSON.stringify(toMarkupValue(physics, 1)));
    if (this.#hasMarkedJoints) adoptMarkedJoints(this.#world as World, node);
    this.#live?.survey(node);
    for (const { message, code } of warnings) mirror.onWarning(message, code);
    const made = ragdoll?.bodies ?? binding?.published;
    return made ?? new RangeError(`addObject: "${object.name || object.type}" has no instances`);
  }

  #keepPhysics(object: Object3D, physics: PhysicsMarkup | string | undefined): void {
    const { mirror } = this.#world as World;
    this.#ownPhysics.delete(object);
    if (typeof physics === "object" && hasPhysicsObject(object)) {
      mergePhysics(object, physics);
      mirror.syncSubtree(object, true);
      // The markup's faults have been reported already.
      mirror.takeWarnings();
    } else if (physics !== undefined || !hasPhysics(object)) {
      this.#ownPhysics.set(object, physics ?? {});
    }
  }

  #removeBodies(bodies: readonly (Body | null)[] = []): void {
    for (const body of [...bodies]) if (body) this.#world?.registry.remove(body);
  }

  #finishCall(status: number): void {
    const error = status === STATUS.OK ? null : lastError();
    this.#world?.mirror.reportWarnings();
    if (error) throw error;
  }

  #bindingOf(object: Object3D): ObjectBinding | undefined {
    const node = this.#world?.mirror.find(object);
    return node && this.#bindings?.get(node);
  }
}

// Binds a three.js object to its body, or to one body for each instance, and writes the bodies' poses to the object.
import type { BatchedMesh, InstancedMesh, Matrix4, Object3D } from "three";

import { batchOf, instancesOf } from "../mirror/kinds.js";
import type { MirrorNode } from "../mirror/mirror-node.js";
import type { Pointer } from "../runtime/binding.js";
import { io, native } from "../runtime/native.js";
import { three } from "../runtime/three.js";
import type { BodyBinding, BodyState } from "../world/body-state.js";
import type { Body } from "../world/body.js";

export interface BindingOwner {
  /** The binding has moved its object, and needs `finish` before the frame is drawn. */
  markMoved(binding: ObjectBinding): void;
  onTeleport(binding: ObjectBinding): void;
  /** The binding's last body has been removed. */
  onEmpty(binding: ObjectBinding): void;
}

let scratch: Matrix4 | undefined;

/**
 * Classifies the upper 3 × 3 of a matrix. The arithmetic is all in one function, since a helper that returned a
 * fraction would box it on the heap whenever it was not inlined.
 */
function classify(m: number[]): "rotation" | "sheared" | "collapsed" {
  const volume =
    m[0] * (m[5] * m[10] - m[6] * m[9]) - m[1] * (m[4] * m[10] - m[6] * m[8]) + m[2] * (m[4] * m[9] - m[5] * m[8]);
  if (!(Math.abs(volume) > 0 && Math.abs(volume) < Infinity)) return "collapsed";
  let error = 0;
  for (let a = 0; a < 12; a += 4) {
    for (let b = a; b < 12; b += 4) {
      error += Math.abs(m[a] * m[b] + m[a + 1] * m[b + 1] + m[a + 2] * m[b + 2] - (a === b ? 1 : 0));
    }
  }
  return error < 1e-4 ? "rotation" : "sheared";
}

function updateBounds(mesh: InstancedMesh | BatchedMesh): void {
  if (mesh.boundingSphere) mesh.computeBoundingSphere();
  if (mesh.boundingBox) mesh.computeBoundingBox();
}

export class ObjectBinding implements BodyBinding {
  readonly bodies: (Body | null)[] = [];
  /** The binding's index in its owner's list. */
  index = 0;
  moved = false;
  #remaining = 0;
  /** The object if it is instanced, or else its instanced primitives. */
  readonly #instanced: readonly InstancedMesh[];
  readonly #batch: BatchedMesh | null;

  constructor(
    private readonly owner: BindingOwner,
    private readonly scene: Pointer<"km_scene">,
    readonly object: Object3D,
    readonly node: MirrorNode,
  ) {
    this.#instanced = node.partsOf(object).flatMap((part) => instancesOf(part) ?? []);
    this.#batch = batchOf(object);
  }

  /** Gives each instance that has no body the one that `bodyOf` finds for it, if any. */
  fill(bodyOf: (instance: number) => Body | null): void {
    for (let instance = 0; instance < this.node.instanceCount; instance++) {
      if (this.bodies[instance]) continue;
      const body = (this.bodies[instance] = bodyOf(instance));
      if (!body) continue;
      Object.assign(body, { object: this.object });
      Object.assign(body.state, { binding: this, instance });
      this.#remaining++;
    }
  }

  get #hasInstances(): boolean {
    return this.#instanced.length > 0 || this.#batch !== null;
  }

  get isEmpty(): boolean {
    return this.#remaining === 0;
  }

  /** The value of `userData.physics.body`. */
  get published(): Body | (Body | null)[] {
    return this.#hasInstances ? this.bodies : (this.bodies[0] as Body);
  }

  place(instance: number, numbers: Float64Array, at: number): void {
    const mirrored = this.node.instances;
    if (this.#batch) {
      this.node.batch?.place(this.#batch, instance, (scratch ??= new (three().Matrix4)()).fromArray(numbers, at));
    } else if (mirrored) {
      for (let k = 0; k < this.#instanced.length; k++) {
        const { array } = this.#instanced[k].instanceMatrix;
        for (let i = 0, to = 16 * instance; i < 16; i++, to++) mirrored[to] = array[to] = numbers[at + i];
      }
    } else {
      this.#placeObject(numbers, at);
    }
    if (!this.moved && (this.#hasInstances || this.node.pinCount > 1)) this.owner.markMoved(this);
  }

  #placeObject(numbers: Float64Array, at: number): void {
    const { object, node } = this;
    const { scale, matrix, position } = object;
    const rotation = (scratch ??= new (three().Matrix4)());
    const m = rotation.elements;
    for (let i = 0; i < 3; i++) {
      m[i] = numbers[at + i] / scale.x;
      m[4 + i] = numbers[at + 4 + i] / scale.y;
      m[8 + i] = numbers[at + 8 + i] / scale.z;
    }
    // An object that is scaled to zero, or is at NaN, cannot be given a pose.
    const kind = classify(m);
    if (kind === "collapsed") return;
    // Rotating under a non-uniformly scaled parent needs shear, which only `object.matrix` can hold.
    const exact = kind === "rotation";
    if (!exact && object.matrixAutoUpdate) node.transform.sheared = !(object.matrixAutoUpdate = false);
    if (!exact) rotation.extractRotation(rotation);
    object.quaternion.setFromRotationMatrix(rotation);
    position.fromArray(numbers, at + 12);
    if ((object as { pivot?: unknown }).pivot) {
      object.updateMatrix();
      for (let i = 0; i < 3; i++) position.setComponent(i, 2 * numbers[at + 12 + i] - matrix.elements[12 + i]);
    }
    matrix.fromArray(numbers, at);
    object.matrixWorldNeedsUpdate = true;
    if (object.matrixWorldAutoUpdate === false) {
      native.objectWorldTransform(this.scene, node.slot);
      object.matrixWorld.fromArray(io());
    }
    node.transform.hasMoved(object);
  }

  /** Moves each instance that has no body to where the native scene has it. */
  placeInstancesWithoutBodies(): void {
    const { node } = this;
    for (let i = 0; i < node.instanceCount; i++) {
      if (this.bodies[i] || !node.slotOf(i)) continue;
      native.objectTransform(this.scene, node.slotOf(i), node.batch ? 0 : i);
      this.place(i, io(), 0);
    }
  }

  /** Flags moved instances for upload, and updates their meshes' bounds. */
  finish(): void {
    this.moved = false;
    if (this.#batch) updateBounds(this.#batch);
    for (let i = 0; i < this.#instanced.length; i++) {
      const { instanceMatrix } = this.#instanced[i];
      const isCurrent = i === 0 && this.node.instanceVersion === instanceMatrix.version;
      instanceMatrix.needsUpdate = true;
      if (isCurrent) this.node.instanceVersion = instanceMatrix.version;
      updateBounds(this.#instanced[i]);
    }
  }

  onTeleport(state: BodyState): void {
    state.pullPose();
    this.owner.onTeleport(this);
  }

  onRemove(state: BodyState): void {
    this.bodies[state.instance] = null;
    if (--this.#remaining > 0) return;
    this.owner.onEmpty(this);
  }
}

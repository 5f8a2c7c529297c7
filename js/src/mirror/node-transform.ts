// The transform that the native scene has of one three.js object, and sending it when the object has moved.
import type { Matrix4, Object3D } from "three";

import { MATRIX, type Pointer, STATUS, TRS, TRS_PART } from "../runtime/binding.js";
import { io, native } from "../runtime/native.js";
import { three } from "../runtime/three.js";

/**
 * Sends the matrix in `io` as the transform of an instance, or with -1 of the object. A matrix that is refused, such as
 * one with NaN, is replaced by zeros: three.js draws nothing there, so nothing should collide.
 */
export function sendMatrix(scene: Pointer<"km_scene">, slot: number, instance: number): void {
  if (native.objectSetTransform(scene, slot, instance) === STATUS.OK) return;
  io().fill(0, 0, MATRIX.SIZE);
  native.objectSetTransform(scene, slot, instance);
}

let scratch: Matrix4 | undefined;
/** Counts the moves of all objects, to put them in order. */
let clock = 0;

export class NodeTransform {
  parent: NodeTransform | null = null;
  /** The object's transform has shear, so ScenePhysics has turned its `matrixAutoUpdate` off. */
  sheared = false;
  /** How often the object's `scale` has changed. */
  rescales = 0;
  /** Whether it did in the last move. */
  wasRescaled = false;
  #movedAt = 0;
  #isFixedInWorld = false;
  /** The object's position, quaternion and scale; or its `matrix` or `matrixWorld`, if that is set by hand. */
  readonly #seen: number[] = new Array<number>(16).fill(NaN);

  /** Whether the object's transform from its parent has changed since the last call. Records the new transform. */
  hasMoved(object: Object3D): boolean {
    const isFixedInWorld = object.matrixWorldAutoUpdate === false;
    if (isFixedInWorld !== this.#isFixedInWorld) this.forget();
    this.#isFixedInWorld = isFixedInWorld;
    let moved: boolean;
    if (isFixedInWorld) moved = this.#recordMatrix(object.matrixWorld) || this.#hasAncestorMoved();
    else if (object.matrixAutoUpdate || this.sheared) moved = this.#recordParts(object) !== 0;
    else moved = this.#recordMatrix(object.matrix);
    if (moved) this.#movedAt = ++clock;
    return moved;
  }

  /** Makes the next comparison find a change. */
  forget(): void {
    this.#seen.fill(NaN);
  }

  /** A hand-set `matrixWorld` is another transform from another parent, for the object and for any under it. */
  noteNewParent(): void {
    if (this.#isFixedInWorld) this.forget();
    this.#movedAt = ++clock;
  }

  /** Writes the object's transform from its native parent to `io`. */
  write(scene: Pointer<"km_scene">, parentSlot: number, object: Object3D): void {
    if (this.#isFixedInWorld) {
      native.objectWorldTransform(scene, parentSlot);
      (scratch ??= new (three().Matrix4)()).fromArray(io()).invert().multiply(object.matrixWorld).toArray(io());
      return;
    }
    if (object.matrixAutoUpdate || this.sheared) object.updateMatrix();
    object.matrix.toArray(io());
  }

  /**
   * Sends only those of a bone's position, quaternion and scale that have changed. A ragdoll writes all three, so the
   * rest are its doing and no part of the playing pose.
   */
  sendChangedParts(scene: Pointer<"km_scene">, slot: number, object: Object3D): void {
    const parts = this.#recordParts(object);
    if (parts === 0) return;
    this.#movedAt = ++clock;
    object.position.toArray(io(), TRS.translation);
    object.quaternion.toArray(io(), TRS.rotation);
    object.scale.toArray(io(), TRS.scale);
    native.objectSetParts(scene, slot, parts);
  }

  #hasAncestorMoved(): boolean {
    for (let above = this.parent; above; above = above.parent) if (above.#movedAt > this.#movedAt) return true;
    return false;
  }

  #recordMatrix({ elements }: Matrix4): boolean {
    const seen = this.#seen;
    let moved = false;
    for (let i = 0; i < 16; i++) {
      moved ||= seen[i] !== elements[i];
      seen[i] = elements[i];
    }
    return moved;
  }

  /** Returns a TRS_PART bit for each that has changed. */
  #recordParts({ position: p, quaternion: q, scale: s }: Object3D): number {
    const seen = this.#seen;
    const parts =
      (p.x === seen[0] && p.y === seen[1] && p.z === seen[2] ? 0 : TRS_PART.translation) |
      (q.x === seen[3] && q.y === seen[4] && q.z === seen[5] && q.w === seen[6] ? 0 : TRS_PART.rotation) |
      (s.x === seen[7] && s.y === seen[8] && s.z === seen[9] ? 0 : TRS_PART.scale);
    if (parts === 0) return 0;
    this.wasRescaled = (parts & TRS_PART.scale) !== 0;
    if (this.wasRescaled) this.rescales++;
    p.toArray(seen, 0);
    q.toArray(seen, 3);
    s.toArray(seen, 7);
    return parts;
  }
}

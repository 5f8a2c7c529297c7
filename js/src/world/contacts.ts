// A body's contacts, and the hook that can veto or change one.
import type { Vector3 } from "three";

import { wrongType } from "../runtime/arguments.js";
import { BODY_CONTACT, CONTACT_TERMS, type Pointer } from "../runtime/binding.js";
import { checkCount } from "../runtime/errors.js";
import { callbacks, heap, io, native, scratchIndex } from "../runtime/native.js";
import type { SlotTable } from "../runtime/slots.js";
import { three } from "../runtime/three.js";
import type { Body } from "./body.js";
import type { Attachment, Collider } from "./collider.js";

/** One patch where a body touches another. */
export interface BodyContact {
  ownCollider: Collider;
  /** The other body, and its collider. */
  body: Body;
  collider: Collider;
  point: Vector3;
  /** From the other body towards this one. */
  normal: Vector3;
  /** The impulse that kept the two apart during the last step in which they were awake, in N s. */
  impulse: number;
  /** Of the other's triangle; see `setMaterials`. */
  material: number;
}

/** A contact that is about to be solved. The same object is reused for every call. */
export interface ContactTerms {
  readonly bodyA: Body;
  readonly bodyB: Body;
  readonly colliderA: Collider;
  readonly colliderB: Collider;
  readonly point: Vector3;
  /** From A to B. */
  readonly normal: Vector3;
  friction: number;
  restitution: number;
  /** m/s at which friction carries B along A. Change it in place. */
  readonly surfaceVelocity: Vector3;
}

/** May change the terms, and returns false to let the two pass through each other. It cannot change the world. */
export type ContactHook = (contact: ContactTerms) => unknown;

/** @internal */
export function readContacts(world: Pointer<"km_world">, slots: SlotTable, slot: number): BodyContact[] {
  const count = checkCount(native.bodyContacts(world, slot));
  const [{ f64 }, { Vector3 }] = [heap(), three()];
  const contacts: BodyContact[] = [];
  for (let i = 0, at = scratchIndex(); i < count; i++, at += BODY_CONTACT.SIZE) {
    const own = slots.ownerOf<Attachment>(f64[at + BODY_CONTACT.ownCollider]);
    const other = slots.ownerOf<Attachment>(f64[at + BODY_CONTACT.collider]);
    if (own && other)
      contacts.push({
        ownCollider: own.collider,
        body: other.body,
        collider: other.collider,
        point: new Vector3().fromArray(f64, at + BODY_CONTACT.point),
        normal: new Vector3().fromArray(f64, at + BODY_CONTACT.normal),
        impulse: f64[at + BODY_CONTACT.impulse],
        material: f64[at + BODY_CONTACT.material],
      });
  }
  return contacts;
}

/** @internal Runs a world's hook from inside its steps. */
export class ContactHookRunner {
  isRunning = false;
  #hook: ContactHook | null = null;
  /** An error cannot unwind through a step, so the first is kept until that is over. */
  #failure: { error: unknown } | null = null;
  readonly #terms = {
    point: new (three().Vector3)(),
    normal: new (three().Vector3)(),
    surfaceVelocity: new (three().Vector3)(),
  } as { -readonly [Key in keyof ContactTerms]: ContactTerms[Key] };

  constructor(
    private readonly world: Pointer<"km_world">,
    private readonly slots: SlotTable,
  ) {}

  get hook(): ContactHook | null {
    return this.#hook;
  }

  set(hook: ContactHook | null): void {
    if (hook !== null && typeof hook !== "function") throw wrongType("World: contactHook", hook, "a function or null");
    native.worldSetHooked(this.world, hook !== null);
    this.#hook = hook;
  }

  /** Steps a scene once, or updates it by the seconds in `io`, and returns the status. */
  advance(scene: Pointer<"km_scene">, oneStep: boolean): number {
    const outer = callbacks.acceptsContact;
    callbacks.acceptsContact = this.#accepts;
    const status = oneStep ? native.sceneStep(scene) : native.sceneUpdate(scene);
    callbacks.acceptsContact = outer;
    return status;
  }

  throwFailure(): void {
    const failure = this.#failure;
    this.#failure = null;
    if (failure) throw failure.error;
  }

  readonly #accepts = (): boolean => {
    const terms = this.#terms;
    native.termsRead(this.world);
    let numbers = io();
    const a = this.slots.ownerOf<Attachment>(numbers[CONTACT_TERMS.colliders]);
    const b = this.slots.ownerOf<Attachment>(numbers[CONTACT_TERMS.colliders + 1]);
    if (!a || !b) return true;
    Object.assign(terms, { bodyA: a.body, bodyB: b.body, colliderA: a.collider, colliderB: b.collider });
    for (const key of ["point", "normal", "surfaceVelocity"] as const)
      terms[key].fromArray(numbers, CONTACT_TERMS[key]);
    terms.friction = numbers[CONTACT_TERMS.friction];
    terms.restitution = numbers[CONTACT_TERMS.restitution];
    this.isRunning = true;
    try {
      const accepted = this.#hook?.(terms) !== false;
      native.termsRead(this.world);
      numbers = io();
      numbers[CONTACT_TERMS.friction] = terms.friction;
      numbers[CONTACT_TERMS.restitution] = terms.restitution;
      terms.surfaceVelocity.toArray(numbers, CONTACT_TERMS.surfaceVelocity);
      native.termsWrite();
      return accepted;
    } catch (error) {
      this.#failure ??= { error };
      return true;
    } finally {
      this.isRunning = false;
    }
  };
}

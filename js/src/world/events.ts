// Contact, sensor and joint events: their public types, lists of listeners, and the dispatch after a step.
import type { Vector3 } from "three";

import { enumIndex, wrongType } from "../runtime/arguments.js";
import { EVENT, EVENT_KIND, type EventKind } from "../runtime/binding.js";
import { io, native } from "../runtime/native.js";
import { namesOf } from "../runtime/records.js";
import type { SlotTable } from "../runtime/slots.js";
import { three } from "../runtime/three.js";
import type { Body } from "./body.js";
import type { Attachment, Collider } from "./collider.js";
import type { Joint } from "./joint.js";

export const EVENT_TYPES = namesOf(EVENT_KIND);
export type EventType = Exclude<EventKind, "jointbreak">;

export interface JointEvent {
  readonly type: "jointbreak";
  readonly joint: Joint;
}

/** The same object is reused for every event, so copy what you keep. In a sensor event, the sensor is A. */
export interface ContactEvent {
  readonly type: EventType;
  readonly bodyA: Body;
  readonly bodyB: Body;
  readonly colliderA: Collider;
  readonly colliderB: Collider;
  /**
   * `point`, `normal`, `speed` and `impulse` are zero except in "contactbegin" and "hit". The normal is from A to B.
   */
  readonly point: Vector3;
  readonly normal: Vector3;
  /** The closing speed along the normal, in m/s. */
  readonly speed: number;
  /** The impulse that kept the bodies apart during the step, in N s. */
  readonly impulse: number;
}

export type Listener<Event> = (event: Event) => void;

/** Listeners by event type. Each list is copied on write, so a listener may add and remove listeners. */
export class Listeners<Event extends { readonly type: EventKind }> {
  readonly #lists: (readonly Listener<Event>[])[] = EVENT_TYPES.map(() => []);

  add(type: EventKind, listener: Listener<Event>): void {
    if (typeof listener !== "function") throw wrongType("listener", listener, "a function");
    this.remove(type, listener);
    const kind = EVENT_TYPES.indexOf(type);
    this.#lists[kind] = [...this.#lists[kind], listener];
  }

  remove(type: EventKind, listener: Listener<Event>): void {
    const kind = enumIndex("event type", type, EVENT_TYPES);
    this.#lists[kind] = this.#lists[kind].filter((other) => other !== listener);
  }

  call(event: Event): void {
    const list = this.#lists[EVENT_TYPES.indexOf(event.type)];
    for (let i = 0; i < list.length; i++) list[i](event);
  }
}

/** @internal Dispatches a world's events to its listeners and to those of its bodies. */
export class EventDispatcher {
  readonly listeners = new Listeners<ContactEvent | JointEvent>();
  /** False until something listens, so that unused events cost nothing. */
  enabled = false;
  /** Removed colliders whose end events may still be to come, by id. */
  removedColliders = new Map<number, Attachment>();
  readonly #pairs: (Attachment | null)[] = [];
  readonly #joints: (Joint | null)[] = [];
  readonly #event = { speed: 0.5, impulse: 0.5, point: new (three().Vector3)(), normal: new (three().Vector3)() } as {
    -readonly [Key in keyof ContactEvent]: ContactEvent[Key];
  };

  recordRemoval(attachment: Attachment): void {
    if (this.enabled) this.removedColliders.set(native.slotId(attachment.slot), attachment);
  }

  /**
   * Dispatches the events of the last step or update. `world.address` becomes 0 if a listener disposes of the world.
   */
  dispatchAll(world: { readonly address: number; readonly slots: SlotTable }, stepped: boolean): void {
    const count = this.enabled ? native.eventCount(world.address, 0) : 0;
    const pairs = this.#pairs;
    // Every wrapper is looked up before any listener runs, since removing a body frees its slots for reuse.
    for (let i = 0; i < 2 * count; i++) {
      if (i % 2 === 0) native.eventRead(world.address, 0, i / 2);
      this.#joints[i >> 1] = world.slots.ownerOf<Joint>(io()[EVENT.joint]);
      const slot = io()[EVENT.colliders + (i % 2)];
      pairs[i] = slot
        ? world.slots.ownerOf<Attachment>(slot)
        : (this.removedColliders.get(io()[EVENT.colliderIds + (i % 2)]) ?? null);
    }
    if (stepped && this.removedColliders.size > 0) this.removedColliders.clear();
    // If a listener throws, the remaining events are still dispatched, and the first error is rethrown afterwards.
    let failure: { error: unknown } | undefined;
    for (let i = 0; i < count && world.address; i++) {
      const a = pairs[2 * i];
      const b = pairs[2 * i + 1];
      const joint = this.#joints[i];
      try {
        if (joint) this.listeners.call({ type: "jointbreak", joint });
        if (a && b) this.#dispatch(native.eventRead(world.address, 0, i), a, b);
      } catch (error) {
        failure ??= { error };
      }
    }
    pairs.fill(null, 0, 2 * count);
    this.#joints.fill(null, 0, count);
    if (failure) throw failure.error;
  }

  #dispatch(kind: number, a: Attachment, b: Attachment): void {
    const event = this.#event;
    const numbers = io();
    event.type = EVENT_TYPES[kind] as EventType;
    event.bodyA = a.body;
    event.bodyB = b.body;
    event.colliderA = a.collider;
    event.colliderB = b.collider;
    event.point.fromArray(numbers, EVENT.point);
    event.normal.fromArray(numbers, EVENT.normal);
    event.speed = numbers[EVENT.speed];
    event.impulse = numbers[EVENT.impulse];
    this.listeners.call(event);
    a.body.listeners?.call(event);
    b.body.listeners?.call(event);
  }
}

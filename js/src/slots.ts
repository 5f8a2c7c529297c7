// Slots are the small numbers by which native code and JavaScript know the same thing. 0 is nothing.
import { native } from "./native.js";

/** What a key is of, in the order of js/native/snapshots.c. */
export const [BODY, COLLIDER, JOINT, VEHICLE] = [0, 1, 2, 3];

const things: (object | null)[] = [null];
const spare: number[] = [];
let room = 0;

export function takeSlot(thing: object): number {
  if (spare.length === 0 && things.length >= room) {
    if (!native.reserveSlots(2 * room + 256)) throw new RangeError("Kinemesh: out of memory");
    room = 2 * room + 256;
  }
  const slot = spare.pop() ?? things.length;
  things[slot] = thing;
  return slot;
}

export function giveSlot(slot: number): void {
  things[slot] = null;
  spare.push(slot);
}

/** The caller knows what kind of thing the slot holds. */
export const inSlot = <T extends object>(slot: number): T | null => things[slot] as T | null;

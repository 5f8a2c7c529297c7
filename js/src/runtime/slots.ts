// Slots. A slot is a small integer that names a native handle in calls, and leads back from a hit or event to the
// JavaScript object that owns the handle. Slot 0 means none.
//
// Each scene takes whole pages of slots and keeps their owners itself, so that nothing global holds on to a world.
import { native } from "./native.js";

const PAGE_BITS = 6;
const PAGE_SIZE = 1 << PAGE_BITS;

const freePages: number[] = [];
let pageCount = 1;
let capacity = 0;

function takePage(): number {
  if (freePages.length === 0 && pageCount >= capacity) {
    if (!native.reserveSlots(PAGE_SIZE * (2 * capacity + 4))) throw new RangeError("Kinemesh: out of memory");
    capacity = 2 * capacity + 4;
  }
  return freePages.pop() ?? pageCount++;
}

/** Gives back the pages of a table that is no longer used, and empties the list. */
export function releasePages(pages: number[]): void {
  while (pages.length > 0) freePages.push(pages.pop() as number);
}

export class SlotTable {
  /** The numbers of the pages that the table has taken. */
  readonly pages: number[] = [];
  /** The owners, by page number and then by place in the page. */
  readonly #owners: ((object | null)[] | undefined)[] = [undefined];
  readonly #free: number[] = [];

  allocate(owner: object): number {
    if (this.#free.length === 0) this.#addPage();
    const slot = this.#free.pop() as number;
    this.#setOwner(slot, owner);
    return slot;
  }

  free(slot: number): void {
    this.#setOwner(slot, null);
    this.#free.push(slot);
  }

  /** The object that owns a slot. The type is not checked: the caller knows what kind of slot it has. */
  ownerOf<T extends object>(slot: number): T | null {
    return (this.#owners[slot >> PAGE_BITS]?.[slot & (PAGE_SIZE - 1)] ?? null) as T | null;
  }

  #setOwner(slot: number, owner: object | null): void {
    (this.#owners[slot >> PAGE_BITS] as (object | null)[])[slot & (PAGE_SIZE - 1)] = owner;
  }

  #addPage(): void {
    const page = takePage();
    this.pages.push(page);
    this.#owners[page] = new Array<object | null>(PAGE_SIZE).fill(null);
    for (let i = PAGE_SIZE; i-- > 0;) this.#free.push(page * PAGE_SIZE + i);
  }
}

// Allocation in the module's memory, and an arena for the temporary arguments of a native call.
import { heap, native } from "./native.js";

const encoder = new TextEncoder();

/** Throws if there is no memory. Free the result with `native.release`. */
export function allocate(bytes: number): number {
  const address = bytes < 2 ** 32 - 1 ? native.allocate(bytes + 1) >>> 0 : 0;
  if (address === 0) throw new RangeError(`Kinemesh: there is no memory for ${bytes} more bytes`);
  return address;
}

export class Arena {
  readonly #blocks: number[] = [];

  /** Runs `work` with a new arena, and frees the arena's blocks whether `work` returns or throws. */
  static use<T>(work: (arena: Arena) => T): T {
    const arena = new Arena();
    try {
      return work(arena);
    } finally {
      for (const block of arena.#blocks) native.release(block);
    }
  }

  allocate(bytes: number): number {
    const address = allocate(bytes);
    this.#blocks.push(address);
    return address;
  }

  /** Copies an array into the arena, and returns its address. Null gives 0. */
  copy(array: Float32Array | Float64Array | Uint32Array | Uint16Array | Uint8Array | null): number {
    if (!array) return 0;
    const address = this.allocate(array.byteLength);
    heap().u8.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), address);
    return address;
  }

  /** Copies a string into the arena as NUL-terminated UTF-8, and returns its address. */
  text(text: string): number {
    const address = this.allocate(3 * text.length);
    const target = heap().u8.subarray(address, address + 3 * text.length + 1);
    target[encoder.encodeInto(text, target).written] = 0;
    return address;
  }
}

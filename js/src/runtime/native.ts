// Instantiates the WebAssembly module, which all worlds share, and gives typed views of its memory.
//
// There are two modules: the whole, and one for queries in which the other functions are empty. Their memory and their
// tables of functions are laid out alike, so the whole can take over from the small one at any time.
import { type Exports, IO_SIZE } from "./binding.js";
import { type PackedModule, unpackModule } from "./packing.js";

const PAGE_BYTES = 65536;

/** Each entry point loads a module before it uses anything else. */
export let native: Exports;
let loaded: "queries" | "whole" | undefined;
let views: ReturnType<typeof makeViews>;

/** What native code calls during a step for a hooked contact. The world that is stepping sets it. */
export const callbacks = { acceptsContact: null as (() => boolean) | null };
const imports = { kinemesh: { acceptsContact: () => callbacks.acceptsContact?.() ?? true } };

/** The module is compiled synchronously from a string, so loading needs no fetch, no await and no bundler support. */
export function loadModule(kind: "queries" | "whole", packed: PackedModule): void {
  if (loaded === "whole" || loaded === kind) return;
  const exports = new WebAssembly.Instance(new WebAssembly.Module(unpackModule(packed)), imports)
    .exports as unknown as Exports;
  exports._initialize();
  if (loaded) {
    const { buffer } = native.memory;
    exports.memory.grow((buffer.byteLength - exports.memory.buffer.byteLength) / PAGE_BYTES);
    new Uint8Array(exports.memory.buffer).set(new Uint8Array(buffer));
  }
  native = { ...exports };
  loaded = kind;
  views = makeViews();
}

function makeViews() {
  const { buffer } = native.memory;
  return {
    u8: new Uint8Array(buffer),
    u32: new Uint32Array(buffer),
    f32: new Float32Array(buffer),
    f64: new Float64Array(buffer),
    io: new Float64Array(buffer, native.ioAddress() >>> 0, IO_SIZE),
  };
}

/** Views of the module's memory. Any native call may grow the memory and detach them, so ask again after each call. */
export function heap(): ReturnType<typeof makeViews> {
  if (views.u8.length === 0) views = makeViews();
  return views;
}

/** The buffer that holds a native call's input record, and afterwards its output record. */
export const io = (): Float64Array => heap().io;

/** Where the scratch memory, which holds a call's array of results, starts in `heap().f64`. */
export const scratchIndex = (): number => native.scratchAddress() >>> 3;

/** Where the scratch memory starts in `heap().f32` and `heap().u32`. */
export const scratchWordIndex = (): number => native.scratchAddress() >>> 2;

/** Bytes of WebAssembly memory, which all worlds share. It is reused and never shrinks. */
export const memorySize = (): number => native.memory.buffer.byteLength;

const decoder = new TextDecoder();

/** Decodes the NUL-terminated UTF-8 string at an address. */
export function readText(address: number): string {
  const { u8 } = heap();
  return decoder.decode(u8.subarray(address >>> 0, u8.indexOf(0, address >>> 0)));
}

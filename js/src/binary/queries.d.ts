// The type of queries.js, which the build writes: the WebAssembly module with only what rays and the player need.
import type { PackedModule } from "../runtime/packing.js";

export const packed: PackedModule;

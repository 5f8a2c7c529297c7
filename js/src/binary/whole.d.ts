// The type of whole.js, which the build writes: the whole WebAssembly module.
import type { PackedModule } from "../runtime/packing.js";

export const packed: PackedModule;

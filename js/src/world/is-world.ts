// Recognises a World without importing that class, which `kinemesh/query` leaves out.
import type { World } from "./world.js";

export const isWorld = (value: unknown): value is World => (value as World | null | undefined)?.isWorld === true;

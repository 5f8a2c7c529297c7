// JavaScript values as the tree of km_value that markup is read from.
import type { Arena } from "./arena.js";
import { heap } from "./native.js";

/** Extras, `physics`, a field and its numbers. Anything deeper is no markup. */
const DEPTH = 3;
const SIZE = 32;
const [NULL, BOOL, NUMBER, STRING, ARRAY, OBJECT] = [0, 1, 2, 3, 4, 5];

export type Plain = null | boolean | number | string | Plain[] | { [key: string]: Plain };

/** A copy with vectors as arrays, and with nothing undefined, cyclic or deep. */
export function plain(value: unknown, depth = 0): Plain {
  if (typeof value === "boolean" || typeof value === "number" || typeof value === "string") return value;
  if (typeof value !== "object" || value === null) return null;
  const fields = value as Record<string, unknown>;
  if (depth === 1 && typeof fields.toJSON === "function") return plain(fields.toJSON(), depth + 1);
  if (depth >= DEPTH) return {};
  if (["x", "y", "z"].every((axis) => axis in fields))
    return [fields.x, fields.y, fields.z].map((item) => plain(item, DEPTH));
  if (Array.isArray(value) || ArrayBuffer.isView(value))
    return Array.from(value as unknown[], (item) => plain(item, depth + 1));
  const entries = Object.entries(fields).filter(([, item]) => item !== undefined);
  return Object.fromEntries(entries.map(([key, item]) => [key, plain(item, depth + 1)]));
}

function kindOf(value: Plain): number {
  if (typeof value === "object") return value === null ? NULL : Array.isArray(value) ? ARRAY : OBJECT;
  return typeof value === "string" ? STRING : typeof value === "number" ? NUMBER : BOOL;
}

function fill(arena: Arena, address: number, key: string, value: Plain): void {
  const entries = typeof value === "object" && value ? Object.entries(value) : [];
  const items = arena.take(SIZE * entries.length);
  entries.forEach(([name, item], i) => fill(arena, items + SIZE * i, name, item));
  const words = [
    arena.text(key),
    kindOf(value),
    entries.length,
    items,
    typeof value === "string" ? arena.text(value) : 0,
  ];
  heap().u32.set(words, address >>> 2);
  heap().f64[(address >>> 3) + 3] = typeof value === "number" || typeof value === "boolean" ? Number(value) : 0;
}

export function writeValue(arena: Arena, value: Plain): number {
  const address = arena.take(SIZE);
  fill(arena, address, "", value);
  return address;
}

// Converts between JSON-like JavaScript values and the trees of km_value from which C reads markup, levels and glTF.
import type { Arena } from "./arena.js";
import { VALUE, VALUE_KIND, type ValueKind } from "./binding.js";
import { heap, readText } from "./native.js";

/** Markup nests three deep: the extras, `physics`, and a field's numbers. Anything deeper is cut off. */
const MAX_DEPTH = 3;
/** A `joint` goes on through a list, `axes`, an axis and its motor, to a spring. */
const MAX_JOINT_DEPTH = 8;
const VALUE_BYTES = 4 * VALUE.SIZE;

export type JsonValue = null | boolean | number | string | JsonValue[] | { [key: string]: JsonValue };

/** Copies markup, turning vectors into arrays and dropping whatever is undefined or nested too deeply. */
export function toMarkupValue(value: unknown, depth = 0, limit = MAX_DEPTH): JsonValue {
  if (typeof value === "boolean" || typeof value === "number" || typeof value === "string") return value;
  if (typeof value !== "object" || value === null) return null;
  const fields = value as Record<string, unknown>;
  if (depth === 1 && typeof fields.toJSON === "function") return toMarkupValue(fields.toJSON(), depth + 1, limit);
  if (depth >= limit || (limit > MAX_DEPTH && (fields.isObject3D || fields.isBody))) return {};
  if (["x", "y", "z"].every((axis) => axis in fields && typeof fields[axis] !== "object"))
    return [..."xyzw"].filter((axis) => axis in fields).map((axis) => toMarkupValue(fields[axis], limit, limit));
  if (Array.isArray(value) || ArrayBuffer.isView(value))
    return Array.from(value as unknown[], (item) => toMarkupValue(item, depth + 1, limit));
  const limitFor = (key: string) => (/(^|\.)\s*joint\s*(\.|$)/i.test(key) ? MAX_JOINT_DEPTH : limit);
  const entries = Object.entries(fields).filter(([, item]) => item !== undefined);
  return Object.fromEntries(entries.map(([key, item]) => [key, toMarkupValue(item, depth + 1, limitFor(key))]));
}

function kindOf(value: JsonValue): ValueKind {
  if (typeof value === "object") return value === null ? "null" : Array.isArray(value) ? "array" : "object";
  return typeof value === "string" ? "string" : typeof value === "number" ? "number" : "bool";
}

// Writes one km_value and its descendants. `keys` interns key strings, since the same few recur.
function fill(arena: Arena, keys: Map<string, number>, address: number, key: number, value: JsonValue): void {
  const isList = Array.isArray(value);
  const names = typeof value === "object" && value && !isList ? Object.keys(value) : [];
  const count = isList ? value.length : names.length;
  const items = count > 0 ? arena.allocate(VALUE_BYTES * count) : 0;
  for (let i = 0; i < count; i++) {
    if (!isList && !keys.has(names[i])) keys.set(names[i], arena.text(names[i]));
    const item = isList ? value[i] : (value as Record<string, JsonValue>)[names[i]];
    fill(arena, keys, items + VALUE_BYTES * i, isList ? 0 : (keys.get(names[i]) as number), item);
  }
  const string = typeof value === "string" ? arena.text(value) : 0;
  const { u32, f64 } = heap();
  const at = address >>> 2;
  u32[at + VALUE.key] = key;
  u32[at + VALUE.kind] = VALUE_KIND[kindOf(value)];
  u32[at + VALUE.count] = count;
  u32[at + VALUE.items] = items;
  u32[at + VALUE.string] = string;
  f64[(at + VALUE.number) / 2] = typeof value === "number" || typeof value === "boolean" ? Number(value) : 0;
}

/** Builds a km_value tree in the arena, and returns the address of its root. */
export function writeValue(arena: Arena, value: JsonValue): number {
  const address = arena.allocate(VALUE_BYTES);
  fill(arena, new Map(), address, 0, value);
  return address;
}

export function readValue(address: number): JsonValue {
  const { u32, f64 } = heap();
  const at = address >>> 2;
  const items = Array.from({ length: u32[at + VALUE.count] }, (_, i) => u32[at + VALUE.items] + VALUE_BYTES * i);
  switch (u32[at + VALUE.kind]) {
    case VALUE_KIND.bool:
      return f64[(at + VALUE.number) / 2] !== 0;
    case VALUE_KIND.number:
      return f64[(at + VALUE.number) / 2];
    case VALUE_KIND.string:
      return readText(u32[at + VALUE.string]);
    case VALUE_KIND.array:
      return items.map(readValue);
    case VALUE_KIND.object:
      return Object.fromEntries(items.map((item) => [readText(u32[(item >>> 2) + VALUE.key]), readValue(item)]));
    default:
      return null;
  }
}

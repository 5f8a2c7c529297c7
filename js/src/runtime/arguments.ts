// Type checks on the arguments of the public API, and writers that copy checked vectors into records. Native code
// checks the values.
import type { Object3D, QuaternionLike, Vector3Like } from "three";

export type Numbers = number[] | Float64Array;

function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (Array.isArray(value)) return "an array";
  if (typeof value === "function") return `the function or class ${value.name}`;
  return typeof value === "object" && value ? "an object of another kind" : String(value);
}

export function wrongType(name: string, value: unknown, wanted: string): TypeError {
  return new TypeError(`${name} is ${describe(value)}; it must be ${wanted}`);
}

export function number(name: string, value: unknown): number {
  if (typeof value !== "number") throw wrongType(name, value, "a number");
  return value;
}

export function integer(name: string, value: unknown, low: number, high: number): number {
  const given = number(name, value);
  if (!Number.isInteger(given) || given < low || given > high)
    throw new RangeError(`${name} is ${given}; it must be a whole number from ${low} to ${high}`);
  return given;
}

/** Checks a 32-bit mask. JavaScript's bit operators give signed numbers, so -1 also means all bits. */
export const mask = (name: string, value: unknown): number => integer(name, value, -(2 ** 31), 2 ** 32 - 1) >>> 0;

export function flag(name: string, value: unknown): boolean {
  if (typeof value !== "boolean") throw wrongType(name, value, "true or false");
  return value;
}

/** The index of `value` in the names of an enum. */
export function enumIndex<T extends string>(name: string, value: T, names: readonly T[]): number {
  const index = names.indexOf(value);
  if (index < 0) throw new RangeError(`${name} is ${describe(value)}; it must be one of ${names.join(", ")}`);
  return index;
}

export function writeVector(name: string, value: Vector3Like, to: Numbers, at: number): void {
  if (typeof value?.x !== "number" || typeof value.y !== "number" || typeof value.z !== "number")
    throw wrongType(name, value, "a Vector3, or have numbers x, y and z");
  to[at] = value.x;
  to[at + 1] = value.y;
  to[at + 2] = value.z;
}

export function writeQuaternion(name: string, value: QuaternionLike, to: Numbers, at: number): void {
  if (typeof value?.w !== "number") throw wrongType(name, value, "a Quaternion, or have numbers x, y, z and w");
  writeVector(name, value, to, at);
  to[at + 3] = value.w;
}

export function object3D<T extends Object3D>(name: string, value: T): T {
  if (value?.isObject3D !== true) throw wrongType(name, value, "an Object3D");
  return value;
}

export function list<T>(name: string, value: readonly T[]): readonly T[] {
  if (!Array.isArray(value)) throw wrongType(name, value, "an array");
  return value as readonly T[];
}

export function record<T>(name: string, value: T): T {
  if (typeof value !== "object" || !value || Array.isArray(value)) throw wrongType(name, value, "an object");
  return value;
}

/** Throws on an unknown option, since a misspelt option would otherwise silently take its default. */
export function knownOptions(name: string, options: object, known: readonly string[]): void {
  if (typeof options !== "object" || options === null) throw wrongType(`${name}: options`, options, "an object");
  for (const key in options)
    if (!known.includes(key))
      throw new TypeError(`${name}: there is no option "${key}"; there are ${known.join(", ")}`);
}

export const ZERO: Vector3Like = Object.freeze({ x: 0, y: 0, z: 0 });
export const IDENTITY_ROTATION: QuaternionLike = Object.freeze({ x: 0, y: 0, z: 0, w: 1 });
export const NO_OPTIONS = Object.freeze({});

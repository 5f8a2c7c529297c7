// The options of a material, for a collider or for the triangles of one.
import { Arena } from "../runtime/arena.js";
import { type Numbers, enumIndex, knownOptions, list, number, wrongType } from "../runtime/arguments.js";
import { COMBINE, type Combine, MATERIAL, type Pointer } from "../runtime/binding.js";
import { checkAddress } from "../runtime/errors.js";
import { native } from "../runtime/native.js";
import { namesOf } from "../runtime/records.js";

/** @internal */
export const COMBINES = namesOf(COMBINE);

export interface MaterialOptions {
  /** Default 0.5. A pair uses the geometric mean. */
  friction?: number;
  /** Default 0. A pair uses the larger, and above 1 is allowed. */
  restitution?: number;
  /** Default 0. A pair uses the larger. */
  rollingResistance?: number;
  /** The friction while the contact is not sliding, if it is more than `friction`; default 0. */
  staticFriction?: number;
  /** Replaces the rule for a pair. Where the two colliders differ, average wins, then minimum, maximum and multiply. */
  frictionCombine?: Combine;
  restitutionCombine?: Combine;
}

const NUMBERS = { friction: 0.5, restitution: 0, rollingResistance: 0, staticFriction: 0 };
const RULES = ["frictionCombine", "restitutionCombine"] as const;
/** @internal */
export const MATERIAL_OPTIONS = [...Object.keys(NUMBERS), ...RULES];

/** @internal Writes a material into a record that has its fields. */
export function writeMaterial(
  name: string,
  options: MaterialOptions,
  to: Numbers,
  layout: Readonly<Record<keyof MaterialOptions, number>>,
): void {
  for (const key of Object.keys(NUMBERS) as (keyof typeof NUMBERS)[])
    to[layout[key]] = number(`${name}: ${key}`, options[key] ?? NUMBERS[key]);
  for (const key of RULES) to[layout[key]] = enumIndex(`${name}: ${key}`, options[key] ?? "default", COMBINES);
}

/** @internal A copy of the materials of a mesh's or a heightfield's triangles. */
export class TriangleMaterials {
  readonly #records: Float64Array;
  readonly #indices: Uint8Array;

  constructor(materials: readonly MaterialOptions[], indices: Uint8Array) {
    if (!(indices instanceof Uint8Array)) throw wrongType("setMaterials: indices", indices, "a Uint8Array");
    this.#indices = indices.slice();
    this.#records = new Float64Array(list("setMaterials: materials", materials).length * MATERIAL.SIZE);
    materials.forEach((material, i) => {
      knownOptions(`setMaterials: materials[${i}]`, material, MATERIAL_OPTIONS);
      writeMaterial(`setMaterials: materials[${i}]`, material, this.#records.subarray(i * MATERIAL.SIZE), MATERIAL);
    });
  }

  /** Returns a new native shape: a copy of `shape` with these materials. */
  applyTo(shape: Pointer<"km_shape">): Pointer<"km_shape"> {
    const [records, indices] = [this.#records, this.#indices];
    const count = records.length / MATERIAL.SIZE;
    return checkAddress(
      Arena.use((arena) =>
        native.shapeWithMaterials(shape, arena.copy(records), count, arena.copy(indices), indices.length),
      ),
    );
  }
}

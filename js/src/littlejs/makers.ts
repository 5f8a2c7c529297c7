// Calls the makers of a game's types as LittleJS does, and gives what they make its rotation and scale.
import { type Euler, type Object3D, Vector3, type Vector3Like } from "three";

import type { Maker } from "../level/level-types.js";
import type { Properties } from "../level/properties.js";

/** A class, or any function with a prototype, is constructed. An arrow function is called. */
export type Level3DMaker<P = Properties> =
  ((pos: Vector3, properties: P & Properties) => unknown) | (new (pos: Vector3, properties: P & Properties) => unknown);

/** What a maker did with its Object3D, which a level would undo by placing it. */
export interface OwnPlace {
  parent: Object3D | null;
  /** Null if the maker left it at the origin. */
  position: Vector3 | null;
}

/** The names of LittleJS's own objects come first. */
const FIELDS = { rotation: ["rotation3D", "rotation"], scale: ["scale3D", "scale"] };

const isVector = (value: unknown): value is Vector3Like => typeof (value as Vector3Like | null)?.z === "number";

// A vector of the game's own class keeps that class, and may be shared, so it is copied.
function setVector(made: Properties, names: readonly string[], vectorFrom: (own?: Vector3Like) => Vector3Like): void {
  const name = names.find((each) => each in made) ?? names[1];
  const own = made[name];
  const vector = vectorFrom(isVector(own) ? own : undefined);
  if (!isVector(own) || "isVector3" in own || "isEuler" in own) made[name] = vector;
  else made[name] = Object.assign(Object.create(Object.getPrototypeOf(own) as object) as object, own, xyzOf(vector));
}

const xyzOf = ({ x, y, z }: Vector3Like) => ({ x, y, z });

/** The maker that LevelTypes calls for one of LittleJS's. A level places an Object3D itself. */
export function adaptMaker(make: Level3DMaker, places: WeakMap<object, OwnPlace>): Maker {
  return (position: Vector3, rotation: Euler, scale: Vector3, properties: Properties) => {
    const made: unknown = make.prototype
      ? Reflect.construct(make, [position, properties])
      : Reflect.apply(make, undefined, [position, properties]);
    if (typeof made !== "object" || !made) return undefined;
    const object = made as Object3D;
    if (object.isObject3D) {
      places.set(made, {
        parent: object.parent,
        position: object.position.lengthSq() > 0 ? object.position.clone() : null,
      });
    } else {
      setVector(made as Properties, FIELDS.rotation, (own) =>
        own && "isVector3" in own ? new Vector3().copy(rotation) : rotation,
      );
      setVector(made as Properties, FIELDS.scale, (own) => (own ? scale.multiply(own) : scale));
    }
    return made;
  };
}

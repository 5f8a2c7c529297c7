// Finds which of several objects is nearest in the tree to another, as a name that clones share must be.
import type { Object3D } from "three";

export const isAtOrUnder = (object: Object3D | null, top: Object3D): boolean =>
  object === top || (!!object && isAtOrUnder(object.parent, top));

/** The candidate that has the nearest common ancestor with `from`. */
export function nearestOf(from: Object3D, candidates: readonly Object3D[]): Object3D | undefined {
  for (let top: Object3D | null = from; top; top = top.parent)
    for (const candidate of candidates) if (isAtOrUnder(candidate, top)) return candidate;
  return undefined;
}

/** The objects at and under `root` by a key, leaving out those that have none. */
export function groupObjects<Key>(root: Object3D, keyOf: (object: Object3D) => Key): Map<Key, Object3D[]> {
  const groups = new Map<Key, Object3D[]>();
  root.traverse((object) => {
    const key = keyOf(object);
    if (key && !groups.get(key)?.push(object)) groups.set(key, [object]);
  });
  return groups;
}

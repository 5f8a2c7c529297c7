// The problems that checking a scene finds, and how they are read from C.
import type { Object3D } from "three";

import type { MirrorNode } from "../mirror/mirror-node.js";
import { PROBLEM, PROBLEM_KIND, type ProblemKind, SCALAR } from "../runtime/binding.js";
import { checkAddress } from "../runtime/errors.js";
import { io, native, readText } from "../runtime/native.js";
import { namesOf } from "../runtime/records.js";
import type { Body } from "../world/body.js";
import type { World } from "../world/world.js";

const KINDS = namesOf(PROBLEM_KIND);

export interface Problem {
  kind: ProblemKind;
  /** Null for a problem of the whole scene. */
  body: Body | null;
  /** Null too for a body that was made by hand. */
  object: Object3D | null;
  /** The object's name, or "". */
  name: string;
  instance: number;
  /** Says what to change. */
  message: string;
}

/** @internal */
export function findProblems({ address, mirror, slots }: World, seconds: number): Problem[] {
  io()[SCALAR.value] = seconds;
  const found = checkAddress(native.sceneCheck(mirror.scene));
  const problems: Problem[] = [];
  while (native.problemRead(found, mirror.scene, address, problems.length)) {
    const record = io();
    const object = slots.ownerOf<MirrorNode>(record[PROBLEM.object])?.object.deref() ?? null;
    problems.push({
      kind: KINDS[record[PROBLEM.kind]],
      body: slots.ownerOf<Body>(record[PROBLEM.body]),
      object,
      name: object?.name ?? "",
      instance: record[PROBLEM.instance],
      message: readText(record[PROBLEM.message]),
    });
  }
  native.problemsDestroy(found);
  return problems;
}

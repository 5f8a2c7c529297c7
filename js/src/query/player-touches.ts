// What a player touched in its last move.
import type { Object3D, Vector3 } from "three";

import type { MirrorNode } from "../mirror/mirror-node.js";
import { PLAYER_TOUCH } from "../runtime/binding.js";
import { io, native } from "../runtime/native.js";
import { three } from "../runtime/three.js";
import type { Body } from "../world/body.js";
import type { Attachment, Collider } from "../world/collider.js";
import type { PlayerResources } from "./player-resources.js";

/** Something that the player stood on, ran into or was pushed by. */
export interface PlayerTouch {
  /** Null for a collider that was made by hand. */
  object: Object3D | null;
  /** Which instance, if the object has any. */
  instance: number;
  body: Body | null;
  /** Null for a drawn mesh. */
  collider: Collider | null;
  point: Vector3;
  /** Towards the player. */
  normal: Vector3;
}

/** @internal */
export function readTouch({ address, mirror, world }: PlayerResources, index: number): PlayerTouch {
  native.playerTouch(address, mirror.scene, world?.address ?? 0, index);
  const [numbers, { Vector3 }, { slots }] = [io(), three(), mirror];
  const body = slots.ownerOf<Body>(numbers[PLAYER_TOUCH.body]);
  return {
    object: slots.ownerOf<MirrorNode>(numbers[PLAYER_TOUCH.object])?.object.deref() ?? body?.object ?? null,
    instance: numbers[PLAYER_TOUCH.instance],
    body,
    collider: slots.ownerOf<Attachment>(numbers[PLAYER_TOUCH.collider])?.collider ?? null,
    point: new Vector3().fromArray(numbers, PLAYER_TOUCH.point),
    normal: new Vector3().fromArray(numbers, PLAYER_TOUCH.normal),
  };
}

// Saves and restores a world. Beside the native snapshot, a Snapshot keeps the JavaScript wrappers of that moment, so
// that a restore brings back the same Body and Joint objects.
import { Arena } from "../runtime/arena.js";
import { list, wrongType } from "../runtime/arguments.js";
import { BYTES } from "../runtime/binding.js";
import { check, checkAddress } from "../runtime/errors.js";
import { disposeAfter } from "../runtime/finalizer.js";
import { heap, io, native } from "../runtime/native.js";
import { type Attachment, Collider } from "./collider.js";
import type { World } from "./world.js";
import { WrapperMap, reconcileWrappers, shapeAddressesOf } from "./wrapper-map.js";

export interface RestoreOptions {
  /** When restoring bytes: colliders for any hull, mesh or heightfield that the world may not have at the moment. */
  colliders?: readonly Collider[];
}

/** @internal What a snapshot needs of a player. */
export interface SnapshotPlayer {
  /** 0 once the player is removed. */
  readonly address: number;
  readonly pushes: boolean;
  /** Saves the state that only JavaScript holds, and returns the function that restores it. */
  captureState(): (() => void) | undefined;
  /** Reads the player's state from native code after a restore. */
  reload(): void;
}

/** A wrapper map whose objects stay pinned in the native scene for as long as any snapshot refers to it. */
interface PinnedWrappers {
  readonly wrappers: WrapperMap;
  readonly version: number;
  refCount: number;
  readonly release: () => void;
}

/**
 * The resources of a Snapshot. They do not refer to the Snapshot, so that a finalizer can free them once it is
 * collected.
 */
class SnapshotResources {
  address = checkAddress(native.snapshotCreate());
  pinned: PinnedWrappers | null = null;
  players: readonly SnapshotPlayer[] = [];
  playerStates: readonly ((() => void) | undefined)[] = [];
  removedColliders: ReadonlyMap<number, Attachment> = new Map();

  constructor(readonly manager: SnapshotManager) {
    manager.live.add(this);
    manager.world.memory.snapshots.add(this.address);
  }

  setPinned(pinned: PinnedWrappers | null): void {
    if (pinned) pinned.refCount++;
    if (this.pinned && --this.pinned.refCount === 0) this.pinned.release();
    this.pinned = pinned;
  }

  dispose(): void {
    if (!this.manager.live.delete(this)) return;
    this.setPinned(null);
    this.manager.world.memory.snapshots.delete(this.address);
    native.snapshotDestroy(this.address);
    this.address = 0;
  }
}

/** @internal Counts restores in all worlds. A BlockMap watches it, since a restore may change blocks. */
export const restoreCounter = { count: 0 };

/** A world and its players at one moment, from `world.saveSnapshot`. */
export class Snapshot {
  /** @internal */
  constructor(/** @internal */ readonly resources: SnapshotResources) {
    disposeAfter(this, resources);
  }

  /** Serialises the snapshot, to store or send. The bytes are the same on every machine, and in the C library. */
  toBytes(): ReturnType<Uint8Array["slice"]> {
    native.snapshotBytes(this.resources.manager.addressOf(this));
    const address = io()[BYTES.address];
    return heap().u8.slice(address, address + io()[BYTES.size]);
  }

  /** Frees the snapshot now. Otherwise it is freed with its world, or when it is garbage collected. */
  dispose(): void {
    this.resources.dispose();
  }
}

/** @internal Saves and restores one world. */
export class SnapshotManager {
  readonly live = new Set<SnapshotResources>();
  readonly players = new Set<SnapshotPlayer>();
  #latest: PinnedWrappers | null = null;

  constructor(readonly world: World) {}

  addressOf(snapshot: Snapshot): number {
    if (!(snapshot instanceof Snapshot)) throw wrongType("snapshot", snapshot, "a Snapshot");
    if (!snapshot.resources.address) throw new Error("Snapshot: it, or its world, has been disposed of");
    if (snapshot.resources.manager !== this) throw new Error("Snapshot: it is of another world; pass its toBytes()");
    return snapshot.resources.address;
  }

  save(snapshot = new Snapshot(new SnapshotResources(this))): Snapshot {
    const address = this.addressOf(snapshot);
    const { resources } = snapshot;
    resources.players = [...this.players];
    this.#transfer(address, false, resources.players, []);
    resources.playerStates = resources.players.map((player) => player.captureState());
    resources.removedColliders = new Map(this.world.events.removedColliders);
    resources.setPinned(this.#pinWrappers());
    return snapshot;
  }

  restore(source: Snapshot | Uint8Array, options: RestoreOptions): void {
    const { world } = this;
    const colliders = list("restoreSnapshot: colliders", options.colliders ?? []);
    for (const collider of colliders)
      if (!(collider instanceof Collider))
        throw wrongType("restoreSnapshot: each of colliders", collider, "a Collider");
    const current = this.#latest?.version === world.registry.version ? this.#latest.wrappers : new WrapperMap(world);
    const shapes = source instanceof Uint8Array ? shapeAddressesOf(world, current) : null;
    const resources = source instanceof Uint8Array ? this.#restoreBytes(source, colliders) : this.#restoreOwn(source);
    restoreCounter.count++;

    world.reloadSettings();
    const { version } = world.registry;
    reconcileWrappers(world, current, resources?.pinned?.wrappers ?? current, shapes);
    world.events.removedColliders = new Map(resources?.removedColliders);
    if (shapes || world.registry.version !== version) for (const plugin of world.plugins) plugin.rebind?.();
    for (const player of this.players) player.reload();
    for (const restoreState of resources?.playerStates ?? []) restoreState?.();
  }

  dispose(): void {
    for (const resources of this.live) resources.dispose();
  }

  #restoreOwn(snapshot: Snapshot): SnapshotResources {
    const address = this.addressOf(snapshot);
    const { players } = snapshot.resources;
    if ([...players, ...this.players].some((p) => p.pushes && !(p.address && players.includes(p))))
      throw new Error("restoreSnapshot: a player that pushes has been made or removed since it was saved");
    this.#transfer(address, true, players, []);
    return snapshot.resources;
  }

  #restoreBytes(bytes: Uint8Array, colliders: readonly Collider[]): null {
    const address = checkAddress(native.snapshotCreate());
    const shapes: number[] = [];
    try {
      check(Arena.use((arena) => native.snapshotSetBytes(address, arena.copy(bytes), bytes.length)));
      for (const collider of colliders) shapes.push(collider.acquireShape());
      this.#transfer(address, true, [...this.players], [...shapes, ...this.#retainedShapes()]);
    } finally {
      shapes.forEach((shape, i) => colliders[i].releaseShape(shape));
      native.snapshotDestroy(address);
    }
    return null;
  }

  // The fitted shapes that have left the world, which live snapshots still hold references to.
  #retainedShapes(): number[] {
    const pinnedSets = new Set(Array.from(this.live, ({ pinned }) => pinned));
    return [...pinnedSets]
      .flatMap((pinned) => [...(pinned?.wrappers.fittedShapes ?? [])])
      .flatMap(([collider, shape]) => (collider.attachments.size === 0 || collider.address !== shape ? [shape] : []));
  }

  #transfer(snapshot: number, restoring: boolean, players: readonly SnapshotPlayer[], shapes: readonly number[]): void {
    const { address, mirror } = this.world;
    const status = Arena.use((arena) =>
      native.snapshotTransfer(
        snapshot,
        restoring,
        address,
        mirror.scene,
        arena.copy(Uint32Array.from(players, (player) => player.address)),
        players.length,
        arena.copy(Uint32Array.from(shapes)),
        shapes.length,
      ),
    );
    check(status);
  }

  // Consecutive snapshots share their pinned wrappers, for as long as nothing is added or removed.
  #pinWrappers(): PinnedWrappers {
    const { world } = this;
    if (this.#latest?.version === world.registry.version && this.#latest.refCount > 0) return this.#latest;
    const releases = world.plugins.map((plugin) => plugin.pin?.());
    const pinned: PinnedWrappers = {
      wrappers: new WrapperMap(world),
      version: world.registry.version,
      refCount: 0,
      release: () => {
        for (const release of releases) release?.();
        if (this.#latest === pinned) this.#latest = null;
      },
    };
    return (this.#latest = pinned);
  }
}

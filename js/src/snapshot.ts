import { Arena } from "./arena.js";
import { list, wrongType } from "./arguments.js";
import { Cast, recast, shapesOf } from "./cast.js";
import { type Attachment, Collider, FittedCollider } from "./collider.js";
import { check, checkAddress, heap, io, native } from "./native.js";
import type { World } from "./world.js";

export interface RestoreOptions {
  /** For bytes: colliders with any hull, mesh or heightfield that the world may not have just now. */
  colliders?: readonly Collider[];
}

/** @internal A player, as a snapshot deals with it. */
export interface PlayerLink {
  /** 0 once it is removed. */
  readonly address: number;
  readonly pushes: boolean;
  /** Returns what puts back the part of it that only JavaScript knows. */
  remember(): (() => void) | undefined;
  reread(): void;
}

/** A cast, with its objects kept in the native scene for as long as any snapshot has it. */
interface Company {
  readonly cast: Cast;
  readonly version: number;
  users: number;
  readonly release: () => void;
}

/** What must be freed, which does not hold the snapshot, so that that can be collected. */
class Contents {
  address = checkAddress(native.snapshotCreate());
  company: Company | null = null;
  players: readonly PlayerLink[] = [];
  memories: readonly ((() => void) | undefined)[] = [];
  departed: ReadonlyMap<number, Attachment> = new Map();

  constructor(readonly keeper: SnapshotKeeper) {
    keeper.held.add(this);
  }

  keep(company: Company | null): void {
    if (company) company.users++;
    if (this.company && --this.company.users === 0) this.company.release();
    this.company = company;
  }

  dispose(): void {
    if (!this.keeper.held.delete(this)) return;
    this.keep(null);
    native.snapshotDestroy(this.address);
    this.address = 0;
  }
}

/** @internal Of all worlds, for whatever draws what one may have changed. */
export const restores = { count: 0 };

const unreachable = new FinalizationRegistry<Contents>((contents) => contents.dispose());

/** A world and its players at one moment, from `world.saveSnapshot`. */
export class Snapshot {
  /** @internal */
  constructor(/** @internal */ readonly contents: Contents) {
    unreachable.register(this, contents);
  }

  /** A copy, to store or send. It is the same on every machine, and as the C library's. */
  toBytes(): ReturnType<Uint8Array["slice"]> {
    const address = native.snapshotBytes(this.contents.keeper.addressOf(this)) >>> 0;
    return heap().u8.slice(address, address + io()[0]);
  }

  /** Frees it now. Otherwise it goes with its world, or when it is collected. */
  dispose(): void {
    this.contents.dispose();
  }
}

/** @internal Saves and restores one world. */
export class SnapshotKeeper {
  readonly held = new Set<Contents>();
  readonly players = new Set<PlayerLink>();
  #latest: Company | null = null;

  constructor(private readonly world: World) {}

  addressOf(snapshot: Snapshot): number {
    if (!(snapshot instanceof Snapshot)) throw wrongType("snapshot", snapshot, "a Snapshot");
    if (!snapshot.contents.address) throw new Error("Snapshot: it, or its world, has been disposed of");
    if (snapshot.contents.keeper !== this) throw new Error("Snapshot: it is of another world; pass its toBytes()");
    return snapshot.contents.address;
  }

  save(snapshot = new Snapshot(new Contents(this))): Snapshot {
    const address = this.addressOf(snapshot);
    const { contents } = snapshot;
    contents.players = [...this.players];
    this.#transfer(address, false, contents.players, []);
    contents.memories = contents.players.map((player) => player.remember());
    contents.departed = new Map(this.world.events.departed);
    contents.keep(this.#company());
    return snapshot;
  }

  restore(source: Snapshot | Uint8Array, options: RestoreOptions): void {
    const { world } = this;
    const colliders = list("restoreSnapshot: colliders", options.colliders ?? []);
    for (const collider of colliders)
      if (!(collider instanceof Collider))
        throw wrongType("restoreSnapshot: each of colliders", collider, "a Collider");
    const now = this.#latest?.version === world.roster.version ? this.#latest.cast : new Cast(world);
    const shapes = source instanceof Uint8Array ? shapesOf(world, now) : null;
    const contents = source instanceof Uint8Array ? this.#restoreBytes(source, colliders) : this.#restoreOwn(source);
    restores.count++;

    world.rereadSettings();
    const { version } = world.roster;
    recast(world, now, contents?.company?.cast ?? now, shapes);
    world.events.departed = new Map(contents?.departed);
    if (shapes || world.roster.version !== version) for (const plugin of world.plugins) plugin.recast?.();
    for (const player of this.players) player.reread();
    for (const memory of contents?.memories ?? []) memory?.();
  }

  dispose(): void {
    for (const contents of this.held) contents.dispose();
  }

  #restoreOwn(snapshot: Snapshot): Contents {
    const address = this.addressOf(snapshot);
    const { players } = snapshot.contents;
    if ([...players, ...this.players].some((p) => p.pushes && !(p.address && players.includes(p))))
      throw new Error("restoreSnapshot: a player that pushes has been made or removed since it was saved");
    this.#transfer(address, true, players, []);
    return snapshot.contents;
  }

  #restoreBytes(bytes: Uint8Array, colliders: readonly Collider[]): null {
    const address = checkAddress(native.snapshotCreate());
    const shapes: number[] = [];
    try {
      check(Arena.use((arena) => native.snapshotSetBytes(address, arena.copy(bytes), bytes.length)));
      for (const collider of colliders) shapes.push(collider.lendShape());
      this.#transfer(address, true, [...this.players], [...shapes, ...this.#keptShapes()]);
    } finally {
      shapes.forEach((shape, i) => colliders[i].returnShape(shape));
      native.snapshotDestroy(address);
    }
    return null;
  }

  // Those of fitted colliders that have left the world, which the snapshots that have them keep alive.
  #keptShapes(): number[] {
    const companies = new Set(Array.from(this.held, ({ company }) => company));
    return [...companies]
      .flatMap((company) => [...(company?.cast.attachments.values() ?? [])])
      .flatMap(({ collider }) =>
        collider instanceof FittedCollider && collider.attachments.size === 0 ? [collider.address] : [],
      );
  }

  #transfer(snapshot: number, restoring: boolean, players: readonly PlayerLink[], shapes: readonly number[]): void {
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

  // Snapshots share one for as long as nothing comes or goes.
  #company(): Company {
    const { world } = this;
    if (this.#latest?.version === world.roster.version && this.#latest.users > 0) return this.#latest;
    const releases = world.plugins.map((plugin) => plugin.pin?.());
    const company: Company = {
      cast: new Cast(world),
      version: world.roster.version,
      users: 0,
      release: () => {
        for (const release of releases) release?.();
        if (this.#latest === company) this.#latest = null;
      },
    };
    return (this.#latest = company);
  }
}

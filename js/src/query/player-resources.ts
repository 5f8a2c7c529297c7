// What a Player holds in native code, in its mirror and in its world.
import type { MirrorNode } from "../mirror/mirror-node.js";
import type { SceneMirror } from "../mirror/scene-mirror.js";
import type { Pointer } from "../runtime/binding.js";
import { native } from "../runtime/native.js";
import type { Body } from "../world/body.js";
import type { Plugin } from "../world/plugin.js";
import type { SnapshotPlayer } from "../world/snapshot.js";
import type { World } from "../world/world.js";

/** Holds the resources of players that have no world to do so. */
const worldless = new Set<PlayerResources>();

/** @internal They hold the Player and its objects only weakly, so that those can be garbage collected. */
export class PlayerResources implements Plugin, SnapshotPlayer {
  body: Body | null = null;

  /** Takes over the native player at `address`, and pins `nodes`. */
  constructor(
    public address: Pointer<"km_player">,
    readonly mirror: SceneMirror,
    private readonly nodes: readonly MirrorNode[],
    readonly world: World | undefined,
    readonly pushes: boolean,
    private readonly player: WeakRef<Pick<SnapshotPlayer, "captureState" | "reload">>,
  ) {
    for (const node of nodes) mirror.pin(node, 1);
    if (!world) worldless.add(this);
    world?.use(this);
    world?.snapshots.players.add(this);
    world?.memory.players.add(address);
    if (world && pushes)
      this.body = world.registry.adopt((slot) => (native.playerAdoptBody(address, world.address, slot), true));
  }

  captureState(): (() => void) | undefined {
    return this.player.deref()?.captureState();
  }

  reload(): void {
    this.player.deref()?.reload();
  }

  dispose(): void {
    const { address, world } = this;
    if (!address) return;
    if (this.body?.world) this.body.world.registry.remove(this.body);
    native.playerDestroy(address);
    this.address = 0;
    for (const node of this.nodes) this.mirror.pin(node, -1);
    for (const node of this.nodes) if (!node.object.deref()) this.mirror.drop(node);
    worldless.delete(this);
    if (!world) return;
    world.memory.players.delete(address);
    world.snapshots.players.delete(this);
    world.plugins = world.plugins.filter((plugin) => plugin !== this);
  }
}

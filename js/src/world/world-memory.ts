// All that a world holds in the module's memory. It refers to no JavaScript object of the world, so that it can be freed
// after the world has been garbage collected.
import type { NativeScene } from "../mirror/mesh-cache.js";
import type { Pointer } from "../runtime/binding.js";
import { native } from "../runtime/native.js";
import { releasePages } from "../runtime/slots.js";

const finalizer = new FinalizationRegistry<WorldMemory>((memory) => memory.free());

export class WorldMemory {
  readonly players = new Set<Pointer<"km_player">>();
  readonly snapshots = new Set<Pointer<"km_snapshot">>();

  /** It is freed by itself once `owner` is collected. */
  constructor(
    owner: object,
    private readonly world: Pointer<"km_world">,
    private readonly scene: NativeScene,
    private readonly slotPages: number[],
  ) {
    finalizer.register(owner, this, this);
  }

  free(): void {
    finalizer.unregister(this);
    for (const player of this.players) native.playerDestroy(player);
    for (const snapshot of this.snapshots) native.snapshotDestroy(snapshot);
    native.worldDestroy(this.world, this.scene.address);
    this.scene.address = 0;
    releasePages(this.slotPages);
  }
}

// The world of one <Physics>, which outlasts the times that React runs its effects again.
import { createContext, useContext } from "react";
import type { Object3D } from "three";

import type { WarningHandler } from "../runtime/warnings.js";
import { ScenePhysics } from "../scene/scene-physics.js";
import { World, type WorldOptions } from "../world/world.js";

export class Session {
  readonly world: World;
  readonly physics: ScenePhysics;
  /** Called after each update, since bodies may have come or gone. */
  readonly watchers = new Set<() => void>();
  #holds = 0;
  #isFresh = false;

  constructor(
    readonly root: Object3D,
    options: WorldOptions,
    scenery: boolean,
    onWarning: WarningHandler,
  ) {
    this.world = new World(options);
    this.physics = this.world.use(new ScenePhysics({ onWarning }));
    this.physics.addScene(root, { live: true, scenery });
  }

  get isDisposed(): boolean {
    return this.world.address === 0;
  }

  /**
   * Keeps the world until the returned function is called. StrictMode and hot reloading let go and take hold again at
   * once, so it is disposed of only if nothing holds it a moment later.
   */
  hold(onDispose: () => void): () => void {
    this.#holds++;
    return () => {
      this.#holds--;
      queueMicrotask(() => {
        if (this.#holds > 0 || this.isDisposed) return;
        this.world.dispose();
        onDispose();
      });
    };
  }

  update(seconds: number): void {
    if (this.isDisposed) return;
    this.world.update(seconds);
    for (const watcher of this.watchers) watcher();
  }

  /** Makes the bodies of objects that have just been mounted, once for all the hooks of a commit. */
  refresh(): void {
    if (this.#isFresh) return;
    this.#isFresh = true;
    queueMicrotask(() => (this.#isFresh = false));
    this.physics.refresh();
  }
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(hook: string): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error(`${hook}: call it from a component inside <Physics>`);
  return session;
}

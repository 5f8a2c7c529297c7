// Pointers, which picks what the mouse, a finger and each XR controller point at.
import type { Camera, Object3D } from "three";

import type { AutoUpdate } from "../mirror/scene-mirror.js";
import { list, object3D, wrongType } from "../runtime/arguments.js";
import type { MeshIntersection } from "./intersection.js";
import { type IntersectOptions, Raycaster } from "./raycaster.js";

export interface PointersOptions extends IntersectOptions {
  camera: Camera;
  /** The canvas whose pointer to follow. */
  domElement?: HTMLElement;
  /** From `renderer.xr.getController`. A controller that is not `visible` is not tracked, and points at nothing. */
  controllers?: readonly Object3D[];
  /** As for a Raycaster; default true. */
  autoUpdate?: AutoUpdate;
}

/** Keeps what the pointer and each controller are pointing at. Call `update` once a frame. */
export class Pointers {
  /**
   * Null while the pointer is over nothing, or outside the element. Of several fingers the first counts, until the
   * update after it lifts, so that no tap is missed.
   */
  pointer: MeshIntersection | null = null;
  /** The hit of each controller, or null. */
  readonly controllers: (MeshIntersection | null)[];
  readonly raycaster: Raycaster;
  readonly #camera: Camera;
  readonly #devices: readonly Object3D[];
  readonly #options: IntersectOptions;
  readonly #listening = new AbortController();
  #at: { x: number; y: number } | null = null;
  /** The finger has lifted, and the next update is the last to see it. */
  #hasLifted = false;

  constructor(options: PointersOptions) {
    if (typeof options !== "object" || !options)
      throw wrongType("Pointers: options", options, "an object with a camera");
    const { camera, domElement, controllers = [], autoUpdate, ...rest } = options;
    this.#camera = object3D("Pointers: camera", camera);
    this.#devices = list("Pointers: controllers", controllers);
    this.#options = rest;
    this.raycaster = new Raycaster({ camera, autoUpdate });
    this.controllers = controllers.map(() => null);

    const { signal } = this.#listening;
    const follow = ({ clientX, clientY, pointerType, isPrimary }: PointerEvent) => {
      if (pointerType === "touch" && !isPrimary) return;
      this.#hasLifted = false;
      const box = (domElement as HTMLElement).getBoundingClientRect();
      this.#at =
        box.width * box.height > 0
          ? { x: (2 * (clientX - box.left)) / box.width - 1, y: 1 - (2 * (clientY - box.top)) / box.height }
          : null;
    };
    const leave = ({ type, pointerType, isPrimary }: PointerEvent) => {
      if (pointerType === "touch" && !isPrimary) return;
      if (pointerType === "touch" && type === "pointerleave") this.#hasLifted = true;
      else this.#at = null;
    };
    domElement?.addEventListener("pointermove", follow, { signal });
    domElement?.addEventListener("pointerdown", follow, { signal });
    domElement?.addEventListener("pointerleave", leave, { signal });
    domElement?.addEventListener("pointercancel", leave, { signal });
  }

  update(): void {
    const { raycaster } = this;
    const { autoUpdate } = raycaster;
    // The scene is synced for the first ray only.
    const cast = () => {
      const hit = raycaster.closestIntersection(this.#options);
      raycaster.autoUpdate = false;
      return hit;
    };
    try {
      this.pointer = this.#at && (raycaster.setFromCamera(this.#at, this.#camera), cast());
      this.#devices.forEach(
        (device, i) => (this.controllers[i] = device.visible ? (raycaster.setFromXRController(device), cast()) : null),
      );
    } finally {
      raycaster.autoUpdate = autoUpdate;
      if (this.#hasLifted) this.#at = null;
    }
  }

  /** Stops listening to the element. */
  disconnect(): void {
    this.#listening.abort();
    this.#at = null;
  }
}

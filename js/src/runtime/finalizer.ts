// Disposes of resources once the object that they serve has been garbage collected.

interface Resources {
  dispose(): void;
}

// One registry serves all worlds, since V8 can stop running finalizers for good once a registry is itself collected.
const registry = new FinalizationRegistry<WeakRef<Resources>>((resources) => resources.deref()?.dispose());

/**
 * The resources are held only weakly here, so that they keep no world alive. Their owner must hold them, and they must
 * not refer to `user`.
 */
export function disposeAfter(user: object, resources: Resources): void {
  registry.register(user, new WeakRef(resources), resources);
}

export function cancelDisposal(resources: Resources): void {
  registry.unregister(resources);
}

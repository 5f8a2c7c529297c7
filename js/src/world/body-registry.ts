// The set of bodies in a world. It creates and destroys the native bodies and colliders, and wraps those that native
// code makes.
import { BODY_DEF, HANDLE_KIND, STATUS } from "../runtime/binding.js";
import { check, lastError } from "../runtime/errors.js";
import { io, native } from "../runtime/native.js";
import { Body } from "./body.js";
import { type Attachment, type Collider, FittedCollider } from "./collider.js";
import type { World } from "./world.js";

export class BodyRegistry {
  readonly bodies = new Set<Body>();

  /** Incremented whenever a body, collider, joint or vehicle is added or removed. */
  version = 0;

  constructor(private readonly world: World) {}

  markChanged(): void {
    this.version++;
  }

  #link(body: Body, collider: Collider): Attachment {
    return this.link({ slot: 0, collider, body, createdAtStep: this.world.stepCount });
  }

  /** Gives an attachment a slot, and lists it on its body and its collider. */
  link(attachment: Attachment): Attachment {
    attachment.slot = this.world.slots.allocate(attachment);
    attachment.collider.attachments.add(attachment);
    attachment.body.attachments.add(attachment);
    this.markChanged();
    return attachment;
  }

  /** Wraps a collider that native code has made. The attachment is not linked yet. */
  wrap(body: Body, id: number): Attachment {
    const { address, stepCount } = this.world;
    const slot = this.world.slots.allocate(this);
    native.slotAssign(address, HANDLE_KIND.collider, slot, id);
    const collider = new FittedCollider(native.colliderRead(address, slot));
    this.world.slots.free(slot);
    return { slot: 0, collider, body, createdAtStep: stepCount };
  }

  unlink(attachment: Attachment): void {
    this.markChanged();
    if (attachment.createdAtStep < this.world.stepCount) this.world.events.recordRemoval(attachment);
    attachment.collider.detach(attachment);
    this.world.slots.free(attachment.slot);
  }

  /** Records a body that the native world already has. */
  register(body: Body): void {
    this.markChanged();
    body.state.world = this.world;
    body.state.removed = false;
    this.world.events.enabled ||= body.listeners !== null;
    this.bodies.add(body);
  }

  #unlinkAll(body: Body): void {
    for (const attachment of body.attachments) this.unlink(attachment);
    body.attachments.clear();
    this.world.slots.free(body.state.slot);
  }

  #create(body: Body): void {
    const shapes: number[] = [];
    try {
      for (const collider of body.colliders) shapes.push(collider.acquireShape());
      if (!native.stageColliders(shapes.length)) throw lastError();
      body.colliders.forEach((collider, i) => {
        const { slot } = this.#link(body, collider);
        collider.writeDefinition();
        native.stageCollider(i, shapes[i], slot);
      });
      io().set(body.state.values);
      io()[BODY_DEF.mass] = body.givenMass;
      check(native.bodyCreate(this.world.address, body.state.slot, shapes.length));
    } finally {
      shapes.forEach((shape, i) => body.colliders[i].releaseShape(shape));
    }
  }

  add(body: Body): void {
    body.state.flushEdits();
    body.state.slot = this.world.slots.allocate(body);
    try {
      this.#create(body);
    } catch (error) {
      this.#unlinkAll(body);
      throw error;
    }
    this.register(body);
  }

  /**
   * Wraps a body that native code has made. `claim` stores the body in the given slot, or returns false if there is no
   * body.
   */
  adopt(claim: (slot: number) => boolean): Body | null {
    const body = new Body();
    body.state.slot = this.world.slots.allocate(body);
    if (!claim(body.state.slot)) {
      this.world.slots.free(body.state.slot);
      return null;
    }
    this.rereadColliders(body);
    this.register(body);
    body.state.pullPose();
    return body;
  }

  /** Brings a body's attachments up to date with colliders that native code has made, changed or destroyed. */
  rereadColliders(body: Body): void {
    const { address } = this.world;
    const before = new Map(Array.from(body.attachments, (attachment) => [native.slotId(attachment.slot), attachment]));
    body.attachments.clear();
    for (let id = 0; (id = native.colliderNext(address, body.state.slot, id));) {
      const known = before.get(id);
      if (known) {
        before.delete(id);
        body.attachments.add(known);
        known.collider.readDefinition(native.colliderRead(address, known.slot));
      } else {
        native.slotAssign(address, HANDLE_KIND.collider, this.link(this.wrap(body, id)).slot, id);
      }
    }
    for (const attachment of before.values()) this.unlink(attachment);
    body.adoptColliders();
    this.markChanged();
  }

  remove(body: Body): void {
    const { state } = body;
    state.refresh();
    for (const constraint of body.constraints ?? []) constraint.remove();
    native.bodyDestroy(this.world.address, state.slot);
    const { binding } = state;
    this.unregister(body);
    binding?.onRemove(state);
  }

  /** Forgets a body that the native world no longer has. */
  unregister(body: Body): void {
    body.adoptColliders();
    this.#unlinkAll(body);
    this.bodies.delete(body);
    this.markChanged();
    Object.assign(body.state, { world: null, removed: true, binding: null });
  }

  attach(body: Body, collider: Collider): void {
    const attachment = this.#link(body, collider);
    const status = collider.withShape((shape) => {
      collider.writeDefinition();
      return native.colliderCreate(this.world.address, body.state.slot, shape, attachment.slot);
    });
    if (status === STATUS.OK) return;
    body.attachments.delete(attachment);
    this.unlink(attachment);
    throw lastError();
  }

  detach(attachment: Attachment): void {
    attachment.body.attachments.delete(attachment);
    native.colliderDestroy(this.world.address, attachment.slot);
    this.unlink(attachment);
  }
}

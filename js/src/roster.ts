// The bodies in a world, and their coming and going.
import { MASS } from "./body-state.js";
import { Body } from "./body.js";
import { type Attachment, type Collider, FittedCollider } from "./collider.js";
import { check, io, lastError, native } from "./native.js";
import { COLLIDER, giveSlot, takeSlot } from "./slots.js";
import type { World } from "./world.js";

export class Roster {
  readonly bodies = new Set<Body>();

  /** Goes up whenever anything comes or goes. */
  version = 0;

  constructor(private readonly world: World) {}

  noteChange(): void {
    this.version++;
  }

  #link(body: Body, collider: Collider): Attachment {
    return this.link({ slot: 0, collider, body, born: this.world.stepCount });
  }

  link(attachment: Attachment): Attachment {
    attachment.slot = takeSlot(attachment);
    attachment.collider.attachments.add(attachment);
    attachment.body.attachments.push(attachment);
    this.noteChange();
    return attachment;
  }

  /** For a collider that native code has made. */
  wrap(body: Body, key: number): Attachment {
    const { address, stepCount } = this.world;
    const slot = takeSlot(this);
    native.slotClaim(address, COLLIDER, slot, key);
    const collider = new FittedCollider(native.colliderRead(address, slot));
    giveSlot(slot);
    return { slot: 0, collider, body, born: stepCount };
  }

  unlink(attachment: Attachment): void {
    this.noteChange();
    if (attachment.born < this.world.stepCount) this.world.events.noteDeparture(attachment);
    attachment.collider.detach(attachment);
    giveSlot(attachment.slot);
  }

  enter(body: Body): void {
    this.noteChange();
    body.state.world = this.world;
    body.state.removed = false;
    this.world.events.wanted ||= body.listeners !== null;
    this.bodies.add(body);
  }

  #unlinkAll(body: Body): void {
    for (const attachment of body.attachments) this.unlink(attachment);
    body.attachments = [];
    giveSlot(body.state.slot);
  }

  #create(body: Body): void {
    const shapes: number[] = [];
    try {
      for (const collider of body.colliders) shapes.push(collider.lendShape());
      if (!native.stageColliders(shapes.length)) throw lastError();
      body.colliders.forEach((collider, i) => {
        const { slot } = this.#link(body, collider);
        collider.describe();
        native.stageCollider(i, shapes[i], slot);
      });
      io().set(body.state.values);
      io()[MASS] = body.givenMass;
      check(native.bodyCreate(this.world.address, body.state.slot, shapes.length));
    } finally {
      shapes.forEach((shape, i) => body.colliders[i].returnShape(shape));
    }
  }

  add(body: Body): void {
    body.state.settle();
    body.state.slot = takeSlot(body);
    try {
      this.#create(body);
    } catch (error) {
      this.#unlinkAll(body);
      throw error;
    }
    this.enter(body);
  }

  /** Wraps a body that native code has made, if `claim` finds one to give the slot to. */
  adopt(claim: (slot: number) => boolean): Body | null {
    const body = new Body();
    const { address } = this.world;
    body.state.slot = takeSlot(body);
    if (!claim(body.state.slot)) {
      giveSlot(body.state.slot);
      return null;
    }
    for (let key = 0; (key = native.colliderNext(address, body.state.slot, key));)
      native.slotClaim(address, COLLIDER, this.link(this.wrap(body, key)).slot, key);
    body.adoptColliders();
    this.enter(body);
    body.state.pullPose();
    return body;
  }

  remove(body: Body): void {
    const { state } = body;
    state.refresh();
    for (const fixture of body.fitted ?? []) fixture.remove();
    native.bodyDestroy(this.world.address, state.slot);
    const { follower } = state;
    this.leave(body);
    follower?.onRemove(state);
  }

  /** Once native code no longer has it. */
  leave(body: Body): void {
    this.#unlinkAll(body);
    this.bodies.delete(body);
    this.noteChange();
    Object.assign(body.state, { world: null, removed: true, follower: null });
  }

  attach(body: Body, collider: Collider): void {
    const attachment = this.#link(body, collider);
    const status = collider.withShape((shape) => {
      collider.describe();
      return native.colliderCreate(this.world.address, body.state.slot, shape, attachment.slot);
    });
    if (status === 0) return;
    body.attachments.pop();
    this.unlink(attachment);
    throw lastError();
  }

  detach(body: Body, index: number): void {
    const [attachment] = body.attachments.splice(index, 1);
    native.colliderDestroy(this.world.address, attachment.slot);
    this.unlink(attachment);
  }
}

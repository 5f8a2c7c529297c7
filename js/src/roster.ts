// The bodies in a world, and their coming and going.
import { MASS } from "./body-state.js";
import { Body } from "./body.js";
import { type Attachment, type Collider, FittedCollider } from "./collider.js";
import { check, io, lastError, native } from "./native.js";
import { giveSlot, takeSlot } from "./slots.js";
import type { World } from "./world.js";

export class Roster {
  readonly bodies = new Set<Body>();

  constructor(private readonly world: World) {}

  #link(body: Body, collider: Collider): Attachment {
    const attachment = { slot: 0, collider, body, born: this.world.stepCount };
    attachment.slot = takeSlot(attachment);
    collider.attachments.add(attachment);
    body.attachments.push(attachment);
    return attachment;
  }

  #unlink(attachment: Attachment): void {
    if (attachment.born < this.world.stepCount) this.world.events.noteDeparture(attachment);
    attachment.collider.detach(attachment);
    giveSlot(attachment.slot);
  }

  #enter(body: Body): void {
    body.state.world = this.world;
    body.state.removed = false;
    this.world.events.wanted ||= body.listeners !== null;
    this.bodies.add(body);
  }

  #unlinkAll(body: Body): void {
    for (const attachment of body.attachments) this.#unlink(attachment);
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
    this.#enter(body);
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
    for (let previous = 0; ;) {
      const attachment = { slot: 0, body, born: this.world.stepCount };
      const slot = takeSlot(attachment);
      const shape = native.colliderAdopt(address, body.state.slot, previous, slot);
      if (!shape) {
        giveSlot(slot);
        break;
      }
      const linked = Object.assign(attachment, { slot, collider: new FittedCollider(shape) });
      linked.collider.attachments.add(linked);
      body.attachments.push(linked);
      previous = slot;
    }
    body.adoptColliders();
    this.#enter(body);
    body.state.pullPose();
    return body;
  }

  remove(body: Body): void {
    const { state } = body;
    state.refresh();
    for (const fixture of body.fixtures ?? []) fixture.remove();
    native.bodyDestroy(this.world.address, state.slot);
    this.#unlinkAll(body);
    this.bodies.delete(body);
    state.world = null;
    state.removed = true;
    state.follower?.onRemove(state);
    state.follower = null;
  }

  attach(body: Body, collider: Collider): void {
    const attachment = this.#link(body, collider);
    const status = collider.withShape((shape) => {
      collider.describe();
      return native.colliderCreate(this.world.address, body.state.slot, shape, attachment.slot);
    });
    if (status === 0) return;
    body.attachments.pop();
    this.#unlink(attachment);
    throw lastError();
  }

  detach(body: Body, index: number): void {
    const [attachment] = body.attachments.splice(index, 1);
    native.colliderDestroy(this.world.address, attachment.slot);
    this.#unlink(attachment);
  }
}

// The JavaScript objects that stand for what is in a world, by their keys. After a restore they are
// brought into line with it: some leave, some come back, and those that nobody has seen are made.
import { Body } from "./body.js";
import type { Attachment } from "./collider.js";
import type { Fixture } from "./fixture.js";
import { JOINT_SIZE } from "./joint-axes.js";
import { Joint, typeOfJoint } from "./joint.js";
import { io, native } from "./native.js";
import { BODY, COLLIDER, JOINT, VEHICLE, giveSlot, inSlot, takeSlot } from "./slots.js";
import { Vehicle } from "./vehicle.js";
import type { World } from "./world.js";

export class Cast {
  readonly bodies = new Map<number, Body>();
  readonly attachments = new Map<number, Attachment>();
  readonly fixtures = new Map<number, Fixture>();

  constructor(world: World) {
    for (const body of world.roster.bodies) {
      this.bodies.set(body.id, body);
      for (const attachment of body.attachments) this.attachments.set(native.slotKey(attachment.slot), attachment);
      for (const fixture of body.fitted ?? []) this.fixtures.set(native.slotKey(fixture.slot), fixture);
    }
  }
}

/** Bytes from a peer may use a key for another collider, and then its shape is not the same one afterwards. */
export type Shapes = ReadonlyMap<number, number> | null;

export function shapesOf(world: World, cast: Cast): Shapes {
  return new Map(Array.from(cast.attachments, ([key, { slot }]) => [key, native.colliderRead(world.address, slot)]));
}

function keysOf(world: number, kind: number): number[] {
  const keys = [];
  for (let key = 0; (key = native.keyAfter(world, kind, key));) keys.push(key);
  return keys;
}

function recastColliders(world: World, body: Body, wanted: Cast, shapes: Shapes): void {
  const { address, roster, stepCount } = world;
  const before = body.attachments;
  let count = 0;
  let same = true;
  body.attachments = [];
  for (let key = 0; (key = native.colliderNext(address, body.state.slot, key)); count++) {
    const known = wanted.attachments.get(key);
    const fits = known?.body === body && (!shapes || shapes.get(key) === native.colliderRead(address, known.slot));
    const attachment = fits ? known : roster.wrap(body, key);
    same &&= attachment === before[count];
    if (attachment.collider.attachments.has(attachment)) body.attachments.push(attachment);
    else roster.link(attachment);
    attachment.born = Math.min(attachment.born, stepCount - 1);
    native.slotClaim(address, COLLIDER, attachment.slot, key);
    attachment.collider.takeDefinition(native.colliderRead(address, attachment.slot));
  }
  if (same && count === before.length) return;
  const kept = new Set(body.attachments);
  for (const attachment of before) if (!kept.has(attachment)) roster.unlink(attachment);
  body.adoptColliders();
}

function recastBodies(world: World, now: Cast, wanted: Cast, shapes: Shapes): void {
  const { address, roster } = world;
  const keys = keysOf(address, BODY);
  const bodies = keys.map((key) => {
    const body = wanted.bodies.get(key);
    return body && (body.world ?? world) === world ? body : new Body();
  });
  const staying = new Set(bodies.filter((body, i) => now.bodies.get(keys[i]) === body));
  for (const body of roster.bodies) if (!staying.has(body)) roster.leave(body);
  bodies.forEach((body, i) => {
    if (!body.world) {
      body.state.slot = takeSlot(body);
      roster.enter(body);
    }
    native.slotClaim(address, BODY, body.state.slot, keys[i]);
    recastColliders(world, body, wanted, shapes);
  });
}

function jointFor(world: World, key: number, known: Fixture | undefined): Fixture {
  const slot = takeSlot(world);
  native.slotClaim(world.address, JOINT, slot, key);
  native.jointRead(world.address, slot);
  giveSlot(slot);
  const [bodyA, bodyB] = [0, 1].map((side) => inSlot<Body>(io()[JOINT_SIZE + side]));
  const type = typeOfJoint(io());
  return known instanceof Joint && known.bodyA === bodyA && known.bodyB === bodyB
    ? known
    : new Joint({ type, bodyA, bodyB });
}

function vehicleFor(world: World, key: number, body: Body, known: Fixture | undefined): Fixture {
  native.vehicleRead(world.address, key);
  const [length, collisionGroups, collidesWith] = io();
  if (known instanceof Vehicle && known.body === body && known.wheels.length === length) return known;
  const wheels = Array.from({ length }, () => ({ position: { x: 0, y: 0, z: 0 } }));
  return new Vehicle({ body, wheels, collisionGroups, collidesWith });
}

function recastFixtures(world: World, now: Cast, wanted: Cast): void {
  const { address } = world;
  const found = new Map<Fixture, number>();
  for (const key of keysOf(address, JOINT)) found.set(jointFor(world, key, wanted.fixtures.get(key)), key);
  for (const body of world.roster.bodies) {
    const key = native.keyAfter(address, VEHICLE, body.id);
    if (key) found.set(vehicleFor(world, key, body, wanted.fixtures.get(key)), key);
  }
  for (const fixture of now.fixtures.values()) if (!found.has(fixture)) fixture.leave();
  for (const [fixture, key] of found) {
    if (!fixture.world) {
      fixture.slot = takeSlot(fixture);
      fixture.join(world);
    }
    if (native.slotKey(fixture.slot) !== key) world.roster.noteChange();
    native.slotClaim(address, fixture instanceof Joint ? JOINT : VEHICLE, fixture.slot, key);
    fixture.read(address);
  }
}

/** `now` is from before native code was restored, and `wanted` is what to use again where it fits. */
export function recast(world: World, now: Cast, wanted: Cast, shapes: Shapes): void {
  recastBodies(world, now, wanted, shapes);
  recastFixtures(world, now, wanted);
}

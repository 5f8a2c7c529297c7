// Maps native ids to the JavaScript wrappers of a world's bodies, colliders, joints and vehicles, and reconciles the
// wrappers with the native world after a restore. Wrappers of what has gone are removed, saved wrappers are reused for
// what has come back, and new wrappers are made for the rest.
import { HANDLE_KIND, type Pointer, VEHICLE_DEF, type ValueOf } from "../runtime/binding.js";
import { io, native } from "../runtime/native.js";
import { Body } from "./body.js";
import { type Attachment, FittedCollider } from "./collider.js";
import type { Constraint } from "./constraint.js";
import { Joint, bodiesOfJoint, typeOfJoint } from "./joint.js";
import { Vehicle } from "./vehicle.js";
import type { World } from "./world.js";

export class WrapperMap {
  readonly bodies = new Map<number, Body>();
  readonly attachments = new Map<number, Attachment>();
  readonly constraints = new Map<number, Constraint>();
  /** The shape that each fitted collider had, which a snapshot of that moment holds a reference to. */
  readonly fittedShapes = new Map<FittedCollider, Pointer<"km_shape">>();

  constructor(world: World) {
    for (const body of world.registry.bodies) {
      this.bodies.set(body.id, body);
      for (const attachment of body.attachments) {
        const { slot, collider } = attachment;
        this.attachments.set(native.slotId(slot), attachment);
        if (collider instanceof FittedCollider) this.fittedShapes.set(collider, collider.address);
      }
      for (const constraint of body.constraints ?? []) this.constraints.set(native.slotId(constraint.slot), constraint);
    }
  }
}

/**
 * The shape of each collider before a restore from bytes, by id. A peer's bytes may reuse an id for another collider,
 * which shows as a change of shape.
 */
export type ShapeAddresses = ReadonlyMap<number, number> | null;

export function shapeAddressesOf(world: World, wrappers: WrapperMap): ShapeAddresses {
  return new Map(Array.from(wrappers.attachments, ([id, { slot }]) => [id, native.colliderRead(world.address, slot)]));
}

function idsOf(world: Pointer<"km_world">, kind: ValueOf<typeof HANDLE_KIND>): number[] {
  const ids = [];
  for (let id = 0; (id = native.nextId(world, kind, id));) ids.push(id);
  return ids;
}

function reconcileColliders(world: World, body: Body, saved: WrapperMap, shapes: ShapeAddresses): void {
  const { address, registry, stepCount } = world;
  const before = [...body.attachments];
  let count = 0;
  let same = true;
  body.attachments.clear();
  for (let id = 0; (id = native.colliderNext(address, body.state.slot, id)); count++) {
    const known = saved.attachments.get(id);
    const fits = known?.body === body && (!shapes || shapes.get(id) === native.colliderRead(address, known.slot));
    const attachment = fits ? known : registry.wrap(body, id);
    same &&= attachment === before[count];
    if (attachment.collider.attachments.has(attachment)) body.attachments.add(attachment);
    else registry.link(attachment);
    attachment.createdAtStep = Math.min(attachment.createdAtStep, stepCount - 1);
    native.slotAssign(address, HANDLE_KIND.collider, attachment.slot, id);
    if (attachment.collider.readDefinition(native.colliderRead(address, attachment.slot))) registry.markChanged();
  }
  if (same && count === before.length) return;
  for (const attachment of before) if (!body.attachments.has(attachment)) registry.unlink(attachment);
  body.adoptColliders();
}

function reconcileBodies(world: World, current: WrapperMap, saved: WrapperMap, shapes: ShapeAddresses): void {
  const { address, registry } = world;
  const ids = idsOf(address, HANDLE_KIND.body);
  const bodies = ids.map((id) => {
    const body = saved.bodies.get(id);
    return body && (body.world ?? world) === world ? body : new Body();
  });
  const staying = new Set(bodies.filter((body, i) => current.bodies.get(ids[i]) === body));
  for (const body of registry.bodies) if (!staying.has(body)) registry.unregister(body);
  bodies.forEach((body, i) => {
    if (!body.world) {
      body.state.slot = world.slots.allocate(body);
      registry.register(body);
    }
    native.slotAssign(address, HANDLE_KIND.body, body.state.slot, ids[i]);
    reconcileColliders(world, body, saved, shapes);
  });
}

function jointFor(world: World, id: number, known: Constraint | undefined): Constraint {
  const [bodyA, bodyB] = bodiesOfJoint(world, id);
  return known instanceof Joint && known.bodyA === bodyA && known.bodyB === bodyB
    ? known
    : new Joint({ type: typeOfJoint(world.address, id), bodyA, bodyB });
}

function vehicleFor(world: World, id: number, body: Body, known: Constraint | undefined): Constraint {
  native.vehicleRead(world.address, id);
  const {
    [VEHICLE_DEF.wheelCount]: length,
    [VEHICLE_DEF.collisionGroups]: collisionGroups,
    [VEHICLE_DEF.collidesWith]: collidesWith,
  } = io();
  if (known instanceof Vehicle && known.body === body && known.wheels.length === length) return known;
  const wheels = Array.from({ length }, () => ({ position: { x: 0, y: 0, z: 0 } }));
  return new Vehicle({ body, wheels, collisionGroups, collidesWith });
}

function reconcileConstraints(world: World, current: WrapperMap, saved: WrapperMap): void {
  const { address } = world;
  const found = new Map<Constraint, number>();
  for (const id of idsOf(address, HANDLE_KIND.joint)) found.set(jointFor(world, id, saved.constraints.get(id)), id);
  for (const body of world.registry.bodies) {
    const id = native.nextId(address, HANDLE_KIND.vehicle, body.id);
    if (id) found.set(vehicleFor(world, id, body, saved.constraints.get(id)), id);
  }
  for (const constraint of current.constraints.values()) if (!found.has(constraint)) constraint.onRemoved();
  for (const [constraint, id] of found) {
    if (!constraint.world) {
      constraint.slot = world.slots.allocate(constraint);
      constraint.onAdded(world);
    }
    if (native.slotId(constraint.slot) !== id) world.registry.markChanged();
    native.slotAssign(
      address,
      constraint instanceof Joint ? HANDLE_KIND.joint : HANDLE_KIND.vehicle,
      constraint.slot,
      id,
    );
    constraint.read(address);
  }
}

/**
 * `current` holds the wrappers from before the native world was restored, and `saved` those to reuse where they fit.
 */
export function reconcileWrappers(world: World, current: WrapperMap, saved: WrapperMap, shapes: ShapeAddresses): void {
  reconcileBodies(world, current, saved, shapes);
  reconcileConstraints(world, current, saved);
}

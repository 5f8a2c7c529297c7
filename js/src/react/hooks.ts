// The hooks of components inside <Physics>.
import { useEffect, useState } from "react";
import type { Object3D } from "three";

import { Player, type PlayerOptions } from "../query/player.js";
import type { ScenePhysics } from "../scene/scene-physics.js";
import type { Body } from "../world/body.js";
import type { ContactEvent, EventType, JointEvent, Listener } from "../world/events.js";
import type { StepHook } from "../world/step-hooks.js";
import type { World } from "../world/world.js";
import { type Vector3Prop, toVector } from "./physics.js";
import { useSession } from "./session.js";
import { useLatest } from "./use-latest.js";

export interface ObjectRef {
  readonly current: Object3D | null;
}

export function useWorld(): World {
  return useSession("useWorld").world;
}

export function useScenePhysics(): ScenePhysics {
  return useSession("useScenePhysics").physics;
}

/** The body of an object, or of one of its instances; null until it has one. The component renders when that changes. */
export function useBody(object: ObjectRef, instance = 0): Body | null {
  const session = useSession("useBody");
  const [body, setBody] = useState<Body | null>(null);
  useEffect(() => {
    let seen: Body | null | undefined;
    const watch = () => {
      const now = object.current && session.physics.getBody(object.current, instance);
      if (now !== seen) setBody((seen = now));
    };
    session.refresh();
    watch();
    session.watchers.add(watch);
    return () => void session.watchers.delete(watch);
  }, [session, object, instance]);
  return body;
}

/** Listens for the world's events; or with `object`, for those in which one of its bodies is either side. */
export function usePhysicsEvent(type: EventType, listener: Listener<ContactEvent>, object?: ObjectRef): void;
export function usePhysicsEvent(type: "jointbreak", listener: Listener<JointEvent>): void;
export function usePhysicsEvent(type: EventType | "jointbreak", listener: Listener<never>, object?: ObjectRef): void {
  const { world } = useSession("usePhysicsEvent");
  const latest = useLatest(listener as Listener<ContactEvent>);
  useEffect(() => {
    const concerns = ({ bodyA, bodyB }: ContactEvent) =>
      !object || (object.current && (bodyA.object === object.current || bodyB.object === object.current));
    const listen = (event: ContactEvent) => void (concerns(event) && latest.current(event));
    world.addEventListener(type as EventType, listen);
    return () => world.removeEventListener(type, listen);
  }, [world, type, object, latest]);
}

/** Runs a function before each fixed step, as `world.addStepHook` does. */
export function useStep(hook: StepHook): void {
  const { world } = useSession("useStep");
  const latest = useLatest(hook);
  useEffect(() => world.addStepHook((timeStep) => latest.current(timeStep)), [world, latest]);
}

export interface UsePlayerOptions extends Omit<PlayerOptions, "scene" | "world" | "object" | "position"> {
  /** The avatar. */
  object?: ObjectRef;
  /** Where the player starts. */
  position?: Vector3Prop;
}

/**
 * A player that walks on the children of <Physics>; null until it is made. Move it in `useFrame`. Other options, or hot
 * reloading, make a new one where the last stood.
 */
export function usePlayer({ object, position, ...options }: UsePlayerOptions = {}): Player | null {
  const session = useSession("usePlayer");
  const [player, setPlayer] = useState<Player | null>(null);
  const [start] = useState({ position });
  const settings = JSON.stringify(options);
  useEffect(() => {
    const made = new Player({
      autoUpdate: "frame",
      ...(JSON.parse(settings) as PlayerOptions),
      scene: session.root,
      world: session.world,
      object: object?.current ?? undefined,
      position: start.position && toVector(start.position),
    });
    setPlayer(made);
    return () => {
      start.position = made.position.clone();
      setPlayer(null);
      retire(made);
    };
  }, [session, object, settings, start]);
  return player;
}

// A frame may still come before the render that drops a player, and must not throw.
function retire(player: Player): void {
  player.remove();
  player.move = player.jump = () => undefined;
}

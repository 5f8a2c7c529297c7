// <Physics>, which owns a world and keeps a live scene of its children in it.
import { useFrame } from "@react-three/fiber";
import { type ReactElement, type ReactNode, createElement, useEffect, useRef, useState } from "react";
import type { Group, Vector3Like } from "three";

import { type WarningHandler, warnOnConsole } from "../runtime/warnings.js";
import { DEFAULT_GRAVITY, type WorldOptions } from "../world/world.js";
import { Session, SessionContext } from "./session.js";
import { useLatest } from "./use-latest.js";

/** A vector as three.js has it, or as React Three Fiber writes it. */
export type Vector3Prop = Vector3Like | readonly [number, number, number];

export const toVector = (value: Vector3Prop): Vector3Like =>
  "x" in value ? value : { x: value[0], y: value[1], z: value[2] };

/** `gravity`, `paused` and `onWarning` may change. The rest are read once; a new `key` makes a new world. */
export interface PhysicsProps extends Omit<WorldOptions, "gravity"> {
  gravity?: Vector3Prop;
  /** Time stands still, though bodies still come and go; default false. */
  paused?: boolean;
  /** Every mesh that is part of no marked object is a static body; default false. */
  scenery?: boolean;
  onWarning?: WarningHandler;
  children?: ReactNode;
}

/** Below 0, so that the world moves before the game's own `useFrame`s, and rendering is left to the canvas. */
const PRIORITY = -1;

/** Gives each child that has `userData.physics` a body for as long as it is mounted, and updates the world each frame. */
export function Physics({ children, gravity, paused = false, ...props }: PhysicsProps): ReactElement {
  const group = useRef<Group>(null);
  const held = useRef<Session | null>(null);
  const [session, setSession] = useState<Session | null>(null);
  const latest = useLatest(props);

  useEffect(() => {
    if (!held.current || held.current.isDisposed) {
      const { scenery = false, timeStep, maxSteps, hitSpeed, sleep } = latest.current;
      const warn: WarningHandler = (message, code) => (latest.current.onWarning ?? warnOnConsole)(message, code);
      held.current = new Session(group.current as Group, { timeStep, maxSteps, hitSpeed, sleep }, scenery, warn);
    }
    setSession(held.current);
    return held.current.hold(() => setSession(null));
  }, [latest]);

  const { x, y, z } = toVector(gravity ?? DEFAULT_GRAVITY);
  useEffect(() => {
    if (held.current) held.current.world.gravity = { x, y, z };
  }, [x, y, z]);

  useFrame((_, seconds) => held.current?.update(paused ? 0 : seconds), PRIORITY);

  const content = session && createElement(SessionContext.Provider, { value: session }, children);
  return createElement("group", { ref: group, name: "Physics" }, content);
}

// React Three Fiber: crates that are mounted and unmounted, a player with an avatar, and a ball on a spring.
import { Canvas, useFrame } from "@react-three/fiber";
import { Physics, useBody, usePhysicsEvent, usePlayer, useStep } from "kinemesh/react";
import { useEffect, useRef, useState } from "react";
import type { Group, Mesh } from "three";

function Crate({ id, onLanding }: { id: number; onLanding: () => void }) {
  const mesh = useRef<Mesh>(null);
  const body = useBody(mesh);
  const [hasLanded, setHasLanded] = useState(false);
  usePhysicsEvent(
    "contactbegin",
    () => {
      if (!hasLanded) onLanding();
      setHasLanded(true);
    },
    mesh,
  );
  return (
    <mesh
      ref={mesh}
      castShadow
      position={[1.3 * (id % 4) - 2, 3 + Math.floor(id / 4), -1]}
      userData={{ physics: { mass: 10 } }}
      onClick={() => body?.applyImpulse({ x: 0, y: 50, z: 0 })}
    >
      <boxGeometry args={[0.8, 0.8, 0.8]} />
      <meshLambertMaterial color={hasLanded ? "#c8874a" : "#f0d9b8"} />
    </mesh>
  );
}

/** A ball that a spring holds in the air. The force is worked out for each step, so the frame rate does not matter. */
function Balloon() {
  const mesh = useRef<Mesh>(null);
  const body = useBody(mesh);
  useStep(() => body?.applyForce(body.position.clone().sub({ x: 4, y: 1.2, z: 1 }).multiplyScalar(-20)));
  return (
    <mesh
      ref={mesh}
      castShadow
      position={[4, 3, 1]}
      userData={{ physics: { mass: 1, gravityScale: 0, linearDamping: 1 } }}
    >
      <sphereGeometry args={[0.5]} />
      <meshLambertMaterial color="#d9534f" />
    </mesh>
  );
}

/** The codes of the keys that are held down. */
function useKeys(): ReadonlySet<string> {
  const [keys] = useState(() => new Set<string>());
  useEffect(() => {
    const listening = new AbortController();
    addEventListener("keydown", ({ code }) => keys.add(code), listening);
    addEventListener("keyup", ({ code }) => keys.delete(code), listening);
    return () => listening.abort();
  }, [keys]);
  return keys;
}

const START: [number, number, number] = [0, 0, 2];
const LOWEST_Y = -20;

function Hero({ onMove }: { onMove: (x: number) => void }) {
  const avatar = useRef<Group>(null);
  const player = usePlayer({ object: avatar, position: START, pushes: true });
  const keys = useKeys();
  useFrame((_, seconds) => {
    if (!player) return;
    if (player.position.y < LOWEST_Y) {
      player.position.set(...START);
      player.momentum.set(0, 0, 0);
    }
    const speed = (more: string, less: string) => 4 * (Number(keys.has(more)) - Number(keys.has(less)));
    if (keys.has("Space")) player.jump(5);
    player.move({ x: speed("KeyD", "KeyA"), y: 0, z: speed("KeyS", "KeyW") }, Math.min(seconds, 0.1));
    onMove(Math.round(player.position.x));
  });
  return (
    <group ref={avatar}>
      <mesh castShadow position-y={0.9}>
        <capsuleGeometry args={[0.3, 1.2]} />
        <meshLambertMaterial color="#3d7dca" />
      </mesh>
    </group>
  );
}

function Yard() {
  const walls = [-7, 7].flatMap((side) => [
    { x: side, z: 0, width: 0.4, depth: 14 },
    { x: 0, z: side, width: 14, depth: 0.4 },
  ]);
  return (
    <group userData={{ physics: {} }}>
      <mesh receiveShadow position-y={-0.5}>
        <boxGeometry args={[14, 1, 14]} />
        <meshLambertMaterial color="#9db58a" />
      </mesh>
      {walls.map(({ x, z, width, depth }, i) => (
        <mesh key={i} position={[x, 0.7, z]}>
          <boxGeometry args={[width, 1.4, depth]} />
          <meshLambertMaterial color="#b8bec6" />
        </mesh>
      ))}
    </group>
  );
}

export function App() {
  const [count, setCount] = useState(3);
  const [landed, setLanded] = useState(0);
  const [x, setX] = useState(0);
  return (
    <>
      <Canvas shadows camera={{ position: [0, 11, 13], fov: 45 }}>
        <hemisphereLight intensity={1.4} />
        <directionalLight castShadow position={[4, 9, 3]} intensity={2} />
        <Physics>
          <Yard />
          <Hero onMove={setX} />
          <Balloon />
          {Array.from({ length: count }, (_, id) => (
            <Crate key={id} id={id} onLanding={() => setLanded((before) => before + 1)} />
          ))}
        </Physics>
      </Canvas>
      <aside>
        <h1>React</h1>
        <p>W, A, S and D walk, and space jumps. Click a crate to toss it.</p>
        <p>
          <button onClick={() => setCount(count + 1)}>Add a crate</button>{" "}
          <button onClick={() => setCount(0)}>Clear</button>
        </p>
        <p role="status">
          Landings: {landed}. The player is at x = {x}.
        </p>
      </aside>
    </>
  );
}

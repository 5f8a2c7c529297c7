"""Builds scenes in Blender, and runs them there and in Kinemesh. Every vector here is in Blender's axes."""
import json
import math
import os
import subprocess
import tempfile
import unittest
from typing import Any, NamedTuple, Sequence

import bpy
from bpy.types import Object
from mathutils import Quaternion, Vector

FPS = 30


class Pose(NamedTuple):
    position: Vector
    rotation: Quaternion


def from_gltf(vector: Sequence[float]) -> Vector:
    return Vector((vector[0], -vector[2], vector[1]))


def choose(*objects: Object) -> None:
    """Selects the objects, and makes the last one active."""
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[-1]


def configure(settings: Any, **values: Any) -> None:
    for key, value in values.items():
        setattr(settings, key, value)


def added(name: str, **transform: Any) -> Object:
    configure(bpy.context.object, name=name, **transform)
    bpy.context.view_layer.update()
    return bpy.context.object


def box(name: str, location: Sequence[float] = (0, 0, 0), **transform: Any) -> Object:
    bpy.ops.mesh.primitive_cube_add(size=1)
    return added(name, location=location, **transform)


def floor() -> Object:
    return box("Floor", (0, 0, -0.5), scale=(40, 40, 1))


def empty(name: str, location: Sequence[float] = (0, 0, 0), **transform: Any) -> Object:
    bpy.ops.object.empty_add()
    return added(name, location=location, **transform)


def mark(obj: Object, **values: Any) -> Object:
    """Adds physics and sets fields, as the panel does."""
    choose(obj)
    bpy.ops.kinemesh.add_physics()
    set_fields(obj, "body", **values)
    return obj


def set_fields(obj: Object, scope: str, **values: Any) -> None:
    for key, value in values.items():
        bpy.ops.kinemesh.add_field(field=f"kinemesh_{scope}_{key}")
        setattr(obj, f"kinemesh_{scope}_{key}", value)


def rigid(obj: Object, **settings: Any) -> Object:
    choose(obj)
    bpy.ops.rigidbody.object_add()
    configure(obj.rigid_body, **{"collision_shape": "BOX", **settings})
    return obj


def constrain(holder: Object, kind: str, first: Object, second: Object, **settings: Any) -> Object:
    choose(holder)
    bpy.ops.rigidbody.constraint_add(type=kind)
    configure(holder.rigid_body_constraint, object1=first, object2=second, **settings)
    return holder


def stored(obj: Object) -> Any:
    return json.loads(obj["physics"])


def listed(level: str) -> list[tuple[str, str]]:
    """The subject and text of each finding of one level."""
    return [(found.subject, found.text) for found in bpy.context.window_manager.kinemesh.findings
            if found.level == level]


def run_in_blender(seconds: float) -> dict[str, Pose]:
    """Each object's pose after Blender's own simulation."""
    scene = bpy.context.scene
    for frame in range(1, round(seconds * FPS) + 2):
        scene.frame_set(frame)
    return {obj.name: Pose(*obj.matrix_world.decompose()[:2]) for obj in scene.objects}


class SceneTest(unittest.TestCase):
    def setUp(self) -> None:
        self.start_afresh()
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = folder.name

    def start_afresh(self) -> None:
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.context.scene.render.fps = FPS

    def ask(self, verb: str, *flags: str) -> dict[str, Any]:
        """Exports through the add-on, and gives the command line's bodies by name."""
        path = os.path.join(self.folder, "scene.glb")
        bpy.ops.kinemesh.export(filepath=path)
        x, y, z = bpy.context.scene.gravity
        words = [os.environ["KINEMESH"], verb, path, "--gravity", f"{x},{z},{-y}", *flags, "--json"]
        answer = json.loads(subprocess.run(words, check=True, capture_output=True).stdout)
        self.assertEqual(answer["warnings"], [])
        return {body["name"]: body for body in answer["bodies"]}

    def run_in_kinemesh(self, seconds: float) -> dict[str, Pose]:
        return {name: Pose(from_gltf(body["position"]),
                           Quaternion((body["quaternion"][3], *from_gltf(body["quaternion"]))))
                for name, body in self.ask("run", "--seconds", str(seconds)).items()}

    def assert_near(self, actual: Sequence[float], expected: Sequence[float], metres: float = 1e-4) -> None:
        self.assertLess(math.dist(actual, expected), metres, f"{tuple(actual)} is not {tuple(expected)}")

    def assert_turned(self, actual: Quaternion, expected: Quaternion, radians: float = 0.02) -> None:
        self.assertLess(2 * math.acos(min(1, abs(actual.dot(expected)))), radians, f"{actual} is not {expected}")

    def assert_as_in_blender(self, name: str, seconds: float, metres: float = 0.03, radians: float = 0.03) -> Pose:
        """Converts the scene where Blender's simulation ends, and compares the two. Returns Kinemesh's pose."""
        expected = run_in_blender(seconds)[name]
        bpy.ops.kinemesh.convert()
        actual = self.run_in_kinemesh(seconds)[name]
        self.assert_near(actual.position, expected.position, metres)
        self.assert_turned(actual.rotation, expected.rotation, radians)
        return actual

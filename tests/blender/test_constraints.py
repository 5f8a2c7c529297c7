"""Converting each kind of constraint, with Blender's own simulation as the oracle."""
from itertools import product
from typing import Any, Iterator, Sequence

import bpy
from bpy.types import Object
from mathutils import Euler, Quaternion, Vector
from support import Pose, SceneTest, box, choose, constrain, empty, rigid, run_in_blender

PIVOT = Vector((1, 2, 3))
FRAME = Euler((0.4, -0.7, 1.1)).to_quaternion()
TILT = Euler((-0.9, 0.3, 0.5)).to_quaternion()
UNIT = {"x": Vector((1, 0, 0)), "y": Vector((0, 1, 0)), "z": Vector((0, 0, 1))}


def limits(axis: str, lower: float, upper: float) -> dict[str, Any]:
    return {f"use_limit_{axis}": True, f"limit_{axis}_lower": lower, f"limit_{axis}_upper": upper}


def locked_but(*free: str) -> dict[str, Any]:
    axes = [f"{kind}_{letter}" for kind in ("lin", "ang") for letter in "xyz"]
    return {key: value for axis in axes if axis not in free for key, value in limits(axis, 0, 0).items()}


class Constraints(SceneTest):
    """A tilted, stretched arm hangs from a post. Offsets and gravity are in the constraint's own tilted axes."""

    def each(self, *cases: Any) -> Iterator[Any]:
        for case in cases:
            self.start_afresh()
            yield case

    def hang(self, kind: str, offset: Sequence[float], gravity: Sequence[float], damping: float = 0.9,
             **settings: Any) -> Object:
        bpy.context.scene.gravity = FRAME @ Vector(gravity)
        self.post = rigid(box("Post", (9, 9, 9), rotation_euler=(1, 2, 3)), type="PASSIVE")
        self.arm = rigid(box("Arm", PIVOT + FRAME @ Vector(offset), rotation_euler=TILT.to_euler(),
                             scale=(0.5, 0.8, 0.3)), mass=2, linear_damping=damping, angular_damping=damping)
        return self.join(kind, **settings)

    def join(self, kind: str, **settings: Any) -> Object:
        return constrain(empty(kind, PIVOT, rotation_euler=FRAME.to_euler()), kind, self.post, self.arm, **settings)

    def outcome(self, seconds: float, **tolerances: float) -> Pose:
        """Where the arm ends in both engines, and how far it has turned, in the constraint's axes."""
        pose = self.assert_as_in_blender("Arm", seconds, **tolerances)
        return Pose(FRAME.inverted() @ (pose.position - PIVOT),
                    FRAME.inverted() @ pose.rotation @ TILT.inverted() @ FRAME)

    def test_fixed(self) -> None:
        self.hang("FIXED", (1, 0, 0), (0, 5, 5))
        self.assert_near(self.outcome(1).position, (1, 0, 0), 0.01)

    def test_point(self) -> None:
        self.hang("POINT", (1, 0, 0), (0, 3, 4))
        # Blender's inertia ignores an object's scale, which would change the swing.
        choose(self.arm)
        bpy.ops.object.transform_apply(location=False, rotation=False)
        position = self.outcome(1).position
        self.assertAlmostEqual(position.length, 1, delta=0.01)
        self.assertLess(position.x, 0.5)

    def test_hinge_limits(self) -> None:
        for pull, angle in self.each((9, 0.3), (-9, -0.8)):
            with self.subTest(pull):
                self.hang("HINGE", (1, 0, 0), (0, pull, 3), **limits("ang_z", -0.3, 0.8))
                self.assert_turned(self.outcome(2).rotation, Quaternion(UNIT["z"], angle))

    def test_a_mirrored_body_has_the_same_joint(self) -> None:
        turned = Quaternion(UNIT["z"], 0.3) @ UNIT["x"]
        cases = {"HINGE": turned, "SLIDER": (1.5, 0, 0), "GENERIC": turned + 0.5 * UNIT["x"]}
        for kind, mirror in self.each(*product(cases, ((-1, 1, 1), (1, -1, 1), (-1, -1, -1)))):
            with self.subTest(kind=kind, mirror=mirror):
                self.hang(kind, (1, 0, 0), (9, 9, 3),
                          **{**locked_but(), **limits("ang_z", -0.3, 0.8), **limits("lin_x", -1, 0.5)})
                self.arm.scale *= Vector(mirror)
                bpy.ops.kinemesh.convert()
                position = self.run_in_kinemesh(2)["Arm"].position
                self.assert_near(FRAME.inverted() @ (position - PIVOT), cases[kind], 0.01)

    def test_a_motor_drives_a_mirrored_body_the_same_way(self) -> None:
        self.hang("MOTOR", (0, 0, 0), (0, 0, 0), damping=0, use_motor_lin=True, motor_lin_max_impulse=1000)
        self.arm.scale.y *= -1
        bpy.ops.kinemesh.convert()
        for poses in (run_in_blender(1), self.run_in_kinemesh(1)):
            self.assert_near(poses["Arm"].position, PIVOT - FRAME @ UNIT["x"], 0.03)

    def test_a_body_under_a_turned_and_scaled_parent(self) -> None:
        self.hang("HINGE", (1, 0, 0), (0, 9, 3), **limits("ang_z", -0.3, 0.8))
        pose = self.arm.matrix_world.copy()
        self.arm.parent = empty("Group", (3, 0, 1), rotation_euler=(1, 0, 2), scale=(2, 2, 2))
        self.arm.matrix_world = pose
        self.assert_turned(self.outcome(2).rotation, Quaternion(UNIT["z"], 0.3))

    def test_a_hinge_whose_first_object_moves(self) -> None:
        constraint = self.hang("HINGE", (1, 0, 0), (0, 9, 3), **limits("ang_z", -0.3, 0.8)).rigid_body_constraint
        constraint.object1, constraint.object2 = self.arm, self.post
        self.assert_turned(self.outcome(2).rotation, Quaternion(UNIT["z"], 0.8))

    def test_slider_limits(self) -> None:
        for pull, travel in self.each((9, 1.5), (-9, -0.5)):
            with self.subTest(pull):
                self.hang("SLIDER", (0, 0, 0), (pull, 2, 3), **limits("lin_x", -0.5, 1.5))
                self.assert_near(self.outcome(3).position, (travel, 0, 0), 0.01)

    def test_piston_limits(self) -> None:
        for pull, travel, angle in self.each((9, 1.5, 0.8), (-9, -0.5, -0.3)):
            with self.subTest(pull):
                self.hang("PISTON", (0, 0.5, 0), (pull, 0, pull), **limits("lin_x", -0.5, 1.5),
                          **limits("ang_x", -0.3, 0.8))
                pose = self.outcome(3)
                self.assertAlmostEqual(pose.position.x, travel, delta=0.01)
                self.assert_turned(pose.rotation, Quaternion(UNIT["x"], angle))

    def test_generic_linear_limits(self) -> None:
        for pull, end in self.each((9, (0.2, 0.4, 0.6)), (-9, (-0.1, -0.3, -0.5))):
            with self.subTest(pull):
                self.hang("GENERIC", (0, 0, 0), (pull, pull, pull), **{
                    **locked_but(), **limits("lin_x", -0.1, 0.2), **limits("lin_y", -0.3, 0.4),
                    **limits("lin_z", -0.5, 0.6)})
                self.assert_near(self.outcome(2).position, end, 0.01)

    def test_generic_angular_limits(self) -> None:
        turns = ("xyz", "yzx", "zxy")
        for kind, (about, arm, pull) in self.each(*product(("GENERIC", "GENERIC_SPRING"), turns)):
            with self.subTest(kind=kind, about=about):
                self.hang(kind, UNIT[arm], 9 * UNIT[pull], **{**locked_but(), **limits(f"ang_{about}", -0.3, 0.8)})
                self.assert_turned(self.outcome(2).rotation, Quaternion(UNIT[about], 0.3))

    def test_limits_the_wrong_way_round_leave_an_axis_free(self) -> None:
        self.hang("GENERIC", (0, 0, 0), (0, 9, 0), **{**locked_but(), **limits("lin_y", 1, -1)})
        self.assertGreater(self.outcome(1).position.y, 2)

    def test_a_linear_spring_swings_and_settles(self) -> None:
        for seconds, stretch, within in self.each((0.5, 0.58, 0.05), (6, 2 * 9 / 50, 0.01)):
            with self.subTest(seconds):
                self.hang("GENERIC_SPRING", (0, 0, 0), (0, 9, 0), damping=0, use_spring_y=True,
                          spring_stiffness_y=50, spring_damping_y=3, **locked_but("lin_y"))
                self.assertAlmostEqual(self.outcome(seconds).position.y, stretch, delta=within)

    def test_an_angular_spring_holds_its_load(self) -> None:
        self.hang("GENERIC_SPRING", (1, 0, 0), (0, 5, 0), use_spring_ang_z=True, spring_stiffness_ang_z=40,
                  spring_damping_ang_z=5, **locked_but("ang_z"))
        self.assert_turned(self.outcome(4).rotation, Quaternion(UNIT["z"], 0.243))

    def test_a_motor_turns_an_axle(self) -> None:
        self.hang("GENERIC", (0, 0, 0), (0, 0, 9), **locked_but("ang_x"))
        self.join("MOTOR", use_motor_ang=True, motor_ang_target_velocity=1.5, motor_ang_max_impulse=100)
        self.assert_turned(self.outcome(1).rotation, Quaternion(UNIT["x"], -1.5), 0.03)

    def test_a_motor_keeps_turning_a_hinge(self) -> None:
        hinge = self.hang("HINGE", (0, 0, 0), (0, 0, 9), damping=0)
        hinge.rotation_euler = (FRAME @ UNIT["z"].rotation_difference(UNIT["x"])).to_euler()
        self.join("MOTOR", use_motor_ang=True, motor_ang_target_velocity=4, motor_ang_max_impulse=100)
        self.assert_turned(self.outcome(4, radians=0.1).rotation, Quaternion(UNIT["x"], -16), 0.1)

    def test_a_motor_drives_a_slider_up_to_its_impulse(self) -> None:
        for impulse, travel in self.each((1000, -2), (3, -3 / 2 / 2)):
            with self.subTest(impulse):
                self.hang("SLIDER", (0, 0, 0), (0, 0, 9), damping=0)
                self.join("MOTOR", use_motor_lin=True, motor_lin_target_velocity=2, motor_lin_max_impulse=impulse)
                self.assert_near(self.outcome(1).position, (travel, 0, 0), 0.03)

    def test_breaking(self) -> None:
        weight_per_substep = 2 * 9 / 300
        for strength, fall in self.each((1.3, 0), (0.7, 4.5)):
            with self.subTest(strength):
                self.hang("FIXED", (0, 0, 0), (9, 0, 0), damping=0, use_breaking=True,
                          breaking_threshold=strength * weight_per_substep)
                self.assert_near(self.outcome(1, metres=0.2).position, (fall, 0, 0), 0.2)

    def test_disable_collisions(self) -> None:
        for disabled, height in self.each((False, 1), (True, -2)):
            with self.subTest(disabled):
                post, arm = rigid(box("Post"), type="PASSIVE"), rigid(box("Arm", (0, 0, 2)))
                constrain(empty("Rail"), "GENERIC", post, arm, disable_collisions=disabled,
                          **{**locked_but(), **limits("lin_z", -4, 0)})
                self.assertAlmostEqual(self.assert_as_in_blender("Arm", 2).position.z, height, delta=0.02)

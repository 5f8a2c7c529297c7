"""Turns a rigid-body constraint into a joint, on the constraint's second object and to its first."""
from typing import Iterator, Optional

from bpy.types import Object, RigidBodyConstraint, Scene
from mathutils import Vector

from .axes import rotation_to_gltf, rounded, vector_to_gltf
from .convert_body import body_of
from .markup import Group

TYPES = {"FIXED": "fixed", "POINT": "ball", "HINGE": "hinge", "SLIDER": "slider"}
# Each of Blender's axes, as a joint's axis and the sign between the two. Y is glTF's -Z.
AXES = {"lin_x": ("x", 1), "lin_y": ("z", -1), "lin_z": ("y", 1),
        "ang_x": ("turnX", 1), "ang_y": ("turnZ", -1), "ang_z": ("turnY", 1)}


def obstacle_to(constraint: RigidBodyConstraint) -> Optional[str]:
    """Why the constraint makes no joint, if it makes none."""
    ends = (constraint.object1, constraint.object2)
    if not constraint.enabled:
        return "The constraint is disabled, so it makes no joint"
    if not all(end and end.rigid_body for end in ends):
        return "The constraint lacks two rigid bodies, so it makes no joint"
    if body_of(ends[0]) == body_of(ends[1]):
        return "Both ends of the constraint are on one body, so it makes no joint"
    if body_of(ends[1]).matrix_world.determinant() == 0:
        return "The constraint's second object has a scale of zero, so it makes no joint"
    return None


def joint_of(holder: Object, scene: Scene) -> Group:
    """The joint for the constraint that an object holds, at that object's place and in its axes."""
    constraint = holder.rigid_body_constraint
    pose = body_of(constraint.object2).matrix_world
    frame = pose.decompose()[1].inverted() @ holder.matrix_world.decompose()[1]
    kind = constraint.type
    joint: Group = {"type": TYPES.get(kind, "sixAxis"),
                    "to": body_of(constraint.object1).name,
                    "anchor": vector_to_gltf(pose.inverted() @ holder.matrix_world.translation)}
    if kind == "HINGE":
        joint.update(axis=vector_to_gltf(frame @ Vector((0, 0, 1))), **_limits(constraint, "ang_z"))
    elif kind == "SLIDER":
        joint.update(axis=vector_to_gltf(frame @ Vector((1, 0, 0))), **_limits(constraint, "lin_x"))
    elif joint["type"] == "sixAxis":
        settings = {AXES[axis][0]: _axis(constraint, axis) for axis in AXES}
        joint.update(quaternion=rotation_to_gltf(frame), axes={name: axis for name, axis in settings.items() if axis})
    if constraint.use_breaking:
        joint["breakForce"] = joint["breakTorque"] = _breaking_force(constraint, scene)
    joint["collide"] = not constraint.disable_collisions
    return joint


def losses_of(constraint: RigidBodyConstraint) -> Iterator[str]:
    """A sentence for each setting that the joint does not carry over."""
    if constraint.use_override_solver_iterations:
        yield "Override Iterations has no equivalent: Kinemesh solves all joints together"
    if constraint.type == "GENERIC_SPRING" and constraint.spring_type == "SPRING1":
        yield "The damping of a Blender 2.7 spring has no equivalent, so its number is taken as N s/m"


def _breaking_force(constraint: RigidBodyConstraint, scene: Scene) -> float:
    """Blender's threshold is an impulse in one substep."""
    world = scene.rigidbody_world
    substeps_per_second = scene.render.fps / scene.render.fps_base * world.substeps_per_frame / (world.time_scale or 1)
    return rounded(constraint.breaking_threshold * substeps_per_second)


def _sign(constraint: RigidBodyConstraint, axis: str) -> int:
    """The joint's direction along one of the constraint's axes. A mirrored body reverses travel, but not turns."""
    is_reversed = axis.startswith("lin") and body_of(constraint.object2).matrix_world.is_negative
    return -AXES[axis][1] if is_reversed else AXES[axis][1]


def _axis(constraint: RigidBodyConstraint, axis: str) -> Group:
    if constraint.type == "MOTOR":
        return _motor(constraint, axis) if axis.endswith("x") else {}
    if constraint.type == "PISTON" and not axis.endswith("x"):
        return {"min": 0, "max": 0}
    return {**_limits(constraint, axis), **(_spring(constraint, axis) if constraint.type == "GENERIC_SPRING" else {})}


def _limits(constraint: RigidBodyConstraint, axis: str) -> Group:
    lower, upper = (getattr(constraint, f"limit_{axis}_{end}") for end in ("lower", "upper"))
    # Blender leaves an axis free if its limits are the wrong way round.
    if not getattr(constraint, f"use_limit_{axis}") or lower > upper:
        return {}
    # Blender measures angles clockwise, except for a piston's.
    sign = _sign(constraint, axis) * (-1 if axis.startswith("ang") and constraint.type != "PISTON" else 1)
    low, high = sorted(rounded(sign * limit) for limit in (lower, upper))
    return {"min": low, "max": high}


def _spring(constraint: RigidBodyConstraint, axis: str) -> Group:
    """Blender's spring pulls to the starting pose within the limits, as a joint's position motor does."""
    suffix = axis.removeprefix("lin_")
    if not getattr(constraint, f"use_spring_{suffix}"):
        return {}
    spring = {key: rounded(getattr(constraint, f"spring_{key}_{suffix}")) for key in ("stiffness", "damping")}
    return {"motor": {"position": 0, "spring": spring}}


def _motor(constraint: RigidBodyConstraint, axis: str) -> Group:
    """Blender's motor drives the second object backwards, and its Max Impulse acts as a force."""
    motor = "motor_" + axis.removesuffix("_x")
    if not getattr(constraint, f"use_{motor}"):
        return {}
    return {"motor": {"speed": rounded(-_sign(constraint, axis) * getattr(constraint, f"{motor}_target_velocity")),
                      "maxForce": rounded(getattr(constraint, f"{motor}_max_impulse"))}}

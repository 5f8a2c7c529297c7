"""Turns an object's rigid-body settings into markup."""
import math
from typing import Iterator

from bpy.types import Object
from mathutils import Vector

from .axes import rounded
from .markup import Group, is_marked

# The fields that a conversion decides, whether or not it writes them.
KEYS = ("type", "mass", "centerOfMass", "linearDamping", "angularDamping", "part", "collider", "margin", "friction",
        "frictionCombine", "restitution", "restitutionCombine", "collisionGroups", "collidesWith")
PRIMITIVES = ("BOX", "SPHERE", "CAPSULE", "CYLINDER", "CONE")


def body_of(obj: Object) -> Object:
    """The object whose body this one is part of: its compound parent, or else itself."""
    parent = obj.parent
    is_part = parent and parent.rigid_body and parent.rigid_body.collision_shape == "COMPOUND"
    return body_of(parent) if is_part else obj


def is_dynamic(obj: Object) -> bool:
    settings = body_of(obj).rigid_body
    return bool(settings.type == "ACTIVE" and settings.enabled and not settings.kinematic)


def markup_of(obj: Object) -> Group:
    body = body_of(obj)
    return {**(_motion(obj) if body == obj else {"part": True}), **_collider(obj), **_surface(body)}


def losses_of(obj: Object) -> Iterator[str]:
    """A sentence for each setting that the markup does not carry over."""
    settings = obj.rigid_body
    shape = settings.collision_shape
    if settings.use_deactivation and settings.use_start_deactivated and is_dynamic(obj):
        yield "Start Deactivated has no equivalent, so it starts awake"
    if settings.use_deform and shape == "MESH":
        yield "Deforming has no equivalent, so its collider keeps its starting shape"
    if shape == "MESH" and is_dynamic(obj):
        yield "A moving body cannot be a mesh of triangles, so it is decomposed into convex parts"
    if settings.use_margin and settings.collision_margin > 0 and "margin" not in _collider(obj):
        yield "Its collision margin is left out: only a mesh collider that is not dynamic has one"
    if shape in PRIMITIVES and _is_off_centre(obj):
        yield f"Blender centres its {shape.lower()} on its origin, but Kinemesh fits it round the mesh"
    if shape not in PRIMITIVES and settings.mesh_source != "FINAL" and obj.modifiers:
        yield "Its collider is made from the exported mesh, with all its modifiers"
    if body_of(obj) != obj and (obj.matrix_local.to_scale() - Vector((1, 1, 1))).length > 0.001:
        yield "Blender ignores the scale of a compound's child, but Kinemesh takes it as it is drawn"
    for child in obj.children:
        if child.type == "MESH" and not child.rigid_body and not is_marked(child):
            yield f'Its child "{child.name}" has no rigid body, but in Kinemesh it is part of this one'


def _motion(obj: Object) -> Group:
    settings = obj.rigid_body
    if not is_dynamic(obj):
        return {"type": "kinematic" if settings.kinematic else "static"}
    # Blender's centre of mass is always the object's origin.
    return {"mass": rounded(settings.mass), "centerOfMass": [0, 0, 0],
            "linearDamping": _damping_rate(settings.linear_damping),
            "angularDamping": _damping_rate(settings.angular_damping)}


def _damping_rate(share_lost: float) -> float:
    """Blender loses this share of the velocity each second, and Kinemesh keeps exp(-rate) of it."""
    return rounded(-math.log1p(-share_lost)) if share_lost < 1 else 1000.0


def _collider(obj: Object) -> Group:
    settings = obj.rigid_body
    if settings.collision_shape != "MESH":
        words = {"CONVEX_HULL": "convex", "COMPOUND": "none"}
        return {"collider": words.get(settings.collision_shape, settings.collision_shape.lower())}
    if is_dynamic(obj):
        return {"collider": "decompose"}
    return {"collider": "mesh", **({"margin": rounded(settings.collision_margin)} if settings.use_margin else {})}


def _surface(obj: Object) -> Group:
    """Blender multiplies a pair's friction and bounciness, and lets them collide if they share a collection."""
    settings = obj.rigid_body
    mask = sum(1 << bit for bit, is_in in enumerate(settings.collision_collections) if is_in)
    return {"friction": rounded(settings.friction), "frictionCombine": "multiply",
            "restitution": rounded(settings.restitution), "restitutionCombine": "multiply",
            "collisionGroups": mask, "collidesWith": mask}


def _is_off_centre(obj: Object) -> bool:
    low, high = Vector(obj.bound_box[0]), Vector(obj.bound_box[6])
    return bool((low + high).length > 0.02 * (high - low).length)

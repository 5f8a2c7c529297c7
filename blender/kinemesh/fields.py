"""The fields that the panel offers. Their ranges and defaults are the library's business."""
from dataclasses import dataclass, replace
from typing import Any, Optional

from . import markup
from .kinds import FLAG, LOCKS, MASK, MOMENTS, NAME, NUMBER, ROTATION, VECTOR, Kind, choice, number


@dataclass(frozen=True)
class Field:
    key: str  # dotted, within the body's markup or within a joint
    label: str
    kind: Kind
    description: str
    start: Any = None  # what the widget holds when the field is added, in place of its kind's blank
    scope: str = "body"  # or "joint", or "turning" for a joint whose main axis is an angle

    @property
    def path(self) -> markup.Path:
        return tuple(self.key.split("."))

    @property
    def name(self) -> str:
        """The name of its property on an object."""
        return "_".join(("kinemesh", self.scope, *self.path))


Sections = dict[str, list[Field]]

COMBINE = choice("default", "average", "minimum", "maximum", "multiply")
COLLIDER = choice("box", "sphere", "capsule", "cylinder", "cone", "convex", "decompose", "mesh", "heightfield",
                  "plane", "none")
JOINT_TYPE = choice("fixed", "ball", "hinge", "slider", "distance", "spring", "sixAxis")

BODY: Sections = {
    "Body": [
        Field("mass", "Mass", NUMBER, "In kg", 1.0),
        Field("type", "Type", choice("dynamic", "kinematic", "static"), "How it moves, whatever its mass"),
        Field("density", "Density", NUMBER, "In kg/m³, for a dynamic body with no mass", 500.0),
        Field("centerOfMass", "Centre of Mass", VECTOR, "In the object's space"),
        Field("inertia", "Inertia", MOMENTS, "The principal moments, in kg m²"),
        Field("inertiaOrientation", "Inertia Axes", ROTATION, "The axes of the principal moments"),
        Field("part", "Part", FLAG, "It is no body, but gives colliders to the body above it"),
        Field("ragdoll", "Ragdoll", FLAG, "The bones of the skins at or under it become jointed bodies"),
    ],
    "Collider": [
        Field("collider", "Collider", COLLIDER, "The shape that is fitted round its meshes"),
        Field("tolerance", "Tolerance", NUMBER, "Metres that a decomposed part may stand off the mesh", 0.01),
        Field("exact", "Exact", FLAG, "The mesh is a model of the named shape"),
        Field("margin", "Margin", NUMBER, "Metres added to each side of a mesh collider"),
        Field("sensor", "Sensor", FLAG, "It reports overlaps and pushes nothing"),
        Field("hasInside", "Has Inside", FLAG, "A closed mesh collider has an inside"),
        Field("collisionGroups", "Groups", MASK, "The collision groups that it is in"),
        Field("collidesWith", "Collides With", MASK, "The groups that it collides with", (True,) * 32),
    ],
    "Surface": [
        Field("friction", "Friction", NUMBER, "The coefficient of friction", 1.0),
        Field("staticFriction", "Static Friction", NUMBER, "Friction while it is not sliding", 1.0),
        Field("frictionCombine", "Friction Rule", COMBINE, "How the frictions of a pair combine"),
        Field("restitution", "Restitution", NUMBER, "How much it bounces", 0.5),
        Field("restitutionCombine", "Restitution Rule", COMBINE, "How the restitutions of a pair combine"),
        Field("rollingResistance", "Rolling Resistance", NUMBER, "How much it resists rolling"),
    ],
    "Motion": [
        Field("velocity", "Velocity", VECTOR, "In m/s, at the start"),
        Field("angularVelocity", "Angular Velocity", VECTOR, "In rad/s, at the start"),
        Field("localVelocity", "Local Velocity", FLAG, "The velocities are in its own axes"),
        Field("linearDamping", "Linear Damping", NUMBER, "Per second"),
        Field("angularDamping", "Angular Damping", NUMBER, "Per second"),
        Field("gravityScale", "Gravity Scale", NUMBER, "Multiplies gravity"),
        Field("lockPosition", "Lock Position", LOCKS, "World axes that it cannot move along"),
        Field("lockRotation", "Lock Rotation", LOCKS, "World axes that it cannot turn about"),
    ],
    "Gameplay": [
        Field("surfaceVelocity", "Belt Velocity", VECTOR, "In m/s in its own axes, at which it carries things"),
        Field("oneWay", "One Way", FLAG, "It is solid only to what comes down on its top"),
        Field("oneWayTop", "One-Way Top", VECTOR, "The direction of its top, in its own axes", (0.0, 0.0, 1.0)),
        Field("fluid", "Fluid", NUMBER, "It is a volume of fluid of this density, in kg/m³", 1000.0),
        Field("flow", "Flow", VECTOR, "The fluid's velocity, in m/s in its own axes"),
    ],
}


def _spring(key: str, label: str) -> list[Field]:
    return [
        Field(f"{key}.stiffness", f"{label} Stiffness", NUMBER, "In N/m or N m/rad", 100.0),
        Field(f"{key}.damping", f"{label} Damping", NUMBER, "In N s/m or N m s/rad, beside a stiffness"),
        Field(f"{key}.frequency", f"{label} Frequency", NUMBER, "In Hz, in place of a stiffness", 1.0),
        Field(f"{key}.dampingRatio", f"{label} Damping Ratio", NUMBER, "Beside a frequency. 1 is critical", 0.5),
    ]


def _axis(prefix: str, turns: bool, sign: int = 1) -> list[Field]:
    """The fields of one axis of a joint. A sign of -1 is for Blender's Y, which is glTF's -Z."""
    position = number(sign, subtype="ANGLE" if turns else "NONE")
    low, high = ("min", "max")[::sign]
    return [
        Field(prefix + low, "Min", position, "The lower limit"),
        Field(prefix + high, "Max", position, "The upper limit"),
        *_spring(prefix + "spring", "Spring"),
        Field(prefix + "motor.speed", "Motor Speed", number(sign), "In m/s or rad/s. At 0 the motor is friction"),
        Field(prefix + "motor.position", "Motor Position", position, "The position that the motor pulls to"),
        Field(prefix + "motor.maxForce", "Motor Force", NUMBER, "The most that it gives, in N or N m", 100.0),
        *_spring(prefix + "motor.spring", "Motor"),
    ]


def _scoped(scope: str, sections: Sections) -> Sections:
    return {title: [replace(field, scope=scope) for field in fields] for title, fields in sections.items()}


JOINT = _scoped("joint", {
    "Joint": [
        Field("type", "Type", JOINT_TYPE, "The kind of joint"),
        Field("to", "To", NAME, "The other body. Without one, it is the world"),
        Field("anchor", "Anchor", VECTOR, "In the object's space"),
        Field("anchorB", "Own Anchor", VECTOR, "This object's end of a distance or spring joint, in its space"),
        Field("axis", "Axis", VECTOR, "What it turns about or slides along, in the object's axes", (0.0, 0.0, 1.0)),
        Field("quaternion", "Frame", ROTATION, "The rotation of the joint's axes, in place of Axis"),
        Field("breakForce", "Break Force", NUMBER, "In N", 1000.0),
        Field("breakTorque", "Break Torque", NUMBER, "In N m", 1000.0),
        Field("collide", "Collide", FLAG, "The two bodies collide with each other"),
    ],
    "Main Axis": _axis("", False),
    "Along X": _axis("axes.x.", False),
    "Along Y": _axis("axes.z.", False, -1),
    "Along Z": _axis("axes.y.", False),
    "About X": _axis("axes.turnX.", True),
    "About Y": _axis("axes.turnZ.", True, -1),
    "About Z": _axis("axes.turnY.", True),
    "Distance": _axis("axes.distance.", False),
    "Swing": _axis("axes.swing.", True),
})
TURNING_JOINT = {**JOINT, **_scoped("turning", {"Main Axis": _axis("", True)})}

BY_NAME = {field.name: field for sections in (BODY, JOINT, TURNING_JOINT)
           for fields in sections.values() for field in fields}


def of_joint(joint: markup.Group) -> Sections:
    kind = markup.get(joint, ("type",))
    return TURNING_JOINT if markup.same_word(kind, "hinge") or markup.same_word(kind, "ball") else JOINT


def shown(field: Field, group: markup.Group) -> Optional[Any]:
    """What the field's widget shows, or None if the field is not set or the widget cannot hold its value."""
    stored = markup.get(group, field.path)
    try:
        return None if stored is None else field.kind.show(stored)
    except ValueError:
        return None

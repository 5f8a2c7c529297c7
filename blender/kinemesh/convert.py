"""The operator that converts a scene's rigid bodies and constraints into markup."""
from typing import Iterator

from bpy.types import Context, Object, Operator, Scene

from . import convert_body, convert_constraint, findings, markup
from .findings import Entry, counted


def _losses_of_scene(scene: Scene) -> Iterator[Entry]:
    if scene.rigidbody_world.time_scale != 1:
        yield Entry("warning", "", "The rigid body world's Speed has no equivalent")
    for obj in scene.objects:
        if obj.field and obj.field.type != "NONE":
            yield Entry("warning", obj.name, "A force field has no equivalent")
        if obj.animation_data and any(path.startswith("rigid_body") for path in _animated_paths(obj)):
            yield Entry("warning", obj.name, "Only the first values of its animated rigid-body settings are kept")


def _animated_paths(obj: Object) -> list[str]:
    animation = obj.animation_data
    curves = list(animation.drivers)
    if hasattr(animation.action, "fcurves"):
        curves += animation.action.fcurves
    elif animation.action:
        # From Blender 5 an action keeps its curves only in layers.
        curves += [curve for layer in animation.action.layers for strip in layer.strips
                   for bag in strip.channelbags if bag.slot == animation.action_slot for curve in bag.fcurves]
    return [curve.data_path for curve in curves]


def _convert_constraints(scene: Scene, losses: list[Entry]) -> dict[Object, list[markup.Group]]:
    joints: dict[Object, list[markup.Group]] = {}
    for holder in scene.objects:
        constraint = holder.rigid_body_constraint
        if not constraint:
            continue
        obstacle = convert_constraint.obstacle_to(constraint)
        texts = [obstacle] if obstacle else convert_constraint.losses_of(constraint)
        losses += [Entry("warning", holder.name, text) for text in texts]
        if not obstacle:
            body = convert_body.body_of(constraint.object2)
            joints.setdefault(body, []).append(convert_constraint.joint_of(holder, scene))
    return joints


def _mark(obj: Object, joints: list[markup.Group]) -> None:
    """Lays the conversion over the object's markup. Its joints replace those to the same bodies."""
    physics = markup.read(obj)
    for key in convert_body.KEYS:
        markup.drop(physics, (key,))
    physics.update(convert_body.markup_of(obj))
    replaced = [joint["to"] for joint in joints]
    kept = [joint for joint in markup.joints_of(physics) if markup.get(joint, ("to",)) not in replaced]
    markup.put(physics, ("joint",), kept + joints)
    markup.write(obj, physics)


def _convert(scene: Scene) -> tuple[str, list[Entry]]:
    losses = list(_losses_of_scene(scene))
    joints = _convert_constraints(scene, losses)
    body_count = joint_count = 0
    for obj in scene.objects:
        if not obj.rigid_body:
            continue
        if obj.library:
            losses.append(Entry("problem", obj.name, "It is linked, so convert it in its own file"))
            continue
        try:
            _mark(obj, joints.get(obj, []))
        except markup.Unreadable as error:
            losses.append(Entry("problem", obj.name, f"{error}. It is not converted"))
            continue
        losses += [Entry("warning", obj.name, text) for text in convert_body.losses_of(obj)]
        body_count += convert_body.body_of(obj) == obj
        joint_count += len(joints.get(obj, []))
    return f"Converted {counted(body_count, 'body', 'bodies')} and {counted(joint_count, 'joint')}", losses


class Convert(Operator):
    """Write markup for the scene's rigid bodies and constraints, and list what has no equivalent"""
    bl_idname = "kinemesh.convert"
    bl_label = "Convert Rigid Bodies"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.scene.rigidbody_world is not None

    def execute(self, context: Context) -> set[str]:
        scene = context.scene
        frame = scene.frame_current
        # Constraints are measured before Blender's simulation has moved anything.
        scene.frame_set(scene.rigidbody_world.point_cache.frame_start)
        try:
            summary, losses = _convert(scene)
        finally:
            scene.frame_set(frame)
        findings.show(context, summary, losses)
        self.report({"WARNING" if losses else "INFO"}, summary)
        return {"FINISHED"}


CLASSES = [Convert]

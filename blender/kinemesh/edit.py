"""The operators that add and remove markup, fields and joints."""
import json

import bpy
from bpy.types import Context, Operator

from . import fields, markup, properties


class OnSelection:
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(context.selected_objects)


class OnMarkup:
    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        if context.object is None or not markup.is_marked(context.object):
            return False
        try:
            markup.read(context.object)
        except markup.Unreadable:
            return False
        return bool(markup.owner_of(context.object).library is None)


class AddPhysics(OnSelection, Operator):
    """Give each selected object a body, which is static until it has a mass"""
    bl_idname = "kinemesh.add_physics"
    bl_label = "Add Physics"

    def execute(self, context: Context) -> set[str]:
        for obj in context.selected_objects:
            if not markup.is_marked(obj):
                markup.write(obj, {})
        return {"FINISHED"}


class RemovePhysics(OnSelection, Operator):
    """Remove the markup of each selected object"""
    bl_idname = "kinemesh.remove_physics"
    bl_label = "Remove Physics"

    def execute(self, context: Context) -> set[str]:
        for obj in context.selected_objects:
            markup.erase(markup.owner_of(obj))
        return {"FINISHED"}


class AddField(OnMarkup, Operator):
    """Add this field to the markup"""
    bl_idname = "kinemesh.add_field"
    bl_label = "Add Field"

    field: bpy.props.EnumProperty(items=[(name, field.label, "") for name, field in fields.BY_NAME.items()])

    @classmethod
    def description(cls, context: Context, given: bpy.types.OperatorProperties) -> str:
        return fields.BY_NAME[given.field].description

    def execute(self, context: Context) -> set[str]:
        field = fields.BY_NAME[self.field]
        properties.set_field(context.object, field, field.kind.blank if field.start is None else field.start)
        return {"FINISHED"}


class RemoveField(OnMarkup, Operator):
    """Remove this field, which leaves it to Kinemesh's default"""
    bl_idname = "kinemesh.remove_field"
    bl_label = "Remove Field"

    keys_json: bpy.props.StringProperty(description="The keys that lead to the field, as a JSON list")
    in_joint: bpy.props.BoolProperty()

    def execute(self, context: Context) -> set[str]:
        with markup.editing(context.object) as physics:
            markup.drop(properties.group_of(physics, self.in_joint), tuple(json.loads(self.keys_json)))
        return {"FINISHED"}


class AddJoint(OnMarkup, Operator):
    """Join the active object to the one other selected object, or else to the world"""
    bl_idname = "kinemesh.add_joint"
    bl_label = "Add Joint"

    type: bpy.props.EnumProperty(name="Type", **fields.JOINT_TYPE.options)

    def execute(self, context: Context) -> set[str]:
        others = [obj for obj in context.selected_objects if obj != context.object]
        joint = {"type": self.type, **({"to": others[0].name} if len(others) == 1 else {})}
        with markup.editing(context.object) as physics:
            context.window_manager.kinemesh.joint = len(markup.joints_of(physics))
            markup.put(physics, ("joint",), [*markup.joints_of(physics), joint])
        return {"FINISHED"}


class RemoveJoint(OnMarkup, Operator):
    """Remove this joint"""
    bl_idname = "kinemesh.remove_joint"
    bl_label = "Remove Joint"

    index: bpy.props.IntProperty(min=0)

    def execute(self, context: Context) -> set[str]:
        with markup.editing(context.object) as physics:
            del markup.joints_of(physics)[self.index:self.index + 1]
        return {"FINISHED"}


class OpenJoint(Operator):
    """Show this joint's fields"""
    bl_idname = "kinemesh.open_joint"
    bl_label = "Open Joint"
    bl_options = {"INTERNAL"}

    index: bpy.props.IntProperty(min=0)

    def execute(self, context: Context) -> set[str]:
        context.window_manager.kinemesh.joint = self.index
        return {"FINISHED"}


CLASSES = [AddPhysics, RemovePhysics, AddField, RemoveField, AddJoint, RemoveJoint, OpenJoint]

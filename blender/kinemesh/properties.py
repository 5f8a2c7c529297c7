"""Gives objects a property for each field. These store nothing: they read and write the markup."""
from typing import Any

import bpy
from bpy.types import Object

from . import fields, findings, kinds, markup


class Session(bpy.types.PropertyGroup):
    """The panels' state, which is neither saved nor exported."""
    joint: bpy.props.IntProperty(min=0)
    findings: bpy.props.CollectionProperty(type=findings.Finding)
    summary: bpy.props.StringProperty()
    scenery: bpy.props.BoolProperty(name="Scenery", description="Check with every unmarked mesh as a static body")
    conventions: bpy.props.BoolProperty(
        name="Conventions", description="Check with bodies read from Godot's and Unreal's names too")


def open_joint(physics: markup.Group) -> int:
    """The index of the joint that the panel has open, or -1 if there are none."""
    return min(int(bpy.context.window_manager.kinemesh.joint), len(markup.joints_of(physics)) - 1)


def group_of(physics: markup.Group, in_joint: bool) -> markup.Group:
    """The body's markup or its open joint. With no joints, that is a group that belongs to nothing."""
    return (markup.joints_of(physics) or [{}])[open_joint(physics)] if in_joint else physics


def set_field(obj: Object, field: fields.Field, shown: Any) -> None:
    with markup.editing(obj) as physics:
        markup.put(group_of(physics, field.scope != "body"), field.path, field.kind.store(shown))


def _property_of(field: fields.Field) -> Any:
    def read(obj: Object) -> Any:
        try:
            shown = fields.shown(field, group_of(markup.read(obj), field.scope != "body"))
        except markup.Unreadable:
            shown = None
        return field.kind.blank if shown is None else shown

    def write(obj: Object, shown: Any) -> None:
        if field.kind is kinds.NAME and not shown:
            with markup.editing(obj) as physics:
                markup.drop(group_of(physics, True), field.path)
        else:
            set_field(obj, field, shown)

    return field.kind.widget(name=field.label, description=field.description, get=read, set=write, options=set(),
                             **field.kind.options)


def register() -> None:
    bpy.utils.register_class(Session)
    bpy.types.WindowManager.kinemesh = bpy.props.PointerProperty(type=Session)
    for name, field in fields.BY_NAME.items():
        setattr(Object, name, _property_of(field))


def unregister() -> None:
    for name in fields.BY_NAME:
        delattr(Object, name)
    del bpy.types.WindowManager.kinemesh
    bpy.utils.unregister_class(Session)

"""The list of what the last check or conversion found, and selecting the objects that it names."""
from typing import Iterable, NamedTuple

import bpy
from bpy.types import Context, Object


class Entry(NamedTuple):
    level: str  # "problem", "warning" or "note"
    subject: str  # an object's name, or "" for the whole scene
    text: str


class Finding(bpy.types.PropertyGroup):
    level: bpy.props.StringProperty()
    subject: bpy.props.StringProperty()
    text: bpy.props.StringProperty()


def show(context: Context, summary: str, entries: Iterable[Entry] = ()) -> None:
    session = context.window_manager.kinemesh
    session.summary = summary
    session.findings.clear()
    for entry in entries:
        finding = session.findings.add()
        finding.level, finding.subject, finding.text = entry


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count} {one if count == 1 else many or one + 's'}"


def select(context: Context, names: set[str]) -> bool:
    """Selects only the named objects and the instances that hold them. Returns whether any could be selected."""
    objects = context.view_layer.objects
    chosen = [obj for obj in objects if obj.visible_get() and not obj.hide_select and _holds(obj, names)]
    if not chosen:
        return False
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    for obj in list(objects.selected):
        obj.select_set(False)
    for obj in chosen:
        obj.select_set(True)
    objects.active = chosen[0]
    return True


def _holds(obj: Object, names: set[str]) -> bool:
    instanced = obj.instance_collection.all_objects if obj.instance_collection else []
    return obj.name in names or any(_holds(inner, names) for inner in instanced)


class SelectSubject(bpy.types.Operator):
    """Select this object"""
    bl_idname = "kinemesh.select_subject"
    bl_label = "Select Object"
    bl_options = {"UNDO", "INTERNAL"}

    subject: bpy.props.StringProperty()

    def execute(self, context: Context) -> set[str]:
        if select(context, {self.subject}):
            return {"FINISHED"}
        self.report({"WARNING"}, f'"{self.subject}" is hidden, unselectable or gone')
        return {"CANCELLED"}


CLASSES = [Finding, SelectSubject]

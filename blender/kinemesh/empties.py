"""Finds and mends empties that are drawn at another size than their collider, since glTF has no display size."""
from bpy.types import Context, Object, Operator
from mathutils import Matrix

from . import markup


def is_misdrawn(obj: Object) -> bool:
    if obj.type != "EMPTY" or obj.empty_display_size == 1 or obj.instance_collection:
        return False
    try:
        collider = markup.get(markup.read(obj), ("collider",))
    except markup.Unreadable:
        return False
    has_shape = markup.same_word(collider, "box") or markup.same_word(collider, "sphere")
    return has_shape and all(child.type != "MESH" or markup.is_marked(child) for child in obj.children_recursive)


class ApplyDisplaySize(Operator):
    """Move the empty's display size into its scale, so that its collider is as large as it is drawn"""
    bl_idname = "kinemesh.apply_display_size"
    bl_label = "Apply Display Size"
    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.object is not None and is_misdrawn(context.object)

    def execute(self, context: Context) -> set[str]:
        empty = context.object
        for child in empty.children:
            child.matrix_parent_inverse = Matrix.Scale(1 / empty.empty_display_size, 4) @ child.matrix_parent_inverse
        empty.scale *= empty.empty_display_size
        empty.empty_display_size = 1
        return {"FINISHED"}


CLASSES = [ApplyDisplaySize]

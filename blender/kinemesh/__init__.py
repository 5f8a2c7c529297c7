"""Kinemesh for Blender: edits `physics` markup, converts rigid bodies to it, and checks the export."""
import bpy

from . import check, convert, edit, empties, findings, panels, preferences, properties, renames

bl_info = {
    "name": "Kinemesh",
    "description": "Edit, convert and check Kinemesh physics markup",
    "author": "The Kinemesh contributors",
    "version": (0, 2, 0),
    "blender": (3, 4, 0),
    "location": "Properties > Physics",
    "category": "Physics",
}

CLASSES = [cls for module in (preferences, findings, edit, empties, convert, check, panels) for cls in module.CLASSES]


def register() -> None:
    for cls in CLASSES:
        bpy.utils.register_class(cls)
    properties.register()
    renames.register()


def unregister() -> None:
    renames.unregister()
    properties.unregister()
    for cls in reversed(CLASSES):
        bpy.utils.unregister_class(cls)

"""The add-on's preferences."""
import os

import bpy
from bpy.types import Context


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__

    command: bpy.props.StringProperty(
        name="Command Line", subtype="FILE_PATH", default="kinemesh",
        description="The kinemesh program: its path, or its name if it is on the PATH")

    def draw(self, context: Context) -> None:
        self.layout.prop(self, "command")


def command(context: Context) -> str:
    typed: str = bpy.path.abspath(context.preferences.addons[__package__].preferences.command.strip())
    return os.path.expanduser(typed) or "kinemesh"


CLASSES = [Preferences]

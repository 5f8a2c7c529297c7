"""The operators that export the scene and have the command line check it."""
import os
import tempfile

import bpy
from bpy.types import Context, Operator, Scene
from bpy_extras.io_utils import ExportHelper

from . import axes, command_line, empties, findings, preferences


def gravity_of(scene: Scene) -> list[float]:
    """The gravity that Blender's rigid bodies feel, in glTF's axes."""
    world = scene.rigidbody_world
    weight = world.effector_weights.gravity * world.effector_weights.all if world else 1
    return axes.vector_to_gltf(scene.gravity * (weight if scene.use_gravity else 0))


def _export(path: str) -> None:
    if "gltf" not in dir(bpy.ops.export_scene):
        raise command_line.Failure("Blender's glTF 2.0 add-on is off. Turn it on in the preferences")
    try:
        bpy.ops.export_scene.gltf(filepath=path, export_format="GLB", export_extras=True, export_yup=True,
                                  export_apply=True, use_active_scene=True)
    except RuntimeError as error:
        causes = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location:")]
        raise command_line.Failure(f"The glTF export failed: {causes[-1]}") from error


def _export_and_check(operator: Operator, context: Context, path: str) -> set[str]:
    session = context.window_manager.kinemesh
    flags = ["--gravity", ",".join(map(str, gravity_of(context.scene)))]
    flags += [f"--{flag}" for flag in ("scenery", "conventions") if getattr(session, flag)]
    try:
        _export(path)
        entries = command_line.check(preferences.command(context), path, flags, set(bpy.data.objects.keys()))
    except command_line.Failure as failure:
        findings.show(context, "The scene was not checked", [findings.Entry("problem", "", str(failure))])
        operator.report({"ERROR"}, str(failure))
        return {"CANCELLED"}
    entries += [findings.Entry("warning", obj.name, "Its collider ignores its display size. Use Apply Display Size")
                for obj in context.scene.objects if empties.is_misdrawn(obj)]
    levels = [entry.level for entry in entries]
    summary = ", ".join(findings.counted(levels.count(level), level) for level in ("problem", "warning", "note"))
    faults = [entry for entry in entries if entry.level != "note"]
    findings.show(context, summary, entries)
    findings.select(context, {fault.subject for fault in faults})
    operator.report({"WARNING" if faults else "INFO"}, summary)
    return {"FINISHED"}


class Check(Operator):
    """Run a temporary export in Kinemesh, list what is wrong and select the objects at fault"""
    bl_idname = "kinemesh.check"
    bl_label = "Check"
    bl_options = {"UNDO"}

    def execute(self, context: Context) -> set[str]:
        with tempfile.TemporaryDirectory() as folder:
            return _export_and_check(self, context, os.path.join(folder, "scene.glb"))


class Export(Operator, ExportHelper):
    """Export the scene as a .glb with its markup, and check that file"""
    bl_idname = "kinemesh.export"
    bl_label = "Export and Check"
    bl_options = {"UNDO"}
    filename_ext = ".glb"

    filter_glob: bpy.props.StringProperty(default="*.glb", options={"HIDDEN"})

    def execute(self, context: Context) -> set[str]:
        return _export_and_check(self, context, bpy.path.ensure_ext(bpy.path.abspath(self.filepath), ".glb"))


CLASSES = [Check, Export]

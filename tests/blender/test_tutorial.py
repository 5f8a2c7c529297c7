"""The tutorial's first three steps, taken in Blender."""
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import bpy

from support import added

TUTORIAL = Path(__file__).parents[2] / "docs/tutorial.md"
ROW = re.compile(r"^\| (\w+) \| (\w+) > Cube \| (.*) \| (.*) \| `(.*)` \|$", re.M)


class Tutorial(unittest.TestCase):
    def test_its_level_is_sound_and_can_be_walked_through(self) -> None:
        bpy.ops.wm.read_homefile(use_empty=True)
        for name, kind, location, size, physics in ROW.findall(TUTORIAL.read_text()):
            if kind == "Mesh":
                bpy.ops.mesh.primitive_cube_add()
            else:
                bpy.ops.object.empty_add(type="CUBE")
            obj = added(name, location=json.loads(f"[{location}]"))
            setattr(obj, "dimensions" if kind == "Mesh" else "scale", json.loads(f"[{size}]"))
            obj["physics"] = physics
        with tempfile.TemporaryDirectory() as folder:
            level = f"{folder}/level.glb"
            bpy.ops.export_scene.gltf(filepath=level, export_extras=True)
            walk = ["walk", level, "--push", "--from", "0,0,0", "--velocity", "0,0,-4", "--seconds", "3"]
            checked, walked = (json.loads(subprocess.check_output([os.environ["KINEMESH"], *words, "--json"]))
                               for words in (["check", level], walk))
        self.assertEqual(checked, {"problems": [], "warnings": []})
        self.assertLess(walked["position"][2], -10)

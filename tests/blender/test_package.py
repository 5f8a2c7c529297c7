"""The installed add-on as a whole."""
import os
import re
import tomllib
from pathlib import Path

import bpy
import kinemesh
from kinemesh import fields
from support import SceneTest, box, mark, stored

REPOSITORY = Path(__file__).resolve().parents[2]


class Package(SceneTest):
    def test_it_runs_from_the_temporary_user_folder(self) -> None:
        self.assertTrue(kinemesh.__file__.startswith(os.environ["BLENDER_USER_SCRIPTS"]))

    def test_its_versions_are_the_librarys(self) -> None:
        manifest = tomllib.loads(Path(kinemesh.__file__).with_name("blender_manifest.toml").read_text())
        version = re.findall(r"project\(kinemesh VERSION (\S+)", (REPOSITORY / "CMakeLists.txt").read_text())
        self.assertEqual([manifest["version"]], version)
        self.assertIn(f'"version": ({version[0].replace(".", ", ")})', Path(kinemesh.__file__).read_text())

    def test_it_offers_each_field_in_the_manual(self) -> None:
        table = (REPOSITORY / "docs/markup.md").read_text().split("## Fields")[1].split("\n#")[0]
        documented = {key for cell in re.findall(r"^\| (`.*?) \|", table, re.M) for key in re.findall("`(.*?)`", cell)}
        offered = {field.key for section in fields.BODY.values() for field in section}
        self.assertEqual(documented - offered - {"joint"}, {"bullet", "gravity"})

    def test_it_can_be_turned_off_and_on(self) -> None:
        crate = mark(box("Crate"), mass=2)
        kinemesh.unregister()
        self.assertFalse(hasattr(crate, "kinemesh_body_mass"))
        self.assertEqual(stored(crate), {"mass": 2})
        kinemesh.register()
        bpy.context.preferences.addons["kinemesh"].preferences.command = os.environ["KINEMESH"]
        self.assertEqual(crate.kinemesh_body_mass, 2)

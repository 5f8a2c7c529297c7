"""Exporting and checking."""
import io
import os
from contextlib import redirect_stderr
from pathlib import Path
from unittest import mock

import bpy
from kinemesh import command_line
from support import SceneTest, box, choose, floor, listed, mark


def selected() -> set[str]:
    return {obj.name for obj in bpy.context.selected_objects}


def faulty() -> list[str]:
    return [subject for subject, _ in listed("problem")]


class Check(SceneTest):
    def setUp(self) -> None:
        super().setUp()
        self.preferences = bpy.context.preferences.addons["kinemesh"].preferences
        self.addCleanup(setattr, self.preferences, "command", self.preferences.command)
        self.floor = mark(floor())
        self.crate = mark(box("Crate", (0, 0, 0.5)), mass=1)

    def test_a_sound_scene_keeps_its_selection(self) -> None:
        bpy.ops.kinemesh.check()
        self.assertEqual(bpy.context.window_manager.kinemesh.summary, "0 problems, 0 warnings, 0 notes")
        self.assertEqual(selected(), {"Crate"})

    def test_the_objects_at_fault_are_selected(self) -> None:
        mark(box("Stray", (50, 0, 0)), mass=1)
        mark(box("Typo", (5, 0, 0.5)), friction=-1)
        choose(self.crate)
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.kinemesh.check()
        self.assertEqual(faulty(), ["Stray"])
        [(subject, text)] = listed("warning")
        self.assertEqual(subject, "Typo")
        self.assertIn("friction", text)
        self.assertEqual(selected(), {"Stray", "Typo"})
        bpy.ops.kinemesh.select_subject(subject="Typo")
        self.assertEqual((selected(), bpy.context.object.name), ({"Typo"}, "Typo"))

    def test_a_name_with_quotes_is_found(self) -> None:
        mark(box('A 12" würfel', (5, 0, 0.5)), friction=-1)
        choose(self.crate)
        bpy.ops.kinemesh.check()
        self.assertEqual(selected(), {'A 12" würfel'})

    def test_a_hidden_object_is_listed_but_not_selected(self) -> None:
        mark(box("Stray", (50, 0, 0)), mass=1).hide_set(True)
        choose(self.crate)
        bpy.ops.kinemesh.check()
        self.assertEqual((faulty(), selected()), (["Stray"], {"Crate"}))
        self.assertEqual(bpy.ops.kinemesh.select_subject(subject="Stray"), {"CANCELLED"})

    def test_a_fault_in_an_instanced_collection_selects_its_instance(self) -> None:
        stray, asset = mark(box("Stray"), mass=1), bpy.data.collections.new("Asset")
        stray.users_collection[0].objects.unlink(stray)
        asset.objects.link(stray)
        bpy.ops.object.collection_instance_add(collection="Asset", location=(50, 0, 0))
        choose(self.crate)
        bpy.ops.kinemesh.check()
        self.assertEqual(selected(), {"Asset"})

    def test_the_scenes_gravity_is_used(self) -> None:
        scene = bpy.context.scene
        self.crate.location.z = -1.5
        for gravity, is_on, strays in (((0, 0, -9), True, ["Crate"]), ((0, 0, 9), True, []), ((0, 0, -9), False, [])):
            with self.subTest(gravity=gravity, is_on=is_on):
                scene.gravity, scene.use_gravity = gravity, is_on
                bpy.ops.kinemesh.check()
                self.assertEqual(faulty(), strays)

    def test_scenery_and_conventions_are_passed_on(self) -> None:
        session = bpy.context.window_manager.kinemesh
        del self.floor["physics"]
        self.floor.name = "Floor-col"
        bpy.ops.kinemesh.check()
        self.assertTrue(faulty())
        self.assertIn("--conventions", str(listed("note")))
        for session.scenery, session.conventions in ((True, False), (False, True)):
            bpy.ops.kinemesh.check()
            self.assertEqual(faulty(), [])

    def test_the_command_is_found_on_the_path_by_default(self) -> None:
        os.symlink(self.preferences.command, os.path.join(self.folder, "kinemesh"))
        self.preferences.property_unset("command")
        with mock.patch.dict(os.environ, PATH=self.folder):
            self.assertEqual(bpy.ops.kinemesh.check(), {"FINISHED"})

    def test_a_command_that_gives_no_answer_gets_a_plain_message(self) -> None:
        command = Path(self.folder, "command")
        self.preferences.command = str(command)
        for script, mode, message in ((None, 0, "was not found. Set its path"),
                                      ("", 0o644, "could not be run: Permission denied"),
                                      ("echo the file is truncated >&2; exit 1", 0o755, "failed: the file is trunc"),
                                      ("exit 3", 0o755, "exit status was 3"),
                                      ("echo hello", 0o755, "did not answer as kinemesh does"),
                                      ("echo []", 0o755, "did not answer as kinemesh does"),
                                      ("exec sleep 9", 0o755, "was stopped after 1 seconds")):
            with self.subTest(message), mock.patch.object(command_line, "TIME_LIMIT", 1):
                if script is not None:
                    command.write_text(f"#!/bin/sh\n{script}\n")
                    command.chmod(mode)
                with self.assertRaisesRegex(RuntimeError, f'^Error: "{command}" .*{message}'):
                    bpy.ops.kinemesh.check()
                self.assertIn(message, listed("problem")[0][1])

    def test_an_export_that_fails_gets_a_plain_message(self) -> None:
        Path(self.folder, "file").touch()
        message = "^Error: The glTF export failed: .*Not a directory"
        with self.assertRaisesRegex(RuntimeError, message), redirect_stderr(io.StringIO()):
            bpy.ops.kinemesh.export(filepath=os.path.join(self.folder, "file", "scene.glb"))

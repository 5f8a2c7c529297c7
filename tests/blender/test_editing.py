"""Editing markup through the panel's operators and properties."""
import json
import math
import os

import bpy
from kinemesh import fields
from mathutils import Quaternion
from support import SceneTest, box, choose, empty, floor, from_gltf, listed, mark, set_fields, stored


class Fields(SceneTest):
    def test_physics_is_added_to_and_removed_from_the_selection(self) -> None:
        heavy, plain, apart = mark(box("Heavy"), mass=9), box("Plain"), box("Apart")
        choose(heavy, plain)
        bpy.ops.kinemesh.add_physics()
        self.assertEqual((stored(heavy), stored(plain), list(apart.keys())), ({"mass": 9}, {}, []))
        plain["physics.mass"], plain["colour"] = 1, "red"
        bpy.ops.kinemesh.remove_physics()
        self.assertEqual((list(heavy.keys()), list(plain.keys())), ([], ["colour"]))

    def test_only_what_was_set_is_stored(self) -> None:
        crate = mark(box("Crate"), mass=0.1, friction=0.3, collider="sphere", sensor=False)
        bpy.ops.kinemesh.remove_field(keys_json='["friction"]')
        self.assertEqual(crate["physics"], '{"mass": 0.1, "collider": "sphere", "sensor": false}')
        self.assertEqual(list(crate.keys()), ["physics"])

    def test_values_are_shown_in_blenders_axes_and_stored_in_gltfs(self) -> None:
        crate = mark(box("Crate"), velocity=(1, 2, 3), inertia=(4, 5, 6), lockPosition=(True, False, True),
                     inertiaOrientation=(0, 0, math.pi / 2), collidesWith=[bit in (1, 31) for bit in range(32)])
        self.assertEqual(stored(crate), {"velocity": [1, 3, -2], "inertia": [4, 6, 5], "lockPosition": "xy",
                                         "inertiaOrientation": [0, 0.7071068, 0, 0.7071068], "collidesWith": 2**31 + 2})
        self.assert_near(crate.kinemesh_body_velocity, (1, 2, 3))
        self.assert_near(crate.kinemesh_body_inertia, (4, 5, 6))
        self.assert_near(crate.kinemesh_body_inertiaOrientation, (0, 0, math.pi / 2))
        self.assertEqual(crate.kinemesh_body_lockPosition[:], (True, False, True))
        self.assertEqual([bit for bit in range(32) if crate.kinemesh_body_collidesWith[bit]], [1, 31])

    def test_a_body_moves_as_the_panel_shows(self) -> None:
        mark(box("Crate"), mass=1, velocity=(1, 2, 3), lockPosition=(False, False, True))
        self.assert_near(self.run_in_kinemesh(1)["Crate"].position, (1, 2, 0))

    def test_the_library_accepts_each_field_as_it_is_added(self) -> None:
        for index, field in enumerate(fields.BY_NAME.values()):
            mark(box(field.name, (3 * index, 0, 0)), **({} if field.scope == "body" else {"mass": 1}))
            if field.scope != "body":
                bpy.ops.kinemesh.add_joint(type="hinge" if field.scope == "turning" else "sixAxis")
            if field.key not in ("to", "part", "ragdoll"):
                bpy.ops.kinemesh.add_field(field=field.name)
        bpy.ops.kinemesh.check()
        self.assertEqual(listed("warning"), [])

    def test_each_way_of_typing_shows_up_and_survives_an_edit(self) -> None:
        ways: list[dict[str, object]] = [
            {"physics": {"mass": 5, "collider": "cone", "velocity": [1, 2, 3], "sensor": 1}},
            {"physics": '{"mass": 5, "collider": "cone", "velocity": [1, 2, 3], "sensor": true}'},
            {"physics": "{'mass': '5', 'collider': 'cone', 'velocity': (1, 2, 3), 'sensor': True,}"},
            {" Physics": ' MASS : 5, collider: Cone, velocity: "1, 2, 3", sensor: TRUE '},
            {"physics.mass": 5, "physics": "mass: 1, sensor: 1", "Physics.Collider": " cone",
             "physics.velocity": [1.0, 2.0, 3.0]},
        ]
        for typed in ways:
            with self.subTest(typed):
                self.start_afresh()
                crate = box("Crate")
                for name, value in typed.items():
                    crate[name] = value
                self.assertEqual((crate.kinemesh_body_mass, crate.kinemesh_body_collider, crate.kinemesh_body_sensor,
                                  crate.kinemesh_body_velocity[:]), (5, "cone", True, (1, -3, 2)))
                crate.kinemesh_body_mass = 7
                body = self.ask("inspect")["Crate"]
                self.assertEqual((body["mass"], body["colliders"][0]["shape"]), (7, "cone"))

    def test_an_edit_keeps_what_the_panel_does_not_understand(self) -> None:
        crate = box("Crate")
        crate["physics"] = '{"mas": 5, "friction": "1,500", "velocity": [1, 2]}'
        mark(crate, mass=2)
        self.assertEqual(stored(crate), {"mas": 5, "friction": "1,500", "velocity": [1, 2], "mass": 2})

    def test_malformed_markup_is_not_edited(self) -> None:
        crate = box("Crate")
        for typed in ('{"mass": 5', "mass 5", 'mass: "5', "mass: ", "{mass: 5} 6", "joint: 3", 4):
            with self.subTest(typed):
                crate["physics"] = typed
                self.assertFalse(bpy.ops.kinemesh.add_field.poll())
                bpy.ops.kinemesh.add_physics()
                self.assertEqual(crate["physics"], typed)

    def test_markup_on_a_mesh_is_edited_there(self) -> None:
        crate = box("Crate")
        crate.data["physics"] = {"mass": 3}
        mark(crate, friction=1)
        self.assertEqual((stored(crate.data), list(crate.keys())), ({"mass": 3, "friction": 1}, []))

    def test_an_empty_gets_the_collider_that_is_drawn(self) -> None:
        zone = mark(empty("Zone", scale=(1, 2, 3), empty_display_size=0.5), collider="box")
        child = empty("Child", (1, 1, 1), parent=zone)
        bpy.ops.kinemesh.check()
        self.assertEqual([subject for subject, _ in listed("warning")], ["Zone"])
        bpy.ops.kinemesh.apply_display_size()
        self.assert_near(from_gltf(self.ask("inspect")["Zone"]["bounds"]["max"]), (0.5, -1, 1.5))
        self.assert_near(child.matrix_world.translation, (1, 2, 3))
        self.assertEqual(listed("warning"), [])


class Joints(SceneTest):
    def test_joints_are_added_opened_and_removed(self) -> None:
        post, door = mark(box("Post")), box("Door")
        door["physics"] = "mass: 1, joint: ball"
        choose(post, door)
        bpy.ops.kinemesh.add_joint(type="slider")
        set_fields(door, "joint", motor_speed=2)
        bpy.ops.kinemesh.open_joint(index=0)
        set_fields(door, "turning", max=0.5)
        self.assertEqual(stored(door)["joint"],
                         [{"type": "ball", "max": 0.5}, {"type": "slider", "to": "Post", "motor": {"speed": 2}}])
        bpy.ops.kinemesh.remove_joint(index=0)
        bpy.ops.kinemesh.remove_field(keys_json=json.dumps(["motor", "speed"]), in_joint=True)
        door.kinemesh_joint_to = ""
        self.assertEqual(stored(door)["joint"], {"type": "slider"})
        bpy.ops.kinemesh.remove_joint(index=0)
        self.assertEqual(stored(door), {"mass": 1})

    def test_a_hinge_stops_at_the_limit_that_it_is_driven_to(self) -> None:
        for speed, angle in ((2, 1.0), (-2, -0.25)):
            with self.subTest(speed):
                self.start_afresh()
                post, door = mark(box("Post", (-2, 0, 0))), mark(box("Door", (0.5, 0, 0)), mass=5)
                choose(post, door)
                bpy.ops.kinemesh.add_joint(type="hinge")
                set_fields(door, "joint", anchor=(-0.5, 0, 0), axis=(0, 0, 1))
                set_fields(door, "turning", min=-0.25, max=1, motor_speed=speed, motor_maxForce=50)
                pose = self.run_in_kinemesh(2)["Door"]
                self.assert_turned(pose.rotation, Quaternion((0, 0, 1), angle))
                self.assert_near(pose.position, (0.5 * math.cos(angle), 0.5 * math.sin(angle), 0), 0.01)

    def test_a_six_axis_joints_axes_are_blenders(self) -> None:
        bpy.context.scene.gravity = (1, 9, -9)
        crate = mark(box("Crate"), mass=1)
        bpy.ops.kinemesh.add_joint(type="sixAxis")
        for title, (low, high) in {"Along X": (-1, 0.25), "Along Y": (-1, 0.5), "Along Z": (-0.75, 1),
                                   "About X": (0, 0), "About Y": (-1, 0.4), "About Z": (0, 0)}.items():
            for field in fields.JOINT[title]:
                if field.label in ("Min", "Max"):
                    setattr(crate, field.name, low if field.label == "Min" else high)
                elif (title, field.label) in (("About Y", "Motor Speed"), ("About Y", "Motor Force")):
                    setattr(crate, field.name, 1)
        pose = self.run_in_kinemesh(3)["Crate"]
        self.assert_near(pose.position, (0.25, 0.5, -0.75), 0.01)
        self.assert_turned(pose.rotation, Quaternion((0, 1, 0), 0.4))

    def test_a_joint_follows_its_renamed_body(self) -> None:
        floor()
        post, lamp = mark(box("Post", (0, 0, 5))), mark(box("Lamp", (0, 0, 3)), mass=1)
        choose(post, lamp)
        bpy.ops.kinemesh.add_joint(type="fixed")
        path = os.path.join(self.folder, "scene.blend")
        bpy.ops.wm.save_as_mainfile(filepath=path)
        bpy.ops.wm.open_mainfile(filepath=path)
        bpy.data.objects["Post"].name = 'Großer "Pfosten", 2'
        bpy.context.view_layer.update()
        self.assertEqual(bpy.data.objects["Lamp"].kinemesh_joint_to, 'Großer "Pfosten", 2')
        self.assert_near(self.run_in_kinemesh(1)["Lamp"].position, (0, 0, 3), 0.01)

    def test_a_joint_does_not_follow_a_deleted_body_to_a_new_one(self) -> None:
        post, lamp = box("Post"), mark(box("Lamp"), mass=1)
        choose(post, lamp)
        bpy.ops.kinemesh.add_joint(type="fixed")
        choose(post)
        bpy.ops.object.delete()
        box("Other")
        self.assertEqual(lamp.kinemesh_joint_to, "Post")

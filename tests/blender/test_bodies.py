"""Converting rigid bodies, with Blender's own simulation as the oracle."""
import math

import bpy
from mathutils import Matrix
from support import SceneTest, added, box, configure, constrain, empty, floor, from_gltf, listed, mark, rigid, stored


class Bodies(SceneTest):
    def test_types_and_masses(self) -> None:
        rigid(box("Active"), mass=7)
        rigid(box("Passive", (2, 0, 0)), type="PASSIVE")
        rigid(box("Off", (4, 0, 0)), enabled=False)
        rigid(box("Animated", (6, 0, 0)), kinematic=True)
        box("Plain", (8, 0, 0))
        bpy.ops.kinemesh.convert()
        self.assertEqual(bpy.context.window_manager.kinemesh.summary, "Converted 4 bodies and 0 joints")
        self.assertEqual(listed("warning"), [])
        bodies = self.ask("inspect")
        self.assertEqual({name: body["type"] for name, body in bodies.items()},
                         {"Active": "dynamic", "Passive": "static", "Off": "static", "Animated": "kinematic"})
        self.assertEqual(bodies["Active"]["mass"], 7)

    def test_shapes(self) -> None:
        shapes = {"BOX": "box", "SPHERE": "sphere", "CAPSULE": "capsule", "CYLINDER": "cylinder", "CONE": "cone",
                  "CONVEX_HULL": "convex", "MESH": "mesh"}
        for index, shape in enumerate(shapes):
            rigid(box(shape, (5 * index, 0, 0), scale=(1, 1, 3)), type="PASSIVE", collision_shape=shape)
        bpy.ops.mesh.primitive_torus_add(major_segments=8, minor_segments=4)
        rigid(added("Ring", location=(0, 9, 0)), collision_shape="MESH")
        bpy.ops.kinemesh.convert()
        bodies = self.ask("inspect")
        self.assertEqual({shape: bodies[shape]["colliders"][0]["shape"] for shape in shapes}, shapes)
        self.assertGreater(len(bodies["Ring"]["colliders"]), 3)

    def test_damping(self) -> None:
        rigid(box("Feather"), linear_damping=0.9)
        self.assertLess(self.assert_as_in_blender("Feather", 2).position.z, -6)

    def test_full_damping_holds_a_body_still(self) -> None:
        rigid(box("Stuck"), linear_damping=1)
        self.assert_as_in_blender("Stuck", 1, metres=0.1)

    def test_friction(self) -> None:
        bpy.context.scene.gravity = (4, 0, -9)
        rigid(floor(), type="PASSIVE", friction=0.4)
        rigid(box("Sled", (0, 0, 0.1), scale=(1, 1, 0.2)), friction=0.6, linear_damping=0)
        slid = self.assert_as_in_blender("Sled", 2, metres=0.1).position.x
        self.assertAlmostEqual(slid, (4 - 9 * 0.4 * 0.6) * 2, delta=0.05)

    def test_bounciness(self) -> None:
        rigid(floor(), type="PASSIVE", restitution=0.7)
        bpy.ops.mesh.primitive_uv_sphere_add(radius=0.5)
        rigid(added("Ball", location=(0, 0, 5.4)), collision_shape="SPHERE", restitution=0.9, linear_damping=0)
        # Blender's bounce is no oracle: it varies with where in a substep the ball lands.
        bpy.ops.kinemesh.convert()
        height = self.run_in_kinemesh(1.6)["Ball"].position.z - 0.5
        self.assertAlmostEqual(height, 4.9 * (0.7 * 0.9) ** 2, delta=0.1)

    def test_collision_collections(self) -> None:
        rigid(floor(), type="PASSIVE", collision_collections=[bit in (3, 19) for bit in range(20)])
        rigid(box("Held", (0, 0, 0.5)), collision_collections=[bit in (0, 19) for bit in range(20)])
        rigid(box("Ghost", (3, 0, 0.5)))
        self.assertLess(self.assert_as_in_blender("Ghost", 1).position.z, -4)
        self.assertGreater(self.assert_as_in_blender("Held", 1).position.z, 0.45)

    def test_an_animated_body_carries_its_load(self) -> None:
        lift = rigid(box("Lift", scale=(3, 3, 1)), kinematic=True)
        for frame, height in ((1, 0), (60, 2)):
            lift.location.z = height
            lift.keyframe_insert("location", frame=frame)
        rigid(box("Load", (0, 0, 1)))
        self.assertGreater(self.assert_as_in_blender("Load", 3).position.z, 2.9)

    def test_the_centre_of_mass_is_the_origin(self) -> None:
        rigid(floor(), type="PASSIVE")
        leaning = box("Leaning", (1, 0, 0.5))
        leaning.data.transform(Matrix.Translation((-1, 0, 0)))
        rigid(leaning, collision_shape="CONVEX_HULL")
        bpy.ops.kinemesh.convert()
        self.assert_near(from_gltf(self.ask("inspect")["Leaning"]["centerOfMass"]), (1, 0, 0.5))

    def test_a_compound_is_one_body_of_its_childrens_shapes(self) -> None:
        rigid(floor(), type="PASSIVE")
        table = rigid(box("Table", (0, 0, 3)), collision_shape="COMPOUND", mass=12)
        for name, x in (("Left", -2), ("Right", 2)):
            rigid(box(name, (x, 0, 0), parent=table)).data.transform(Matrix.Diagonal((1, 1, 0.4, 1)))
        self.assertAlmostEqual(self.assert_as_in_blender("Table", 2).position.z, 0.2, delta=0.01)
        bodies = self.ask("inspect")
        self.assertEqual(set(bodies), {"Floor", "Table"})
        self.assertEqual((bodies["Table"]["mass"], [each["shape"] for each in bodies["Table"]["colliders"]]),
                         (12, ["box", "box"]))

    def test_converting_again_keeps_other_markup_and_adds_nothing_twice(self) -> None:
        crate = rigid(mark(box("Crate"), rollingResistance=0.25), angular_damping=0.5)
        bpy.ops.kinemesh.add_joint(type="ball")
        constrain(empty("Weld"), "FIXED", rigid(box("Post")), crate)
        bpy.ops.kinemesh.convert()
        self.assertAlmostEqual(stored(crate)["angularDamping"], math.log(2), places=5)
        crate.rigid_body.type = "PASSIVE"
        bpy.ops.kinemesh.convert()
        self.assertNotIn("mass", stored(crate))
        self.assertEqual(stored(crate)["rollingResistance"], 0.25)
        self.assertEqual([joint["type"] for joint in stored(crate)["joint"]], ["ball", "fixed"])

    def test_what_has_no_equivalent_is_listed(self) -> None:
        rigid(box("Asleep"), use_deactivation=True, use_start_deactivated=True)
        rigid(box("Soft"), type="PASSIVE", collision_shape="MESH", use_deform=True)
        rigid(box("Hollow"), collision_shape="MESH")
        rigid(box("Padded"), use_margin=True)
        rigid(box("Lopsided")).data.transform(Matrix.Translation((1, 0, 0)))
        rigid(box("Bevelled"), collision_shape="CONVEX_HULL").modifiers.new("Bevel", "BEVEL")
        box("Trim", parent=rigid(box("Parent")))
        rigid(box("Scaled", scale=(1, 2, 1), parent=rigid(box("Compound"), collision_shape="COMPOUND")))
        rigid(box("Keyed")).keyframe_insert("rigid_body.kinematic")
        bpy.ops.object.effector_add(type="WIND")
        added("Wind")
        first, second = rigid(box("First")), rigid(box("Second"))
        constrain(empty("Disabled"), "FIXED", first, second, enabled=False)
        constrain(empty("Loose"), "FIXED", first, None)
        constrain(empty("Looped"), "FIXED", first, first)
        constrain(empty("Patient"), "FIXED", first, second, use_override_solver_iterations=True)
        constrain(empty("Old"), "GENERIC_SPRING", first, second, spring_type="SPRING1")
        configure(bpy.context.scene.rigidbody_world, time_scale=2)
        rigid(box("Garbled"))["physics"] = "{mass"
        bpy.ops.kinemesh.convert()
        words = {"": "Speed", "Asleep": "Start Deactivated", "Soft": "Deforming", "Hollow": "decomposed",
                 "Padded": "margin", "Lopsided": "origin", "Bevelled": "modifiers", "Parent": "Trim",
                 "Keyed": "animated", "Wind": "force field", "Disabled": "disabled", "Loose": "two rigid bodies",
                 "Looped": "one body", "Patient": "Iterations", "Old": "2.7", "Scaled": "scale"}
        self.assertCountEqual([subject for subject, _ in listed("warning")], words)
        for subject, text in listed("warning"):
            self.assertIn(words[subject], text)
        self.assertEqual([subject for subject, _ in listed("problem")], ["Garbled"])
        self.assertEqual(bpy.data.objects["Garbled"]["physics"], "{mass")

// Finding a loaded file's objects, and spawning copies of them in another scene.
#include "support/figures.h"

#include "kinemesh/io.h"
#include "kinemesh/ragdoll.h"

// A shelf that holds a crate of two materials, whose lid is on a hinge. Each primitive is a
// triangle strip round a tetrahedron.
static const char asset[] =
    "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": ["
    "{\"name\": \"shelf\", \"scale\": [2, 2, 2], \"translation\": [9, 9, 9], \"children\": [1]},"
    "{\"name\": \"crate\", \"mesh\": 0, \"children\": [2],"
    " \"extras\": {\"physics\": {\"mass\": 5}, \"loot\": {\"coins\": [[[[3]]]]}}},"
    "{\"name\": \"lid\", \"mesh\": 0, \"translation\": [0, 1, 0]}],"
    "\"meshes\": [{\"extras\": {\"physics\": {\"mass\": 1, \"joint\": {\"type\": \"hinge\", "
    "\"to\": \"crate\"}}},"
    " \"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"mode\": 5},"
    " {\"attributes\": {\"POSITION\": 0}, \"mode\": 5, \"material\": 0}]}],"
    "\"materials\": [{\"name\": \"oak\", \"doubleSided\": true}],"
    "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5121, \"type\": \"VEC3\", \"count\": "
    "6}],"
    "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 18}],"
    "\"buffers\": [{\"byteLength\": 18, \"uri\": \"data:;base64,AAAAAQAAAAEAAAABAAAAAQAA\"}]}";

static km_file *read_asset(void) {
    km_file *file = NULL;
    OK(km_file_read(asset, strlen(asset), "asset.gltf", NULL, &file, &error));
    return file;
}

static km_object find(const km_scene *scene, const char *name) {
    return km_scene_find_object(scene, name, (km_object){0});
}

TEST(objects_are_found_by_name_or_node_with_their_extras_and_materials) {
    km_file *file = read_asset();
    const km_scene *scene = km_file_get_scene(file);
    const km_object crate = find(scene, "crate");
    assert_true(crate.id != 0 && km_file_get_node_object(file, 1).id == crate.id);
    assert_int_equal(km_file_get_node_index(file, find(scene, "lid")), 2);
    assert_true(km_scene_find_object(scene, "crate", crate).id == 0 &&
                find(scene, "Crate").id == 0);
    assert_true(km_file_get_node_object(file, 3).id == 0);

    const km_value *extras;
    OK(km_file_get_extras(file, crate, &extras, &error));
    assert_string_equal(extras->items[1].key, "loot");
    assert_true(extras->items[1].items->items->items->items->items->number == 3);
    OK(km_file_get_extras(file, find(scene, "shelf"), &extras, &error));
    assert_null(extras);

    km_file_material material = km_file_material_default();
    OK(km_file_get_material(file, crate, 3, &material, &error));
    assert_true(material.triangle_count == 4 && material.index == KM_NO_INDEX && !material.value);
    OK(km_file_get_material(file, crate, 4, &material, &error));
    assert_true(material.first_triangle == 4 && material.triangle_count == 4 &&
                material.value->count == 2);
    assert_string_equal(material.name, "oak");
    OK(km_file_get_material(file, crate, 8, &material, &error));
    assert_int_equal(material.triangle_count, 0);
    km_file_destroy(file);
}

TEST(copies_share_meshes_keep_their_joints_and_outlive_the_file) {
    km_file *file = read_asset();
    const km_scene *source = km_file_get_scene(file);
    const stage s = new_stage();
    km_object copies[3];
    for (int i = 0; i < 3; i++)
        OK(km_scene_copy_object(s.scene, i < 2 ? source : s.scene,
                                i < 2 ? find(source, "crate") : copies[0], (km_object){0},
                                (km_pose){{10.0 * i, 0, 0}, turn(v3(0, 0, 1), 90.0 * i)},
                                &copies[i], &error));
    km_file_destroy(file);
    add_bodies(s);

    km_object_def first = km_object_def_default(), def = km_object_def_default();
    OK(km_scene_get_object(s.scene, copies[0], &first, &error));
    for (int i = 0; i < 3; i++) {
        const km_object lid = km_scene_get_next_object(s.scene, copies[i]);
        km_joint_def joint =
            km_joint_def_default(KM_JOINT_FIXED, (km_body){0}, (km_body){0}, DVEC3_ZERO);
        OK(km_scene_get_object(s.scene, lid, &def, &error));
        OK(km_joint_get_def(s.world, km_scene_get_joint(s.scene, lid), &joint, &error));
        assert_true(def.mesh.id == first.mesh.id && joint.bodies[0].id == body_of(s, copies[i]).id);
        assert_true(km_scene_get_joint(s.scene, copies[i]).id == 0);
        NEAR3(position_of(s.world, body_of(s, lid)), 10 * i - 2 * (i == 1), 2 - 2 * i, 0, 1e-5);
    }
    assert_int_equal(km_scene_get_warning_count(s.scene), 0);
    free_stage(s);
}

TEST(a_copy_of_a_character_is_posed_alike_and_is_a_ragdoll_of_its_own) {
    const stage from = new_stage(), to = new_stage();
    const figure f = add_figure(from, (figure_spec){.armature.physics = "ragdoll: true, mass: 70"});
    seed(3);
    pose_at_random(from, &f, 0.4f);
    km_bounds there, here;
    OK(km_scene_copy_object(to.scene, from.scene, f.armature, (km_object){0},
                            (km_pose){{5, 0, 0}, QUAT_IDENTITY}, NULL, &error));
    assert_true(km_scene_get_bounds(from.scene, &there) && km_scene_get_bounds(to.scene, &here));
    NEAR3(here.max, there.max.x + 5, there.max.y, there.max.z, 1e-5);
    add_bodies(from);
    add_bodies(to);
    for (uint32_t i = 0; i < f.bone_count; i++)
        assert_int_equal(body_of(to, find(to.scene, f.names[i])).id != 0,
                         body_of(from, f.bones[i]).id != 0);

    OK(km_scene_copy_object(to.scene, from.scene, f.skin, (km_object){0},
                            (km_pose){DVEC3_ZERO, QUAT_IDENTITY}, NULL, &error));
    assert_true(warned(to, "without its skin", "not copied"));
    free_stage(from);
    free_stage(to);
}

TEST(any_allocation_may_fail_leaving_no_object) {
    km_file *file = read_asset();
    const km_scene *source = km_file_get_scene(file);
    km_status status = KM_OUT_OF_MEMORY;
    for (size_t more = 1; status != KM_OK; more++) {
        allocation_counts counts = {0};
        const km_allocator allocator = counting_allocator(&counts);
        km_scene *scene;
        OK(km_scene_create(&allocator, &scene, &error));
        counts.refuse = counts.requests + more;
        status = km_scene_copy_object(scene, source, find(source, "shelf"), (km_object){0},
                                      (km_pose){DVEC3_ZERO, QUAT_IDENTITY}, NULL, &error);
        assert_true(status == KM_OK || status == KM_OUT_OF_MEMORY);
        assert_int_equal(km_scene_get_next_object(scene, (km_object){0}).id != 0, status == KM_OK);
        km_scene_destroy(scene);
        assert_int_equal(counts.blocks, 0);
    }
    km_file_destroy(file);
}

RUN(CASE(objects_are_found_by_name_or_node_with_their_extras_and_materials),
    CASE(copies_share_meshes_keep_their_joints_and_outlive_the_file),
    CASE(a_copy_of_a_character_is_posed_alike_and_is_a_ragdoll_of_its_own),
    CASE(any_allocation_may_fail_leaving_no_object))

// The warnings that km_file_export gives for what glTF cannot hold.
#include "support/scenes.h"

#include "kinemesh/io.h"
#include "kinemesh/vehicle.h"

static const char document[] =
    "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": ["
    "{\"name\": \"car\", \"extras\": {\"physics\": {\"mass\": 1, \"collider\": \"box\"}}},"
    "{\"name\": \"van\", \"extras\": {\"physics\": {\"mass\": 1, \"collider\": \"box\"}}}]}";

TEST(each_loss_is_a_warning) {
    km_file *file;
    OK(km_file_read(document, sizeof(document) - 1, "cars.gltf", NULL, &file, &error));
    const stage s = {km_file_get_scene(file), new_world(true)};
    add_bodies(s);
    OK(km_file_export(file, s.world, "/dev/null", &error));
    assert_int_equal(km_scene_get_warning_count(s.scene), 0);

    const km_body car = body_of(s, km_file_get_node_object(file, 0)),
                  van = body_of(s, km_file_get_node_object(file, 1)),
                  stranger = add_body(s.world, KM_DYNAMIC, sphere_shape(1), (spec){0});
    const km_wheel_def wheel = km_wheel_def_default(v3(0, -1, 0));
    const km_vehicle_def vehicle = km_vehicle_def_default(car, &wheel, 1);
    const km_joint_def hitch = km_joint_def_default(KM_JOINT_BALL, stranger, car, DVEC3_ZERO);
    OK(km_vehicle_create(s.world, &vehicle, NULL, &error));
    OK(km_joint_create(s.world, &hitch, NULL, &error));
    OK(km_body_set_pair_collides(s.world, car, van, false, &error));
    OK(km_body_set_enabled(s.world, van, false, &error));
    OK(km_file_export(file, s.world, "/dev/null", &error));
    assert_true(warned(s, "car", "vehicles") && warned(s, "car", "joint") &&
                warned(s, "van", "disabled") && warned(s, "no object", ": 1") &&
                warned(s, "not to collide", ": 1"));
    for (uint32_t i = 0; i < km_scene_get_warning_count(s.scene); i++)
        assert_int_equal(km_scene_get_warning_code(s.scene, i), KM_WARNING_EXPORT_LOSS);
    km_file_destroy(file);
    km_world_destroy(s.world);
}

RUN(CASE(each_loss_is_a_warning))

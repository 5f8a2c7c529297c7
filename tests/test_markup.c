// Parsing `physics` markup: every field, the lenient ways of writing it, and its warnings.
#include "support/scenes.h"

static km_body_def body_def(stage s, km_object object) {
    km_body_def def = km_body_def_default();
    OK(km_body_get_def(s.world, body_of(s, object), &def, &error));
    return def;
}

TEST(every_field_reaches_the_body) {
    stage s = new_stage();
    km_object object =
        add_prop(s, (prop){.mesh = add_mesh(s, model_box(1, 1, 1)),
                           .physics = "{mass: 5, collider: 'sphere', friction: 0.1, restitution: "
                                      "1.5, rollingResistance: 0.3, "
                                      "collisionGroups: 0x10, collidesWith: -2, sensor: True, "
                                      "bullet: 1, velocity: (1, 2, 3), "
                                      "angularVelocity: \"0, 4, 0\", linearDamping: 6, "
                                      "angularDamping: 7, gravityScale: -1e0, "
                                      "lockPosition: [0, 0, true], lockRotation: \"X z\",}"});
    add_bodies(s);
    km_body_def body = body_def(s, object);
    km_collider_def collider = first_collider(s, body_of(s, object));
    assert_int_equal(km_scene_get_warning_count(s.scene), 0);
    assert_true(body.type == KM_DYNAMIC && body.mass == 5 && body.bullet &&
                body.gravity_scale == -1);
    assert_true(body.damping.linear == 6 && body.damping.angular == 7);
    assert_int_equal(body.locks, KM_LOCK_Z | KM_LOCK_TURN_X | KM_LOCK_TURN_Z);
    NEAR3(body.velocity.linear, 1, 2, 0, 0);
    NEAR3(body.velocity.angular, 0, 4, 0, 0);
    assert_true(km_shape_get_kind(collider.shape) == KM_SHAPE_SPHERE && collider.sensor);
    assert_memory_equal(
        &collider.material,
        (&(km_material){.friction = 0.1f, .restitution = 1.5f, .rolling_resistance = 0.3f}),
        sizeof(km_material));
    assert_true(collider.filter.groups == 16 && collider.filter.collides_with == ~1u);
    free_stage(s);
}

TEST(all_ways_of_typing_it_read_the_same) {
    const km_value fields[] = {km_value_string(" Mass ", " 5.0 "),
                               km_value_string("TYPE", " Dynamic ")};
    const km_value forms[] = {
        km_value_object("physics", fields, 2), km_value_string(" Physics", "{\"mass\": 5}"),
        km_value_string("physics", " { 'mass' : '5' } "), km_value_string("physics", "{mass:+5e0}"),
        km_value_number("Physics . MASS", 5)};
    for (size_t i = 0; i < 2 * KM_COUNT_OF(forms); i++) {
        stage s = new_stage();
        km_value extras = km_value_object(NULL, &forms[i / 2], 1);
        km_geometry geometry = geometry_of(model_box(1, 1, 1));
        km_object_def def = km_object_def_default();
        km_object object;
        def.extras = i % 2 ? &extras : NULL;
        OK(km_scene_add_mesh(
            s.scene,
            &(km_mesh_def){sizeof(km_mesh_def), &geometry, 1, i % 2 ? NULL : &extras, NULL, false},
            &def.mesh, &error));
        OK(km_scene_add_object(s.scene, &def, &object, &error));
        add_bodies(s);
        NEAR(body_def(s, object).mass, 5, 0);
        assert_int_equal(km_scene_get_warning_count(s.scene), 0);
        free_stage(s);
    }
}

TEST(a_fault_names_object_and_field_and_leaves_the_default) {
    const char *const faults[][2] = {{"mass: -1", "mass"},
                                     {"mass: '1,500'", "1,500"},
                                     {"mass: 1e999", "mass"},
                                     {"mas: 1", "mas"},
                                     {"type: big", "type"},
                                     {"sensor: 2", "sensor"},
                                     {"velocity: [1, 2]", "velocity"},
                                     {"collisionGroups: 1.5", "collisionGroups"},
                                     {"density: 0", "density"},
                                     {"collider: voxels", "collider"},
                                     {"friction: {a: [1]}", "friction"},
                                     {"lockRotation: w", "lockRotation"}};
    for (size_t i = 0; i < KM_COUNT_OF(faults); i++) {
        stage s = new_stage();
        km_object object = add_prop(s, (prop){.name = "Kiste 箱",
                                              .mesh = add_mesh(s, model_box(1, 1, 1)),
                                              .physics = faults[i][0]});
        REFUSED(km_scene_add_bodies(s.scene, s.world,
                                    &(km_bodies_def){sizeof(km_bodies_def), false, true, {0}},
                                    &error),
                KM_INVALID_ARGUMENT, faults[i][1]);
        assert_false(body_of(s, object).id);
        add_bodies(s);
        assert_true(warned(s, "Kiste 箱", faults[i][1]));
        assert_true(body_def(s, object).type == KM_STATIC &&
                    first_collider(s, body_of(s, object)).material.friction == 0.5f);
        free_stage(s);
    }
}

TEST(text_cut_anywhere_is_a_warning_and_no_body) {
    const char whole[] = "{\"mass\": 5, 'velocity': [1, 2, 3], a: \"x\\\"y\"}";
    for (size_t length = 1; length < sizeof(whole) - 1; length++) {
        char *cut = calloc(length + 1, 1);
        assert_non_null(cut);
        memcpy(cut, whole, length);
        stage s = new_stage();
        km_object object = add_prop(
            s, (prop){.name = "it", .mesh = add_mesh(s, model_box(1, 1, 1)), .physics = cut});
        add_bodies(s);
        assert_true(warned(s, "it", "must be an object") && !body_of(s, object).id);
        free_stage(s);
        free(cut);
    }
}

RUN(CASE(every_field_reaches_the_body), CASE(all_ways_of_typing_it_read_the_same),
    CASE(a_fault_names_object_and_field_and_leaves_the_default),
    CASE(text_cut_anywhere_is_a_warning_and_no_body))

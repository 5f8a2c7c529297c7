// Bodies that change with their objects: fitted again, made dynamic, carried by a parent, or left
// out.
#include "support/scenes.h"

static double top_of(stage s, km_body body) {
    km_bounds bounds;
    OK(km_body_get_bounds(s.world, body, &bounds, &error));
    return bounds.max.y;
}

static double mass_of(stage s, km_body body) {
    km_mass mass;
    OK(km_body_get_mass(s.world, body, &mass, &error));
    return mass.mass;
}

static uint32_t count_colliders(stage s, km_body body) {
    km_body_def def = km_body_def_default();
    OK(km_body_get_def(s.world, body, &def, &error));
    return def.collider_count;
}

static void rescale(stage s, km_object object, dvec3 scale) {
    const km_matrix transform = matrix_of((prop){.scale = scale});
    OK(km_scene_set_transform(s.scene, object, &transform, &error));
}

TEST(a_rescaled_body_keeps_its_handles_settings_and_velocity) {
    const stage s = new_stage();
    const km_object box =
        add_prop(s, (prop){.mesh = add_mesh(s, model_box(1, 1, 1)),
                           .physics = "{\"type\": \"dynamic\", \"velocity\": [2, 0, 0]}"});
    add_bodies(s);
    const km_body body = body_of(s, box);
    const km_collider collider = km_body_get_first_collider(s.world, body);
    km_collider_def def = first_collider(s, body);
    def.material.friction = 0.125f;
    OK(km_collider_set_def(s.world, collider, &def, &error));
    assert_false(km_scene_is_body_rescaled(s.scene, body));

    rescale(s, box, d3(1, 3, 2));
    assert_true(km_scene_is_body_rescaled(s.scene, body));
    OK(km_scene_refit_body(s.scene, body, &error));
    assert_false(km_scene_is_body_rescaled(s.scene, body));
    NEAR(top_of(s, body), 1.5, 1e-5);
    NEAR(mass_of(s, body), 6000, 0.1);
    NEAR3(velocity_of(s.world, body), 2, 0, 0, 1e-6);
    assert_true(km_body_get_first_collider(s.world, body).id == collider.id);
    NEAR(first_collider(s, body).material.friction, 0.125, 0);
    OK(km_scene_step(s.scene, &error));
    NEAR(d3_length(world_transform(s, box).linear.y), 3, 1e-6);

    rescale(s, box, d3(1, 0, 1));
    REFUSED(km_scene_refit_body(s.scene, body, &error), KM_INVALID_ARGUMENT, "scale");
    NEAR(mass_of(s, body), 6000, 0.1);
    free_stage(s);
}

TEST(a_rescaled_gravity_volume_rescales_its_source_and_keeps_its_strength) {
    const stage s = new_stage();
    const km_object planet = add_prop(s, (prop){.physics = ""});
    add_prop(s, (prop){.parent = planet,
                       .mesh = add_mesh(s, model_box(9, 9, 9)),
                       .at = {1, 0, 0},
                       .physics = "part: true, gravity: {type: shaped, size: [1, 2, 3], radius: 2, "
                                  "rounding: 0.5, points: [0, 0, 0, 0, 4, 0]}"});
    add_bodies(s);
    const km_body body = body_of(s, planet);
    km_collider_def def = first_collider(s, body);
    def.gravity.strength = 3;
    OK(km_collider_set_def(s.world, km_body_get_first_collider(s.world, body), &def, &error));

    rescale(s, planet, d3(2, 2, 2));
    OK(km_scene_refit_body(s.scene, body, &error));
    const km_gravity_field field = first_collider(s, body).gravity;
    NEAR3(field.offset, 2, 0, 0, 1e-6);
    NEAR3(field.size, 2, 4, 6, 1e-6);
    NEAR3(field.points[1], 0, 8, 0, 1e-6);
    NEAR(field.radius, 4, 1e-6);
    NEAR(field.rounding, 1, 1e-6);
    NEAR(field.strength, 3, 0);
    free_stage(s);
}

TEST(a_body_gains_and_loses_the_meshes_under_it) {
    const stage s = new_stage();
    const km_mesh cube = add_mesh(s, model_box(1, 1, 1));
    const km_object base = add_prop(s, (prop){.mesh = cube});
    const km_value mass = {.key = "mass", .kind = KM_VALUE_NUMBER, .number = 7},
                   physics = {.kind = KM_VALUE_OBJECT, .count = 1, .items = &mass};
    OK(km_scene_add_body(s.scene, s.world, base, &physics, &error));
    const km_body body = body_of(s, base);
    const km_object hat = add_prop(s, (prop){.parent = base, .mesh = cube, .at = {0, 1, 0}});
    add_prop(s, (prop){.parent = base, .mesh = cube, .at = {0, 5, 0}, .flags = KM_OBJECT_NO_BODY});
    OK(km_scene_refit_body(s.scene, body, &error));
    assert_int_equal(count_colliders(s, body), 2);
    NEAR(top_of(s, body), 1.5, 1e-5);
    NEAR(mass_of(s, body), 7, 1e-5);
    OK(km_scene_remove_object(s.scene, hat, &error));
    OK(km_scene_refit_body(s.scene, body, &error));
    assert_int_equal(count_colliders(s, body), 1);
    free_stage(s);
}

TEST(a_failed_refit_leaves_the_body_as_it_was) {
    for (int spared = 0;; spared++) {
        allocation_counts counts = {0};
        const km_allocator allocator = counting_allocator(&counts);
        stage s = {.world = new_counted_world(true, &counts)};
        OK(km_scene_create(&allocator, &s.scene, &error));
        const km_mesh cube = add_mesh(s, model_box(1, 1, 1));
        const km_object base = add_prop(s, (prop){.mesh = cube, .physics = "{}"});
        add_bodies(s);
        for (int i = 1; i <= 20; i++)
            add_prop(s, (prop){.parent = base, .mesh = cube, .at = {0, i, 0}});
        counts.refuse = counts.requests + (size_t)spared + 1;
        const km_status status = km_scene_refit_body(s.scene, body_of(s, base), &error);
        counts.refuse = 0;
        assert_int_equal(count_colliders(s, body_of(s, base)), status == KM_OK ? 21 : 1);
        assert_true(status == KM_OK || status == KM_OUT_OF_MEMORY);
        free_stage(s);
        assert_int_equal(counts.blocks, 0);
        if (status == KM_OK)
            break;
    }
}

TEST(a_body_of_triangles_gets_its_hull_to_become_dynamic) {
    const stage s = new_stage();
    const km_object bracket = add_prop(
        s, (prop){.mesh = add_mesh(s, model_l_shape()), .physics = "{\"type\": \"kinematic\"}"});
    add_bodies(s);
    const km_body body = body_of(s, bracket);
    assert_int_equal(km_shape_get_kind(first_collider(s, body).shape), KM_SHAPE_MESH);
    OK(km_scene_set_body_type(s.scene, body, KM_STATIC, &error));
    assert_int_equal(km_shape_get_kind(first_collider(s, body).shape), KM_SHAPE_MESH);
    OK(km_scene_set_body_type(s.scene, body, KM_DYNAMIC, &error));
    assert_int_equal(km_shape_get_kind(first_collider(s, body).shape), KM_SHAPE_HULL);
    NEAR(mass_of(s, body), 3000, 0.1);
    for (int i = 0; i < 60; i++)
        OK(km_scene_step(s.scene, &error));
    NEAR(world_transform(s, bracket).translation.y, -G / 2, 0.1);
    free_stage(s);
}

TEST(a_kinematic_child_goes_with_its_dynamic_parent_and_does_not_push_it) {
    const stage s = new_stage();
    const km_mesh cube = add_mesh(s, model_box(1, 1, 1));
    const km_object parent = add_prop(
        s, (prop){.mesh = cube,
                  .physics = "{\"mass\": 1, \"gravityScale\": 0, \"velocity\": [2, 0, 0]}"});
    const char *kinematic = "{\"type\": \"kinematic\"}";
    const km_object child = add_prop(
        s, (prop){.parent = parent, .mesh = cube, .at = {-0.8, 0, 0}, .physics = kinematic});
    const km_object post =
        add_prop(s, (prop){.parent = parent, .mesh = cube, .at = {0, 9, 0}, .physics = "{}"});
    add_bodies(s);
    for (int i = 0; i < 120; i++)
        OK(km_scene_step(s.scene, &error));
    NEAR3(world_transform(s, parent).translation, 4, 0, 0, 1e-4);
    NEAR3(world_transform(s, child).translation, 3.2, 0, 0, 1e-4);
    NEAR3(position_of(s.world, body_of(s, child)), 3.2, 0, 0, 1e-4);
    NEAR3(velocity_of(s.world, body_of(s, child)), 2, 0, 0, 1e-3);
    NEAR3(world_transform(s, post).translation, 0, 9, 0, 1e-9);
    for (int i = 0; i < 60; i++) {
        OK(km_scene_update(s.scene, i % 3 ? 1.0 / 144 : 1.0 / 25, &error));
        NEAR3(d3_sub(position_of(s.world, body_of(s, child)),
                     position_of(s.world, body_of(s, parent))),
              -0.8, 0, 0, 1e-4);
    }
    free_stage(s);
}

TEST(scenery_leaves_out_what_is_to_have_no_body) {
    const stage s = new_stage();
    const km_mesh cube = add_mesh(s, model_box(1, 1, 1));
    const km_object aid = add_prop(s, (prop){.mesh = cube, .flags = KM_OBJECT_NO_BODY}),
                    under = add_prop(s, (prop){.parent = aid, .mesh = cube}),
                    marked = add_prop(s, (prop){.parent = aid, .mesh = cube, .physics = "{}"}),
                    empty = add_prop(s, (prop){.physics = "{}"});
    km_bodies_def def = km_bodies_def_default();
    def.scenery = true;
    OK(km_scene_add_bodies(s.scene, s.world, &def, &error));
    assert_true(km_scene_get_body(s.scene, aid, 0).id == 0);
    assert_true(km_scene_get_body(s.scene, under, 0).id == 0);
    assert_true(km_scene_get_body(s.scene, marked, 0).id != 0);
    assert_true(km_scene_was_skipped(s.scene, empty) && !km_scene_was_skipped(s.scene, aid));
    free_stage(s);
}

static float bowl(float x, float z) { return 0.2f * (x * x + z * z); }

static km_shape_kind fitted_kind(const model *m, bool convex) {
    const stage s = new_stage();
    const km_geometry geometry = geometry_of(m);
    km_mesh_def def = km_mesh_def_default(&geometry, 1);
    def.convex = convex;
    km_mesh mesh;
    OK(km_scene_add_mesh(s.scene, &def, &mesh, &error));
    const km_object object = add_prop(s, (prop){.mesh = mesh, .scale = {1, 2, 3}, .physics = "{}"});
    add_bodies(s);
    const km_shape_kind kind = km_shape_get_kind(first_collider(s, body_of(s, object)).shape);
    free_stage(s);
    return kind;
}

TEST(a_mesh_that_was_made_convex_is_its_hull_only_while_it_is) {
    assert_int_equal(fitted_kind(model_sphere(1, 32, 16), false), KM_SHAPE_MESH);
    assert_int_equal(fitted_kind(model_sphere(1, 32, 16), true), KM_SHAPE_HULL);
    assert_int_equal(fitted_kind(model_l_shape(), true), KM_SHAPE_MESH);
    assert_int_equal(fitted_kind(model_sheet(4, 4, 4, 4, bowl), true), KM_SHAPE_MESH);
}

// A lift that the game moves at 1 m/s, under a box, over frames of uneven length.
static uint64_t ride_lift(bool stepwise, dvec3 *drawn) {
    const stage s = new_stage();
    const km_mesh cube = add_mesh(s, model_box(1, 1, 1));
    const km_object lift =
                        add_prop(s, (prop){.mesh = cube, .physics = "{\"type\": \"kinematic\"}"}),
                    box = add_prop(
                        s, (prop){.mesh = cube, .at = {0, 1, 0}, .physics = "{\"mass\": 1}"});
    add_bodies(s);
    seed(3);
    double time = 0;
    for (int frame = 0; frame < 50; frame++) {
        const double seconds = uniform(0.004f, 0.06f);
        OK(km_scene_set_position(s.scene, lift, d3(0, time += seconds, 0), &error));
        uint32_t steps = 0;
        OK(stepwise ? km_scene_begin_update(s.scene, seconds, &steps, &error)
                    : km_scene_update(s.scene, seconds, &error));
        for (; steps > 0; steps--) {
            NEAR(world_transform(s, box).translation.y, position_of(s.world, body_of(s, box)).y,
                 1e-9);
            OK(km_scene_step(s.scene, &error));
            NEAR(velocity_of(s.world, body_of(s, lift)).y, 1, 1e-3);
        }
        if (stepwise)
            OK(km_scene_end_update(s.scene, &error));
    }
    *drawn = world_transform(s, box).translation;
    const uint64_t steps = km_world_get_step_count(s.world);
    free_stage(s);
    return steps;
}

TEST(an_update_in_parts_is_the_same_as_a_whole_one) {
    dvec3 whole, in_parts;
    assert_int_equal(ride_lift(false, &whole), ride_lift(true, &in_parts));
    NEAR3(in_parts, whole.x, whole.y, whole.z, 1e-5);
}

TEST(the_parts_of_an_update_must_come_in_order) {
    const stage s = new_stage();
    uint32_t steps;
    add_bodies(s);
    REFUSED(km_scene_end_update(s.scene, &error), KM_INVALID_ARGUMENT, "none has begun");
    OK(km_scene_begin_update(s.scene, 1.5 / 60, &steps, &error));
    assert_int_equal(steps, 1);
    REFUSED(km_scene_update(s.scene, 0, &error), KM_INVALID_ARGUMENT, "km_scene_end_update");
    OK(km_scene_step(s.scene, &error));
    REFUSED(km_scene_step(s.scene, &error), KM_INVALID_ARGUMENT, "no more steps");
    OK(km_scene_end_update(s.scene, &error));
    free_stage(s);
}

RUN(CASE(a_rescaled_body_keeps_its_handles_settings_and_velocity),
    CASE(a_rescaled_gravity_volume_rescales_its_source_and_keeps_its_strength),
    CASE(a_body_gains_and_loses_the_meshes_under_it),
    CASE(a_failed_refit_leaves_the_body_as_it_was),
    CASE(a_body_of_triangles_gets_its_hull_to_become_dynamic),
    CASE(a_kinematic_child_goes_with_its_dynamic_parent_and_does_not_push_it),
    CASE(scenery_leaves_out_what_is_to_have_no_body),
    CASE(a_mesh_that_was_made_convex_is_its_hull_only_while_it_is),
    CASE(an_update_in_parts_is_the_same_as_a_whole_one),
    CASE(the_parts_of_an_update_must_come_in_order))

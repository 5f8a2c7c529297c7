// Skins, morphs and moving vertices, against posing every vertex by hand.
#include "support/figures.h"

#include "scene/graph/posing.h"

#include <pthread.h>

static km_hit cast(stage s, dvec3 from, vec3 direction) {
    const km_query query = km_query_default(s.scene, NULL);
    const km_ray ray = km_ray_default(from, direction);
    km_hit hit;
    OK(km_query_closest_hit(&query, &ray, &hit, &error));
    return hit;
}

static float height_at(stage s, double x, double z) {
    const km_hit hit = cast(s, d3(x, 50, z), v3(0, -1, 0));
    return hit.found ? (float)hit.point.y : NAN;
}

// A scene that draws an object's posed mesh as a plain one.
static stage frozen_copy(stage s, km_object object) {
    stage copy = new_stage();
    km_geometry posed = km_geometry_default();
    OK(km_scene_get_posed_mesh(s.scene, object, &posed, &error));
    const km_mesh_def mesh = km_mesh_def_default(&posed, 1);
    km_object_def def = km_object_def_default();
    OK(km_scene_add_mesh(copy.scene, &mesh, &def.mesh, &error));
    OK(km_scene_get_world_transform(s.scene, object, &def.transform, &error));
    OK(km_scene_add_object(copy.scene, &def, NULL, &error));
    return copy;
}

// A sheet from x = -2 to 2, whose weight goes from one bone to the other along that.
static km_object add_sheet(stage s, const km_object *bones) {
    static uint16_t indices[MODEL_CAPACITY][2];
    static float weights[MODEL_CAPACITY][2];
    static vec3 offsets[MODEL_CAPACITY];
    const model *sheet = model_sheet(4, 4, 8, 8, NULL);
    for (uint32_t i = 0; i < sheet->vertex_count; i++) {
        indices[i][1] = 1;
        weights[i][0] = 2 - sheet->vertices[i].x;
        weights[i][1] = 2 + sheet->vertices[i].x;
        offsets[i] = v3(0, maxf(sheet->vertices[i].z, 0), 0);
    }
    const km_mesh mesh = add_mesh(s, sheet);
    OK(km_scene_set_skin_weights(s.scene, mesh, indices[0], weights[0], 2, sheet->vertex_count,
                                 &error));
    OK(km_scene_add_morph_target(s.scene, mesh, offsets, sheet->vertex_count, 0, &error));
    const km_object object = add_prop(s, (prop){.name = "sheet", .mesh = mesh});
    const km_skin_def skin = km_skin_def_default(bones, 2);
    OK(km_scene_set_skin(s.scene, object, &skin, &error));
    return object;
}

TEST(a_vertex_is_morphed_and_then_blended_between_its_bones) {
    stage s = new_stage();
    const km_object bones[] = {add_prop(s, (prop){0}), add_prop(s, (prop){0})},
                    sheet = add_sheet(s, bones);
    NEAR(height_at(s, 1, 1), 0, 1e-5);
    OK(km_scene_set_position(s.scene, bones[1], d3(0, 8, 0), &error));
    NEAR(height_at(s, 1, 1), 6, 1e-4);
    OK(km_scene_set_morph_weights(s.scene, sheet, (const float[]){3}, 1, &error));
    NEAR(height_at(s, 1, 1), 9, 1e-4);
    NEAR(height_at(s, 1, -1), 6, 1e-4);

    // The skinned object's own transform counts for nothing, and a bone that goes leaves its part.
    OK(km_scene_set_position(s.scene, sheet, d3(5, 1, 0), &error));
    OK(km_scene_remove_object(s.scene, bones[1], &error));
    NEAR(height_at(s, 1, 1), 9, 1e-4);
    km_bounds bounds;
    assert_true(km_scene_get_bounds(s.scene, &bounds));
    NEAR3(bounds.max, 2, 14, 2, 1e-5);

    OK(km_scene_set_skin(s.scene, sheet, NULL, &error));
    NEAR(height_at(s, 5, 1), 4, 1e-4);
    free_stage(s);
}

TEST(a_hit_names_the_bone_with_the_most_weight_there) {
    stage s = new_stage();
    const km_object bones[] = {add_prop(s, (prop){0}), add_prop(s, (prop){0})};
    add_sheet(s, bones);
    assert_int_equal(cast(s, d3(-0.01, 1, 0.3), v3(0, -1, 0)).bone.id, bones[0].id);
    assert_int_equal(cast(s, d3(0.01, 1, 0.3), v3(0, -1, 0)).bone.id, bones[1].id);

    const km_query query = km_query_default(s.scene, NULL);
    const km_ray ray = km_ray_default(d3(1.1, 3, 0.3), v3(0, -1, 0));
    km_shape *ball = sphere_shape(0.5f);
    km_hit hit;
    OK(km_query_sweep(&query, ball, QUAT_IDENTITY, &ray, &hit, &error));
    assert_int_equal(hit.bone_index, 1);
    km_shape_release(ball);
    free_stage(s);
}

TEST(an_engine_gives_matrices_or_vertices) {
    stage s = new_stage();
    const km_object sheet = add_sheet(s, NULL);
    const km_matrix matrices[] = {matrix_of((prop){.at = {0, -4, 0}}), matrix_of((prop){0})};
    OK(km_scene_set_bone_matrices(s.scene, sheet, matrices, 2, &error));
    NEAR(height_at(s, 1, 0), -1, 1e-5);
    REFUSED(km_scene_set_bone_matrices(s.scene, sheet, matrices, 1, &error), KM_INVALID_ARGUMENT,
            "\"sheet\": there are 1 matrices for 2 bones");

    // The first vertex is one that no triangle uses.
    model *m = model_empty();
    m->vertices[m->vertex_count++] = v3(0, 99, 0);
    model_add_triangle(m, v3(10, 0, 0), v3(10, 0, 2), v3(12, 0, 0));
    const km_mesh mesh = add_mesh(s, m);
    const km_object flag = add_prop(s, (prop){.mesh = mesh});
    add_prop(s, (prop){.mesh = mesh, .at = {0, 0, 5}});
    for (int frame = 1; frame < 4; frame++) {
        const km_geometry vertices = geometry_of(model_moved(m, v3(3, 1, 0), QUAT_IDENTITY));
        OK(km_scene_set_vertices(s.scene, flag, &vertices, &error));
        NEAR(height_at(s, 10.5 + 3 * frame, 0.5), frame, 1e-5);
        NEAR(height_at(s, 10.5, 5.5), 0, 1e-5);
    }
    m->vertices[1].y = NAN;
    const km_geometry broken = geometry_of(m);
    OK(km_scene_set_vertices(s.scene, flag, &broken, &error));
    assert_true(isnan(height_at(s, 19.5, 0.5)));
    m->vertices[1].y = 3;
    OK(km_scene_set_vertices(s.scene, flag, &broken, &error));
    NEAR(height_at(s, 19.5, 0.5), 3, 1e-5);
    free_stage(s);
}

TEST(a_refitted_tree_gives_what_a_new_one_does) {
    stage s = new_stage();
    const figure f =
        add_figure(s, (figure_spec){.armature = {.at = {3, 1, 2}, .scale = {-2, 2, 2}}});
    int hits = 0;
    seed(3);
    for (int frame = 0; frame < 12; frame++) {
        pose_at_random(s, &f, 1);
        const dvec3 hips = world_transform(s, bone_named(&f, "hips")).translation;
        cast(s, hips, v3(1, 0, 0));
        stage copy = frozen_copy(s, f.skin);
        for (int i = 0; i < 300; i++) {
            const dvec3 from = d3_offset(hips, v3_scale(random_direction(), 6));
            const vec3 direction = d3_between(from, d3_offset(hips, random_vector(1)));
            const km_hit got = cast(s, from, direction), want = cast(copy, from, direction);
            assert_int_equal(got.triangle, want.triangle);
            NEAR(got.distance, want.distance, 0);
            hits += got.found;
        }
        free_stage(copy);
    }
    assert_true(hits > 500);
    free_stage(s);
}

TEST(a_tree_has_the_same_order_whichever_pose_first_needed_it) {
    stage stages[2];
    const km_triangle_tree *trees[2];
    seed(4);
    for (int i = 0; i < 2; i++) {
        const stage s = stages[i] = new_stage();
        const figure f = add_figure(s, (figure_spec){.kind = BIPED});
        pose_at_random(s, &f, 1);
        cast(s, world_transform(s, bone_named(&f, "hips")).translation, v3(1, 0, 0));
        trees[i] = km_posed_tree(s.scene, scene_object(s.scene, handle_index(f.skin.id))->deformer);
    }
    for (uint32_t i = 0; i < km_scene_get_triangle_count(stages[0].scene); i++)
        assert_int_equal(km_triangle_tree_get(trees[0], i).source,
                         km_triangle_tree_get(trees[1], i).source);
    free_stage(stages[0]);
    free_stage(stages[1]);
}

TEST(only_what_a_ray_comes_near_is_posed) {
    stage s = new_stage();
    add_figure(s, (figure_spec){0});
    add_figure(s, (figure_spec){.armature = {.at = {10, 0, 0}}});
    assert_false(cast(s, d3(5, 1, 5), v3(0, 0, -1)).found);
    assert_int_equal(km_scene_get_cache_size(s.scene), 0);
    assert_true(cast(s, d3(0, 1, 5), v3(0, 0, -1)).found);
    const size_t one = km_scene_get_cache_size(s.scene);
    assert_true(cast(s, d3(10, 1, 5), v3(0, 0, -1)).found);
    assert_int_equal(km_scene_get_cache_size(s.scene), 2 * one);

    km_scene_set_cache_limit(s.scene, 0);
    for (int frame = 0; frame < 2200; frame++)
        OK(km_scene_step(s.scene, &error));
    assert_int_equal(km_scene_get_cache_size(s.scene), 0);
    assert_true(cast(s, d3(10, 1, 5), v3(0, 0, -1)).found);
    free_stage(s);
}

TEST(the_player_stands_on_a_skin_and_a_body_is_fitted_to_it) {
    stage s = new_stage();
    const km_object bones[] = {add_prop(s, (prop){.at = {0, 2, 0}}),
                               add_prop(s, (prop){.at = {0, 2, 0}})},
                    sheet = add_sheet(s, bones);
    km_player_def def = km_player_def_default(s.scene, NULL);
    km_player_state now = km_player_state_default();
    km_player *player;
    def.position = d3(0, 3, 0);
    OK(km_player_create(&def, &player, &error));
    for (int step = 0; step < 60; step++)
        OK(km_player_move(player, VEC3_ZERO, 1 / 60.0, &error));
    OK(km_player_get_state(player, &now, &error));
    NEAR(now.position.y, 2, 0.02);
    km_player_destroy(player);

    km_bounds bounds;
    OK(km_scene_add_body(s.scene, s.world, sheet, NULL, &error));
    OK(km_body_get_bounds(s.world, body_of(s, sheet), &bounds, &error));
    NEAR(bounds.max.y, 2, 0.02);
    free_stage(s);
}

TEST(faults_in_a_skin_are_named) {
    stage s = new_stage();
    model *m = model_empty();
    model_add_triangle(m, v3(0, 0, 0), v3(0, 0, 2), v3(2, 0, 0));
    const km_mesh mesh = add_mesh(s, m);
    OK(km_scene_set_skin_weights(s.scene, mesh, (const uint16_t[]){0, 7, 1},
                                 (const float[]){1, 1, 0}, 1, 3, &error));
    REFUSED(km_scene_add_morph_target(
                s.scene, mesh, (const vec3[]){{0, NAN, 0}, {0, 0, 0}, {0, 0, 0}}, 3, 0, &error),
            KM_INVALID_ARGUMENT, "vertex 0");
    const km_object bones[] = {add_prop(s, (prop){.at = {0, 1, 0}}),
                               add_prop(s, (prop){.name = "tail"})},
                    cape = add_prop(s, (prop){.name = "cape", .mesh = mesh});
    km_skin_def def = km_skin_def_default(bones, 2);
    def.inverse_binds = (const km_matrix[]){matrix_of((prop){0}), {{0}}};
    OK(km_scene_set_skin(s.scene, cape, &def, &error));
    assert_true(warned(s, "\"cape\"", "vertex 2 sum to 0"));
    assert_true(warned(s, "\"cape\"", "joint 7 is out of range"));
    assert_true(warned(s, "\"tail\"", "singular"));
    NEAR(height_at(s, 0.5, 0.5), 1, 1e-5);
    REFUSED(km_scene_add_morph_target(s.scene, mesh, NULL, 3, 0, &error), KM_INVALID_ARGUMENT,
            "draws it already");
    REFUSED(km_scene_set_morph_weights(s.scene, cape, (const float[]){1}, 1, &error),
            KM_INVALID_ARGUMENT, "0 morph targets");
    free_stage(s);
}

enum { CROWD = 6 };

typedef struct caster {
    const km_scene *scene;
    int hits;
} caster;

static void *cast_at_crowd(void *context) {
    caster *c = context;
    const km_query query = km_query_default(c->scene, NULL);
    for (int i = 0; i < CROWD; i++) {
        const km_ray ray = km_ray_default(d3(3 * i, 1, 5), v3(0, 0, -1));
        km_hit hit;
        c->hits += km_query_closest_hit(&query, &ray, &hit, NULL) == KM_OK && hit.found;
    }
    return NULL;
}

TEST(threads_may_race_to_pose_a_skin) {
    stage s = new_stage();
    for (int i = 0; i < CROWD; i++) {
        const figure f = add_figure(s, (figure_spec){.armature = {.at = {3 * i, 0, 0}}});
        OK(km_animation_play(s.scene, add_swing(s, bone_named(&f, "left arm"), v3(0, 0, 1), 60),
                             &error));
    }
    for (int frame = 0; frame < 20; frame++) {
        pthread_t threads[3];
        caster casters[3] = {{s.scene, 0}, {s.scene, 0}, {s.scene, 0}};
        OK(km_scene_step(s.scene, &error));
        for (int i = 0; i < 3; i++)
            assert_int_equal(pthread_create(&threads[i], NULL, cast_at_crowd, &casters[i]), 0);
        for (int i = 0; i < 3; i++) {
            pthread_join(threads[i], NULL);
            assert_int_equal(casters[i].hits, CROWD);
        }
    }
    free_stage(s);
}

RUN(CASE(a_vertex_is_morphed_and_then_blended_between_its_bones),
    CASE(a_hit_names_the_bone_with_the_most_weight_there),
    CASE(an_engine_gives_matrices_or_vertices), CASE(a_refitted_tree_gives_what_a_new_one_does),
    CASE(only_what_a_ray_comes_near_is_posed),
    CASE(the_player_stands_on_a_skin_and_a_body_is_fitted_to_it), CASE(faults_in_a_skin_are_named),
    CASE(threads_may_race_to_pose_a_skin),
    CASE(a_tree_has_the_same_order_whichever_pose_first_needed_it))

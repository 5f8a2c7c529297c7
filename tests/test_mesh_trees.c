// Meshes' trees: built in slices, and shared between scenes and with colliders. And custom filters.
#include "base/tuning.h"
#include "geometry/bvh/triangle_tree_build.h"
#include "geometry/bvh/triangle_tree_job.h"
#include "scene/scene.h"
#include "support/scenes.h"

#include <math.h>

static float hills(float x, float z) { return sinf(x) * cosf(0.7f * z); }

static const model *terrain(void) { return model_sheet(30, 30, 99, 99, hills); }

static km_hit cast_down(const km_query *query, double x, double z) {
    const km_ray ray = km_ray_default(d3(x, 9, z), v3(0, -1, 0));
    km_hit hit;
    OK(km_query_closest_hit(query, &ray, &hit, &error));
    return hit;
}

static void check_ground(stage s) {
    const km_query query = km_query_default(s.scene, NULL);
    NEAR(cast_down(&query, 2, 3).point.y, hills(2, 3), 0.03);
}

static const km_triangle_tree *tree_of(stage s, km_mesh mesh) {
    return s.scene->meshes.items[handle_index(mesh.id)].tree;
}

static void check_same_tree(const km_triangle_tree *a, const km_triangle_tree *b) {
    assert_int_equal(a->size, b->size);
    assert_int_equal(a->triangle_count, b->triangle_count);
    assert_memory_equal(a->nodes, b->nodes, (size_t)(a->clusters - (const char *)a->nodes));
    for (uint32_t i = 0; i < a->triangle_count; i++)
        assert_int_equal(km_triangle_tree_get(a, i).source, km_triangle_tree_get(b, i).source);
}

TEST(a_tree_that_is_built_in_slices_is_the_same_tree) {
    allocation_counts counts = {0};
    const km_allocator allocator = counting_allocator(&counts);
    static const uint32_t sizes[] = {0, 1, 33, 2048, 2049, 60000};
    seed(1);
    for (size_t k = 0; k < KM_COUNT_OF(sizes); k++) {
        km_soup soup = {0};
        assert_true(KM_RESERVE(&allocator, soup.vertices, 3 * sizes[k]) &&
                    KM_RESERVE(&allocator, soup.triangles, sizes[k]));
        for (uint32_t i = 0; i < sizes[k]; i++) {
            const vec3 center = random_vector(i % 3 ? 50 : 2);
            for (int corner = 0; corner < 3; corner++)
                KM_PUSH(soup.vertices) = v3_add(center, random_vector(0.5f));
            KM_PUSH(soup.triangles) =
                (km_triangle_indices){{3 * i, 3 * i + 1, 3 * i + (i % 9 ? 2 : 1)}};
        }
        km_triangle_tree *whole = km_triangle_tree_build(&soup, NULL, &allocator), *sliced;
        km_tree_job *job = km_tree_job_create(&soup, &allocator);
        uint32_t slices = 1;
        for (int64_t work = 500; !km_tree_job_continue(job, &work, &sliced); work = 500, slices++)
            BELOW((double)-work, maxu(sizes[k] / KM_TREE_JOB_PASSES, KM_TREE_JOB_PIECE));
        assert_true(slices >= sizes[k] / 3000);
        check_same_tree(whole, sliced);
        km_tree_job_destroy(job);
        km_free(&allocator, whole);
        km_free(&allocator, sliced);
        km_soup_free(&soup, &allocator);
    }
    assert_int_equal(counts.blocks, 0);
}

TEST(slices_go_on_where_they_left_off_whatever_happens_between_them) {
    const stage s = new_stage();
    km_mesh meshes[3];
    km_object objects[3];
    for (int i = 0; i < 3; i++)
        objects[i] = add_prop(
            s, (prop){.mesh = meshes[i] = add_mesh(s, terrain()), .at = {0, 0, 100.0 * i}});
    bool done;
    OK(km_scene_prepare_slice(s.scene, (km_object){0}, 1000, &done, &error));
    assert_true(!done && !tree_of(s, meshes[0]));
    check_ground(s);
    OK(km_scene_prepare_slice(s.scene, (km_object){0}, 1000, &done, &error));
    OK(km_scene_remove_object(s.scene, objects[1], &error));
    OK(km_scene_remove_mesh(s.scene, meshes[1], &error));
    int slices = 0;
    for (; !done; slices++)
        OK(km_scene_prepare_slice(s.scene, (km_object){0}, 1000, &done, &error));
    assert_in_range(slices, 5, 40);
    check_same_tree(tree_of(s, meshes[0]), tree_of(s, meshes[2]));
    assert_int_equal(km_scene_get_cache_size(s.scene), 2 * tree_of(s, meshes[0])->size);

    add_prop(s, (prop){.mesh = add_mesh(s, terrain())});
    OK(km_scene_prepare_slice(s.scene, (km_object){0}, 1000, &done, &error));
    free_stage(s);
}

TEST(slices_survive_running_out_of_memory) {
    allocation_counts counts = {0};
    const km_allocator allocator = counting_allocator(&counts);
    stage s = {0};
    OK(km_scene_create(&allocator, &s.scene, &error));
    add_prop(s, (prop){.mesh = add_mesh(s, terrain())});
    bool done = false;
    for (int spared = 0; !done; spared++) {
        counts.refuse = counts.requests + (size_t)spared + 1;
        const km_status status =
            km_scene_prepare_slice(s.scene, (km_object){0}, UINT32_MAX, &done, &error);
        counts.refuse = 0;
        assert_int_equal(status, done ? KM_OK : KM_OUT_OF_MEMORY);
    }
    check_ground(s);
    km_scene_destroy(s.scene);
    assert_int_equal(counts.blocks, 0);
}

TEST(twins_and_their_collider_have_one_tree_in_whatever_order_they_come_and_go) {
    for (int order = 0; order < 12; order++) {
        stage stages[3];
        km_mesh meshes[3];
        for (int i = 0; i < 3; i++) {
            stages[i] = new_stage();
            add_prop(stages[i], (prop){.mesh = meshes[i] =
                                           add_mesh(stages[i], model_sheet(30, 30, 40, 40, hills)),
                                       .physics = "{}"});
            if (order % 2)
                OK(km_scene_prepare(stages[i].scene, (km_object){0}, &error));
        }
        for (int i = 0; i < 3; i++)
            OK(km_scene_share_tree(stages[i].scene, meshes[i], stages[(i + 1) % 3].scene,
                                   meshes[(i + 1) % 3], &error));
        const int first = order / 4;
        if (order & 2)
            add_bodies(stages[1]);
        for (int i = 0; i < 3; i++)
            OK(km_scene_prepare(stages[i].scene, (km_object){0}, &error));
        const km_triangle_tree *tree = tree_of(stages[0], meshes[0]);
        assert_true(tree == tree_of(stages[1], meshes[1]) && tree == tree_of(stages[2], meshes[2]));
        if (order & 2) {
            const km_object ground = km_scene_get_next_object(stages[1].scene, (km_object){0});
            assert_true(tree ==
                        first_collider(stages[1], body_of(stages[1], ground)).shape->mesh.tree);
        }
        for (int i = 0; i < 3; i++) {
            const stage s = stages[(first + i) % 3];
            const km_query query = km_query_default(s.scene, NULL);
            NEAR(cast_down(&query, 0, 0).point.y, 0, 1e-5);
            free_stage(s);
        }
    }
}

TEST(only_equal_meshes_share_and_a_scaled_collider_lends_nothing) {
    const stage a = new_stage(), b = new_stage();
    const km_mesh ground = add_mesh(a, terrain()), box = add_mesh(b, model_box(1, 1, 1));
    REFUSED(km_scene_share_tree(a.scene, ground, b.scene, box, &error), KM_INVALID_ARGUMENT,
            "different");
    REFUSED(km_scene_share_tree(a.scene, ground, a.scene, ground, &error), KM_INVALID_ARGUMENT,
            "another scene");
    add_prop(a, (prop){.mesh = ground, .scale = {1, 2, 1}, .physics = "{}"});
    add_bodies(a);
    const km_query query = km_query_default(a.scene, NULL);
    NEAR(cast_down(&query, 2, 3).point.y, 2 * hills(2, 3), 0.06);
    free_stage(a);
    free_stage(b);
}

static bool is_not(void *context, km_object object, void *user, km_body body) {
    (void)user;
    const uint64_t *refused = context;
    return object.id != refused[0] && body.id != refused[1];
}

TEST(a_custom_filter_opens_meshes_and_colliders_to_rays_and_the_player) {
    const stage s = new_stage();
    const km_mesh slab = add_mesh(s, model_box(9, 1, 9));
    add_prop(s, (prop){.mesh = slab, .at = {0, -0.5, 0}});
    uint64_t refused[2] = {
        add_prop(s, (prop){.mesh = slab, .at = {0, 3, 0}}).id,
        add_body(s.world, KM_STATIC, box_shape(9, 1, 9), (spec){.at = {0, 1, 0}}).id};
    km_query query = km_query_default(s.scene, s.world);
    NEAR(cast_down(&query, 0, 1).point.y, 3.5, 1e-5);
    query.custom_filter = (km_custom_filter){is_not, refused};
    NEAR(cast_down(&query, 0, 1).point.y, 0, 1e-5);

    km_player_def def = km_player_def_default(s.scene, s.world);
    def.position.y = 5;
    def.custom_filter = query.custom_filter;
    km_player *player;
    OK(km_player_create(&def, &player, &error));
    for (int i = 0; i < 90; i++)
        OK(km_player_move(player, VEC3_ZERO, 1.0 / 60, &error));
    NEAR(km_player_get_position(player).y, 0, 0.01);
    km_player_destroy(player);
    free_stage(s);
}

RUN(CASE(a_tree_that_is_built_in_slices_is_the_same_tree),
    CASE(slices_go_on_where_they_left_off_whatever_happens_between_them),
    CASE(slices_survive_running_out_of_memory),
    CASE(twins_and_their_collider_have_one_tree_in_whatever_order_they_come_and_go),
    CASE(only_equal_meshes_share_and_a_scaled_collider_lends_nothing),
    CASE(a_custom_filter_opens_meshes_and_colliders_to_rays_and_the_player))

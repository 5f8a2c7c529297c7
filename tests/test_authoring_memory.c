// Running out of memory while markup, names and a check are at work on one scene.
#include "support/models.h"

#include "kinemesh/io.h"
#include "kinemesh/kinemesh.h"

static km_status load_and_check(const km_allocator *allocator) {
    km_file_def def = km_file_def_default();
    km_file *file = NULL;
    km_problems *problems = NULL;
    km_world *world = new_world(true);
    def.allocator = allocator;
    km_status status = km_file_load("tests/data/authoring.gltf", &def, &file, &error);
    km_scene *scene = km_file_get_scene(file);
    if (status == KM_OK)
        status = km_scene_apply_conventions(scene, &error);
    if (status == KM_OK)
        status = km_scene_add_bodies(scene, world, NULL, &error);
    if (status == KM_OK)
        status = km_scene_check(scene, 0.1, &problems, &error);
    if (status == KM_OK) {
        assert_int_equal(km_scene_get_warning_count(scene), 0);
        assert_true(km_world_get_next_joint(world, (km_joint){0}).id != 0);
        assert_int_equal(km_problems_get(problems, 0)->kind, KM_PROBLEM_OVERLAP);
    }
    assert_int_equal(km_world_get_step_count(world), 0);
    km_problems_destroy(problems);
    km_file_destroy(file);
    km_world_destroy(world);
    return status;
}

TEST(any_allocation_may_fail_leaving_no_leak_and_no_step_taken) {
    for (size_t refuse = 0, total = 1; refuse <= total; refuse++) {
        allocation_counts counts = {.refuse = refuse};
        const km_allocator allocator = counting_allocator(&counts);
        // The top-level tree can do without some allocations, so a refusal need not fail.
        const km_status status = load_and_check(&allocator);
        if (status != KM_OK)
            REFUSED(status, refuse ? KM_OUT_OF_MEMORY : KM_OK, "out of memory");
        assert_int_equal(counts.blocks, 0);
        total = refuse ? total : counts.requests;
    }
}

RUN(CASE(any_allocation_may_fail_leaving_no_leak_and_no_step_taken))

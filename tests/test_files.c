// Loading and baking through the C API. The formats themselves are tested in cli/.
#include "support/models.h"

#include "kinemesh/io.h"

#include <unistd.h>

static const char sample[] = "examples/playground.gltf";

static km_status load_and_bake(const km_allocator *allocator, const char *baked) {
    km_file *file = NULL;
    km_recording *recording = NULL;
    km_world *world = new_world(true);
    km_status status =
        km_file_load(sample, &(km_file_def){sizeof(km_file_def), allocator, NULL}, &file, &error);
    if (status == KM_OK) {
        uint64_t empty = km_world_get_hash(world);
        status = km_scene_add_bodies(km_file_get_scene(file), world, NULL, &error);
        assert_true(status == KM_OK || km_world_get_hash(world) == empty);
    }
    if (status == KM_OK)
        status = km_recording_create(file, world, &recording, &error);
    for (int i = 0; i < 3 && status == KM_OK; i++) {
        run_for(world, 0.05);
        status = km_recording_add_frame(recording, &error);
    }
    if (status == KM_OK)
        status = km_recording_write(recording, baked, &error);
    km_recording_destroy(recording);
    km_file_destroy(file);
    km_world_destroy(world);
    return status;
}

TEST(any_allocation_may_fail_leaving_no_leak_and_no_file) {
    char folder[] = "/tmp/kinemesh-XXXXXX", baked[64];
    assert_non_null(mkdtemp(folder));
    (void)snprintf(baked, sizeof(baked), "%s/out.glb", folder);
    for (size_t refuse = 0, total = 1; refuse <= total; refuse++) {
        ledger counts = {.refuse = refuse};
        km_allocator allocator = counting_allocator(&counts);
        REFUSED(load_and_bake(&allocator, baked), refuse ? KM_OUT_OF_MEMORY : KM_OK,
                "out of memory");
        assert_int_equal(remove(baked), refuse ? -1 : 0);
        assert_int_equal(counts.blocks + counts.bytes, 0);
        total = refuse ? total : counts.requests;
    }
    assert_int_equal(rmdir(folder), 0);
}

TEST(a_baked_file_cut_short_is_refused_as_truncated) {
    char path[] = "/tmp/kinemesh-XXXXXX";
    int descriptor = mkstemp(path);
    assert_int_equal(close(descriptor), 0);
    OK(load_and_bake(NULL, path));
    km_file *file;
    OK(km_file_load(path, NULL, &file, &error));
    assert_int_equal(km_scene_get_triangle_count(km_file_get_scene(file)), 774);
    km_file_destroy(file);
    for (off_t length = 15000; length > 0; length -= 1 + length / 20) {
        assert_int_equal(truncate(path, length), 0);
        REFUSED(km_file_load(path, NULL, &file, &error), KM_BAD_FILE, "truncated");
    }
    assert_int_equal(remove(path), 0);
    REFUSED(km_file_load(path, NULL, &file, &error), KM_FILE_ACCESS, "not found");
}

TEST(baking_shows_what_was_moved_and_removed) {
    char path[] = "/tmp/kinemesh-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    km_file *file;
    km_recording *recording;
    km_world *world = new_world(true);
    OK(km_file_load(sample, NULL, &file, &error));
    km_scene *scene = km_file_get_scene(file);
    km_object ball = km_scene_get_next_object(scene, (km_object){0}),
              floor = km_scene_get_next_object(scene, ball);
    km_matrix moved = matrix_from_affine(&(affine){DMAT3_IDENTITY, {100, 0, 0}});
    OK(km_scene_remove_object(scene, ball, &error));
    OK(km_scene_set_transform(scene, floor, &moved, &error));
    uint64_t triangles = km_scene_get_triangle_count(scene);
    OK(km_recording_create(file, world, &recording, &error));
    OK(km_recording_write(recording, path, &error));
    km_recording_destroy(recording);
    km_file_destroy(file);

    km_bounds bounds;
    OK(km_file_load(path, NULL, &file, &error));
    assert_int_equal(km_scene_get_triangle_count(km_file_get_scene(file)), triangles);
    assert_true(km_scene_get_bounds(km_file_get_scene(file), &bounds));
    NEAR(bounds.max.x, 112, 1e-6);
    km_file_destroy(file);
    km_world_destroy(world);
    assert_int_equal(remove(path), 0);
}

RUN(CASE(baking_shows_what_was_moved_and_removed),
    CASE(any_allocation_may_fail_leaving_no_leak_and_no_file),
    CASE(a_baked_file_cut_short_is_refused_as_truncated))

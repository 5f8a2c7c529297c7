// Loading and baking files through the C API, with truncated files and failing allocations. The
// formats themselves are tested in cli/.
#include "support/models.h"
#include "support/scratch.h"

#include "kinemesh/io.h"

#include <unistd.h>

static const char sample[] = "examples/playground.gltf";

static km_status load_and_bake(const km_allocator *allocator, const char *baked) {
    km_file *file = NULL;
    km_recording *recording = NULL;
    km_world *world = new_world(true);
    km_status status = km_file_load(
        sample, &(km_file_def){sizeof(km_file_def), allocator, NULL, false, 2}, &file, &error);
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
    make_scratch_folder(folder);
    (void)snprintf(baked, sizeof(baked), "%s/out.glb", folder);
    for (size_t refuse = 0, total = 1; refuse <= total; refuse++) {
        allocation_counts counts = {.refuse = refuse};
        km_allocator allocator = counting_allocator(&counts);
        REFUSED(load_and_bake(&allocator, baked), refuse ? KM_OUT_OF_MEMORY : KM_OK,
                "out of memory");
        assert_int_equal(remove(baked), refuse ? -1 : 0);
        assert_int_equal(counts.blocks + counts.bytes, 0);
        total = refuse ? total : counts.requests;
    }
    assert_int_equal(rmdir(folder), 0);
}

// Loads every prefix of a file. An OBJ has no end marker, so only an OBJ may load when truncated.
static void cut_at_every_length(const char *path) {
    static char bytes[1 << 17];
    size_t size = read_whole(path, bytes, sizeof(bytes));
    const bool is_obj = strstr(path, ".obj");
    while (bytes[0] == '{' && bytes[size - 1] == '\n')
        size--;
    for (size_t length = 0; length <= size; length++) {
        allocation_counts counts = {0};
        km_allocator allocator = counting_allocator(&counts);
        km_file_def def = {sizeof(def), &allocator, NULL, false, 1};
        km_file *file = NULL;
        km_status status = km_file_read(bytes, length, path, &def, &file, &error);
        if (length == size)
            OK(status);
        else if (!is_obj)
            REFUSED(status, KM_BAD_FILE, length ? "truncated" : "empty");
        assert_true(status == KM_OK || strstr(error.message, path));
        km_file_destroy(file);
        assert_int_equal(counts.blocks + counts.bytes, 0);
    }
}

static const char *const samples[] = {sample, "examples/village.json", "tests/data/features.gltf",
                                      "tests/data/shed.obj", "tests/data/puppet.gltf"};

TEST(each_sample_may_be_cut_short_at_any_length) {
    char path[] = "/tmp/kinemesh-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    OK(load_and_bake(NULL, path));
    km_file *file;
    OK(km_file_load(path, NULL, &file, &error));
    assert_int_equal(km_scene_get_triangle_count(km_file_get_scene(file)), 774);
    km_file_destroy(file);
    cut_at_every_length(path);
    assert_int_equal(remove(path), 0);
    for (size_t i = 0; i < KM_COUNT_OF(samples); i++)
        cut_at_every_length(samples[i]);
    REFUSED(km_file_load(path, NULL, &file, &error), KM_FILE_ACCESS, "not found");
}

static km_status load_and_step(const char *path, const km_allocator *allocator, km_world *world) {
    km_file *file;
    km_bodies_def bodies = {sizeof(bodies), true, false, {0}};
    km_status status = km_file_load(
        path, &(km_file_def){sizeof(km_file_def), allocator, NULL, false, 1}, &file, &error);
    if (status != KM_OK)
        return status;
    status = km_scene_add_bodies(km_file_get_scene(file), world, &bodies, &error);
    for (int i = 0; i < 3 && status == KM_OK; i++)
        status = km_scene_step(km_file_get_scene(file), &error);
    km_file_destroy(file);
    return status;
}

TEST(any_allocation_may_fail_in_loading_or_stepping_and_the_world_goes_on) {
    for (size_t i = 2; i < KM_COUNT_OF(samples); i++)
        for (size_t later = 0, total = 1; later <= total; later++) {
            allocation_counts counts = {0};
            km_allocator allocator = counting_allocator(&counts);
            km_world *world = new_counted_world(true, &counts);
            const size_t start = counts.requests;
            counts.refuse = start + later;
            // A step retries some of its allocations, so one refusal need not make it fail.
            km_status status = load_and_step(samples[i], &allocator, world);
            REFUSED(status, later && status ? KM_OUT_OF_MEMORY : KM_OK, "out of memory");
            total = later ? total : counts.requests - start;
            OK(load_and_step(samples[3], &allocator, world));
            km_world_destroy(world);
            assert_int_equal(counts.blocks + counts.bytes, 0);
        }
}

TEST(a_recording_knows_how_many_frames_will_fit) {
    km_file *file;
    km_recording *recording;
    km_world *world = new_world(true);
    OK(km_file_load(sample, NULL, &file, &error));
    OK(km_scene_add_bodies(km_file_get_scene(file), world, NULL, &error));
    OK(km_recording_create(file, world, &recording, &error));
    // Its 11 moving bodies take 28 bytes a frame and the time takes 4, and the first frame has been
    // taken.
    const uint64_t room = UINT32_MAX / (11 * 28 + 4) - 1;
    OK(km_recording_check_room(recording, room, &error));
    REFUSED(km_recording_check_room(recording, room + 1, &error), KM_LIMIT_PASSED, "4 GiB");
    REFUSED(km_recording_check_room(recording, UINT64_MAX, &error), KM_LIMIT_PASSED, "4 GiB");
    km_recording_destroy(recording);
    km_file_destroy(file);
    km_world_destroy(world);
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

RUN(CASE(a_recording_knows_how_many_frames_will_fit), CASE(baking_shows_what_was_moved_and_removed),
    CASE(any_allocation_may_fail_leaving_no_leak_and_no_file),
    CASE(each_sample_may_be_cut_short_at_any_length),
    CASE(any_allocation_may_fail_in_loading_or_stepping_and_the_world_goes_on))

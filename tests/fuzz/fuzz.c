// What the fuzz targets share: a bounded allocator, reading the input, and exercising a scene.
#include "fuzz.h"

km_error error;

void fuzz_stop(const char *what, const char *file, int line) {
    (void)fprintf(stderr, "%s:%d: %s is false. The last error was: %s\n", file, line, what,
                  error.message);
    abort();
}

static size_t bytes_held;

static void *allocate(void *user, size_t size) {
    (void)user;
    void *memory = size < ((size_t)64 << 20) - bytes_held ? malloc(size) : NULL;
    bytes_held += memory ? size : 0;
    return memory;
}

static void release(void *user, void *memory, size_t size) {
    (void)user;
    bytes_held -= size;
    free(memory);
}

const km_allocator fuzz_allocator = {allocate, release, NULL};

uint32_t take(fuzz_input *t, uint32_t limit) { return t->at < t->end ? *t->at++ % limit : 0; }

float take_number(fuzz_input *t) {
    static const float extremes[] = {NAN,  INFINITY, FLT_MAX, 1e18f, 1e15f, 1e9f,   1e7f,   1e6f,
                                     1e4f, 100,      20,      1e-2f, 1e-5f, 1e-12f, 1e-30f, 1e-44f};
    uint32_t byte = take(t, 256);
    if (byte < 224)
        return (float)(byte < 128 ? (int)byte : 127 - (int)byte) / 32;
    return byte % 2 ? -extremes[(byte - 224) / 2] : extremes[(byte - 224) / 2];
}

km_vec3 take_vector(fuzz_input *t) {
    float x = take_number(t), y = take_number(t), z = take_number(t);
    return (km_vec3){x, y, z};
}

void check_world(const km_world *world) {
    for (km_body body = {0}; (body = km_world_get_next_body(world, body)).id;) {
        km_body_def def = km_body_def_default();
        MUST(km_body_get_def(world, body, &def, NULL) == KM_OK);
        km_position p = def.pose.position;
        km_quat q = def.pose.rotation;
        km_vec3 v = def.velocity.linear, w = def.velocity.angular;
        MUST(isfinite(p.x + p.y + p.z + q.x + q.y + q.z + q.w + v.x + v.y + v.z + w.x + w.y + w.z));
    }
}

void exercise_scene(km_scene *scene) {
    km_world_def def = km_world_def_default();
    km_bodies_def bodies = km_bodies_def_default();
    km_world *world;
    km_player *player;
    def.allocator = &fuzz_allocator;
    bodies.scenery = true;
    if (km_scene_get_triangle_count(scene) > 20000 || km_world_create(&def, &world, NULL) != KM_OK)
        return;
    km_scene_apply_conventions(scene, &error);
    km_scene_copy_object(scene, scene, km_scene_get_next_object(scene, (km_object){0}),
                         (km_object){0}, (km_pose){{9, 0, 0}, {0, 0, 0, 1}}, NULL, &error);
    km_scene_add_bodies(scene, world, &bodies, &error);
    for (km_animation clip = {0}; (clip = km_scene_get_next_animation(scene, clip)).id;) {
        km_animation_seek(scene, clip, 0.9, &error);
        km_animation_play(scene, clip, &error);
    }
    km_problems *problems = NULL;
    km_scene_check(scene, 0, &problems, &error);
    km_problems_destroy(problems);
    for (int i = 0; i < 3; i++)
        km_scene_step(scene, &error);
    check_world(world);
    km_query query = km_query_default(scene, world);
    km_ray ray = km_ray_default((km_position){0.1, 9, 0.2}, (km_vec3){0, -1, 0});
    km_hit hit;
    MUST(km_query_closest_hit(&query, &ray, &hit, &error) != KM_OK || isfinite(hit.distance));
    km_player_def player_def = km_player_def_default(scene, world);
    if (km_player_create(&player_def, &player, &error) == KM_OK) {
        km_player_move(player, (km_vec3){1, 0, 0}, 0.02, &error);
        km_player_destroy(player);
    }
    km_world_destroy(world);
}

void exercise_file(const void *data, size_t size, const char *path) {
    km_file_def def = km_file_def_default();
    km_file *file;
    def.allocator = &fuzz_allocator;
    if (km_file_read(data, size, path, &def, &file, &error) == KM_OK) {
        exercise_scene(km_file_get_scene(file));
        km_file_destroy(file);
    } else {
        MUST(strstr(error.message, path));
    }
    MUST(bytes_held == 0);
}

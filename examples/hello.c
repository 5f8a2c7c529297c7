// From a file to moving bodies: build/hello examples/playground.gltf
#include <kinemesh/io.h>
#include <kinemesh/kinemesh.h>
#include <stdio.h>

int main(int argc, char **argv) {
    km_file *file = NULL;
    km_world *world = NULL;
    km_error error;
    bool failed =
        km_file_load(argc > 1 ? argv[1] : "examples/playground.gltf", NULL, &file, &error) ||
        km_world_create(NULL, &world, &error) ||
        km_scene_add_bodies(km_file_get_scene(file), world, NULL, &error);

    for (int frame = 1; frame <= 180 && !failed; frame++) {
        failed = km_scene_update(km_file_get_scene(file), 1.0 / 60, &error);
        uint32_t count;
        const km_body *moved = km_world_get_moved_bodies(world, &count);
        km_pose pose;
        if (frame % 30 == 0 && count > 0 &&
            km_body_get_drawn_pose(world, moved[0], &pose, NULL) == KM_OK)
            printf("%.1f s: %u bodies are moving, one at height %.2f\n", frame / 60.0, count,
                   pose.position.y);
    }
    if (failed)
        puts(error.message);
    km_file_destroy(file);
    km_world_destroy(world);
    return failed;
}

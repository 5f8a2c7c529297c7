// Writes a small world's snapshot, for the JavaScript tests to compare theirs with. As in
// JavaScript, the world has a scene.
#include "support/scenes.h"

int main(void) {
    const stage s = new_stage();
    km_world *world = s.world;
    km_snapshot_def parts = km_snapshot_def_default(s.scene, world);
    km_snapshot *snapshot;
    size_t size;
    add_body(world, KM_STATIC, plane_shape(), (spec){0});
    for (int i = 1; i <= 3; i++)
        add_body(world, KM_DYNAMIC, sphere_shape(0.5f), (spec){.at = {i / 4.0, i, 0}});
    run_for(world, 40 / 60.0);
    OK(km_snapshot_create(NULL, &snapshot, &error));
    OK(km_snapshot_save(snapshot, &parts, &error));
    const void *bytes = km_snapshot_get_bytes(snapshot, &size);
    bool written = fwrite(bytes, 1, size, stdout) == size;
    km_snapshot_destroy(snapshot);
    free_stage(s);
    return !written;
}

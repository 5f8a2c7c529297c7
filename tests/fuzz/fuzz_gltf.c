// Fuzzes the glTF and GLB reader, and simulates, paints and exports whatever loads.
#include "fuzz.h"

#include "kinemesh/paint.h"

static void paint_and_export(km_file *file) {
    const km_scene *scene = km_file_get_scene(file);
    km_paint *paint;
    km_world *world;
    if (km_paint_create(file, NULL, NULL, &paint, &error) == KM_OK) {
        for (km_object object = {0}; (object = km_scene_get_next_object(scene, object)).id;)
            km_paint_get_color(paint, object, 1, 0.25f, 0.5f);
        km_paint_destroy(paint);
    }
    if (km_world_create(NULL, &world, &error) == KM_OK) {
        km_file_export(file, world, "/dev/null", &error);
        km_world_destroy(world);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char path[] = "tests/data/none/input.glb";
    km_file_def def = km_file_def_default();
    km_file *file;
    def.allocator = &fuzz_allocator;
    if (km_file_read(data, size, path, &def, &file, &error) == KM_OK) {
        paint_and_export(file);
        km_file_destroy(file);
    }
    exercise_file(data, size, path);
    return 0;
}

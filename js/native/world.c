// Glue for making a world and for its settings. Every world has a scene, through which it steps.
#include "glue.h"

km_status glue_world_create(const world_def_record *record, world_addresses_record *made) {
    km_world_def def = km_world_def_default();
    unpack_world_def(&def, record);
    // Slots keep worlds apart, so all can share a tag. Their handles are then the same everywhere.
    def.handle_tag = 1;
    km_world *world = NULL;
    km_scene *scene = NULL;
    if (km_world_create(&def, &world, &error) != KM_OK ||
        km_scene_create(NULL, &scene, &error) != KM_OK ||
        km_scene_add_bodies(scene, world, NULL, &error) != KM_OK) {
        glue_world_destroy(world, scene);
        return error.status;
    }
    made->world = number_of_address(world);
    made->scene = number_of_address(scene);
    return KM_OK;
}

void glue_world_destroy(km_world *world, km_scene *scene) {
    km_scene_destroy(scene);
    km_world_destroy(world);
}

km_status glue_world_set_gravity(km_world *world, const vec3_record *gravity) {
    return km_world_set_gravity(world, vec3_from(gravity), &error);
}

void glue_world_gravity(const km_world *world, vec3_record *record) {
    km_vec3 gravity = km_world_get_gravity(world);
    pack_vec3(record, &gravity);
}

km_status glue_world_set_sleep_threshold(km_world *world, const sleep_threshold_record *record) {
    km_sleep_threshold threshold;
    unpack_sleep_threshold(&threshold, record);
    return km_world_set_sleep_threshold(world, threshold, &error);
}

void glue_world_sleep_threshold(const km_world *world, sleep_threshold_record *record) {
    const km_sleep_threshold threshold = km_world_get_sleep_threshold(world);
    pack_sleep_threshold(record, &threshold);
}

double glue_world_step_count(const km_world *world) {
    return (double)km_world_get_step_count(world);
}

uint64_t glue_world_hash(const km_world *world) { return km_world_get_hash(world); }

void glue_world_limit_frame(const km_world *world, scalar_record *seconds) {
    seconds->value = km_world_limit_frame(world, seconds->value);
}

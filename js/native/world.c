// A world, which always has a scene beside it, and what comes out of its steps.
#include "glue.h"

#include <string.h>

// In: gravity. Out: the world and its scene. Slots keep worlds apart, so all can have one tag,
// which makes their handles the same on every machine.
EXPORT km_status worldCreate(double time_step, uint32_t max_steps, float hit_speed, bool sleep) {
    km_world_def def = {sizeof(def), NULL,  vector_at(io),  time_step, max_steps,
                        hit_speed,   sleep, KM_SIMD_WIDEST, NULL,      1};
    km_world *world = NULL;
    km_scene *scene = NULL;
    if (km_world_create(&def, &world, &error) != KM_OK ||
        km_scene_create(NULL, &scene, &error) != KM_OK ||
        km_scene_add_bodies(scene, world, NULL, &error) != KM_OK) {
        km_scene_destroy(scene);
        km_world_destroy(world);
        return error.status;
    }
    io[0] = (double)(uintptr_t)world;
    io[1] = (double)(uintptr_t)scene;
    return KM_OK;
}

EXPORT void worldDestroy(km_world *world, km_scene *scene) {
    km_scene_destroy(scene);
    km_world_destroy(world);
}

EXPORT km_status worldSetGravity(km_world *world) {
    return km_world_set_gravity(world, vector_at(io), &error);
}
EXPORT void worldGravity(const km_world *world) { put_vector(io, km_world_get_gravity(world)); }
EXPORT double worldStepCount(const km_world *world) {
    return (double)km_world_get_step_count(world);
}
EXPORT uint64_t worldHash(const km_world *world) { return km_world_get_hash(world); }

// In: the seconds, for an update.
EXPORT km_status worldAdvance(km_scene *scene, bool one_step) {
    return one_step ? km_scene_step(scene, &error) : km_scene_update(scene, io[0], &error);
}

static void put_transform(double *at, const km_scene *scene, km_object object, uint32_t instance) {
    km_object_def def = km_object_def_default();
    if (object.id && km_scene_get_object(scene, object, &def, NULL) == KM_OK)
        memcpy(at, def.instances ? &def.instances[instance] : &def.transform, sizeof(km_matrix));
}

EXPORT void objectTransform(const km_scene *scene, slot s, uint32_t instance) {
    put_transform(io, scene, object_at(s), instance);
}

enum { POSE_SIZE = 24 };

// A body's slot, its drawn pose, and if it has an object, that one's transform from its parent.
static void put_body(double *at, const km_world *world, const km_scene *scene, km_body body) {
    km_pose pose;
    uint32_t instance;
    at[0] = slot_of(km_body_get_user(world, body));
    if (km_body_get_drawn_pose(world, body, &pose, NULL) != KM_OK)
        return;
    at = put_pose(at + 1, pose);
    km_object object = km_scene_get_body_object(scene, body, &instance);
    put_transform(at, scene, object, instance);
}

EXPORT void bodyPose(const km_world *world, const km_scene *scene, slot s) {
    put_body(io, world, scene, body_at(s));
}

// Fills the scratch memory with one for each body that has moved. Returns how many, or -1.
EXPORT int worldPoses(const km_world *world, const km_scene *scene) {
    uint32_t count;
    const km_body *moved = km_world_get_moved_bodies(world, &count);
    double *poses = scratch(count, POSE_SIZE * sizeof(double));
    for (uint32_t i = 0; poses && i < count; i++)
        put_body(poses + (size_t)i * POSE_SIZE, world, scene, moved[i]);
    return poses ? (int)count : -1;
}

static km_events events_of(const km_world *world, const km_player *player) {
    return player ? km_player_get_events(player) : km_world_get_events(world);
}

EXPORT uint32_t eventCount(const km_world *world, const km_player *player) {
    return events_of(world, player).count;
}

// Out: the slot and key of each collider, the point, normal, speed, impulse and joint's slot.
EXPORT km_event_kind eventRead(const km_world *world, const km_player *player, uint32_t index) {
    const km_event *event = km_event_at(events_of(world, player), index);
    double *at = io;
    for (int side = 0; side < 2; side++) {
        *at++ = slot_of(km_collider_get_user(world, event->colliders[side]));
        *at++ = key_of_handle(event->colliders[side].id);
    }
    at = put_vector(put_position(at, event->point), event->normal);
    at[0] = event->speed;
    at[1] = event->impulse;
    at[2] = slot_of(km_joint_get_user(world, event->joint));
    return event->kind;
}

typedef struct lines {
    float *next; // NULL while counting
    int count;
} lines;

static void add_line(void *user, km_position from, km_position to, km_line_kind kind) {
    lines *l = user;
    const float line[] = {(float)from.x, (float)from.y, (float)from.z, (float)to.x,
                          (float)to.y,   (float)to.z,   (float)kind};
    l->count++;
    if (!l->next)
        return;
    memcpy(l->next, line, sizeof(line));
    l->next += 7;
}

// Fills the scratch memory with each line's ends and kind, as floats. Returns how many, or -1.
EXPORT int worldLines(const km_world *world, uint32_t kinds) {
    lines counted = {NULL, 0};
    km_world_draw_lines(world, kinds, add_line, &counted);
    lines filled = {scratch((size_t)counted.count, 7 * sizeof(float)), 0};
    if (!filled.next)
        return -1;
    km_world_draw_lines(world, kinds, add_line, &filled);
    return filled.count;
}

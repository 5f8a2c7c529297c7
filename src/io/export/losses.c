// Finds the bodies, and the settings of bodies and colliders, that an export leaves out.
#include "io/export/losses.h"

#include "base/sort.h"
#include "dynamics/objects/ignored_pairs.h"
#include "scene/physics/following.h"

static void check_colliders(km_exporter *e, km_body handle, const km_body_record *body) {
    bool has_blocks = false, has_materials = false, is_hooked = false;
    KM_EACH_COLLIDER (index, e->world, body) {
        const km_collider_record *collider = world_collider(e->world, index);
        has_blocks |= collider->shape->kind == KM_SHAPE_VOXELS;
        has_materials |= collider->shape->materials != NULL;
        is_hooked |= (collider->features & KM_COLLIDER_HOOKED) != 0;
    }
    if (has_blocks)
        km_export_warn(e, (km_body){0},
                       "glTF has no block maps, so this one is written as its triangles.");
    if (has_materials)
        km_export_warn(
            e, handle,
            "glTF has no physics materials for triangles, so its collider's own is written");
    if (is_hooked)
        km_export_warn(e, handle,
                       "glTF has no contact hooks, so its colliders are written without");
}

static void check_body(km_exporter *e, km_body handle, const km_body_record *body) {
    if (body->vehicle != KM_NONE)
        km_export_warn(e, handle, "glTF has no vehicles, so it is written without its wheels");
    if (body->disabled)
        km_export_warn(e, handle, "glTF has no disabled bodies, so it is written as enabled");
    if (body->sleep_threshold.speed > 0 || body->sleep_threshold.time > 0)
        km_export_warn(e, handle, "glTF has no sleep thresholds, so its own is left out");
    check_colliders(e, handle, body);
}

// Whether a kinematic body rides on another. Reading the file keeps those two apart again.
static bool rides_on(const km_exporter *e, uint32_t body, km_body other) {
    const km_scene *scene = e->tree.file->scene;
    return world_body(e->world, body)->type == KM_KINEMATIC &&
           km_carrier_of(scene, scene->body_bindings.items[body].object).id == other.id;
}

static uint32_t count_lost_pairs(km_exporter *e) {
    km_keys pairs = {0};
    uint32_t lost = 0;
    e->tree.writer.failed |= !km_list_ignored_pairs(e->world, e->tree.writer.allocator, &pairs);
    for (uint32_t i = 0; i < pairs.count; i++) {
        const uint32_t a = key_high(pairs.items[i]), b = key_low(pairs.items[i]);
        const km_body first = body_handle(e->world, a), second = body_handle(e->world, b);
        lost += is_exported(e, first) && is_exported(e, second) && !rides_on(e, a, second) &&
                !rides_on(e, b, first);
    }
    km_free(e->tree.writer.allocator, pairs.items);
    return lost;
}

static void warn_of_count(km_exporter *e, const char *loss, uint32_t count) {
    char text[160];
    km_format(text, sizeof(text), "%s: %u", loss, count);
    if (count > 0)
        km_export_warn(e, (km_body){0}, text);
}

void km_export_warn_of_losses(km_exporter *e) {
    uint32_t strangers = 0;
    for (km_body handle = {0}; (handle = km_world_get_next_body(e->world, handle)).id;) {
        const km_body_record *body = world_body(e->world, handle_index(handle.id));
        if (is_exported(e, handle))
            check_body(e, handle, body);
        else
            strangers += !body->is_player;
    }
    warn_of_count(e, "bodies that belong to no object of the scene are left out", strangers);
    warn_of_count(e,
                  "pairs of bodies that are told not to collide, as a ragdoll's limbs may be, will "
                  "collide in glTF",
                  count_lost_pairs(e));
}

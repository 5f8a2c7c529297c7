// Version 1 of OBJS: which objects have which bodies, their transforms, why each collider was
// fitted as it was, and the scene's joints.
#include "snapshot/v1/v1.h"

_Static_assert(KM_ATTRIBUTE_BODY == 1 << 16 && KM_ATTRIBUTE_SENSOR == 1 << 17 &&
                   KM_ATTRIBUTE_MOVES == 1 << 18 && KM_ATTRIBUTE_PART == 1 << 19 &&
                   (unsigned)KM_REASON_EMPTY == KM_V1_LAST_FIT_REASON,
               "Snapshots store these private numbers as they are.");

static void transfer_instance(km_transfer *t, km_saved_instance *instance) {
    km_archive *a = &t->archive;
    ARCHIVE(a, instance->relative, 96); // unchecked, since an object at NaN just draws nothing
    km_archive_handle(a, world_handles(t), &instance->binding.body.id);
    if (instance->binding.body.id == 0)
        return;
    ARCHIVE_FLAGS(a, &instance->binding.dirty, &instance->binding.follows_object);
    ARCHIVE_DOUBLES(a, instance->binding.stretch, 9, INFINITY);
    ARCHIVE(a, instance->drawn, 96);
}

static void transfer_object(km_transfer *t, km_saved_object *saved) {
    km_archive *a = &t->archive;
    km_archive_handle(a, t->def.scene->handles, &saved->handle.id);
    ARCHIVE(a, saved->name_hash, 4);
    ARCHIVE_FLAGS(a, &saved->has_bodies, &saved->owns_children);
    ARCHIVE(a, saved->own.flags, 4);
    ARCHIVE(a, saved->own.filter, 8);
    saved->instance_count = km_archive_count(a, saved->instance_count, 96);
    if (a->reading) {
        saved->first_instance = t->instances.count;
        archive_has_memory(a, KM_EXTEND(a->allocator, t->instances,
                                        saved->first_instance + saved->instance_count));
    }
    for (uint32_t i = 0; archive_ok(a) && i < saved->instance_count; i++)
        transfer_instance(t, &t->instances.items[saved->first_instance + i]);
}

static void transfer_explanation(km_transfer *t, km_explanation *explanation) {
    km_archive *a = &t->archive;
    km_reason *reason = &explanation->reason;
    km_archive_handle(a, world_handles(t), &explanation->collider.id);
    ARCHIVE_BYTE(a, reason->kind, KM_V1_LAST_FIT_REASON);
    ARCHIVE_BYTE(a, reason->nearest, KM_V1_LAST_SHAPE_KIND);
    ARCHIVE(a, reason->error, 4);
}

void km_v1_objects(km_transfer *t) {
    km_archive *a = &t->archive;
    if (!t->def.scene) {
        if (archive_word(a, 0) > 0)
            km_archive_fail(a, KM_INVALID_ARGUMENT,
                            "it has bodies from a scene, and scene is NULL");
        return;
    }
    ARCHIVE_LENGTH(a, t->objects, 8);
    for (uint32_t i = 0; i < t->objects.count && archive_enter(a, "object", i); i++)
        transfer_object(t, &t->objects.items[i]);
    if (t->objects.count == 0)
        return;

    ARCHIVE_LENGTH(a, t->explanations, 8);
    for (uint32_t i = 0; i < t->explanations.count && archive_enter(a, "fitted collider", i); i++)
        transfer_explanation(t, &t->explanations.items[i]);
    archive_enter(a, NULL, 0);
    ARCHIVE_LENGTH(a, t->joints, 8);
    for (uint32_t i = 0; i < t->joints.count; i++) {
        km_saved_joint *saved = &t->joints.items[i];
        km_archive_handle(a, world_handles(t), &saved->joint.id);
        // This version lists every joint that was ever added to the scene, in order.
        if (a->reading)
            *saved = (km_saved_joint){saved->joint, i, {.active = saved->joint.id != 0}};
    }
    km_archive_list(a, &t->dirty_bindings, t->world->bodies.count, "the list of displaced bodies");
}

// Lists which objects have which bodies and where they are, and finds those objects again.
#include "snapshot/state/objects.h"

#include "base/hash.h"
#include "base/sort.h"
#include "scene/graph/objects.h"
#include "scene/graph/rest_transforms.h"

static uint32_t name_hash(const km_object_record *object) {
    return (uint32_t)hash_bytes(1, object->name, strlen(object->name));
}

static bool gather_object(km_transfer *t, uint32_t index) {
    const km_scene *scene = t->def.scene;
    const km_object_record *object = scene_object(scene, index);
    const uint32_t count = object_instance_count(object);
    if (!KM_RESERVE_MORE(t->archive.allocator, t->objects, 1) ||
        !KM_RESERVE_MORE(t->archive.allocator, t->instances, count))
        return false;
    KM_PUSH(t->objects) =
        (km_saved_object){.handle = object_handle(scene, index),
                          .name_hash = name_hash(object),
                          .first_instance = t->instances.count,
                          .instance_count = count,
                          .has_bodies = object->bodies != NULL,
                          .owns_children = object->owns_children,
                          .own = {.flags = object->own.flags & ~(uint32_t)KM_OBJECT_FLAGS,
                                  .filter = object->own.filter}};
    for (uint32_t i = 0; i < count; i++) {
        km_saved_instance *saved = &KM_PUSH(t->instances);
        *saved = (km_saved_instance){.relative = instance_local_transform(object, i),
                                     .drawn = instance_world_transform(object, i)};
        if (object->bodies && scene_body_binding(scene, object->bodies[i]) &&
            km_body_exists(t->world, object->bodies[i]))
            saved->binding = *scene_body_binding(scene, object->bodies[i]);
    }
    return true;
}

static bool gather_links(km_transfer *t) {
    const km_scene *scene = t->def.scene;
    const km_allocator *allocator = t->archive.allocator;
    if (!KM_RESERVE(allocator, t->explanations, scene->explanations.count) ||
        !KM_RESERVE(allocator, t->dirty_bindings, scene->dirty_bindings.count))
        return false;
    for (uint32_t i = 0; i < scene->explanations.count; i++) {
        km_explanation explanation = scene->explanations.items[i];
        if (km_collider_get_body(t->world, explanation.collider).id == 0)
            continue;
        if (world_collider(t->world, i)->shape->hash != explanation.shape_hash)
            explanation.fit_number = KM_NONE;
        KM_PUSH(t->explanations) = explanation;
    }
    for (uint32_t i = 0; i < scene->dirty_bindings.count; i++)
        KM_PUSH(t->dirty_bindings) = scene->dirty_bindings.items[i];
    return true;
}

static bool gather_joints(km_transfer *t) {
    const km_scene *scene = t->def.scene;
    if (!KM_RESERVE(t->archive.allocator, t->joints, scene->joint_bindings.count))
        return false;
    for (uint32_t i = 0; i < scene->joint_bindings.count; i++) {
        const km_joint_binding *binding = scene_joint_binding(scene, i);
        if (binding->objects[0].id != 0)
            KM_PUSH(t->joints) = (km_saved_joint){binding->joint, binding->serial, binding->state};
    }
    return true;
}

void km_gather_objects(km_transfer *t) {
    const km_scene *scene = t->def.scene;
    if (!scene)
        return;
    bool enough = gather_joints(t);
    for (uint32_t i = KM_ROOT; enough && i != KM_NONE; i = km_next_object(scene, i, KM_ROOT, true))
        enough = !has_had_bodies(scene_object(scene, i)) || gather_object(t, i);
    archive_has_memory(&t->archive, enough && (t->objects.count == 0 || gather_links(t)));
}

// Takes an object as a saved one's match, if it is alike and no other has taken it. The archive's
// marks are the bodies' and then the objects'.
static bool claim(km_transfer *t, uint32_t index, const km_saved_object *saved) {
    const km_object_record *object = scene_object(t->def.scene, index);
    return saved->name_hash == name_hash(object) &&
           saved->instance_count == object_instance_count(object) &&
           archive_mark(&t->archive, t->world->bodies.count + index);
}

// Finds an object by its handle, or else by its body's: a peer's scene may have had other objects
// come and go. KM_NONE if it has been removed, and its bodies then come back without it.
static uint32_t find_object(km_transfer *t, const km_saved_object *saved) {
    uint32_t index;
    const bool exists = km_find_object(t->def.scene, saved->handle, &index, NULL) == KM_OK;
    if (exists && claim(t, index, saved))
        return index;
    for (uint32_t i = 0; t->archive.untrusted && i < saved->instance_count; i++) {
        const km_body_binding *now = scene_body_binding(
            t->def.scene, t->instances.items[saved->first_instance + i].binding.body);
        if (now && claim(t, now->object, saved))
            return now->object;
    }
    if (exists && saved->has_bodies)
        km_archive_fail(&t->archive, KM_INVALID_ARGUMENT,
                        "the scene's has another name or number of instances");
    return KM_NONE;
}

static void match_object(km_transfer *t, km_saved_object *saved) {
    km_archive *a = &t->archive;
    for (uint32_t i = 0; i < saved->instance_count; i++) {
        const km_body body = t->instances.items[saved->first_instance + i].binding.body;
        if (body.id != 0)
            archive_require(a,
                            saved->has_bodies && km_body_exists(t->world, body) &&
                                archive_mark(a, handle_index(body.id)),
                            "body");
    }
    saved->index = find_object(t, saved);
}

void km_match_objects(km_transfer *t) {
    km_archive *a = &t->archive;
    if (t->objects.count > 0)
        km_archive_clear_marks(a, t->world->bodies.count + t->def.scene->objects.count);
    for (uint32_t i = 0; i < t->objects.count && archive_enter(a, "object", i); i++)
        match_object(t, &t->objects.items[i]);
    for (uint32_t i = 0; i < t->explanations.count && archive_enter(a, "fitted collider", i); i++)
        archive_require(a,
                        km_collider_get_body(t->world, t->explanations.items[i].collider).id != 0,
                        "collider");
    if (!archive_has_memory(a, KM_RESERVE(a->allocator, t->joints_by_serial, t->joints.count)))
        return;
    for (uint32_t i = 0; i < t->joints.count; i++)
        KM_PUSH(t->joints_by_serial) = key_of(t->joints.items[i].serial, i);
    km_sort_keys(t->joints_by_serial.items, t->joints_by_serial.count);
}

static bool reserve_for_object(km_scene *scene, km_saved_object *saved) {
    km_object_record *object = scene_object(scene, saved->index);
    if (!km_reserve_rest_transforms(scene, object))
        return false;
    if (!saved->has_bodies || object->bodies)
        return true;
    saved->spare_bodies =
        km_allocate_zeroed(&scene->allocator, saved->instance_count, sizeof(km_body));
    return saved->spare_bodies != NULL;
}

void km_reserve_for_objects(km_transfer *t) {
    km_scene *scene = t->def.scene;
    if (!scene)
        return;
    bool enough = KM_EXTEND(&scene->allocator, scene->body_bindings, t->world->bodies.count) &&
                  KM_EXTEND(&scene->allocator, scene->explanations, t->world->colliders.count) &&
                  KM_RESERVE(&scene->allocator, scene->dirty_bindings, scene->body_bindings.count);
    for (uint32_t i = 0; enough && i < t->objects.count; i++)
        enough =
            t->objects.items[i].index == KM_NONE || reserve_for_object(scene, &t->objects.items[i]);
    // Installing marks each object that the snapshot holds.
    if (archive_has_memory(&t->archive, enough))
        km_archive_clear_marks(&t->archive, scene->objects.count);
}

// Which of a scene's objects have which bodies, and where those objects are.
#include "snapshot/snapshot.h"

static uint32_t name_hash(const km_object_record *object) {
    return (uint32_t)hash_bytes(1, object->name, strlen(object->name));
}

// One that has lost its body still counts, since that body has moved it.
static bool has_had_bodies(const km_object_record *object) {
    return object->generation != 0 && (object->bodies || object->homes.count > 0);
}

static void transfer_copy(km_transfer *t, km_saved_copy *copy) {
    km_archive *a = &t->archive;
    ARCHIVE_DOUBLES(a, copy->relative, INFINITY);
    km_archive_handle(a, world_handles(t), &copy->binding.body.id);
    if (copy->binding.body.id == 0)
        return;
    ARCHIVE_FLAGS(a, &copy->binding.displaced, &copy->binding.steered);
    ARCHIVE_DOUBLES(a, copy->binding.stretch, INFINITY);
    ARCHIVE_DOUBLES(a, copy->drawn, INFINITY);
    if (a->reading)
        archive_require(a,
                        km_body_exists(t->world, copy->binding.body) &&
                            archive_mark(a, handle_index(copy->binding.body.id)),
                        "body");
}

static void transfer_head(km_archive *a, km_saved_object *saved) {
    ARCHIVE_FLAGS(a, &saved->has_bodies, &saved->owns_children);
    ARCHIVE(a, saved->own.flags);
    ARCHIVE(a, saved->own.filter);
    saved->copy_count = km_archive_count(a, saved->copy_count, sizeof(affine));
}

static void save_object(km_transfer *t, uint32_t index) {
    km_archive *a = &t->archive;
    const km_scene *scene = t->def.scene;
    const km_object_record *object = scene_object(scene, index);
    km_object handle = object_handle(scene, index);
    km_saved_object saved = {.copy_count = object_copies(object),
                             .has_bodies = object->bodies != NULL,
                             .owns_children = object->owns_children,
                             .own = object->own};
    saved.own.flags &= ~(uint32_t)KM_OBJECT_FLAGS;
    km_archive_handle(a, scene->handles, &handle.id);
    archive_word(a, name_hash(object));
    transfer_head(a, &saved);
    for (uint32_t i = 0; i < saved.copy_count; i++) {
        km_saved_copy copy = {.relative = own_transform(object, i),
                              .drawn = copy_transform(object, i)};
        if (object->bodies && scene_binding(scene, object->bodies[i]) &&
            km_body_exists(t->world, object->bodies[i]))
            copy.binding = *scene_binding(scene, object->bodies[i]);
        transfer_copy(t, &copy);
    }
}

// One that has been removed since is passed over, and its bodies come back without it.
static void read_object(km_transfer *t, km_saved_object *saved) {
    km_archive *a = &t->archive;
    km_scene *scene = t->def.scene;
    km_object handle = {0};
    km_archive_handle(a, scene->handles, &handle.id);
    uint32_t name = archive_word(a, 0);
    transfer_head(a, saved);
    saved->first_copy = t->copies.count;
    if (!archive_has_memory(
            a, KM_EXTEND(a->allocator, t->copies, saved->first_copy + saved->copy_count)))
        return;
    for (uint32_t i = saved->first_copy; i < t->copies.count; i++) {
        transfer_copy(t, &t->copies.items[i]);
        archive_require(a, saved->has_bodies || t->copies.items[i].binding.body.id == 0, "body");
    }
    if (km_find_object(scene, handle, &saved->index, NULL) != KM_OK) {
        saved->index = KM_NONE;
        return;
    }
    km_object_record *object = scene_object(scene, saved->index);
    if (name != name_hash(object) || saved->copy_count != object_copies(object))
        km_archive_fail(a, KM_INVALID_ARGUMENT,
                        "the scene's has another name or number of instances");
    if (archive_require(a, archive_mark(a, t->world->bodies.count + saved->index), "index") &&
        archive_has_memory(a, km_note_homes(scene, object)) && saved->has_bodies &&
        !object->bodies) {
        saved->room = km_allocate_zeroed(&scene->allocator, saved->copy_count, sizeof(km_body));
        archive_has_memory(a, saved->room != NULL);
    }
}

static void transfer_explanation(km_transfer *t, km_explanation *explanation) {
    km_archive *a = &t->archive;
    km_reason *reason = &explanation->reason;
    km_archive_handle(a, world_handles(t), &explanation->collider.id);
    ARCHIVE_BYTE(a, reason->kind, KM_REASON_DECOMPOSED);
    ARCHIVE_BYTE(a, reason->nearest, KM_SHAPE_VOXELS);
    ARCHIVE(a, reason->error);
    archive_require(a, km_collider_get_body(t->world, explanation->collider).id != 0, "collider");
}

static bool list_links(km_transfer *t) {
    const km_scene *scene = t->def.scene;
    const km_allocator *allocator = t->archive.allocator;
    if (!KM_RESERVE(allocator, t->explanations, scene->explanations.count) ||
        !KM_RESERVE(allocator, t->joints, scene->hitches.count) ||
        !KM_RESERVE(allocator, t->displaced, scene->displaced.count))
        return false;
    for (uint32_t i = 0; i < scene->explanations.count; i++)
        if (km_collider_get_body(t->world, scene->explanations.items[i].collider).id != 0)
            KM_PUSH(t->explanations) = scene->explanations.items[i];
    for (uint32_t i = 0; i < scene->hitches.count; i++)
        KM_PUSH(t->joints) = scene->hitches.items[i].joint;
    for (uint32_t i = 0; i < scene->displaced.count; i++)
        KM_PUSH(t->displaced) = scene->displaced.items[i];
    return true;
}

static void transfer_links(km_transfer *t) {
    km_archive *a = &t->archive;
    if (!a->reading)
        archive_has_memory(a, list_links(t));
    ARCHIVE_LENGTH(a, t->explanations, sizeof(uint64_t));
    for (uint32_t i = 0; i < t->explanations.count && archive_enter(a, "fitted collider", i); i++)
        transfer_explanation(t, &t->explanations.items[i]);
    archive_enter(a, NULL, 0);
    ARCHIVE_LENGTH(a, t->joints, sizeof(uint64_t));
    for (uint32_t i = 0; i < t->joints.count; i++)
        km_archive_handle(a, world_handles(t), &t->joints.items[i].id);
    km_archive_list(a, &t->displaced, t->world->bodies.count, "the list of displaced bodies");
}

static uint32_t save_objects(km_transfer *t) {
    const km_scene *scene = t->def.scene;
    uint32_t count = 0;
    for (uint32_t i = 0; scene && i < scene->objects.count; i++)
        count += has_had_bodies(scene_object(scene, i));
    archive_word(&t->archive, count);
    for (uint32_t i = KM_ROOT; count > 0 && i != KM_NONE;
         i = km_next_object(scene, i, KM_ROOT, true))
        if (has_had_bodies(scene_object(scene, i)))
            save_object(t, i);
    return count;
}

static uint32_t read_objects(km_transfer *t) {
    km_archive *a = &t->archive;
    km_scene *scene = t->def.scene;
    if (!scene) {
        if (archive_word(a, 0) > 0)
            km_archive_fail(a, KM_INVALID_ARGUMENT,
                            "it has bodies from a scene, and scene is NULL");
        return 0;
    }
    archive_has_memory(
        a, KM_EXTEND(&scene->allocator, scene->bindings, t->world->bodies.count) &&
               KM_EXTEND(&scene->allocator, scene->explanations, t->world->colliders.count) &&
               KM_RESERVE(&scene->allocator, scene->displaced, scene->bindings.count));
    km_archive_clear_marks(a, t->world->bodies.count + scene->objects.count);
    ARCHIVE_LENGTH(a, t->objects, sizeof(uint64_t));
    for (uint32_t i = 0; i < t->objects.count && archive_enter(a, "object", i); i++)
        read_object(t, &t->objects.items[i]);
    return t->objects.count;
}

void km_transfer_objects(km_transfer *t) {
    km_archive *a = &t->archive;
    if ((a->reading ? read_objects(t) : save_objects(t)) > 0 && archive_ok(a))
        transfer_links(t);
    // Installing marks the objects that it has.
    if (a->reading && t->def.scene)
        km_archive_clear_marks(a, t->def.scene->objects.count);
}

// With no `drawn`, it goes by its parent.
static void set_own_transform(km_scene *scene, uint32_t index, uint32_t copy, const affine *own,
                              const affine *drawn) {
    km_object_record *object = scene_object(scene, index);
    affine now = own_transform(object, copy);
    if (!drawn && affine_equals(&now, own))
        return;
    if (object->instances) {
        object->instances[copy] = matrix_from_affine(own);
        km_index_update(scene, index, copy, true);
        return;
    }
    object->local = *own;
    object->world = drawn ? *drawn : affine_mul(&scene_object(scene, object->parent)->world, own);
    km_carry_children(scene, index);
}

// Its own transform is taken as it was, unless what is above it has moved since. False if it was
// there already.
static bool put_back(km_scene *scene, uint32_t index, uint32_t copy, const km_saved_copy *saved) {
    const km_object_record *object = scene_object(scene, index);
    const affine *above =
        object->instances ? &object->world : &scene_object(scene, object->parent)->world;
    affine own = own_transform(object, copy), drawn = copy_transform(object, copy), inverse;
    if (affine_equals(&own, &saved->relative) && affine_equals(&drawn, &saved->drawn))
        return false;
    own = saved->relative;
    drawn = affine_mul(above, &own);
    double miss = d3_length(
        d3_sub(affine_apply(&drawn, d3(1, 2, 3)), affine_apply(&saved->drawn, d3(1, 2, 3))));
    if (miss > 1e-9 * (1 + d3_length(drawn.translation)) && km_affine_inverse(above, &inverse))
        own = affine_mul(&inverse, &saved->drawn);
    set_own_transform(scene, index, copy, &own, &saved->drawn);
    return true;
}

static void send_home(km_scene *scene, uint32_t index) {
    km_object_record *object = scene_object(scene, index);
    km_forget_bodies(scene, index);
    for (uint32_t copy = 0; copy < minu(object->homes.count, object_copies(object)); copy++)
        set_own_transform(scene, index, copy, &object->homes.items[copy], NULL);
    object->homes.count = 0;
}

static void install_object(km_transfer *t, km_saved_object *saved) {
    km_scene *scene = t->def.scene;
    km_world *world = t->def.world;
    km_object_record *object = scene_object(scene, saved->index);
    if (saved->has_bodies == !object->bodies) {
        km_body *unwanted = object->bodies;
        object->bodies = saved->room;
        saved->room = unwanted;
    }
    object->owns_children = saved->owns_children;
    object->own.flags =
        (object->own.flags & KM_OBJECT_FLAGS) | (saved->own.flags & ~(uint32_t)KM_OBJECT_FLAGS);
    object->own.filter = saved->own.filter;
    km_spread_traits(scene, saved->index);
    for (uint32_t i = 0; i < saved->copy_count; i++) {
        km_saved_copy *copy = &t->copies.items[saved->first_copy + i];
        km_body handle = copy->binding.body;
        if (object->bodies)
            object->bodies[i] = handle;
        if (handle.id == 0) {
            set_own_transform(scene, saved->index, i, &copy->relative, NULL);
            continue;
        }
        copy->binding.object = saved->index;
        copy->binding.instance = i;
        scene->bindings.items[handle_index(handle.id)] = copy->binding;
        scene->body_count++;
        km_body_record *body = world_body(world, handle_index(handle.id));
        if (put_back(scene, saved->index, i, copy) && !body->listed_as_moved) {
            body->listed_as_moved = true;
            KM_PUSH(world->moved) = handle;
        }
    }
}

static void install_links(km_transfer *t) {
    km_scene *scene = t->def.scene;
    for (uint32_t i = 0; i < scene->explanations.count; i++)
        scene->explanations.items[i].collider.id = 0;
    for (uint32_t i = 0; i < t->explanations.count; i++) {
        km_collider collider = t->explanations.items[i].collider;
        if (scene_binding(scene, km_collider_get_body(scene->world, collider)))
            scene->explanations.items[handle_index(collider.id)] = t->explanations.items[i];
    }
    for (uint32_t i = 0; i < scene->hitches.count; i++)
        scene->hitches.items[i].joint = i < t->joints.count ? t->joints.items[i] : (km_joint){0};
    scene->displaced.count = 0;
    for (uint32_t i = 0; i < t->displaced.count; i++)
        scene->bindings.items[KM_PUSH(scene->displaced) = t->displaced.items[i]].listed = true;
}

void km_install_objects(km_transfer *t) {
    km_scene *scene = t->def.scene;
    if (!scene || !t->def.world)
        return;
    scene->world = t->objects.count > 0 ? t->def.world : scene->world;
    scene->body_count = 0;
    for (uint32_t i = 0; i < scene->bindings.count; i++)
        scene->bindings.items[i] = (km_binding){.body = {0}};
    for (uint32_t i = 0; i < t->objects.count; i++)
        archive_mark(&t->archive, t->objects.items[i].index);
    for (uint32_t i = 0; i < scene->objects.count; i++)
        if (has_had_bodies(scene_object(scene, i)) && archive_mark(&t->archive, i))
            send_home(scene, i);
    for (uint32_t i = 0; i < t->objects.count; i++)
        if (t->objects.items[i].index != KM_NONE)
            install_object(t, &t->objects.items[i]);
    install_links(t);
}

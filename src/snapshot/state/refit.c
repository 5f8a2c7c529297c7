// Replaces the saved colliders of a fitted part with today's, keeping their materials and filters.
#include "snapshot/state/refit.h"

#include "dynamics/objects/block_edits.h"
#include "dynamics/objects/collider.h"
#include "scene/graph/object_warnings.h"
#include "scene/physics/body_parts.h"

// What the snapshot says of a staged collider, which may have no shape.
typedef struct saved_collider {
    uint32_t explanation; // 1 + its index among the saved, or else 0
    km_shape_kind kind;
    uint64_t missing_hash;
} saved_collider;

typedef struct refit {
    km_transfer *t;
    KM_ARRAY(saved_collider) saved; // by the collider's index

    // The body at hand.
    km_body_record *body;
    const km_saved_object *object;
    uint32_t instance;
    km_fit_source *saved_source, todays_source;
    km_fitted_colliders today; // by ascending part; the shapes are references
} refit;

// The colliders of one of today's parts.
typedef struct todays_part {
    const km_fitted_collider *colliders; // NULL if there are none
    uint32_t count;
} todays_part;

static km_explanation *explanation_of(const refit *r, uint32_t collider) {
    const uint32_t entry = collider < r->saved.count ? r->saved.items[collider].explanation : 0;
    return entry > 0 ? &r->t->explanations.items[entry - 1] : NULL;
}

static uint32_t part_of(const refit *r, uint32_t collider) {
    return explanation_of(r, collider) ? explanation_of(r, collider)->fit_number : KM_NONE;
}

static bool needs_refit(const refit *r, uint32_t collider) {
    return !world_collider(r->t->world, collider)->shape && part_of(r, collider) != KM_NONE;
}

static bool body_needs_refit(const refit *r) {
    KM_EACH_COLLIDER (index, r->t->world, r->body)
        if (needs_refit(r, index))
            return true;
    return false;
}

// Counts the colliders from `first` on that are of its part. `end` is the one after them, or
// KM_NONE.
static uint32_t measure_run(const refit *r, uint32_t first, uint32_t *end) {
    uint32_t count = 0;
    for (*end = first; *end != KM_NONE && part_of(r, *end) == part_of(r, first);
         *end = world_collider(r->t->world, *end)->next)
        count++;
    return count;
}

static todays_part find_todays_part(const refit *r, uint32_t part) {
    uint32_t low = 0, high = r->today.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (r->today.items[middle].fit_number < part)
            low = middle + 1;
        else
            high = middle;
    }
    while (high < r->today.count && r->today.items[high].fit_number == part)
        high++;
    return (todays_part){high > low ? &r->today.items[low] : NULL, high - low};
}

static void refuse(const refit *r, const char *fault, const char *cause) {
    char text[sizeof(km_error)];
    km_format(text, sizeof(text), "a shape that was fitted is not at hand, and %s %s%s",
              km_label_of(scene_object(r->t->def.scene, r->object->index)).text, fault, cause);
    km_archive_fail(&r->t->archive, KM_INVALID_ARGUMENT, text);
}

// The hulls of one decomposition have the same reason and the same place on their body.
static bool are_one_fit(const refit *r, uint32_t first, uint32_t second) {
    const km_collider_record *a = world_collider(r->t->world, first),
                             *b = world_collider(r->t->world, second);
    const km_reason x = explanation_of(r, first)->reason, y = explanation_of(r, second)->reason;
    return x.kind == KM_REASON_DECOMPOSED && y.kind == x.kind && y.error == x.error &&
           pose_equals((km_pose){d3_from(a->offset), a->rotation},
                       (km_pose){d3_from(b->offset), b->rotation});
}

// Works out what version 1 does not store. The parts are numbered by the order of the fitted
// colliders, which is the order they were made in, and are taken to be all there and whole.
static void number_parts(const refit *r, dmat3 stretch) {
    uint32_t previous = KM_NONE, count = 0;
    KM_EACH_COLLIDER (index, r->t->world, r->body) {
        if (!explanation_of(r, index))
            continue;
        count += previous == KM_NONE || !are_one_fit(r, previous, index);
        explanation_of(r, index)->fit_number = count - 1;
        previous = index;
    }
    for (uint32_t index = r->body->first_collider, end; index != KM_NONE;)
        for (const uint32_t size = measure_run(r, index, &end); index != end;
             index = world_collider(r->t->world, index)->next)
            if (explanation_of(r, index))
                explanation_of(r, index)->fit_size = size;
    *r->saved_source = (km_fit_source){.stretch = stretch, .fit_count = count};
}

// Whether today's parts are the saved ones, number for number.
static bool parts_agree(const refit *r) {
    const km_fit_source *then = r->saved_source, *now = &r->todays_source;
    return then->fit_count == now->fit_count &&
           (then->names_hash == now->names_hash || then->names_hash == 0 || now->names_hash == 0);
}

// The markup's `collider` that leads to this reason and kind of shape.
static uint32_t collider_asked_for(km_reason reason, km_shape_kind kind) {
    switch (reason.kind) {
    case KM_REASON_ASKED:
        return kind;
    case KM_REASON_DISTORTED:
    case KM_REASON_EMPTY:
        return reason.nearest;
    case KM_REASON_DECOMPOSED:
        return KM_MARKUP_DECOMPOSE;
    default:
        return KM_MARKUP_AUTO;
    }
}

// Whether only a dynamic body's fit leads to this reason and kind, where another keeps the
// triangles.
static bool was_fitted_as_dynamic(km_reason_kind reason, km_shape_kind kind) {
    return kind == KM_SHAPE_HULL &&
           (reason == KM_REASON_FLAT || reason == KM_REASON_OPEN || reason == KM_REASON_ROOM ||
            reason == KM_REASON_CONCAVE || reason == KM_REASON_MANY_CORNERS);
}

// The object's markup, changed to ask for the sort of fit that was saved, since the game may have
// made the body with other markup. Only the first part can be the body's own object's.
static km_markup markup_as_saved(const refit *r) {
    km_markup markup = scene_object(r->t->def.scene, r->object->index)->markup;
    markup.present |= r->object->owns_children;
    markup.type = r->body->type;
    KM_EACH_COLLIDER (index, r->t->world, r->body) {
        if (part_of(r, index) == KM_NONE)
            continue;
        const km_reason reason = explanation_of(r, index)->reason;
        const km_shape_kind kind = r->saved.items[index].kind;
        if (was_fitted_as_dynamic(reason.kind, kind))
            markup.type = KM_DYNAMIC;
        if (part_of(r, index) == 0 && markup.collider != KM_MARKUP_NONE) {
            markup.collider = collider_asked_for(reason, kind);
            markup.exact |= reason.kind == KM_REASON_DISTORTED;
        }
    }
    return markup;
}

// Lists the fitted colliders of the body that the instance has now, but for any that the game has
// given another shape. False if there is no memory.
static bool list_present_colliders(refit *r, km_body body) {
    const km_scene *scene = r->t->def.scene;
    const km_world *world = r->t->def.world;
    r->todays_source = scene_body_binding(scene, body)->source;
    KM_EACH_COLLIDER (index, world, world_body(world, handle_index(body.id))) {
        const km_collider_record *collider = world_collider(world, index);
        if (!scene_made_collider(scene, collider_handle(world, index)))
            continue;
        const km_explanation *explanation = &scene->explanations.items[index];
        if (explanation->fit_number == KM_NONE || explanation->shape_hash != collider->shape->hash)
            continue;
        if (!KM_RESERVE_MORE(&scene->allocator, r->today, 1))
            return false;
        KM_PUSH(r->today) =
            (km_fitted_collider){km_collider_def_of(world, index), explanation->reason,
                                 explanation->fit_number, explanation->fit_size};
        km_shape_retain(collider->shape);
    }
    return true;
}

// Whether the present body has each part that is needed: whole, and of the saved sort and size.
static bool present_colliders_will_do(const refit *r) {
    if (!parts_agree(r) || !km_stretches_agree(r->todays_source.stretch, r->saved_source->stretch))
        return false;
    KM_EACH_COLLIDER (index, r->t->world, r->body) {
        if (!needs_refit(r, index))
            continue;
        const todays_part part = find_todays_part(r, part_of(r, index));
        if (!part.colliders || part.count != part.colliders->fit_size)
            return false;
        const km_shape_kind then = r->saved.items[index].kind,
                            now = part.colliders->def.shape->kind;
        if (kind_is_convex(then) != kind_is_convex(now) ||
            collider_asked_for(explanation_of(r, index)->reason, then) !=
                collider_asked_for(part.colliders->reason, now))
            return false;
    }
    return true;
}

// Lists the instance's colliders as they are fitted today. Those of a body that it has now are
// preferred, since the game may have made that with a margin or tolerance of its own.
static void find_todays_colliders(refit *r) {
    km_scene *scene = r->t->def.scene;
    km_archive *a = &r->t->archive;
    const uint32_t object = r->object->index;
    const km_body body = km_scene_get_body(scene, object_handle(scene, object), r->instance);
    if (scene_body_binding(scene, body) &&
        (!archive_has_memory(a, list_present_colliders(r, body)) || present_colliders_will_do(r)))
        return;
    km_release_fitted_colliders(&r->today, &scene->allocator);

    km_error cause;
    const km_markup markup = markup_as_saved(r);
    r->todays_source = *r->saved_source;
    const km_status status = km_fit_instance(scene, object, r->instance, &markup, &r->todays_source,
                                             &r->today, NULL, &cause);
    if (archive_has_memory(a, status != KM_OUT_OF_MEMORY) && status != KM_OK)
        refuse(r, "cannot be fitted again: ", cause.message);
}

// Gives a collider its very shape, if today's part has that.
static void take_unchanged_shape(const refit *r, uint32_t index) {
    const saved_collider saved = r->saved.items[index];
    const todays_part part = find_todays_part(r, part_of(r, index));
    for (uint32_t i = 0; i < part.count; i++) {
        km_shape *shape = part.colliders[i].def.shape;
        if (shape->kind == saved.kind && shape->hash == saved.missing_hash) {
            world_collider(r->t->world, index)->shape = km_shape_retain(shape);
            return;
        }
    }
}

// Adds a copy of a staged collider after it, with a new handle and no shape.
static void append_collider(refit *r, uint32_t model) {
    km_world *world = r->t->world;
    const uint32_t index = KM_SLOT_ACQUIRE(world->colliders);
    km_collider_record *collider = world_collider(world, index);
    *collider = *world_collider(world, model);
    collider->generation = handle_next_generation(&world->handles);
    collider->shape = NULL;
    collider->user = NULL;
    if (collider->features & KM_COLLIDER_EFFECTS)
        world->effects.items[index] = world->effects.items[model];
    if (collider->features & KM_COLLIDER_GRAVITY)
        world->gravity_fields.items[index] = world->gravity_fields.items[model];
    world_collider(world, model)->next = index;
    KM_PUSH(r->t->explanations) = (km_explanation){.collider = collider_handle(world, index),
                                                   .fit_number = part_of(r, model)};
    r->saved.items[index].explanation = r->t->explanations.count;
}

static void remove_next_collider(refit *r, km_collider_record *previous) {
    km_world *world = r->t->world;
    const uint32_t index = previous->next;
    km_collider_record *collider = world_collider(world, index);
    previous->next = collider->next;
    km_shape_release(collider->shape);
    *collider = (km_collider_record){.generation = 0};
    KM_SLOT_RELEASE(world->colliders, index);
}

// Turns the run of colliders from `index` up to `end` into one of today's parts.
static void replace_part(refit *r, uint32_t index, uint32_t end, todays_part part) {
    km_transfer *t = r->t;
    const km_allocator *allocator = t->archive.allocator;
    if (!archive_has_memory(
            &t->archive,
            KM_SLOTS_RESERVE(allocator, t->world->colliders, part.count) &&
                km_reserve_block_watches(t->world, t->world->colliders.count + part.count) &&
                km_reserve_effects(t->world, t->world->features,
                                   t->world->colliders.count + part.count) &&
                KM_RESERVE_MORE(allocator, t->explanations, part.count) &&
                KM_EXTEND(allocator, r->saved, t->world->colliders.count + part.count)))
        return;
    km_collider_record *collider = NULL;
    for (uint32_t i = 0; i < part.count; i++, index = collider->next) {
        const km_fitted_collider *fitted = &part.colliders[i];
        collider = world_collider(t->world, index);
        km_shape_release(collider->shape);
        collider->shape = km_shape_retain(fitted->def.shape);
        collider->offset = fitted->def.offset;
        collider->rotation = fitted->def.rotation;
        world_block_watch(t->world, index)->version = 0;
        explanation_of(r, index)->reason = fitted->reason;
        explanation_of(r, index)->fit_size = part.count;
        if (i + 1 < part.count && collider->next == end)
            append_collider(r, index);
    }
    while (collider && collider->next != end)
        remove_next_collider(r, collider);
}

// Replaces the run of `size` colliders from `first` up to `end`, if any of them lacks its shape.
static void refit_part(refit *r, uint32_t first, uint32_t end, uint32_t size) {
    uint32_t index = first;
    while (index != end && !needs_refit(r, index))
        index = world_collider(r->t->world, index)->next;
    if (index == end)
        return;
    km_error cause;
    km_collider_def checked;
    const todays_part part = find_todays_part(r, part_of(r, first));
    if (!parts_agree(r) || !part.colliders)
        refuse(r, "is not made of the meshes that it was saved with", "");
    else if (size != explanation_of(r, first)->fit_size)
        refuse(r, "had a hull of its decomposition replaced or destroyed", "");
    else if (km_read_collider_def(&checked, &part.colliders->def, r->body->type, &cause) != KM_OK)
        refuse(r, "cannot be fitted again: ", cause.message);
    else
        replace_part(r, first, end, part);
}

static void refit_body(refit *r) {
    const km_world *world = r->t->world;
    find_todays_colliders(r);
    KM_EACH_COLLIDER (index, world, r->body)
        if (needs_refit(r, index))
            take_unchanged_shape(r, index);
    for (uint32_t first = r->body->first_collider, end;
         archive_ok(&r->t->archive) && first != KM_NONE; first = end) {
        const uint32_t size = measure_run(r, first, &end);
        refit_part(r, first, end, size);
    }
    km_relink_colliders(world, r->body);
    km_release_fitted_colliders(&r->today, &r->t->def.scene->allocator);
}

static void refit_object(refit *r) {
    km_transfer *t = r->t;
    for (r->instance = 0; archive_ok(&t->archive) && r->instance < r->object->instance_count;
         r->instance++) {
        km_body_binding *binding =
            &t->instances.items[r->object->first_instance + r->instance].binding;
        if (binding->body.id == 0)
            continue;
        r->body = world_body(t->world, handle_index(binding->body.id));
        r->saved_source = &binding->source;
        if (!t->has_part_numbers)
            number_parts(r, binding->stretch);
        if (body_needs_refit(r))
            refit_body(r);
    }
}

static void refit_objects(km_transfer *t) {
    km_archive *a = &t->archive;
    km_world *world = t->world;
    refit r = {.t = t};
    if (!archive_has_memory(a, KM_EXTEND(a->allocator, r.saved, world->colliders.count)))
        return;
    for (uint32_t i = 0; i < world->colliders.count; i++)
        if (world_collider(world, i)->shape)
            r.saved.items[i].kind = world_collider(world, i)->shape->kind;
    for (uint32_t i = 0; i < t->missing_shapes.count; i++) {
        const km_missing_shape missing = t->missing_shapes.items[i];
        r.saved.items[missing.collider] = (saved_collider){0, missing.kind, missing.hash};
    }
    for (uint32_t i = 0; i < t->explanations.count; i++)
        r.saved.items[handle_index(t->explanations.items[i].collider.id)].explanation = i + 1;
    // An added collider must not get the handle of something that was made after the save.
    if (!t->def.world->shares_handles)
        world->handles.last_generation =
            maxu(world->handles.last_generation, t->def.world->handles.last_generation);

    for (r.object = t->objects.items; r.object < t->objects.items + t->objects.count; r.object++)
        if (r.object->index != KM_NONE)
            refit_object(&r);
    km_free(a->allocator, r.saved.items);
}

void km_refit_missing_shapes(km_transfer *t) {
    km_archive *a = &t->archive;
    if (t->objects.count > 0 && (t->missing_shapes.count > 0 || !t->has_part_numbers))
        refit_objects(t);
    for (uint32_t i = 0; i < t->missing_shapes.count; i++) {
        const km_missing_shape missing = t->missing_shapes.items[i];
        if (!world_has_collider(t->world, missing.collider) ||
            world_collider(t->world, missing.collider)->shape)
            continue;
        char text[128];
        km_format(text, sizeof(text),
                  "its %s shape is not in the world, and is not among the shapes that were given",
                  km_shape_kind_name(missing.kind));
        archive_enter(a, "collider", missing.collider);
        km_archive_fail(a, KM_INVALID_ARGUMENT, text);
        return;
    }
}

// Applying naming conventions to a scene. Every change is worked out first, so that the tree stays
// as it is while owners are sought in it, and so that running out of memory changes nothing.
#include "kinemesh/conventions.h"

#include "scene/graph/attributes.h"
#include "scene/graph/names.h"
#include "scene/graph/objects.h"
#include "scene/markup/extras.h"
#include "scene/markup/fields.h"

typedef struct change {
    km_object object, owner; // the owner is zero if it has none
    const km_convention *convention;
    km_markup markup;
} change;

typedef KM_ARRAY(change) changes;

static bool find_owner(const km_scene *scene, km_name_index *names, uint32_t index, change *c) {
    const km_object_record *object = scene_object(scene, index);
    const char *parent = scene_object(scene, object->parent)->name;
    char name[256];
    uint32_t owner = KM_NONE;
    for (uint32_t attempt = 0;
         owner == KM_NONE &&
         km_convention_get_owner(object->name, parent, attempt, name, sizeof(name));
         attempt++)
        if (!km_find_nearest_named(scene, names, index, name, &owner))
            return false;
    c->owner = object_handle(scene, owner);
    return true;
}

static bool plan(const km_scene *scene, km_name_index *names, uint32_t index, changes *planned) {
    const km_object_record *object = scene_object(scene, index);
    change c = {
        object_handle(scene, index),
        {0},
        km_convention_of(object->name, object->mesh != KM_NONE || object->first_child != KM_NONE),
        km_markup_default()};
    if (!c.convention || object->bodies)
        return true;
    km_markup_lists lists = {0};
    km_read_extras(&c.markup, c.convention->extras, &lists, &scene->allocator);
    const bool enough = !lists.faults.lost && KM_RESERVE_MORE(&scene->allocator, *planned, 1) &&
                        (!c.convention->has_owner || find_owner(scene, names, index, &c));
    km_free_markup_lists(&lists, &scene->allocator);
    if (enough)
        KM_PUSH(*planned) = c;
    return enough;
}

// Puts markup under the object's own.
static void mark(km_scene *scene, uint32_t index, km_markup named) {
    km_object_record *object = scene_object(scene, index);
    if (object->bodies)
        return;
    km_lay_markup_over(&named, &object->markup);
    km_lay_markup_over(&object->markup, &named);
    object->markup.present |= named.present && !object->markup.part;
    if (object->markup.stand_in == KM_MARKUP_AUTO)
        object->markup.stand_in = named.stand_in;
    object->own.flags |= named.flags;
    km_set_markup_attributes(&object->own, &object->markup);
    km_propagate_attributes(scene, index);
}

// Hangs an object from another, leaving it where it is in the world. False if that cannot be.
static bool attach(km_scene *scene, km_object object, km_object owner) {
    uint32_t index;
    affine from_world;
    if (km_find_object(scene, owner, &index, NULL) != KM_OK ||
        !km_affine_inverse(&scene_object(scene, index)->world, &from_world))
        return false;
    const affine local =
        affine_mul(&from_world, &scene_object(scene, handle_index(object.id))->world);
    const km_matrix matrix = matrix_from_affine(&local);
    return km_scene_set_parent(scene, object, owner, NULL) == KM_OK &&
           km_scene_set_transform(scene, object, &matrix, NULL) == KM_OK;
}

static void apply(km_scene *scene, change c) {
    uint32_t index;
    km_markup body = km_markup_default();
    body.present = true;
    if (km_find_object(scene, c.object, &index, NULL) != KM_OK)
        return;
    if (!c.convention->extras) {
        km_scene_remove_object(scene, c.object, NULL);
        return;
    }
    mark(scene, index, c.markup);
    if (c.convention->has_owner)
        mark(scene, attach(scene, c.object, c.owner) ? handle_index(c.owner.id) : index, body);
}

km_status km_scene_apply_conventions(km_scene *scene, km_error *error) {
    KM_REQUIRE(scene, "scene", error);
    km_name_index names = {.top = KM_ROOT};
    changes planned = {0};
    bool enough = true;
    for (uint32_t at = KM_ROOT;
         enough && (at = km_next_object(scene, at, KM_ROOT, true)) != KM_NONE;)
        enough = plan(scene, &names, at, &planned);
    for (uint32_t i = 0; enough && i < planned.count; i++)
        apply(scene, planned.items[i]);
    km_free_name_index(&names, &scene->allocator);
    km_free(&scene->allocator, planned.items);
    return enough ? KM_OK : KM_NO_MEMORY(error, "conventions");
}

// The flags, tags and filter that queries and the player select objects by, and how each is
// inherited down the tree.
#include "scene/graph/attributes.h"

#include "scene/graph/deformer.h"
#include "scene/graph/objects.h"
#include "scene/graph/top_level_tree.h"

// A body's flags are inherited from its object down to the next object that has markup of its own.
enum { BODY_FLAGS = KM_ATTRIBUTE_SENSOR | KM_ATTRIBUTE_MOVES | KM_ATTRIBUTE_EFFECTS };

km_attributes km_inherit_attributes(const km_scene *scene, const km_object_record *object) {
    const km_object_record *parent = scene_object(scene, object->parent);
    km_attributes result = object->own;
    uint32_t inherited = KM_OBJECT_HIDDEN | KM_OBJECT_BOUNDS_ONLY | KM_OBJECT_NO_BODY;
    // Hiding a collision-only mesh merely keeps a renderer from drawing it.
    if (result.flags & KM_OBJECT_COLLISION_ONLY)
        result.flags &= ~(uint32_t)KM_OBJECT_HIDDEN;
    if (!(result.flags & KM_OBJECT_COLLIDER))
        inherited |= KM_OBJECT_NO_COLLIDER;
    if (!(result.flags & KM_ATTRIBUTE_BODY) && !parent->instances) {
        inherited |= result.flags & KM_ATTRIBUTE_PART ? KM_ATTRIBUTE_MOVES : BODY_FLAGS;
        result.filter =
            result.flags & KM_ATTRIBUTE_PART ? result.filter : parent->attributes.filter;
    }
    result.flags |= parent->attributes.flags & inherited;
    result.tags |= parent->attributes.tags;
    return result;
}

void km_set_markup_attributes(km_attributes *own, const km_markup *markup) {
    own->filter = markup->filter;
    own->flags &= KM_OBJECT_FLAGS;
    const bool has_effects =
        markup->one_way || markup->fluid > 0 || v3_length_sq(markup->surface_velocity) > 0;
    const uint32_t of_colliders = (markup_is_sensor(markup) ? KM_ATTRIBUTE_SENSOR : 0u) |
                                  (has_effects ? KM_ATTRIBUTE_EFFECTS : 0u);
    if (markup->part && !markup->present)
        own->flags |= KM_ATTRIBUTE_PART | of_colliders;
    if (markup->present)
        own->flags |= KM_ATTRIBUTE_BODY | of_colliders |
                      (markup_type(markup) != KM_STATIC ? KM_ATTRIBUTE_MOVES : 0u);
}

void km_propagate_attributes(km_scene *scene, uint32_t top) {
    bool changed;
    for (uint32_t at = top; at != KM_NONE; at = km_next_object(scene, at, top, changed)) {
        km_object_record *object = scene_object(scene, at);
        km_attributes result = km_inherit_attributes(scene, object);
        changed = memcmp(&result, &object->attributes, sizeof(result)) != 0;
        object->attributes = result;
        if (changed && object->deformer)
            km_mark_deformer_stale(scene, object->deformer);
        if (changed)
            km_top_level_update(scene, at, KM_NONE, false);
    }
}

km_status km_check_object_flags(uint32_t flags, km_error *error) {
    const uint32_t both = KM_OBJECT_COLLIDER | KM_OBJECT_NO_COLLIDER;
    if (flags & ~(uint32_t)KM_OBJECT_FLAGS)
        return KM_INVALID(error, "flags is %u, which has bits that are no KM_OBJECT_ flag", flags);
    if ((flags & both) == both)
        return KM_INVALID(error, "flags has both KM_OBJECT_COLLIDER and KM_OBJECT_NO_COLLIDER");
    return KM_OK;
}

km_status km_scene_set_flags(km_scene *scene, km_object handle, uint32_t flags, km_error *error) {
    uint32_t index;
    KM_TRY(km_find_object(scene, handle, &index, error));
    km_object_record *object = scene_object(scene, index);
    if (km_check_object_flags(flags, error) != KM_OK) {
        km_add_context(error, "object \"%.200s\"", object->name);
        return KM_INVALID_ARGUMENT;
    }
    object->own.flags = (object->own.flags & ~(uint32_t)KM_OBJECT_FLAGS) | flags;
    km_propagate_attributes(scene, index);
    return KM_OK;
}

km_status km_scene_set_tags(km_scene *scene, km_object handle, uint32_t tags, km_error *error) {
    uint32_t index;
    KM_TRY(km_find_object(scene, handle, &index, error));
    scene_object(scene, index)->own.tags = tags;
    km_propagate_attributes(scene, index);
    return KM_OK;
}

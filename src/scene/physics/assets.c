// Telling which marked objects are instances of marked assets, by where the meshes under them are.
#include "scene/physics/assets.h"

#include "scene/graph/objects.h"
#include "scene/markup/fields.h"

static bool has_surface_within(const km_scene *scene, uint32_t top) {
    uint32_t at = top;
    while (at != KM_NONE && !object_has_surface(scene, scene_object(scene, at)))
        at = km_next_object(scene, at, top, true);
    return at != KM_NONE;
}

bool km_is_empty_collider(const km_scene *scene, uint32_t object, const km_markup *markup) {
    return (markup->collider == KM_SHAPE_BOX || markup->collider == KM_SHAPE_SPHERE) &&
           scene_object(scene, object)->mesh == KM_NONE && !has_surface_within(scene, object);
}

// KM_NONE unless the object is an instance.
static uint32_t asset_of(const km_scene *scene, uint32_t top) {
    const km_object_record *object = scene_object(scene, top);
    if (!object->markup.present || object->markup.ragdoll ||
        object->markup.collider == KM_MARKUP_NONE || object->bodies || object->instances)
        return KM_NONE;
    uint32_t asset = KM_NONE;
    bool descend = true;
    for (uint32_t at = top; at != KM_NONE; at = km_next_object(scene, at, top, descend)) {
        object = scene_object(scene, at);
        const bool is_body = at != top && object->markup.present;
        descend = !is_body && !(object->own.flags & KM_OBJECT_NO_BODY);
        if (descend && (object_has_surface(scene, object) ||
                        (object->markup.part && km_is_empty_collider(scene, at, &object->markup))))
            return KM_NONE;
        if (!is_body || !has_surface_within(scene, at))
            continue;
        if (asset != KM_NONE)
            return KM_NONE;
        asset = at;
    }
    return asset;
}

uint32_t km_innermost_asset(const km_scene *scene, uint32_t object) {
    for (uint32_t asset; (asset = asset_of(scene, object)) != KM_NONE;)
        object = asset;
    return object;
}

km_object km_scene_get_asset(const km_scene *scene, km_object instance) {
    uint32_t index;
    if (km_find_object(scene, instance, &index, NULL) != KM_OK)
        return (km_object){0};
    const uint32_t asset = km_innermost_asset(scene, index);
    return object_handle(scene, asset == index ? KM_NONE : asset);
}

// KM_NONE unless the object is an asset.
static uint32_t instance_of(const km_scene *scene, uint32_t object) {
    if (!scene_object(scene, object)->markup.present)
        return KM_NONE;
    uint32_t above = scene_object(scene, object)->parent;
    while (above != KM_ROOT && !scene_object(scene, above)->markup.present)
        above = scene_object(scene, above)->parent;
    return asset_of(scene, above) == object ? above : KM_NONE;
}

bool km_apply_instance_markup(const km_scene *scene, uint32_t object, km_markup *markup) {
    const uint32_t first = instance_of(scene, object);
    for (uint32_t at = first; at != KM_NONE; at = instance_of(scene, at))
        km_lay_markup_over(markup, &scene_object(scene, at)->markup);
    return first != KM_NONE;
}

bool km_are_joints_overridden(const km_scene *scene, uint32_t object) {
    do
        object = instance_of(scene, object);
    while (object != KM_NONE && !scene_object(scene, object)->markup.has_joints);
    return object != KM_NONE;
}

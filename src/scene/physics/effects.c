// Finds the effects of a drawn mesh, from its collider or its markup.
#include "scene/physics/effects.h"

#include "scene/graph/objects.h"
#include "scene/physics/body_lookup.h"

km_collider_effects km_effects_of_mesh(const km_scene *scene, uint32_t index, uint32_t instance) {
    const km_object_record *object = scene_object(scene, index), *marked = object;
    const bool is_marked = object->attributes.flags & KM_ATTRIBUTE_EFFECTS,
               is_live = scene->body_count > 0 && scene->world->features & KM_COLLIDER_EFFECTS;
    if (!is_marked && !is_live)
        return (km_collider_effects){.fluid_density = 0};
    while (!(marked->own.flags & (KM_ATTRIBUTE_BODY | KM_ATTRIBUTE_PART)) && !marked->bodies &&
           marked->parent != KM_ROOT)
        marked = scene_object(scene, marked->parent);
    const km_collider collider =
        is_live && !(marked->own.flags & KM_ATTRIBUTE_PART)
            ? km_body_get_first_collider(scene->world, km_body_of_instance(scene, index, instance))
            : (km_collider){0};
    if (collider.id != 0)
        return world_effects(scene->world, handle_index(collider.id));
    if (!is_marked)
        return (km_collider_effects){.fluid_density = 0};
    return km_markup_effects(
        marked->given_markup ? marked->given_markup : &marked->markup,
        instance_world_transform(marked, marked == object ? instance : 0).linear);
}

float km_scene_get_fluid_density(const km_scene *scene, km_object handle) {
    uint32_t index;
    return km_find_object(scene, handle, &index, NULL) == KM_OK
               ? km_effects_of_mesh(scene, index, 0).fluid_density
               : 0;
}

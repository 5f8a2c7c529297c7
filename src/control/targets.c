// Looks up the body, effects and materials behind a collider or a drawn mesh.
#include "control/targets.h"

#include "dynamics/objects/body.h"
#include "scene/physics/body_lookup.h"
#include "scene/physics/effects.h"

km_body_record *km_target_body(const km_search *search, uint32_t id) {
    const km_query *query = &search->query;
    if (id & KM_COLLIDER_BIT)
        return world_body(query->world, world_collider(query->world, id & ~KM_COLLIDER_BIT)->body);
    if (query->scene->body_count == 0)
        return NULL;
    const km_instance *instance = &search->top_level->instances.items[id];
    const km_body handle =
        km_body_of_instance(query->scene, handle_index(instance->object.id), instance->instance);
    km_body_record *body;
    return handle.id != 0 && km_find_body(query->scene->world, handle, &body, NULL) == KM_OK ? body
                                                                                             : NULL;
}

km_collider_effects km_target_effects(const km_search *search, uint32_t id) {
    if (id & KM_COLLIDER_BIT)
        return world_effects(search->query.world, id & ~KM_COLLIDER_BIT);
    const km_instance *instance = &search->top_level->instances.items[id];
    return km_effects_of_mesh(search->query.scene, handle_index(instance->object.id),
                              instance->instance);
}

uint32_t km_target_material(const km_search *search, uint32_t id, uint32_t triangle) {
    const km_query *query = &search->query;
    if (id & KM_COLLIDER_BIT)
        return material_of_triangle(world_collider(query->world, id & ~KM_COLLIDER_BIT)->shape,
                                    triangle);
    const km_body_record *body = km_target_body(search, id);
    if (!body || body->collider_count != 1)
        return 0;
    return material_of_triangle(world_collider(query->scene->world, body->first_collider)->shape,
                                triangle);
}

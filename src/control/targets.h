// What a player needs to know of a query target besides its shape.
#ifndef KM_CONTROL_TARGETS_H
#define KM_CONTROL_TARGETS_H

#include "query/search.h"

// The body that a target is part of, or NULL.
km_body_record *km_target_body(const km_search *search, uint32_t id);

// A target's belt, one-way platform and fluid, in the world's axes.
km_collider_effects km_target_effects(const km_search *search, uint32_t id);

// The material of a target's triangle. A drawn mesh has that of its body's only collider.
uint32_t km_target_material(const km_search *search, uint32_t id, uint32_t triangle);

#endif

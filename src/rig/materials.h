// Translating physics materials and collision filters into markup.
#ifndef KM_RIG_MATERIALS_H
#define KM_RIG_MATERIALS_H

#include "rig/markup_builder.h"

// Works out the reader's `filter_masks`, before any of the dialect's colliders is read.
void km_rig_read_filters(km_rig_reader *r);

// Adds the friction, restitution and collision groups of a collider or trigger to a part's markup.
void km_rig_read_material_and_filter(km_rig_reader *r, const km_value *collider,
                                     km_markup_builder *part);

#endif

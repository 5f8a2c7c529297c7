// Materials, and those that the triangles of a mesh or a heightfield may have.
#ifndef KM_GEOMETRY_SHAPES_MATERIALS_H
#define KM_GEOMETRY_SHAPES_MATERIALS_H

#include "geometry/shapes/shape.h"

// Checks each field's range. A message names the field alone.
km_status km_check_material(const km_material *material, km_error *error);

// The material of a triangle that is numbered as in a km_hit; 0 for any shape that has none.
static inline uint32_t material_of_triangle(const km_shape *shape, uint32_t number) {
    const km_material_table *table = shape->materials;
    return table && number < table->index_count ? table->indices[number] : 0;
}

// The same for a triangle's `index`, as a contact patch has it.
uint32_t km_material_of_patch(const km_shape *shape, uint32_t index);

#endif

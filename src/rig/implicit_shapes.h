// Reading the dimensions of the shapes that the extensions give as numbers.
#ifndef KM_RIG_IMPLICIT_SHAPES_H
#define KM_RIG_IMPLICIT_SHAPES_H

#include "rig/reader.h"

// The dimensions of an implicit shape, with its dialect's defaults filled in.
typedef struct km_implicit_shape {
    const char *collider;      // the markup's keyword for it; NULL if it is of no known type
    vec3 size;                 // of a box, or of a plane if y is 0
    float bottom, top, height; // a round shape's two radii, and the distance between them
    bool round_ends;
} km_implicit_shape;

// The object that holds a shape's dimensions: the one named after its type, or in OMI's older
// drafts the shape itself.
const km_value *km_rig_dimensions_of(const km_value *shape);

// `shape` may be NULL.
km_implicit_shape km_rig_read_implicit_shape(km_rig_reader *r, const km_value *shape);

#endif

// Translating OMI_physics_gravity: the document's gravity, and gravity volumes.
#ifndef KM_RIG_GRAVITY_H
#define KM_RIG_GRAVITY_H

#include "rig/markup_builder.h"

// Gives the rig the document's gravity, if it has one.
void km_rig_read_world_gravity(km_rig_reader *r);

// Adds a node's gravity extension to its markup, or warns of why it is left out.
void km_rig_read_gravity_volume(km_rig_reader *r, const km_value *extension,
                                km_markup_builder *body);

#endif

// Exporting gravity: the world's, and that of gravity volumes.
#ifndef KM_IO_EXPORT_GRAVITY_H
#define KM_IO_EXPORT_GRAVITY_H

#include "io/export/exporter.h"

// The world's gravity as a new OMI_physics_gravity object, or NULL if it is the default.
json_t *km_export_world_gravity(const km_exporter *e);

// Adds the node of a collider that has a gravity field. Takes over `extension`.
void km_export_volume_node(km_exporter *e, km_body body, const km_collider_def *def,
                           json_t *extension);

#endif

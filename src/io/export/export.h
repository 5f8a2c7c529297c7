// Writing a scene's bodies as KHR_physics_rigid_bodies. What that has no field for goes in the
// `extras` of the extension's own objects, as markup, which other engines pass over.
#ifndef KM_IO_EXPORT_EXPORT_H
#define KM_IO_EXPORT_EXPORT_H

#include "io/gltf/tree_writer.h"

#define KM_KHR_BODIES "KHR_physics_rigid_bodies"
#define KM_KHR_SHAPES "KHR_implicit_shapes"

typedef struct km_exporter {
    km_tree_writer tree;
    const km_world *world;
    json_t *bodies, *shapes; // the two extensions, at the root
    json_t *written;         // the index of what can be used again, under keys of text
    km_indices nodes;        // under each body's index, counted from 1
    KM_ARRAY(km_filter) filters;
} km_exporter;

// export.c
// The index of an item in one of an object's lists, which gains it unless it has an equal one.
json_t *km_export_share(km_exporter *e, json_t *object, const char *list, json_t *item);
// Sets a field of markup in an object's extras, unless it is `usual`.
void km_export_markup(km_exporter *e, json_t *object, const char *key, double value, double usual);
// Adds a node that has this extension at a pose in a body's space, or with zero in the world.
uint32_t km_export_node(km_exporter *e, km_body body, km_pose pose, json_t *extension);

// colliders.c
void km_export_collider(km_exporter *e, km_body body, km_collider collider);
void km_export_filters(km_exporter *e);

// joints.c
void km_export_joint(km_exporter *e, km_joint joint);

#endif

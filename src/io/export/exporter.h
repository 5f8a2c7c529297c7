// The state of an export to KHR_physics_rigid_bodies. What that extension has no field for is
// written as markup in the `extras` of its own objects, which other engines ignore.
#ifndef KM_IO_EXPORT_EXPORTER_H
#define KM_IO_EXPORT_EXPORTER_H

#include "base/handle.h"
#include "io/gltf/tree_writer.h"
#include "rig/extensions.h"

typedef struct km_exporter {
    km_tree_writer tree; // first, so that its callbacks can cast to the exporter
    const km_world *world;
    json_t *bodies, *shapes; // the two extensions' objects at the root
    json_t *written;         // a cache of indices: of interned items by text, and meshes by shape
    km_indices nodes;        // each body's node plus 1, or 0 for none, by body index
    KM_ARRAY(km_filter) filters; // the distinct collision filters so far
    km_gravity_field gravity;    // of the body's last collider
    uint32_t gravity_node;       // the node that holds that field, with its colliders under it
} km_exporter;

// Gives the scene a KM_WARNING_EXPORT_LOSS about a body, which may be zero. `loss` follows its
// name.
void km_export_warn(km_exporter *e, km_body body, const char *loss);

// Whether a body has been exported, or is zero and so stands for the world.
static inline bool is_exported(const km_exporter *e, km_body body) {
    uint32_t index = handle_index(body.id);
    return body.id == 0 || (index < e->nodes.count && e->nodes.items[index] != 0);
}

// Adds an item to one of an object's lists unless an equal one is there, and returns its index as
// new JSON. Takes over the reference to the item.
json_t *km_export_intern(km_exporter *e, json_t *object, const char *list, json_t *item);

// The object under a key, which is created if need be.
json_t *km_export_section(km_writer *w, json_t *object, const char *key);

// An object's `extras.physics`, which is created if need be.
json_t *km_export_markup_of(km_writer *w, json_t *object);

// Sets a number in an object's markup, unless it has the default value.
void km_export_set_markup(km_exporter *e, json_t *object, const char *key, double value,
                          double default_value);

// The transform from a body's space to its node's, which may be scaled.
affine km_export_body_to_node(const km_exporter *e, km_body body);

// Adds a node with a local transform under another, or at the root with KM_NONE, and returns its
// index. Takes over `extension`, as km_export_node does.
uint32_t km_export_child(km_exporter *e, uint32_t parent, affine local, json_t *extension);

// Adds a node at a pose in an exported body's space, or in the world if `body` is zero, and returns
// its index. Takes over `extension`, the node's KHR_physics_rigid_bodies object, which may be NULL.
uint32_t km_export_node(km_exporter *e, km_body body, km_pose pose, json_t *extension);

#endif

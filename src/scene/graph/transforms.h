// Propagating world transforms down the tree of objects.
#ifndef KM_SCENE_GRAPH_TRANSFORMS_H
#define KM_SCENE_GRAPH_TRANSFORMS_H

#include "scene/scene.h"

// Recomputes the world transforms at and under `top` after the user has moved it, and marks the
// bindings of their bodies dirty.
void km_propagate_transform(km_scene *scene, uint32_t top);

// Recomputes the world transforms at and under `top` after it has been put where its body is.
// Objects that have a body of their own stay where they are, and no binding is marked dirty.
void km_update_children(km_scene *scene, uint32_t top);

// Like km_propagate_transform, but leaves every dynamic body where it is.
void km_propagate_animation(km_scene *scene, uint32_t top);

// Tells the top-level tree and any skins that an object's world transform has changed.
void km_note_object_moved(km_scene *scene, uint32_t object);

// A body that is zero or has been destroyed counts as static.
km_body_type km_type_of_body(const km_scene *scene, km_body body);
bool km_has_dynamic_body(const km_scene *scene, const km_object_record *object, uint32_t instance);

// Records that a body must follow its object at the next update.
void km_mark_body_dirty(km_scene *scene, km_body body);

#endif

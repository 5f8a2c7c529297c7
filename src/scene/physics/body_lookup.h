// Which body an object has, or is part of.
#ifndef KM_SCENE_PHYSICS_BODY_LOOKUP_H
#define KM_SCENE_PHYSICS_BODY_LOOKUP_H

#include "scene/scene.h"

// Whether the object's mesh goes into the body of an object further up.
bool km_belongs_to_ancestor(const km_scene *scene, const km_object_record *object);

// Whether markup gives the object a body of its own: it has `physics`, or is a part with no body
// above it to belong to.
bool km_is_marked_as_body(const km_scene *scene, const km_object_record *object);

// The body that an instance of an object's mesh is part of, or zero. The user may have destroyed
// it.
km_body km_body_of_instance(const km_scene *scene, uint32_t object, uint32_t instance);

#endif

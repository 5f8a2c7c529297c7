// A gravity volume's field, in the space of the body that it is part of.
#ifndef KM_SCENE_PHYSICS_GRAVITY_VOLUMES_H
#define KM_SCENE_PHYSICS_GRAVITY_VOLUMES_H

#include "scene/scene.h"

// Takes a field from an object's space to its body's, by `transform`. A stretch that would take the
// source out of round or out of square is averaged, with a warning that names the object.
km_gravity_field km_place_gravity(km_scene *scene, const km_object_record *object,
                                  km_gravity_field field, const affine *transform);

#endif

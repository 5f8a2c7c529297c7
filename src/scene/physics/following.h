// Bodies that follow their objects, and objects that follow their bodies.
#ifndef KM_SCENE_PHYSICS_FOLLOWING_H
#define KM_SCENE_PHYSICS_FOLLOWING_H

#include "dynamics/step/step.h"
#include "scene/scene.h"

// Has the body of each dirty binding follow its object through a frame, and keeps listed those that
// have not arrived.
void km_move_bodies(km_scene *scene, km_frame frame);

// Has a dynamic body follow its object now. That is needed before its mass changes, which loses the
// pose that it was drawn at, and with that the knowledge of what the user has left alone.
void km_follow_at_once(km_scene *scene, km_body_binding *binding);

// The dynamic body that an object is under, with only kinematic ones between; or else zero.
km_body km_carrier_of(const km_scene *scene, uint32_t index);

// Moves the objects of the bodies that the world has moved.
void km_move_objects(km_scene *scene);

// Puts the bodies at and under an object that are waiting to follow it where it is, at rest.
void km_teleport_bodies(km_scene *scene, uint32_t top);

#endif

// Joint bindings: joints that are asked for between objects, and made once those have bodies.
#ifndef KM_SCENE_PHYSICS_JOINTS_H
#define KM_SCENE_PHYSICS_JOINTS_H

#include "scene/scene.h"

typedef struct km_joint_undo {
    uint32_t binding;
    km_joint_binding_state before;
} km_joint_undo;

// The bindings that one call has changed, so that a failure can be rolled back. It starts out
// zeroed, and the caller frees its items.
typedef KM_ARRAY(km_joint_undo) km_joint_undo_log;

// Makes the missing joints that have an end at or under `top`, in the order that they were added.
// A joint waits for a body that is not made yet, and warns once if it cannot be made. The only
// failure is running out of memory, and the caller must then roll `log` back.
km_status km_make_joints_within(km_scene *scene, uint32_t top, km_joint_undo_log *log,
                                km_error *error);

// The same for the active bindings that have an end on the body which `object` has just been given.
km_status km_make_joints_of_body(km_scene *scene, uint32_t object, km_joint_undo_log *log,
                                 km_error *error);

// Destroys the joints that were made under `log`, and puts their bindings back as they were.
void km_roll_back_joints(km_scene *scene, const km_joint_undo_log *log);

// Destroys the joints of the bindings that have an end at the object, and frees those bindings but
// for any from another object's markup.
void km_remove_joint_bindings(km_scene *scene, uint32_t object);

#endif

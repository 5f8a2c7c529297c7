// The lists of joint bindings that each object keeps. Making their joints is in scene/physics.
#ifndef KM_SCENE_GRAPH_JOINT_BINDINGS_H
#define KM_SCENE_GRAPH_JOINT_BINDINGS_H

#include "scene/scene.h"

// Makes room for this many more bindings. False if there is no memory.
bool km_reserve_joint_bindings(km_scene *scene, uint32_t count);

// Adds a binding that has no joint yet, in reserved room.
void km_add_joint_binding(km_scene *scene, uint32_t a, uint32_t b, const km_joint_def *def,
                          const km_joint_place *place);

// Frees a binding. Any joint that it has stays in the world.
void km_free_joint_binding(km_scene *scene, uint32_t binding);

// Moves a binding's second end to another object.
void km_move_second_end(km_scene *scene, uint32_t binding, uint32_t object);

// Replaces the bindings that the object's markup gave it, in reserved room. A joint that exists
// stays as it is, and is made from the new markup only once it has gone.
void km_set_marked_joints(km_scene *scene, uint32_t object, const km_markup_lists *lists);

#endif

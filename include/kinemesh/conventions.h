// Bodies from objects' names, as Godot's suffixes and Unreal's prefixes ask for them.
// docs/markup.md lists those.
#ifndef KINEMESH_CONVENTIONS_H
#define KINEMESH_CONVENTIONS_H

#include "scene.h"

// Gives each object that has no body the markup that its name asks for, under any of its own. It
// removes those that are not to be imported, and hangs Unreal's collision meshes from their owners.
KM_API km_status km_scene_apply_conventions(km_scene *scene, km_error *error);

// What a name asks for, for a game that keeps its own tree of objects.
typedef struct km_convention {
    const char *word;       // such as "-col" or "UCX_"
    const km_value *extras; // the object's markup; NULL if it is to be removed
    // Unreal's prefixes are followed by the name of the object that the mesh stands in for, and
    // then by any numbers. That owner is a body, as is the mesh itself if there is no such object.
    bool has_owner;
} km_convention;

// NULL for a name that follows none. `has_mesh` is false for an empty. The result is never freed.
KM_API const km_convention *km_convention_of(const char *name, bool has_mesh);

// The length of the first `length` bytes of a name without a last number, such as "_01" or ".002".
KM_API size_t km_name_without_number(const char *name, size_t length);

#endif

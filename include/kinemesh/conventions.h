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

// Writes the name of a possible owner of a mesh whose convention `has_owner`, given the names of
// the mesh and its parent. Attempts count from 0, the likeliest first, and the owner is the nearest
// object with the first name that any has. False after the last, or if `size` bytes are too few.
KM_API bool km_convention_get_owner(const char *name, const char *parent, uint32_t attempt,
                                    char *owner, size_t size);

#endif

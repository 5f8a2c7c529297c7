// Making a scene's object of some of the faces of an OBJ file.
#ifndef KM_IO_OBJ_MESH_H
#define KM_IO_OBJ_MESH_H

#include "base/dmath.h"
#include "base/memory.h"
#include "kinemesh/scene.h"

// The reader fills `vertices` once, and `corners` and `face_sizes` for each object.
typedef struct km_obj_mesh {
    const km_allocator *allocator;
    KM_ARRAY(dvec3) vertices; // the whole file's; x is NaN in one that is not finite
    km_indices corners;       // of one face after another, each a finite vertex
    km_indices face_sizes;    // each at least 3
    // Scratch space.
    KM_ARRAY(uint64_t) chosen; // the file's vertices that the object has
    km_indices places;         // by the file's vertex: 1 + its index in the object, or 0
    KM_ARRAY(vec3) positions;
    km_indices triangles;
} km_obj_mesh;

// Adds the faces as an object with a mesh of its own, if there are any, and clears them. An object
// far from the origin gets a translation, and vertices relative to that.
km_status km_obj_mesh_finish(km_obj_mesh *mesh, const char *name, km_scene *scene, km_error *error);
void km_obj_mesh_free(km_obj_mesh *mesh);

#endif

// A scene's meshes, which its objects draw.
#ifndef KM_SCENE_GRAPH_MESHES_H
#define KM_SCENE_GRAPH_MESHES_H

#include "scene/scene.h"

// Gives the index of a live mesh, or fails with KM_INVALID_HANDLE. It checks `scene` for NULL too.
km_status km_find_mesh(const km_scene *scene, km_mesh handle, uint32_t *index, km_error *error);

// Frees what a record owns, but for its triangle tree, and marks it free. It may be free already.
void km_free_mesh(km_mesh_record *mesh, const km_allocator *allocator);

void km_free_skin_weights(km_skin_weights *skin, const km_allocator *allocator);

// The number that one of a mesh's vertices had in the parts that it was made from.
static inline uint32_t given_vertex(const km_mesh_record *mesh, uint32_t vertex) {
    return mesh->given_vertices.count > 0 ? mesh->given_vertices.items[vertex] : vertex;
}

// False for a vertex that is not a number or is too far out to be drawn, which bounds leave out.
static inline bool vertex_is_in_range(vec3 v) {
    return fabsf(v.x) + fabsf(v.y) + fabsf(v.z) <= 9 * (float)KM_MAX_POSITION;
}

#endif

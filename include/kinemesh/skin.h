// Skins, morph targets and moving vertices. Queries, the player and new colliders meet a mesh where
// these put it.
//
// Changing a pose costs almost nothing. A mesh is posed, and its tree refitted, by the first query
// that comes near it afterwards; other threads' queries of that mesh wait for that.
#ifndef KINEMESH_SKIN_H
#define KINEMESH_SKIN_H

#include "scene.h"

enum {
    KM_MAX_BONES = 65536,          // in a skin
    KM_SCENE_MAX_BONES = 4000000,  // in all of a scene's skins, counted for each object
    KM_MAX_VERTEX_INFLUENCES = 32, // bones that one vertex follows
    KM_MAX_MORPH_TARGETS = 65536   // of a mesh
};

// A mesh's data. Each array has an item for every vertex of its parts, in order, and is copied. It
// must be given before an object draws the mesh.

// Gives each vertex `influences` indices of bones, and a weight for each. The weights are scaled to
// add up to 1, and one that is negative or not a number counts as 0.
KM_API km_status km_scene_set_skin_weights(km_scene *scene, km_mesh mesh, const uint16_t *bones,
                                           const float *weights, uint32_t influences,
                                           uint32_t vertex_count, km_error *error);

// Adds the next morph target: how far each vertex moves, in the mesh's units, for a weight of 1.
// `offsets` may be NULL for a target that moves nothing. `weight` is how much of it the mesh's own
// vertices have already, and is what objects start with.
KM_API km_status km_scene_add_morph_target(km_scene *scene, km_mesh mesh, const km_vec3 *offsets,
                                           uint32_t vertex_count, float weight, km_error *error);

// An object's pose. It lasts until the object is given another mesh.

typedef struct km_skin_def {
    uint32_t size;
    uint32_t bone_count;
    // The objects that the vertices follow, whatever the skinned object's own transform. One that
    // is removed leaves its vertices where they were. With NULL, call km_scene_set_bone_matrices.
    const km_object *bones;
    // From the mesh's space to each of those objects'. Copied. Default NULL: identities.
    const km_matrix *inverse_binds;
} km_skin_def;

static inline km_skin_def km_skin_def_default(const km_object *bones, uint32_t bone_count) {
    km_skin_def def = {sizeof(km_skin_def), bone_count, bones, NULL};
    return def;
}

// Skins an object that has a mesh with weights and no instances, or with NULL takes its skin away.
// A vertex that has no weight, or a bone that the skin lacks, gives the scene a warning and follows
// the first bone. So does a bind matrix that cannot be inverted, which is still used.
KM_API km_status km_scene_set_skin(km_scene *scene, km_object object, const km_skin_def *def,
                                   km_error *error);

// Poses a skin that has no bone objects. Each matrix is from the mesh's space to the object's, as a
// vertex shader has it.
KM_API km_status km_scene_set_bone_matrices(km_scene *scene, km_object object,
                                            const km_matrix *matrices, uint32_t count,
                                            km_error *error);

// Sets the weights of the first `count` morph targets, which must not be more than the mesh has.
KM_API km_status km_scene_set_morph_weights(km_scene *scene, km_object object, const float *weights,
                                            uint32_t count, km_error *error);
// Writes up to `room` of the object's weights, and returns how many morph targets its mesh has.
KM_API uint32_t km_scene_get_morph_weights(const km_scene *scene, km_object object, float *weights,
                                           uint32_t room);

// Replaces the vertices of the object's mesh, for this object alone, as for cloth or water. There
// must be as many as its parts had, and the indices are ignored. Morphs and a skin go on top. A
// triangle is left out while one of its vertices is not a number.
KM_API km_status km_scene_set_vertices(km_scene *scene, km_object object,
                                       const km_geometry *vertices, km_error *error);

// Whether any of the calls above has been made on the object.
KM_API bool km_scene_is_deformed(const km_scene *scene, km_object object);

// Like km_scene_get_mesh, for an object's mesh as it is posed now, in the object's space. It lasts
// until the scene is changed, and may be called beside queries.
KM_API km_status km_scene_get_posed_mesh(const km_scene *scene, km_object object,
                                         km_geometry *geometry, km_error *error);

#endif

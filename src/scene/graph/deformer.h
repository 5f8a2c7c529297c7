// A deformer is the pose of one object's mesh: its own vertices, its morph weights and its skin.
//
// Changing any of those only marks it stale. The next query bounds every stale deformer from its
// bones, and poses the vertices of those that it then comes near. See posing.h.
#ifndef KM_SCENE_GRAPH_DEFORMER_H
#define KM_SCENE_GRAPH_DEFORMER_H

#include "base/simd/quad.h"
#include "kinemesh/skin.h"
#include "scene/scene.h"

// A bone of a skin, in the list of all the uses of its object.
struct km_bone {
    km_deformer *deformer;
    km_bone *next, *previous;
    uint32_t object; // KM_NONE once that is removed
    affine inverse_bind;
};

// An affine transform from a mesh's space to its object's, as four columns.
typedef struct km_bone_matrix {
    quad columns[4];
} km_bone_matrix;

// How much of a deformer's mesh record matches its pose.
typedef enum km_posing_stage { KM_POSED_BOUNDS, KM_POSED_VERTICES, KM_POSED_TREE } km_posing_stage;

struct km_deformer {
    // Its bounds, vertices and tree, in the object's space. The triangles are borrowed.
    km_mesh_record posed;
    atomic_uint stage;      // a km_posing_stage
    atomic_flag lock;       // held by the thread that poses it
    bool in_range;          // every posed vertex is
    bool may_refit;         // the tree has every triangle
    uint32_t object, place; // `place` is its index in the scene's `deformers`

    km_vec3_array own_vertices;    // in place of the mesh's, unless it is empty
    KM_ARRAY(float) morph_weights; // one for each of the mesh's targets
    uint32_t bone_count;
    km_bone *bones; // NULL unless its bones are objects
    // Empty with no skin. Indices that the mesh has and the skin lacks repeat the first.
    KM_ARRAY(km_bone_matrix) matrices;
};

// The object's deformer, which it makes if need be; NULL if there is no memory. It must have a
// mesh.
km_deformer *km_get_deformer(km_scene *scene, uint32_t object);

// Frees the object's deformer, if it has one. The caller updates the top-level tree.
void km_destroy_deformer(km_scene *scene, uint32_t object);

// Adds a skin's bones to their objects' lists, or takes them out and frees the skin.
void km_link_skin(km_scene *scene, km_deformer *deformer);
void km_remove_skin(km_scene *scene, km_deformer *deformer);

// Leaves the skins that have an object as a bone without it.
void km_release_bone_object(km_scene *scene, uint32_t object);

void km_mark_deformer_stale(km_scene *scene, km_deformer *deformer);

// Marks the skins that an object's world transform comes into.
static inline void mark_skins_stale(km_scene *scene, const km_object_record *object) {
    if (object->deformer && object->deformer->bones)
        km_mark_deformer_stale(scene, object->deformer);
    for (const km_bone *bone = object->first_bone; bone; bone = bone->next)
        km_mark_deformer_stale(scene, bone->deformer);
}

static inline const km_mesh_record *deformer_mesh(const km_scene *scene,
                                                  const km_deformer *deformer) {
    return &scene->meshes.items[scene_object(scene, deformer->object)->mesh];
}

static inline km_bone_matrix bone_matrix_of(const affine *a) {
    const dvec3 columns[4] = {a->linear.x, a->linear.y, a->linear.z, a->translation};
    km_bone_matrix matrix;
    for (int i = 0; i < 4; i++)
        matrix.columns[i] =
            quad_set((float)columns[i].x, (float)columns[i].y, (float)columns[i].z, 0);
    return matrix;
}

#endif

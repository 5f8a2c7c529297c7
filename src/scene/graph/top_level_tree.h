// The top-level tree (TLAS): a BVH over every instance of a mesh, for queries. A scene that is
// never queried has none and pays nothing. The first query builds it, and later changes keep it up
// to date.
#ifndef KM_SCENE_GRAPH_TOP_LEVEL_TREE_H
#define KM_SCENE_GRAPH_TOP_LEVEL_TREE_H

#include "scene/scene.h"
#include "space/space.h"

// An object's mesh, or one instance of it. What a ray reads comes first, in two cache lines.
typedef struct km_instance {
    affine from_world;
    km_object object;
    uint32_t instance, mesh;
    km_attributes attributes;

    affine to_world;
    aabb box;       // as its tree has it: padded if it moves
    uint32_t layer; // which tree it is in; KM_NONE while it is collapsed or out of range
    uint32_t padding;
} km_instance;

// Instances that have ever moved have their own tree, so that they do not degrade the static one.
enum { KM_TOP_LEVEL_LAYERS = KM_LAYER_KINEMATIC + 1 };

struct km_top_level_tree {
    KM_SLOT_POOL(km_instance) instances;
    // A sphere round each instance. They are kept apart and small, so that a ray can reject an
    // instance without a cache miss.
    KM_ARRAY(km_bounding_sphere) spheres;
    KM_ARRAY(uint32_t *) ids; // by the object's index: the ids of its instances, or NULL
    km_dynamic_tree trees[KM_TOP_LEVEL_LAYERS];
};

// The scene's tree, which it builds if need be; NULL if there is no memory. Several threads may
// call this at once.
const km_top_level_tree *km_get_top_level_tree(const km_scene *scene);

// Frees a top-level tree. Accepts NULL.
void km_top_level_destroy(km_top_level_tree *top_level, const km_allocator *allocator);

// NULL if the instance draws its mesh as that is.
static inline km_deformer *instance_deformer(const km_scene *scene, const km_instance *instance) {
    return instance->attributes.flags & KM_ATTRIBUTE_DEFORMED
               ? scene_object(scene, handle_index(instance->object.id))->deformer
               : NULL;
}

// The world bounds of the mesh's own box, transformed with the instance.
km_bounds km_instance_bounds(const km_scene *scene, const km_instance *instance);

// The instance's box in the world, with none of the padding that it has in its tree.
aabb km_instance_box(const km_scene *scene, const km_instance *instance);

// The rest keep the tree up to date, and do nothing while the scene has none.

// Reserves room for the instances of `record`, in any object's slot up to `object`. It allocates
// `ids`, which km_top_level_add takes over. False if there is no memory.
bool km_top_level_reserve(km_scene *scene, uint32_t object, const km_object_record *record,
                          uint32_t **ids);

// Inserts an object's instances. It cannot fail after km_top_level_reserve.
void km_top_level_add(km_scene *scene, uint32_t object, uint32_t *ids);

// Removes an object's instances. Its record must still have the number that it was added with.
void km_top_level_remove(km_scene *scene, uint32_t object);

// Rereads the transform and attributes of one instance, or of all for KM_NONE. With `moved`, they
// go to the tree of moving instances for good. It cannot fail.
void km_top_level_update(km_scene *scene, uint32_t object, uint32_t instance, bool moved);

#endif

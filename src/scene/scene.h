// What a km_scene holds: meshes, a tree of objects, and the bindings of those objects to bodies and
// joints. The functions that work on it are in the folders beside this file.
#ifndef KM_SCENE_SCENE_H
#define KM_SCENE_SCENE_H

#include "base/affine.h"
#include "base/assert.h"
#include "base/check.h"
#include "base/handle.h"
#include "base/slot_pool.h"
#include "base/table.h"
#include "base/weak_ref.h"
#include "dynamics/step/step.h"
#include "kinemesh/scene.h"
#include "scene/fit/fit_cache.h"
#include "scene/markup/markup.h"

typedef struct km_top_level_tree km_top_level_tree;
typedef struct km_tree_job km_tree_job;
typedef struct km_deformer km_deformer;
typedef struct km_bone km_bone;
typedef struct km_playing_pose km_playing_pose;
typedef struct km_clip km_clip;
typedef struct km_ragdoll km_ragdoll;

// The flags of an object's attributes: the public KM_OBJECT_* bits, and those that markup adds.
enum {
    KM_OBJECT_FLAGS = 63,        // a mask of the public bits
    KM_ATTRIBUTE_BODY = 1 << 16, // a body's object: its filter and the next two flags are its own
    KM_ATTRIBUTE_SENSOR = 1 << 17,
    KM_ATTRIBUTE_MOVES = 1 << 18,    // its body is kinematic or dynamic
    KM_ATTRIBUTE_PART = 1 << 19,     // a body's part: only its filter and sensor flag are its own
    KM_ATTRIBUTE_DEFORMED = 1 << 20, // only in the top-level tree: the object has a deformer
    KM_ATTRIBUTE_EFFECTS = 1 << 21   // it is marked as a belt, a one-way platform or a fluid
};

// What queries and the player filter an object by. Objects inherit attributes from their parents.
typedef struct km_attributes {
    uint32_t flags, tags;
    km_filter filter;
} km_attributes;

typedef struct km_influence {
    uint32_t bone;
    float weight;
} km_influence;

// The bones that a mesh's vertices follow. It is zeroed if the mesh has none.
typedef struct km_skin_weights {
    km_indices starts; // each vertex's first influence, and then their count
    KM_ARRAY(km_influence) influences;
    KM_ARRAY(aabb) bone_boxes; // round the vertices that each bone has weight on; may be empty
    uint32_t first_unweighted; // a vertex that was given no weight, or KM_NONE
} km_skin_weights;

typedef struct km_morph_offset {
    uint32_t vertex;
    vec3 offset;
} km_morph_offset;

typedef struct km_morph_target {
    km_morph_offset *offsets; // those that are not zero, by ascending vertex
    uint32_t count;
    vec3 reach;   // the largest along each axis
    float weight; // that the mesh's vertices have already
} km_morph_target;

// A mesh of any scene.
typedef struct km_mesh_place {
    km_scene *scene;
    uint32_t index;
} km_mesh_place;

typedef struct km_mesh_record {
    _Atomic(km_triangle_tree *) tree; // NULL until a query needs it, and after it is evicted
    atomic_uint last_used;            // the tree cache's `moves` when the tree was last used
    uint32_t generation;              // 0 while the slot is free
    km_shape *voxels;                 // a block map in place of the soup, or NULL
    uint32_t user_count;              // of the objects that draw it
    km_mesh_place twin; // the next in a ring of meshes that share a tree; zeroed if there is none
    km_shape *lender;   // a reference to the collider's shape whose tree it uses, or NULL
    uint64_t last_offered; // the hash of the last shape that was compared with it
    km_soup soup;
    bool convex; // as in km_mesh_def
    aabb bounds;
    float radius;     // of a sphere about the centre of the bounds; 0 if there is nothing to hit
    km_markup markup; // for the objects that have none of their own
    km_markup_lists markup_lists; // its faults are reported under each object that uses it
    uint32_t given_vertex_count;  // before those that no triangle uses were dropped
    km_indices given_vertices;    // see given_vertex; empty if none was dropped
    km_skin_weights skin;
    KM_ARRAY(km_morph_target) morph_targets;
} km_mesh_record;

// The joint bindings that have an end at one object, oldest first.
typedef struct km_joint_list {
    uint32_t first, last; // KM_NONE if it is empty
} km_joint_list;

#define KM_JOINT_LIST_EMPTY {KM_NONE, KM_NONE}

// A node of the scene graph. An object that is not instanced counts as one instance of its mesh.
typedef struct km_object_record {
    uint32_t generation; // 0 while the slot is free, and for the root
    uint32_t parent, first_child, last_child, next, previous; // objects, or KM_NONE
    uint32_t depth;                                           // 0 for the root
    uint32_t mesh;                                            // or KM_NONE
    affine local, world;
    km_matrix *instances;    // relative to the object; NULL unless it is instanced
    uint32_t instance_count; // 0 unless it is instanced
    km_body *bodies;         // NULL, or one for each instance: zero where that could not be made
    // Each instance's local transform when it was first given a body. Restoring a snapshot from
    // before then puts it back there.
    KM_ARRAY(affine) rest_transforms;
    bool owns_children; // km_scene_add_body gave it a body, which takes its children as if marked
    bool skipped;       // its body could not be made, and that has been reported
    km_joint_list joints[2]; // where it is end A, and end B
    km_markup markup;
    km_markup *given_markup;       // owned; what its last bodies were made with, if not `markup`
    km_attributes own, attributes; // its attributes before and after inheriting
    km_deformer *deformer;         // owned; NULL if it draws its mesh as that is
    km_bone *first_bone;           // of the skins that it is a bone of, or NULL
    km_playing_pose *playing;      // owned; NULL unless it is animated or is a ragdoll's bone
    km_ragdoll *ragdoll;           // the one that it is marked as, or NULL
    char *name;                    // its alias follows its terminator
    uint32_t number;
    void *user;
} km_object_record;

// What a body's colliders were fitted to, by which a snapshot can tell that fitting its object
// again gives the same parts.
typedef struct km_fit_source {
    dmat3 stretch; // the binding's when the body was made, since scaling changes no collider
    uint32_t fit_count;
    uint32_t names_hash; // of each fit's object's name and instance, in order; 0 if not known
} km_fit_source;

// Binds a body to the object or instance that it is drawn as.
typedef struct km_body_binding {
    km_body body; // zero in a slot that is not in use
    uint32_t object, instance;
    dmat3 stretch;       // scale, shear and mirroring: what is drawn is the body's pose times this
    bool dirty;          // the user has moved the object since the body last followed it
    bool listed;         // the slot is in the scene's `dirty_bindings`, which outlasts the body
    bool follows_object; // the body is kinematic and follows its object, not the other way round
    km_fit_source source;
} km_body_binding;

// How the scene came to give a collider its shape.
typedef struct km_explanation {
    km_collider collider; // zero or stale in a slot that is not in use
    km_reason reason;
    // Which of its body's fits it came from, by which a snapshot finds its shape. The hulls of a
    // decomposition share one. KM_NONE if that is not known.
    uint32_t fit_number;
    uint32_t fit_size;   // how many colliders that fit gave
    uint64_t shape_hash; // of the fitted shape, to tell whether the game has replaced that
} km_explanation;

// What a joint binding remembers of the attempts to make its joint. Starts out zeroed.
typedef struct km_joint_binding_state {
    km_object owners[2]; // whose bodies the joint was last made between; zero is the world
    bool active;   // km_scene_add_bodies has made it or left it waiting, so a new body may make it
    bool reported; // a warning has said why it cannot be made
} km_joint_binding_state;

// A joint between the bodies that two objects are part of. It lasts as long as both objects do. One
// from markup lasts as long as the first, which is the second too until another body is found.
typedef struct km_joint_binding {
    km_object objects[2];          // zero in a free slot
    uint32_t next[2], previous[2]; // in each object's list
    uint32_t serial;               // how many were added to the scene before it
    km_joint_def def;
    km_joint_place place;
    km_joint joint; // zero or stale while it is missing
    km_joint_binding_state state;
} km_joint_binding;

// How far km_scene_prepare_slice has come.
typedef struct km_preparation {
    km_object top, next;
    km_tree_job *job; // owned; NULL between trees
    uint32_t mesh;    // that the job is for
} km_preparation;

// The budget and the clock for evicting meshes' triangle trees.
typedef struct km_tree_cache {
    atomic_size_t size; // bytes in all of the trees
    size_t limit;       // bytes above which sweeps begin
    uint32_t moves;     // the clock: a player's moves, or frames that had none
    uint32_t unswept;   // meshes that the sweep under way has still to look at
    bool player_moved;  // since the last km_scene_update
    km_preparation preparation;
} km_tree_cache;

// An update between km_scene_begin_update and km_scene_end_update. It is zeroed at other times.
typedef struct km_stepwise_update {
    bool under_way, has_steps;
    double seconds; // that the animations play for
    km_frame frame; // what is left of it
} km_stepwise_update;

struct km_scene {
    km_allocator allocator;
    km_tasks tasks;
    km_handle_source handles;
    KM_SLOT_POOL(km_mesh_record) meshes;
    KM_SLOT_POOL(km_object_record) objects;
    uint64_t stored_triangles, drawn_triangles, instance_count;
    km_warnings warnings;
    km_table shared; // the handles of generated and copied meshes, by a hash of their source

    // Queries fill these in, though they take the scene as const.
    _Atomic(km_top_level_tree *) top_level;
    km_tree_cache cache;
    KM_ARRAY(km_deformer *) deformers; // the stale ones first
    atomic_uint stale_deformers;
    atomic_flag deformer_lock; // held by the query that bounds those
    uint64_t bone_count;       // in all of the skins

    KM_SLOT_POOL(km_clip) clips;
    // Animations count their own generations, so that a file's leave its objects' handles alone.
    km_handle_source clip_handles;
    uint64_t key_numbers;     // in all of the clips
    uint32_t playing_poses;   // how many objects have one
    km_indices posed_objects; // whose playing poses are yet to be applied; it has room for all
    KM_ARRAY(km_ragdoll *) ragdolls; // owned

    km_world *world; // NULL until it is given bodies, and once that world is destroyed
    km_weak_ref world_ref;
    uint32_t body_count; // of the objects' handles, even those whose bodies the user has destroyed
    KM_ARRAY(km_body_binding) body_bindings; // by the body's index
    KM_ARRAY(km_explanation) explanations;   // by the collider's index
    km_indices dirty_bindings;               // those whose bodies must follow; it has room for all
    km_stepwise_update stepwise;
    km_fit_cache fits;
    KM_SLOT_POOL(km_joint_binding) joint_bindings;
    uint32_t joints_added; // ever, which is the next serial
};

// The index of the object above all others, which users never see.
enum { KM_ROOT = 0 };

static inline km_object_record *scene_object(const km_scene *scene, uint32_t index) {
    KM_ASSERT(index < scene->objects.count);
    return &scene->objects.items[index];
}

// Zero for the root and for KM_NONE.
static inline km_object object_handle(const km_scene *scene, uint32_t index) {
    if (index == KM_ROOT || index == KM_NONE)
        return (km_object){0};
    return (km_object){handle_make(scene->handles, index, scene_object(scene, index)->generation)};
}

static inline km_mesh mesh_handle(const km_scene *scene, uint32_t index) {
    if (index == KM_NONE)
        return (km_mesh){0};
    return (km_mesh){handle_make(scene->handles, index, scene->meshes.items[index].generation)};
}

static inline const char *object_alias(const km_object_record *object) {
    return object->name + strlen(object->name) + 1;
}

// Whether the object draws any triangles or a block map.
static inline bool object_has_surface(const km_scene *scene, const km_object_record *object) {
    const km_mesh_record *mesh =
        object->mesh == KM_NONE ? NULL : &scene->meshes.items[object->mesh];
    return mesh && (mesh->soup.triangles.count > 0 || mesh->voxels);
}

// How many times the object's mesh is drawn, which is also how many bodies it can have.
static inline uint32_t object_instance_count(const km_object_record *object) {
    return object->instances ? object->instance_count : 1;
}

// An instance's transform relative to its object, or an uninstanced object's relative to its
// parent.
static inline affine instance_local_transform(const km_object_record *object, uint32_t instance) {
    return object->instances ? affine_from_matrix(&object->instances[instance]) : object->local;
}

static inline affine instance_world_transform(const km_object_record *object, uint32_t instance) {
    if (!object->instances)
        return object->world;
    affine local = affine_from_matrix(&object->instances[instance]);
    return affine_mul(&object->world, &local);
}

// NULL unless this scene made the body.
static inline km_body_binding *scene_body_binding(const km_scene *scene, km_body body) {
    uint32_t index = handle_index(body.id);
    bool bound = body.id != 0 && index < scene->body_bindings.count &&
                 scene->body_bindings.items[index].body.id == body.id;
    return bound ? &scene->body_bindings.items[index] : NULL;
}

static inline km_joint_binding *scene_joint_binding(const km_scene *scene, uint32_t index) {
    KM_ASSERT(index < scene->joint_bindings.count);
    return &scene->joint_bindings.items[index];
}

static inline bool scene_made_collider(const km_scene *scene, km_collider collider) {
    uint32_t index = handle_index(collider.id);
    return index < scene->explanations.count &&
           scene->explanations.items[index].collider.id == collider.id;
}

#endif

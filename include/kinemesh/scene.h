// A scene is what a game draws: objects in a tree, with meshes, instances and markup. It makes the
// bodies that the markup asks for, with colliders that match the meshes, and keeps the two in step.
//
// Faults in the markup, and objects that cannot be bodies, are warnings and not errors.
#ifndef KINEMESH_SCENE_H
#define KINEMESH_SCENE_H

#include "joint.h"
#include "value.h"
#include "warning.h"

typedef struct km_scene km_scene;

// Handles, like km_body.
typedef struct km_mesh {
    uint64_t id;
} km_mesh;

typedef struct km_object {
    uint64_t id;
} km_object;

enum {
    KM_SCENE_MAX_OBJECTS = 4000000,
    KM_SCENE_MAX_DEPTH = 1024,
    KM_SCENE_MAX_INSTANCES = 10000000,         // in all
    KM_SCENE_MAX_STORED_TRIANGLES = 100000000, // in all of its meshes
    KM_SCENE_MAX_DRAWN_TRIANGLES = 1000000000  // counting every object and instance
};

// How queries, the player and bodies treat an object. All but KM_OBJECT_COLLISION_ONLY go for what
// is under it too.
enum {
    KM_OBJECT_HIDDEN = 1,      // not drawn: queries pass through it, but the player does not
    KM_OBJECT_NO_COLLIDER = 2, // the player passes through it; `collider: false` in its extras
    KM_OBJECT_COLLIDER = 4,    // undoes that of an object above; `collider: true`
    KM_OBJECT_BOUNDS_ONLY = 8, // rays and sweeps meet each mesh's box; `raycastBoundsOnly: true`
    // Its mesh is not drawn, and stands in for those that are: a body that has any such is made of
    // them alone. The player meets it, as do queries for `only_colliders`. `collisionOnly: true`.
    KM_OBJECT_COLLISION_ONLY = 16,
    // It is neither scenery nor part of a body further up. Its own `physics` still gives it one.
    KM_OBJECT_NO_BODY = 32
};

typedef struct km_mesh_def {
    uint32_t size;
    const km_geometry *parts; // copied; triangles are numbered through them in order
    uint32_t part_count;
    const km_value *extras; // an object that may hold `physics`, for objects that have none
    km_shape *voxels;       // a block map in place of parts, which the mesh takes a reference to
    // It was made to be convex. If it is within 1% of its size of its hull, it counts as a convex
    // solid whatever its number of corners. Default false.
    bool convex;
} km_mesh_def;

static inline km_mesh_def km_mesh_def_default(const km_geometry *parts, uint32_t part_count) {
    km_mesh_def def = {sizeof(km_mesh_def), parts, part_count, NULL, NULL, false};
    return def;
}

typedef struct km_object_def {
    uint32_t size;
    const char *name;    // UTF-8, copied; default ""
    km_object parent;    // default zero: none
    km_matrix transform; // relative to the parent; default the identity
    km_mesh mesh;        // default zero: none
    // If not NULL, the mesh is drawn once for each of these, relative to the object. Copied.
    const km_matrix *instances;
    uint32_t instance_count;
    const km_value *extras; // an object that may hold `physics`
    void *user;             // its bodies get this too
    uint32_t flags;         // KM_OBJECT_* bits, which `extras` add to; default none
    uint32_t tags;          // bits of the game's choosing that queries can skip it by; default none
    uint32_t number;        // tells it from others of its name in warnings and reports; default 0
    const char *alias;      // another name that it is found by, copied; default ""
} km_object_def;

static inline km_object_def km_object_def_default(void) {
    km_object_def def = {sizeof(km_object_def),
                         "",
                         {0},
                         {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}},
                         {0},
                         NULL,
                         0,
                         NULL,
                         NULL,
                         0,
                         0,
                         0,
                         ""};
    return def;
}

typedef struct km_bodies_def {
    uint32_t size;
    bool
        scenery; // every mesh that is part of no marked object becomes a static body; default false
    bool strict; // fail, making nothing, if the scene has any warning; default false
    km_object within; // only this and what is under it; default zero: all
} km_bodies_def;

static inline km_bodies_def km_bodies_def_default(void) {
    km_bodies_def def = {sizeof(km_bodies_def), false, false, {0}};
    return def;
}

// Creates an empty scene, which the caller destroys.
KM_API km_status km_scene_create(const km_allocator *allocator, km_scene **scene, km_error *error);

// Accepts NULL. Its bodies stay in their world, which may be destroyed before or after.
KM_API void km_scene_destroy(km_scene *scene);

// Meshes and objects.

// Copies a mesh into the scene, which owns it until it is removed. `mesh` may be NULL.
KM_API km_status km_scene_add_mesh(km_scene *scene, const km_mesh_def *def, km_mesh *mesh,
                                   km_error *error);
// Removing a mesh is an error while an object draws it.
KM_API km_status km_scene_remove_mesh(km_scene *scene, km_mesh mesh, km_error *error);

// Adds an object as its parent's last child, and reads its markup. `object` may be NULL.
KM_API km_status km_scene_add_object(km_scene *scene, const km_object_def *def, km_object *object,
                                     km_error *error);
// Removes an object and all that is under it, and destroys their bodies and the joints that have an
// end at any of them. A body further up keeps the colliders that it got from them.
KM_API km_status km_scene_remove_object(km_scene *scene, km_object object, km_error *error);

// Copies an object and all under it from `source`, which may be this scene, as when a game spawns
// a prop from an asset file. The copy hangs from `parent`, or with zero from none, with its origin
// at the pose's position. It has the scale and rotation that it has in the source's world, turned
// by the pose's. Its objects come in the same order, with their names, markup, skins, morph weights
// and the joints among them, but no animations or bodies. Each mesh is copied only the first time.
KM_API km_status km_scene_copy_object(km_scene *scene, const km_scene *source, km_object object,
                                      km_object parent, km_pose pose, km_object *copy,
                                      km_error *error);

// Every object in turn, parents before their children. Start from zero; zero comes back at the end.
KM_API km_object km_scene_get_next_object(const km_scene *scene, km_object object);

// The next object in that order whose name or alias is exactly this, or zero. Start from zero.
KM_API km_object km_scene_find_object(const km_scene *scene, const char *name, km_object after);

// Both fill in all that the struct's `size` has room for, as it is now, with no `extras`. What they
// point to is the scene's, and lasts until the object or mesh is removed.
KM_API km_status km_scene_get_object(const km_scene *scene, km_object object, km_object_def *def,
                                     km_error *error);
KM_API km_status km_scene_get_mesh(const km_scene *scene, km_mesh mesh, km_geometry *geometry,
                                   km_error *error);
// The block map that a mesh stands for in place of geometry, or NULL.
KM_API km_shape *km_scene_get_voxels(const km_scene *scene, km_mesh mesh);

// The object's own transform in the world, without any instance's.
KM_API km_status km_scene_get_world_transform(const km_scene *scene, km_object object,
                                              km_matrix *transform, km_error *error);

// Moves an object relative to its parent, or one instance relative to its object. At the next
// km_scene_update, kinematic bodies that this moves travel there, pushing and carrying what they
// meet, and other bodies are teleported. Move an object this way, not through its body.
// Colliders keep their size and shape until km_scene_refit_body. A kinematic body under a dynamic
// one goes along with it, a step behind, and the two do not collide.
KM_API km_status km_scene_set_transform(km_scene *scene, km_object object,
                                        const km_matrix *transform, km_error *error);
// Moves an object in the same way, keeping its rotation and scale.
KM_API km_status km_scene_set_position(km_scene *scene, km_object object, km_position position,
                                       km_error *error);
KM_API km_status km_scene_set_instance_transform(km_scene *scene, km_object object,
                                                 uint32_t instance, const km_matrix *transform,
                                                 km_error *error);

// Hangs an object from another, or with zero from none. Its transform stays, so it moves.
KM_API km_status km_scene_set_parent(km_scene *scene, km_object object, km_object parent,
                                     km_error *error);

// Gives an object the mesh, instances, extras, flags and tags of a definition. One that has a body
// keeps its colliders and its instances, whose number cannot change.
KM_API km_status km_scene_set_content(km_scene *scene, km_object object, const km_object_def *def,
                                      km_error *error);

// Replace an object's KM_OBJECT_* bits, or its tags.
KM_API km_status km_scene_set_flags(km_scene *scene, km_object object, uint32_t flags,
                                    km_error *error);
KM_API km_status km_scene_set_tags(km_scene *scene, km_object object, uint32_t tags,
                                   km_error *error);

// Both cover every drawn mesh, hidden or not, but none that is only for collision. If there is
// none, there are no bounds and false comes back.
KM_API uint64_t km_scene_get_triangle_count(const km_scene *scene);
KM_API bool km_scene_get_bounds(const km_scene *scene, km_bounds *bounds);

// Queries and the player need a tree for each mesh, which is built when one first comes near. While
// the trees pass a soft limit, by default 32 MiB, an occasional sweep frees those that have not
// been used for 2,000 moves of a player. A km_scene_update with no such move since the last counts
// as one. A mesh's tree goes at once with the last object that draws it. A mesh whose collider
// has its very triangles, unscaled, uses that collider's tree.

// Builds the trees at and under an object now; zero means all. It may run beside queries.
KM_API km_status km_scene_prepare(const km_scene *scene, km_object object, km_error *error);
// The same a slice at a time: each call does about as much as building over `triangles` takes, and
// `done` says whether all are built. No query may run beside it. A query that reaches a mesh that
// is part done builds it whole.
KM_API km_status km_scene_prepare_slice(km_scene *scene, km_object object, uint32_t triangles,
                                        bool *done, km_error *error);
// Counts a frame as km_scene_update does, for a scene that is only queried. Accepts NULL.
KM_API void km_scene_age_trees(km_scene *scene);
// Has two meshes with the same triangles use one tree, which counts in the cache of each. Their
// scenes must be different and have the same allocator, and count as one scene for threads while
// both meshes last.
KM_API km_status km_scene_share_tree(km_scene *scene, km_mesh mesh, km_scene *other,
                                     km_mesh other_mesh, km_error *error);
// Sets the threads that km_scene_prepare uses, and that build mesh colliders. The default is NULL.
KM_API km_status km_scene_set_tasks(km_scene *scene, const km_tasks *tasks, km_error *error);
// The trees' total size and its soft limit, in bytes.
KM_API size_t km_scene_get_cache_size(const km_scene *scene);
KM_API size_t km_scene_get_cache_limit(const km_scene *scene);
KM_API void km_scene_set_cache_limit(km_scene *scene, size_t bytes);

// Bodies. A scene's are all in one world. Destroying that world changes the scene too: it is then
// as if it had never had bodies, but for where its objects are. An object that has a body already
// is left alone.

// Makes the body of every marked object, and the joints that are asked for. A NULL definition means
// the defaults.
KM_API km_status km_scene_add_bodies(km_scene *scene, km_world *world, const km_bodies_def *def,
                                     km_error *error);
// Makes the body of one object, marked or not. `physics` may be NULL; its fields go over the
// object's own. An object that cannot be a body is an error here.
KM_API km_status km_scene_add_body(km_scene *scene, km_world *world, km_object object,
                                   const km_value *physics, km_error *error);
// Whether km_scene_add_bodies could not make the object's body. It tries no more until the object
// is given other content, though km_scene_add_body does.
KM_API bool km_scene_was_skipped(const km_scene *scene, km_object object);
// Destroys the object's body, or those of all its instances, with the joints on it. The object
// stays where it is.
KM_API km_status km_scene_remove_body(km_scene *scene, km_object object, km_error *error);

// Fits a body's colliders again, to its object as that is now scaled and to the meshes that are now
// at and under it, and weighs it again. The body keeps its handle, joints and velocity, and its
// colliders their handles as far as they go. It is an error for a ragdoll's limb.
KM_API km_status km_scene_refit_body(km_scene *scene, km_body body, km_error *error);
// Whether a body's object has another scale than its colliders were fitted to.
KM_API bool km_scene_is_body_rescaled(const km_scene *scene, km_body body);
// As km_body_set_type, but a body that kept its mesh's triangles is fitted again to become dynamic.
KM_API km_status km_scene_set_body_type(km_scene *scene, km_body body, km_body_type type,
                                        km_error *error);

// Asks for a joint between the bodies that two objects are part of; one that is part of none stands
// for the world. Its frames are the objects' own, so `def` gives neither those nor the bodies.
// km_scene_add_bodies makes it if it is missing and either object is `within`, or warns once of
// what is wrong. If an end's body is yet to be made or has been removed, the joint waits, and comes
// with that body from km_scene_add_bodies or km_scene_add_body. Removing either object ends the
// request.
KM_API km_status km_scene_add_joint(km_scene *scene, km_object a, km_object b,
                                    const km_joint_def *def, km_error *error);
// Writes up to `capacity` of the joints that exist and were asked for with this object as `a`, or
// by its markup, in that order, and returns how many there are. With `incoming`, they are those
// that other objects have to it.
KM_API uint32_t km_scene_get_joints(const km_scene *scene, km_object object, bool incoming,
                                    km_joint *joints, uint32_t capacity);
// The first of an object's own, or zero.
KM_API km_joint km_scene_get_joint(const km_scene *scene, km_object a);

// An object's own body, or zero. `instance` is 0 for an object that has no instances.
KM_API km_body km_scene_get_body(const km_scene *scene, km_object object, uint32_t instance);
// The object that gets the body of a marked instance of a marked asset. Zero for any other object.
KM_API km_object km_scene_get_asset(const km_scene *scene, km_object instance);
// The object that a body was made for, or zero. `instance` may be NULL.
KM_API km_object km_scene_get_body_object(const km_scene *scene, km_body body, uint32_t *instance);

// The density in kg/m³ of the fluid that an object's mesh stands for, or 0 if it is no fluid.
KM_API float km_scene_get_fluid_density(const km_scene *scene, km_object object);

// Teleports a body, static or not, and takes its object there at once.
KM_API km_status km_scene_set_body_pose(km_scene *scene, km_body body, km_pose pose,
                                        km_error *error);

// The scale, shear and mirroring that a body's pose leaves out: what is drawn is the pose times
// this.
KM_API km_status km_scene_get_body_offset(const km_scene *scene, km_body body, km_matrix *offset,
                                          km_error *error);

// Writes a sentence that says why the scene gave a collider its shape; 256 bytes hold any.
KM_API km_status km_scene_explain_collider(const km_scene *scene, km_collider collider, char *text,
                                           size_t size, km_error *error);

// One frame: advances the animations, moves the bodies whose objects were moved, calls
// km_world_update, and moves objects to their bodies' drawn poses, through any parents and keeping
// their scale. With no world, it only animates, and ages the trees.
KM_API km_status km_scene_update(km_scene *scene, double seconds, km_error *error);
// The same with km_world_step, which leaves objects exactly at their bodies.
KM_API km_status km_scene_step(km_scene *scene, km_error *error);

// km_scene_update in parts, for a game that acts before each fixed step. Begin gives the number of
// steps that are due, and leaves objects exactly at their bodies. Call km_scene_step that many
// times, reading each step's events, and then end, which interpolates. Forces last for one step.
KM_API km_status km_scene_begin_update(km_scene *scene, double seconds, uint32_t *steps,
                                       km_error *error);
KM_API km_status km_scene_end_update(km_scene *scene, km_error *error);

// Warnings are UTF-8, quote names as they were given, and stay until they are cleared. After the
// last, the text is NULL and the code is KM_WARNING_NONE.
KM_API uint32_t km_scene_get_warning_count(const km_scene *scene);
KM_API const char *km_scene_get_warning(const km_scene *scene, uint32_t index);
KM_API km_warning_code km_scene_get_warning_code(const km_scene *scene, uint32_t index);
KM_API void km_scene_clear_warnings(km_scene *scene);

#endif

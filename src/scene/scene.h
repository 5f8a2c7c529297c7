// What a km_scene holds, and the calls between the files that work on it.
#ifndef KM_SCENE_SCENE_H
#define KM_SCENE_SCENE_H

#include "base/affine.h"
#include "base/check.h"
#include "base/handle.h"
#include "base/pool.h"
#include "kinemesh/scene.h"
#include "scene/fit_cache.h"
#include "scene/markup.h"

typedef struct km_mesh_record {
    uint32_t generation; // 0 while the slot is free
    uint32_t user_count;
    km_soup soup;
    km_markup markup;
    km_notes faults; // in its markup, which are reported under each object that goes by it
} km_mesh_record;

// The object at index 0 is the root, which users never see.
typedef struct km_object_record {
    uint32_t generation; // 0 while the slot is free
    uint32_t parent, first_child, last_child, next, previous;
    uint32_t depth, mesh;
    affine local, world;
    km_matrix *instances; // NULL unless it is instanced
    uint32_t instance_count;
    km_body *bodies;    // NULL, or one for each copy: zero where that could not be made
    bool owns_children; // it was given a body without being marked
    bool skipped;       // it could be no body, and that has been reported
    km_markup markup;
    char *name;
    void *user;
} km_object_record;

// What ties a body to the object or instance that it draws as. Filed under the body's index.
typedef struct km_binding {
    km_body body; // zero in a slot that is not in use
    uint32_t object, instance;
    dmat3 stretch;  // what is left of the drawn transform without the body's pose
    bool displaced; // the user has moved its object since the body last followed
    bool listed;    // among the scene's `displaced`, which outlasts the body
    bool steered;   // a kinematic body that follows its object, not the other way round
} km_binding;

typedef struct km_explanation {
    km_collider collider;
    km_reason reason;
} km_explanation;

struct km_scene {
    km_allocator allocator;
    km_handle_source handles;
    KM_POOL(km_mesh_record) meshes;
    KM_POOL(km_object_record) objects;
    uint64_t stored_triangles, drawn_triangles, instance_count;
    km_notes warnings;

    km_world *world; // NULL until it is given bodies
    uint32_t body_count;
    KM_ARRAY(km_binding) bindings;
    KM_ARRAY(km_explanation) explanations; // under the collider's index
    km_indices displaced;                  // bindings; it has room for all
    km_fit_cache fits;
};

enum { KM_ROOT = 0 };

static inline km_object_record *scene_object(const km_scene *scene, uint32_t index) {
    return &scene->objects.items[index];
}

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

// How many times its mesh is drawn, which is also how many bodies it can have.
static inline uint32_t object_copies(const km_object_record *object) {
    return object->instances ? object->instance_count : 1;
}

static inline affine copy_transform(const km_object_record *object, uint32_t copy) {
    if (!object->instances)
        return object->world;
    affine instance = affine_from_matrix(&object->instances[copy]);
    return affine_mul(&object->world, &instance);
}

static inline km_binding *scene_binding(const km_scene *scene, km_body body) {
    uint32_t index = handle_index(body.id);
    bool bound = body.id != 0 && index < scene->bindings.count &&
                 scene->bindings.items[index].body.id == body.id;
    return bound ? &scene->bindings.items[index] : NULL;
}

// scene.c
km_status km_find_mesh(const km_scene *scene, km_mesh handle, uint32_t *index, km_error *error);
// Adds each fault as a warning about the named object.
void km_warn_of(km_scene *scene, const char *name, const km_notes *faults);

// objects.c
km_status km_find_object(const km_scene *scene, km_object handle, uint32_t *index, km_error *error);
// The next object under `top` in tree order, or KM_NONE. Without `descend` it skips the children.
uint32_t km_next_object(const km_scene *scene, uint32_t index, uint32_t top, bool descend);

// body_parts.c: makes the body of one copy of an object, and binds it.
km_status km_make_body(km_scene *scene, uint32_t object, uint32_t copy, const km_markup *markup,
                       km_error *error);

// bodies.c
void km_destroy_bodies(km_scene *scene, km_object_record *object);

#endif

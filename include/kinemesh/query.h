// Ray casts, shape casts (sweeps), overlap tests and closest points, against a scene's drawn meshes
// or a world's colliders.
//
// Queries see a change at once, with no step. Any number of threads may query while none changes
// the scene or world. The first query to reach a drawn mesh builds its BVH, so the scene's
// allocator must be safe for those threads too, and a query can run out of memory.
#ifndef KINEMESH_QUERY_H
#define KINEMESH_QUERY_H

#include "scene.h"

#include <float.h>

#define KM_NO_TRIANGLE UINT32_MAX

typedef struct km_hit {
    bool found;           // if false, every other field is zero
    uint32_t instance;    // which of the object's instances; 0 if it has none
    km_object object;     // zero for a collider that the query's scene did not make
    km_body body;         // zero for a drawn mesh with no body
    km_collider collider; // zero for a drawn mesh
    km_position point;    // on what was hit
    km_vec3 normal;       // of unit length, facing the ray, shape or point
    float distance;       // metres
    // The triangle's index in the geometry that you gave, or in a heightfield, whose walls and
    // floor come last. KM_NO_TRIANGLE for any other shape.
    uint32_t triangle;
    float u, v; // barycentric weights of the triangle's second and third corners
    // On a skin, the bone with the most weight at the point: its object, if it has one, and its
    // index in the skin. `body` is then the one that the bone is part of, such as a ragdoll's limb.
    km_object bone;
    uint32_t bone_index;
    uint32_t material; // of a collider's triangle; see km_shape_create_with_materials
} km_hit;

// A filter of the game's own, which is asked last about each mesh or collider that a query comes
// near. `object` and `body` are as in a km_hit, and `user` is the object's, or NULL with none. It
// must change nothing, and may be called from any thread that the query uses.
typedef struct km_custom_filter {
    bool (*accepts)(void *context, km_object object, void *user, km_body body); // NULL accepts all
    void *context;
} km_custom_filter;

// What a query searches, and its filters. Given both a scene and a world, it tests the drawn meshes
// and the colliders that were not made from them.
typedef struct km_query {
    uint32_t size, hit_size;
    const km_scene *scene;
    const km_world *world;
    uint32_t groups;          // hit only these collision groups; default all bits: no filter
    uint32_t skipped_tags;    // skip objects with any of these tags; default none
    const km_object *objects; // hit only these and their descendants; default NULL: all
    uint32_t object_count;
    const km_body *skipped_bodies;
    uint32_t skipped_body_count;
    // Hit only objects whose boxes are at least partly in a camera's view. Give its projection
    // times its view matrix, with all four rows. Default NULL.
    const km_matrix *frustum;
    bool only_colliders;   // skip meshes that the player passes through; default false
    bool hidden;           // hit hidden meshes too; default false
    bool sensors;          // hit a world's sensors too; default false
    const km_tasks *tasks; // threads for a batch of closest or any hits; default NULL
    km_custom_filter custom_filter;
} km_query;

static inline km_query km_query_default(const km_scene *scene, const km_world *world) {
    km_query query = {sizeof(km_query),
                      sizeof(km_hit),
                      scene,
                      world,
                      UINT32_MAX,
                      0,
                      NULL,
                      0,
                      NULL,
                      0,
                      NULL,
                      false,
                      false,
                      false,
                      NULL,
                      {NULL, NULL}};
    return query;
}

typedef struct km_ray {
    km_position origin;
    km_vec3 direction;  // any length but zero
    float max_distance; // metres; default unlimited
} km_ray;

static inline km_ray km_ray_default(km_position origin, km_vec3 direction) {
    km_ray ray = {origin, direction, FLT_MAX};
    return ray;
}

// Makes the picking ray through a pointer at (x, y), each from -1 at the left or bottom of the view
// to 1. `camera` is the camera's world transform. `projection` is perspective or orthographic, with
// all four rows. An orthographic camera looks along its -Z.
KM_API km_status km_ray_from_camera(const km_matrix *camera, const km_matrix *projection, double x,
                                    double y, km_ray *ray, km_error *error);

// Rays hit every surface from either side, so one that starts inside a solid hits it on the way
// out. No ray slips between the triangles of a mesh. A mesh collider's margin is ignored.

// Finds the first surface along a ray.
KM_API km_status km_query_closest_hit(const km_query *query, const km_ray *ray, km_hit *hit,
                                      km_error *error);
// Finds some hit, not always the nearest. It is quicker, and suits a line of sight.
KM_API km_status km_query_any_hit(const km_query *query, const km_ray *ray, km_hit *hit,
                                  km_error *error);

// Cast a batch, and write one hit for each ray. If any ray is invalid, none is cast.
KM_API km_status km_query_closest_hits(const km_query *query, const km_ray *rays, uint32_t count,
                                       km_hit *hits, km_error *error);
KM_API km_status km_query_any_hits(const km_query *query, const km_ray *rays, uint32_t count,
                                   km_hit *hits, km_error *error);

// Finds every surface that each ray crosses, and writes the hits ray by ray, nearest first.
// `counts` gets each ray's number of hits. Their sum may exceed `capacity`, but no more than that
// are written.
KM_API km_status km_query_all_hits(const km_query *query, const km_ray *rays, uint32_t count,
                                   km_hit *hits, uint32_t capacity, uint32_t *counts,
                                   km_error *error);

// The remaining queries take a convex shape or a point. They treat a drawn mesh or a mesh collider
// as a hollow surface, and every other collider as solid.

// A shape cast: finds the first thing that a shape hits as its origin moves along a ray. A shape
// that starts in an overlap hits at distance 0. One that only touches a surface, and slides along
// it or leaves it, does not hit it.
KM_API km_status km_query_sweep(const km_query *query, const km_shape *shape, km_quat rotation,
                                const km_ray *ray, km_hit *hit, km_error *error);

// Writes a hit for each collider, object or instance that a shape overlaps, deepest first, with the
// depth as a negative distance. `count` gets how many there are, which may be more than `capacity`.
KM_API km_status km_query_overlaps(const km_query *query, const km_shape *shape, km_pose pose,
                                   km_hit *hits, uint32_t capacity, uint32_t *count,
                                   km_error *error);

// Finds the nearest point on any surface within `max_distance`. Inside a solid the distance is
// negative.
KM_API km_status km_query_closest_point(const km_query *query, km_position point,
                                        float max_distance, km_hit *hit, km_error *error);

#endif

// Rays, sweeps, overlaps and nearest points, against what a scene draws or a world's colliders.
//
// Answers are right straight after a change, with no step. Any number of threads may query while
// none changes the scene or world. The first query to come to a drawn mesh builds its tree, so the
// scene's allocator must then be safe for those threads too, and a query can run out of memory.
#ifndef KINEMESH_QUERY_H
#define KINEMESH_QUERY_H

#include "scene.h"

#include <float.h>

#define KM_NO_TRIANGLE UINT32_MAX

typedef struct km_hit {
    bool found;           // if not, the rest is zero
    uint32_t instance;    // of the object; 0 if it has none
    km_object object;     // zero for a collider that is not of the query's scene
    km_body body;         // zero for a drawn mesh that is part of none
    km_collider collider; // zero for a drawn mesh
    km_position point;    // on what was hit
    km_vec3 normal;       // of unit length, turned towards the ray, shape or point
    float distance;       // metres
    // Its number in the geometry that was given, or in a heightfield, whose walls and floor come
    // last. KM_NO_TRIANGLE on anything else.
    uint32_t triangle;
    float u, v; // the weights of the triangle's second and third corners at the point
} km_hit;

// Where to look and what to pass through. Given both a scene and a world, it meets the drawn meshes
// and the colliders that were not made from them.
typedef struct km_query {
    uint32_t size, hit_size;
    const km_scene *scene;
    const km_world *world;
    uint32_t groups;          // only what is in one of these; default all bits, which asks nothing
    uint32_t skipped_tags;    // not objects with any of these; default none
    const km_object *objects; // only these and what is under them; default NULL: the entire scene
    uint32_t object_count;
    const km_body *skipped_bodies;
    uint32_t skipped_body_count;
    // Only objects whose boxes reach into a camera's view: its projection times its view matrix,
    // last row included. Default NULL.
    const km_matrix *frustum;
    bool only_colliders;   // not meshes that the player passes through; default false
    bool hidden;           // hidden meshes too; default false
    bool sensors;          // a world's sensors too; default false
    const km_tasks *tasks; // for a batch of closest or any hits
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
                      NULL};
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

// The ray through a pointer at (x, y), each from -1 at the left or bottom of the view to 1.
// `camera` is its transform in the world, and `projection`, perspective or orthographic, includes
// its last row. An orthographic camera looks along its -Z.
KM_API km_status km_ray_from_camera(const km_matrix *camera, const km_matrix *projection, double x,
                                    double y, km_ray *ray, km_error *error);

// Rays meet every surface from either side, so one that starts inside a solid meets it on the way
// out. None slips between the triangles of a mesh. A mesh collider's margin is ignored.

KM_API km_status km_query_closest_hit(const km_query *query, const km_ray *ray, km_hit *hit,
                                      km_error *error);
// Whichever is found first, which is quicker. It suits a line of sight.
KM_API km_status km_query_any_hit(const km_query *query, const km_ray *ray, km_hit *hit,
                                  km_error *error);

// One hit for each ray. If any ray is wrong, none is cast.
KM_API km_status km_query_closest_hits(const km_query *query, const km_ray *rays, uint32_t count,
                                       km_hit *hits, km_error *error);
KM_API km_status km_query_any_hits(const km_query *query, const km_ray *rays, uint32_t count,
                                   km_hit *hits, km_error *error);

// Every surface that each ray passes through: ray by ray, and nearest first. `counts` gets how many
// each has, which together may be more than the `capacity` that are written.
KM_API km_status km_query_all_hits(const km_query *query, const km_ray *rays, uint32_t count,
                                   km_hit *hits, uint32_t capacity, uint32_t *counts,
                                   km_error *error);

// The rest take a convex shape or a point. To these a drawn mesh or mesh collider is a surface, and
// every other collider is solid.

// The first thing that a shape runs into as its origin goes along a ray. One that starts in an
// overlap hits at distance 0; one that only touches, and slides along or leaves, does not hit.
KM_API km_status km_query_sweep(const km_query *query, const km_shape *shape, km_quat rotation,
                                const km_ray *ray, km_hit *hit, km_error *error);

// A hit for each collider, object or instance that a shape is in, deepest first, with its depth as
// a negative distance. `count` gets how many there are, which may be more than `capacity`.
KM_API km_status km_query_overlaps(const km_query *query, const km_shape *shape, km_pose pose,
                                   km_hit *hits, uint32_t capacity, uint32_t *count,
                                   km_error *error);

// The nearest point on any surface within `max_distance`. Inside a solid the distance is negative.
KM_API km_status km_query_closest_point(const km_query *query, km_position point,
                                        float max_distance, km_hit *hit, km_error *error);

#endif

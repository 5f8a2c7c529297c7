// Meshes, shapes and worlds to test with.
#ifndef KM_TESTS_MODELS_H
#define KM_TESTS_MODELS_H

#include "check.h"

enum { MODEL_CAPACITY = 20000 };

// A triangle mesh, wound outwards. Models come from a ring buffer of sixteen, so none needs
// freeing.
typedef struct model {
    vec3 vertices[MODEL_CAPACITY];
    uint32_t indices[3 * MODEL_CAPACITY];
    uint32_t vertex_count, index_count;
} model;

model *model_empty(void);
void model_add_triangle(model *m, vec3 a, vec3 b, vec3 c);
model *model_box(float x, float y, float z);
model *model_sphere(float radius, int sides, int rings);
model *model_capsule(float radius, float length, int sides, int rings);
model *model_frustum(float bottom, float top, float height, int sides);
// An L with its outer corner at the origin, arms of 2 along +X and +Y, 1 thick and 1 deep.
model *model_l_shape(void);
// A grid in X and Z about the origin, which is flat if `height` is NULL.
model *model_sheet(float width, float depth, int across, int down,
                   float (*height)(float x, float z));
// These three change `m` in place and return it. model_flipped reverses one triangle in `every`.
model *model_moved(model *m, vec3 by, quat rotation);
model *model_flipped(model *m, uint32_t every);
model *model_joined(model *m, const model *other);
km_geometry geometry_of(const model *m);

km_shape *sphere_shape(float radius);
km_shape *box_shape(float x, float y, float z); // full sizes, not half extents
km_shape *hull_shape(const model *m);
km_shape *mesh_shape(const model *m);
km_shape *plane_shape(void);
// A shape of any convex kind, with its lowest point `size` / 2 under its origin.
km_shape *convex_shape(km_shape_kind kind, float size);

#define EACH_CONVEX(kind) \
    for (km_shape_kind kind = KM_SHAPE_SPHERE; (kind) <= KM_SHAPE_HULL; (kind)++)

// The settings of a body for add_body. Any field may be left zero.
typedef struct spec {
    dvec3 at;
    quat rotation;
    vec3 velocity, spin;
    float mass, restitution, rolling_resistance;
    float friction; // 0 means the default, and a negative value means no friction
    bool weightless, sensor;
    float density, fluid; // a density of 0 means the default
    vec3 belt, flow;
    bool one_way, has_inside, hooked;
} spec;

km_world *new_world(bool sleep);
km_world *new_counted_world(bool sleep, allocation_counts *counts);
// Adds a body with one collider, and takes over the caller's reference to the shape.
km_body add_body(km_world *world, km_body_type type, km_shape *shape, spec s);
// Takes the nearest whole number of steps.
void run_for(km_world *world, double seconds);

km_pose pose_of(const km_world *world, km_body body);
dvec3 position_of(const km_world *world, km_body body);
vec3 velocity_of(const km_world *world, km_body body);
vec3 spin_of(const km_world *world, km_body body);

#endif

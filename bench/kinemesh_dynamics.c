#include "bench.h"

#include <kinemesh/kinemesh.h>

#include <stdlib.h>

typedef struct simulation {
    km_world *world;
    km_body *bodies;
} simulation;

static km_error error;

static km_shape *ground_shape(const bench_ground *ground) {
    km_shape *shape = NULL;
    km_geometry geometry = km_geometry_default();
    geometry.positions = ground->vertices;
    geometry.vertex_count = sizeof(ground->vertices) / sizeof(km_vec3);
    geometry.indices = ground->triangles;
    geometry.index_count = sizeof(ground->triangles) / sizeof(uint32_t);
    geometry.index_format = KM_INDEX_UINT32;
    bench_check(km_shape_create_mesh(NULL, &geometry, 0, &shape, &error), &error);
    return shape;
}

static void build_ground(const bench_ground *ground) { km_shape_release(ground_shape(ground)); }

static km_body add_body(km_world *world, km_shape *shape, km_body_type type, km_vec3 at) {
    km_collider_def collider = km_collider_def_default(shape);
    km_body_def def = km_body_def_default();
    km_body body = {0};
    def.type = type;
    def.pose.position = (km_position){at.x, at.y, at.z};
    def.colliders = &collider;
    def.collider_count = 1;
    bench_check(km_body_create(world, &def, &body, &error), &error);
    return body;
}

static void *create(const bench_scene *scene) {
    simulation *s = bench_allocate(1, sizeof(simulation));
    km_world_def def = km_world_def_default();
    def.sleep = false;
    bench_check(km_world_create(&def, &s->world, &error), &error);

    km_shape *floor = scene->ground ? ground_shape(scene->ground) : NULL,
             *shapes[BENCH_SHAPE_COUNT];
    if (!floor)
        bench_check(km_shape_create_box(NULL, (km_vec3){100, 1, 100}, &floor, &error), &error);
    add_body(s->world, floor, KM_STATIC, (km_vec3){0, scene->ground ? 0 : -1, 0});
    km_shape_release(floor);

    km_geometry points = km_geometry_default();
    points.positions = scene->hull;
    points.vertex_count = BENCH_HULL_POINTS;
    bench_check(km_shape_create_sphere(NULL, 0.5f, &shapes[BENCH_SPHERE], &error), &error);
    bench_check(km_shape_create_box(NULL, (km_vec3){0.5f, 0.5f, 0.5f}, &shapes[BENCH_BOX], &error),
                &error);
    bench_check(km_shape_create_capsule(NULL, 0.3f, 0.6f, &shapes[BENCH_CAPSULE], &error), &error);
    bench_check(km_shape_create_hull(NULL, &points, &shapes[BENCH_HULL], &error), &error);
    bench_check(km_shape_create_cylinder(NULL, 0.5f, 1, &shapes[BENCH_CYLINDER], &error), &error);
    s->bodies = bench_allocate(scene->body_count, sizeof(km_body));
    for (uint32_t i = 0; i < scene->body_count; i++)
        s->bodies[i] = add_body(s->world, shapes[scene->bodies[i].shape], KM_DYNAMIC,
                                scene->bodies[i].position);
    for (int i = 0; i < BENCH_SHAPE_COUNT; i++)
        km_shape_release(shapes[i]);
    return s;
}

static void step(void *world) {
    bench_check(km_world_step(((simulation *)world)->world, &error), &error);
}

static km_vec3 position(void *world, uint32_t body) {
    const simulation *s = world;
    km_pose pose;
    bench_check(km_body_get_pose(s->world, s->bodies[body], &pose, &error), &error);
    return (km_vec3){(float)pose.position.x, (float)pose.position.y, (float)pose.position.z};
}

static void destroy(void *world) {
    simulation *s = world;
    km_world_destroy(s->world);
    free(s->bodies);
    free(s);
}

const bench_engine bench_kinemesh = {create, step, position, destroy, build_ground};

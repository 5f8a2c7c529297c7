// Times making, editing and destroying thousands of things on or under one body, and a crowd.
#include "growth.h"

#include "bench.h"

#include <kinemesh/kinemesh.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct job {
    km_world *world;
    km_shape *cube;       // 1 m across
    uint32_t count, side; // things, in a square with this many along a side
    km_error error;
} job;

#define CHECK(call) bench_check(call, &j->error)

static km_position place(const job *j, uint32_t i, double y) {
    const uint32_t row = i / j->side;
    return (km_position){i % j->side - j->side / 2.0, y, row - j->side / 2.0};
}

static km_body add_body(job *j, km_body_type type, km_shape *shape, km_position at) {
    km_collider_def collider = km_collider_def_default(shape);
    km_body_def def = km_body_def_default();
    def.type = type;
    def.pose.position = at;
    def.colliders = &collider;
    def.collider_count = shape != NULL;
    km_body body;
    CHECK(km_body_create(j->world, &def, &body, &j->error));
    return body;
}

static km_body add_slab(job *j, km_body_type type, double y) {
    km_shape *shape;
    const float half = (float)j->side / 2;
    CHECK(km_shape_create_box(NULL, (km_vec3){half, 0.5f, half}, &shape, &j->error));
    const km_body slab = add_body(j, type, shape, (km_position){0, y, 0});
    km_shape_release(shape);
    return slab;
}

static void step(job *j, int count) {
    for (int i = 0; i < count; i++)
        CHECK(km_world_step(j->world, &j->error));
}

static void make_tiles(job *j) {
    for (uint32_t i = 0; i < j->count; i++)
        add_body(j, KM_STATIC, j->cube, place(j, i, 0));
    step(j, 1);
}

static void slide_slab(job *j) {
    make_tiles(j);
    const km_body slab = add_slab(j, KM_DYNAMIC, 0.999);
    CHECK(km_body_set_velocity(j->world, slab, (km_velocity){{2, 0, 1}, {0, 0, 0}}, &j->error));
    step(j, 10);
}

static void edit_colliders(job *j, km_body_type type) {
    km_collider *colliders = bench_allocate(j->count, sizeof(km_collider));
    const km_body body = add_body(j, type, NULL, (km_position){0, 1, 0});
    km_collider_def def = km_collider_def_default(j->cube);
    add_slab(j, type == KM_DYNAMIC ? KM_STATIC : KM_DYNAMIC, type == KM_DYNAMIC ? 0 : 2);
    for (uint32_t i = 0; i < j->count; i++) {
        def.offset = (km_vec3){(float)place(j, i, 0).x, 0, (float)place(j, i, 0).z};
        CHECK(km_collider_create(j->world, body, &def, &colliders[i], &j->error));
    }
    step(j, 1);
    for (uint32_t i = 0; i < j->count; i++) {
        CHECK(km_collider_get_def(j->world, colliders[i], &def, &j->error));
        def.density = 500;
        CHECK(km_collider_set_def(j->world, colliders[i], &def, &j->error));
    }
    step(j, 1);
    for (uint32_t i = j->count; i-- > 0;)
        CHECK(km_collider_destroy(j->world, colliders[i], &j->error));
    free(colliders);
}

static void edit_dynamic_colliders(job *j) { edit_colliders(j, KM_DYNAMIC); }
static void edit_static_colliders(job *j) { edit_colliders(j, KM_STATIC); }

// Puts cubes on a slab, joins each to it or has it ignored, and destroys them.
static void edit_pairs(job *j, bool jointed) {
    km_body *cubes = bench_allocate(j->count, sizeof(km_body));
    const km_body hub = add_slab(j, KM_DYNAMIC, 0);
    for (uint32_t i = 0; i < j->count; i++)
        cubes[i] = add_body(j, KM_DYNAMIC, j->cube, place(j, i, 1));
    step(j, 1);
    for (uint32_t i = 0; i < j->count; i++) {
        const km_joint_def def =
            km_joint_def_default(KM_JOINT_BALL, hub, cubes[i], place(j, i, 0.5));
        CHECK(jointed ? km_joint_create(j->world, &def, NULL, &j->error)
                      : km_body_set_pair_collides(j->world, hub, cubes[i], false, &j->error));
    }
    step(j, 1);
    for (uint32_t i = 0; i < j->count; i++)
        CHECK(km_body_destroy(j->world, cubes[i], &j->error));
    free(cubes);
}

static void edit_joints(job *j) { edit_pairs(j, true); }
static void edit_ignored_pairs(job *j) { edit_pairs(j, false); }

// Players start a metre apart, and press towards the middle for two seconds.
static void gather_crowd(job *j) {
    km_player **players = (km_player **)bench_allocate(j->count, sizeof(km_player *));
    km_player_def def = km_player_def_default(NULL, j->world);
    def.pushes = true;
    add_slab(j, KM_STATIC, -0.5);
    for (uint32_t i = 0; i < j->count; i++) {
        def.position = place(j, i, 0);
        CHECK(km_player_create(&def, &players[i], &j->error));
    }
    for (int frame = 0; frame < 120; frame++) {
        step(j, 1);
        for (uint32_t i = 0; i < j->count; i++) {
            const km_position at = km_player_get_position(players[i]);
            const double pace = -3 / (hypot(at.x, at.z) + 0.01);
            CHECK(km_player_move(players[i],
                                 (km_vec3){(float)(at.x * pace), 0, (float)(at.z * pace)}, 1.0 / 60,
                                 &j->error));
        }
    }
    for (uint32_t i = 0; i < j->count; i++)
        km_player_destroy(players[i]);
    free((void *)players);
}

typedef struct cost {
    double ms, megabytes;
} cost;

static cost measure(void (*run)(job *), uint32_t count) {
    cost best = {INFINITY, 0};
    for (int i = 0; i < BENCH_RUNS; i++) {
        bench_memory memory_use = {0};
        km_allocator allocator = bench_counting_allocator(&memory_use);
        km_world_def def = km_world_def_default();
        def.allocator = &allocator;
        job *j = &(job){.count = count, .side = (uint32_t)ceil(sqrt(count))};
        CHECK(km_world_create(&def, &j->world, &j->error));
        CHECK(km_shape_create_box(NULL, (km_vec3){0.5f, 0.5f, 0.5f}, &j->cube, &j->error));
        const double start = bench_now_ms();
        run(j);
        best = (cost){fmin(best.ms, bench_now_ms() - start), 1e-6 * (double)memory_use.peak};
        km_world_destroy(j->world);
        km_shape_release(j->cube);
    }
    return best;
}

void bench_growth(void) {
    static const struct {
        const char *name;
        void (*run)(job *);
        uint32_t count;
    } jobs[] = {{"100,000 static bodies, made", make_tiles, 100000},
                {"a slab on 10,000 tiles, ten steps", slide_slab, 10000},
                {"10,000 colliders on a dynamic body, edited", edit_dynamic_colliders, 10000},
                {"10,000 colliders on a static body, edited", edit_static_colliders, 10000},
                {"10,000 joints on one body, edited", edit_joints, 10000},
                {"10,000 ignored pairs of one body, edited", edit_ignored_pairs, 10000},
                {"500 players that press together, 120 frames", gather_crowd, 500}};
    for (size_t i = 0; i < sizeof(jobs) / sizeof(*jobs); i++) {
        const cost small = measure(jobs[i].run, jobs[i].count / 10),
                   large = measure(jobs[i].run, jobs[i].count);
        printf("%-44s %9.2f %9.0f   %4.1f x and %4.1f x a tenth as many\n", jobs[i].name, large.ms,
               large.megabytes, large.ms / small.ms, large.megabytes / small.megabytes);
    }
}

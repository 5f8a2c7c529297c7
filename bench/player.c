// A wandering player, beside Jolt's CharacterVirtual.
#include "levels.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { WALKS = 20, MOVES = 600 };

typedef struct result {
    double mean_us, metres;
    unsigned fallen;
    double least_us[WALKS * MOVES]; // each move's best, which leaves out the machine's own pauses
} result;

// The processor's clock is too coarse and slow to read for one move.
static double wall_us(void) {
    struct timespec time;
    (void)timespec_get(&time, TIME_UTC);
    return (double)(time.tv_sec % 100000) * 1e6 + (double)time.tv_nsec / 1e3;
}

static bool is_open_ground(const bench_level *level, km_vec3 at) {
    for (uint32_t i = 1; i < level->object_count; i++)
        if (hypotf(level->objects[i].position.x - at.x, level->objects[i].position.z - at.z) < 3.5f)
            return false;
    return true;
}

static void wander(const bench_walker *engine, void *walker, const bench_level *level, result *r) {
    uint64_t seed = 5;
    double total_us = 0;
    r->metres = r->fallen = 0;
    for (int walk = 0; walk < WALKS; walk++) {
        km_vec3 at;
        do {
            at.x = bench_uniform(&seed, -0.7f, 0.7f) * level->half_width;
            at.z = bench_uniform(&seed, -0.7f, 0.7f) * level->half_width;
            at.y = level->ground(at.x, at.z) + 0.3f;
        } while (!is_open_ground(level, at));
        engine->place(walker, at);
        float heading = bench_uniform(&seed, 0, 6.2831853f);
        for (int move = 0; move < MOVES; move++) {
            heading += bench_uniform(&seed, -0.2f, 0.2f);
            km_vec3 velocity = {5 * cosf(heading), 0, 5 * sinf(heading)}, from = at;
            double start = wall_us();
            at = engine->move(walker, velocity);
            double us = wall_us() - start, *least = &r->least_us[walk * MOVES + move];
            *least = *least > 0 ? fmin(*least, us) : us;
            total_us += us;
            r->metres += hypotf(at.x - from.x, at.z - from.z) / WALKS;
        }
        r->fallen += at.y < level->ground(at.x, at.z) - 0.5f;
    }
    r->mean_us = fmin(r->mean_us, total_us / (WALKS * MOVES));
}

static double slowest_us(const result *r) {
    double slowest = 0;
    for (int i = 0; i < WALKS * MOVES; i++)
        slowest = fmax(slowest, r->least_us[i]);
    return slowest;
}

static void compare(bench_level level) {
    const bench_walker *engines[2] = {&bench_kinemesh_walker, &bench_jolt_walker};
    void *walkers[2] = {engines[0]->create(&level), engines[1]->create(&level)};
    result *r = bench_allocate(2, sizeof(result));
    r[0].mean_us = r[1].mean_us = INFINITY;
    for (int run = 0; run < 2 * BENCH_RUNS; run++)
        wander(engines[run % 2], walkers[run % 2], &level, &r[run % 2]);
    printf("%-8s %-29s  %9.2f %9.2f %6.2f x   3 x\n", level.name, "a move, microseconds",
           r[0].mean_us, r[1].mean_us, r[1].mean_us / r[0].mean_us);
    printf("%-8s %-30s %9.0f %9.0f %8s   under 1000\n", "", "the slowest", slowest_us(&r[0]),
           slowest_us(&r[1]), "");
    printf("%-8s %-30s %9.1f %9.1f\n", "", "metres walked, of 50", r[0].metres, r[1].metres);
    printf("%-8s %-30s %9u %9u\n", "", "walks that fell through", r[0].fallen, r[1].fallen);
    for (int i = 0; i < 2; i++)
        engines[i]->destroy(walkers[i]);
    free(r);
    bench_free_level(&level);
}

void bench_player(void) {
    printf("\n%-39s %9s %9s %8s   %s\n", "Player", "Kinemesh", "Jolt", "speed", "target");
    compare(bench_terrain());
    compare(bench_city());
}

// Prints the instruction set and then the golden hashes, which scripts/compare-targets wants the
// same on every target: of the mixed world, the yard, queries in the yard, the yard's snapshot, and
// the mixed world with effects.
#include "base/error.h"
#include "base/hash.h"
#include "support/mixed_world.h"
#include "support/snapshots.h"
#include "support/yard.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print(uint64_t hash) { printf(" %016" PRIx64, hash); }

static km_status print_mixed_world(const km_world_def *def) {
    km_world *world;
    KM_TRY(make_mixed_world(def, 100, &world));
    for (int i = 0; i < 200; i++)
        KM_TRY(km_world_step(world, NULL));
    printf("%s", km_world_get_simd_name(world));
    print(km_world_get_hash(world));
    km_world_destroy(world);
    return KM_OK;
}

static km_status print_rays(const yard *y) {
    km_query query = km_query_default(y->scene, y->world);
    uint64_t hash = 1;
    for (int i = 0; i < 400; i++) {
        km_ray ray = km_ray_default((km_position){0.1, 2.5, 0.2},
                                    (km_vec3){(float)(i % 20) - 9.5f, -3, (float)i / 21 - 9});
        km_hit hit;
        KM_TRY(i % 2 ? km_query_closest_hit(&query, &ray, &hit, NULL)
                     : km_query_sweep(&query, y->stone, (km_quat){1, 2, 3, 4}, &ray, &hit, NULL));
        hash = hash_floats(hash_float(hash, hit.distance), &hit.normal, 3);
    }
    print(hash);
    return KM_OK;
}

static km_status print_yard(const km_world_def *def) {
    yard y;
    KM_TRY(yard_open(&y, def));
    for (int i = 0; i < 300; i++)
        KM_TRY(yard_play(&y));
    print(yard_hash(&y));
    KM_TRY(print_rays(&y));
    print(snapshot_hash(yard_snapshot_def(&y)));
    yard_close(&y);
    return KM_OK;
}

// Makes the mixed world's heightfield a belt and its funnel one-way, and floods it.
static km_status add_effects(km_world *world) {
    km_body body = {0};
    for (int i = 0; i < 2; i++) {
        body = km_world_get_next_body(world, body);
        const km_collider collider = km_body_get_first_collider(world, body);
        km_collider_def def = km_collider_def_default(NULL);
        KM_TRY(km_collider_get_def(world, collider, &def, NULL));
        def.one_way.y = i == 0;
        def.surface_velocity.x = (float)i;
        KM_TRY(km_collider_set_def(world, collider, &def, NULL));
    }
    km_collider_def pool = km_collider_def_default(NULL);
    KM_TRY(km_shape_create_box(NULL, (km_vec3){4, 1.5f, 9}, &pool.shape, NULL));
    pool.fluid_density = 1500;
    pool.flow.z = 0.5f;
    const km_status status = km_collider_create(world, body, &pool, NULL, NULL);
    km_shape_release(pool.shape);
    return status;
}

static km_status print_effects(const km_world_def *def) {
    km_world *world;
    km_player *player;
    KM_TRY(make_mixed_world(def, 30, &world));
    KM_TRY(add_effects(world));
    km_player_def walker = km_player_def_default(NULL, world);
    walker.position = (km_position){-2, 2, 3.5};
    walker.up = (km_vec3){0.1f, 1, 0.2f};
    walker.physical = true;
    KM_TRY(km_player_create(&walker, &player, NULL));
    const km_explosion explosion = km_explosion_default((km_position){0, 0, 0}, 5, 500);
    for (int i = 0; i < 150; i++) {
        KM_TRY(i == 90 ? km_world_explode(world, &explosion, NULL) : KM_OK);
        KM_TRY(km_world_step(world, NULL));
        KM_TRY(km_player_move(player, (km_vec3){1, -0.1f, 0}, 1.0 / 60, NULL));
    }
    print(km_world_get_hash(world));
    km_player_destroy(player);
    km_world_destroy(world);
    return KM_OK;
}

// print_hash [widest|128 [THREADS]]
int main(int argc, char **argv) {
    km_pool *pool = NULL;
    if (argc > 2 && km_pool_create(NULL, (uint32_t)strtoul(argv[2], NULL, 10), &pool, NULL))
        return 1;
    km_world_def def = km_world_def_default();
    def.simd = argc > 1 && strcmp(argv[1], "128") == 0 ? KM_SIMD_128 : KM_SIMD_WIDEST;
    def.tasks = km_pool_get_tasks(pool);
    const bool failed =
        print_mixed_world(&def) || print_yard(&def) || print_effects(&def) || putchar('\n') == EOF;
    km_pool_destroy(pool);
    return failed;
}

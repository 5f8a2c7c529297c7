// Checks a scene: saves it, runs it while each kind of problem is watched for, and restores it.
#include "base/sort.h"
#include "check/falls.h"
#include "check/groups.h"
#include "check/open_joints.h"
#include "check/overlaps.h"
#include "check/restless.h"
#include "kinemesh/snapshot.h"

// Judges the dynamic body of middling size, by that size and by its density.
static void report_units(km_checker *c) {
    km_keys sizes = {0};
    c->problems->arena.failed |= !KM_RESERVE(&c->scene->allocator, sizes, c->world->bodies.count);
    for (uint32_t body = 0; !c->problems->arena.failed && body < c->world->bodies.count; body++)
        if (is_dynamic(c, body) && v3_smallest(size_at_start(c, body)) > 0)
            KM_PUSH(sizes) = key_of(float_bits(v3_largest(size_at_start(c, body))), body);
    km_sort_keys(sizes.items, sizes.count);
    const uint32_t body = sizes.count > 0 ? key_low(sizes.items[sizes.count / 2]) : KM_NONE;
    km_free(&c->scene->allocator, sizes.items);
    km_mass mass;
    if (km_body_get_mass(c->world, body_handle(c->world, body), &mass, NULL) != KM_OK)
        return;
    const vec3 size = size_at_start(c, body);
    const float length = v3_largest(size), density = mass.mass / size.x / size.y / size.z;
    if (length > (density < KM_CHECK_LIGHTEST ? KM_CHECK_LARGE : KM_CHECK_HUGE))
        km_report(c, KM_PROBLEM_UNITS, KM_NONE,
                  "Its bodies are huge, and will seem to fall slowly: %s is %.4g m long. Scale the "
                  "scene by 0.01 if it is in centimetres, or by 0.001 for millimetres (--scale).",
                  km_name_of_body(c, body).text, length);
    else if (length < (density > KM_CHECK_DENSEST ? KM_CHECK_SMALL : KM_CHECK_TINY))
        km_report(c, KM_PROBLEM_UNITS, KM_NONE,
                  "Its bodies are tiny: %s is %.3g m long and weighs %.3g kg. Scale the scene to "
                  "metres, such as by 100 if it was exported at 0.01 (--scale).",
                  km_name_of_body(c, body).text, length, mass.mass);
}

static km_status run(km_checker *c, double seconds, km_error *error) {
    const double time_step = km_world_get_time_step(c->world);
    const uint64_t steps = (uint64_t)maxd(seconds / time_step + 0.5, 1);
    for (uint64_t step = 1; step <= steps; step++) {
        KM_TRY(km_scene_step(c->scene, error));
        if (step == 1)
            km_note_overlaps(c);
        if (step % KM_CHECK_LID_STEPS == 0)
            km_report_false_lids(c);
        km_report_open_joints(c);
        km_watch_bodies(c, step > 1 && (double)(steps - step) * time_step < KM_CHECK_REST_SECONDS);
    }
    km_group_by_joints(c);
    km_note_falls(c);
    if (seconds >= 2 * KM_CHECK_REST_SECONDS) {
        km_group_by_contacts(c);
        km_report_restless(c);
    }
    return KM_OK;
}

static km_status check(km_checker *c, km_snapshot *start, double seconds, km_error *error) {
    const km_snapshot_def def = km_snapshot_def_default(c->scene, c->world);
    km_arena *arena = &c->problems->arena;
    c->bodies = km_allocate_zeroed(&arena->allocator, c->world->bodies.count, sizeof(*c->bodies));
    c->open_seconds = km_allocate_zeroed(&arena->allocator, c->world->joints.count, sizeof(float));
    if (!c->bodies || !c->open_seconds)
        return KM_NO_MEMORY(error, "check");
    for (uint32_t body = 0; body < c->world->bodies.count; body++) {
        c->bodies[body].group = body;
        km_body_get_bounds(c->world, body_handle(c->world, body), &c->bodies[body].start, NULL);
    }
    report_units(c);

    KM_TRY(km_snapshot_save(start, &def, error));
    const km_status status = run(c, seconds, error);
    KM_TRY(km_snapshot_restore(start, &def, status == KM_OK ? error : NULL));
    KM_TRY(status);
    km_report_overlaps(c);
    km_report_falls(c);
    return arena->failed ? KM_NO_MEMORY(error, "check") : KM_OK;
}

km_status km_scene_check(km_scene *scene, double seconds, km_problems **problems, km_error *error) {
    KM_REQUIRE(scene, "scene", error);
    KM_REQUIRE(problems, "check: the place for the result", error);
    KM_TRY(km_check_range(seconds, 0, 1e7, "check: seconds", error));
    if (!scene->world)
        return KM_INVALID(error, "check: the scene has no world; add its bodies first");
    km_checker c = {scene, scene->world, KM_NEW(&scene->allocator, km_problems), NULL, NULL, {0}};
    if (!c.problems)
        return KM_NO_MEMORY(error, "check");
    c.problems->arena.allocator = scene->allocator;

    km_snapshot *start = NULL;
    km_status status = km_snapshot_create(&scene->allocator, &start, error);
    if (status == KM_OK)
        status = check(&c, start, seconds, error);
    km_snapshot_destroy(start);
    km_free(&scene->allocator, c.bodies);
    km_free(&scene->allocator, c.open_seconds);
    km_free(&scene->allocator, c.overlaps.items);
    if (status == KM_OK)
        *problems = c.problems;
    else
        km_problems_destroy(c.problems);
    return status;
}

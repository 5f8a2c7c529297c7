// Finds the bodies that have fallen out of the scene, and what was below each at the start.
#include "check/falls.h"

#include "check/groups.h"

static km_bounds bounds_of(const km_checker *c, uint32_t body) {
    km_bounds bounds = c->bodies[body].start;
    km_body_get_bounds(c->world, body_handle(c->world, body), &bounds, NULL);
    return bounds;
}

// How far a box reaches along a direction.
static double reach(km_bounds box, vec3 along) {
    return maxd(box.min.x * along.x, box.max.x * along.x) +
           maxd(box.min.y * along.y, box.max.y * along.y) +
           maxd(box.min.z * along.z, box.max.z * along.z);
}

// A body has fallen once it is wholly past where it started, and past all that could hold it.
void km_note_falls(const km_checker *c) {
    const vec3 down = v3_normalize_or(km_world_get_gravity(c->world), VEC3_ZERO);
    double lowest = -DBL_MAX;
    for (uint32_t body = 0; body < c->world->bodies.count; body++)
        if (world_has_body(c->world, body) &&
            (!is_dynamic(c, body) || km_group_of(c, body)->is_held ||
             world_body(c->world, body)->locks & (KM_LOCK_X | KM_LOCK_Y | KM_LOCK_Z) ||
             km_body_is_sleeping(c->world, body_handle(c->world, body))))
            lowest =
                maxd(lowest,
                     reach(is_dynamic(c, body) ? c->bodies[body].start : bounds_of(c, body), down));
    for (uint32_t body = 0; body < c->world->bodies.count; body++)
        c->bodies[body].falls =
            is_dynamic(c, body) && !km_group_of(c, body)->is_held &&
            v3_dot(down_for(c, body), down) > 0 &&
            -reach(bounds_of(c, body), v3_neg(down)) >
                maxd(lowest, reach(c->bodies[body].start, down)) + KM_CHECK_FALL;
}

void km_report_falls(km_checker *c) {
    for (uint32_t body = 0; body < c->world->bodies.count; body++) {
        if (!c->bodies[body].falls)
            continue;
        const km_body handle = body_handle(c->world, body);
        const km_ray ray = km_ray_default(world_body(c->world, body)->center, down_for(c, body));
        km_query query = km_query_default(c->scene, c->world);
        km_hit below = {.found = false};
        query.skipped_bodies = &handle;
        query.skipped_body_count = 1;
        note_query(c, km_query_closest_hit(&query, &ray, &below, NULL));
        if (!below.found)
            km_report(c, KM_PROBLEM_FALLS, body,
                      "It falls out of the scene, since nothing is below it. Move it over a floor, "
                      "or take away its mass.");
        else if (below.body.id == 0)
            km_report(c, KM_PROBLEM_FALLS, body,
                      "It falls through \"%.100s\", which has no body. Give that an empty "
                      "`physics`, or make all scenery solid.",
                      scene_object(c->scene, handle_index(below.object.id))->name);
        else
            km_report(c, KM_PROBLEM_FALLS, body,
                      "It falls out of the scene, though it starts over %s. If it slides or "
                      "bounces off, add a wall. If it passes through, look at `sensor`, "
                      "collisionGroups and collidesWith.",
                      km_name_of_body(c, handle_index(below.body.id)).text);
    }
}

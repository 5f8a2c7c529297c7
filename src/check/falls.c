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

// Whether a body stays up by itself, so that it could hold another.
static bool is_support(const km_checker *c, uint32_t body) {
    return !is_dynamic(c, body) || km_group_of(c, body)->is_held ||
           world_body(c->world, body)->locks & (KM_LOCK_X | KM_LOCK_Y | KM_LOCK_Z) ||
           km_body_is_sleeping(c->world, body_handle(c->world, body));
}

// How far down the lowest support is.
static double lowest_support(const km_checker *c, vec3 down) {
    double lowest = -DBL_MAX;
    for (uint32_t body = 0; body < c->world->bodies.count; body++)
        if (world_has_body(c->world, body) && is_support(c, body))
            lowest =
                maxd(lowest,
                     reach(is_dynamic(c, body) ? c->bodies[body].start : bounds_of(c, body), down));
    return lowest;
}

// Whether a support that is solid, or is a fluid or a gravity volume, reaches into a box.
static bool has_support_in(const km_checker *c, km_bounds box) {
    const aabb region = aabb_at((aabb){VEC3_ZERO, v3_from(d3_sub(box.max, box.min))}, box.min);
    for (km_layer layer = 0; layer < KM_LAYER_COUNT; layer++) {
        km_tree_walk walk;
        space_walk_begin(&walk, &c->world->space, layer, region);
        for (uint32_t index; space_walk_next(&walk, &index);) {
            const km_collider_record *collider = world_collider(c->world, index);
            if ((!collider->sensor || collider->features & KM_COLLIDER_MEDIUM) &&
                is_support(c, collider->body))
                return true;
        }
    }
    return false;
}

// Whether nothing can stop a body that is `drop` metres short of passing the lowest support. A slow
// one may be at the end of a tether, as a balloon is that is tied to a crate.
static bool is_past_help(const km_checker *c, uint32_t body, vec3 down, double drop) {
    const km_body_record *record = world_body(c->world, body);
    const float speed = v3_dot(record->velocity.linear, down);
    if (speed < KM_CHECK_FALL_SPEED)
        return drop < 0 && record->first_joint == KM_NONE;
    if (drop < 0)
        return true;
    // It will go no further aside than at its present slope.
    const dvec3 fall = d3_scale(d3_from(down), drop),
                aside = d3_scale(d3_from(v3_add_scaled(record->velocity.linear, down, -speed)),
                                 drop / speed);
    return !has_support_in(c, bounds_sweep(bounds_sweep(bounds_of(c, body), fall), aside));
}

// A body has fallen once it is wholly past where it started, and nothing ahead could hold it. With
// a negative gravity scale, that is upwards.
void km_note_falls(const km_checker *c) {
    vec3 down = v3_normalize_or(km_world_get_gravity(c->world), VEC3_ZERO);
    for (int pass = 0; pass < 2; pass++, down = v3_neg(down)) {
        const double lowest = lowest_support(c, down);
        for (uint32_t body = 0; body < c->world->bodies.count; body++) {
            if (!is_dynamic(c, body) || km_group_of(c, body)->is_held ||
                !(v3_dot(down_for(c, body), down) > 0))
                continue;
            const double passed = -reach(bounds_of(c, body), v3_neg(down)) - KM_CHECK_FALL;
            c->bodies[body].falls |= passed > reach(c->bodies[body].start, down) &&
                                     is_past_help(c, body, down, lowest - passed);
        }
    }
}

static bool stays(const km_checker *c, km_body body) {
    return body.id == 0 || !c->bodies[handle_index(body.id)].falls;
}

static bool accepts_what_stays(void *checker, km_object object, void *user, km_body body) {
    (void)object;
    (void)user;
    return stays(checker, body);
}

// The first thing below a body that does not fall too. A skin's body is known only once it is hit.
static km_hit find_below(km_checker *c, uint32_t body) {
    const km_ray ray = km_ray_default(world_body(c->world, body)->center, down_for(c, body));
    km_query query = km_query_default(c->scene, c->world);
    km_hit hits[KM_CHECK_HITS_BELOW];
    uint32_t count = 0;
    query.custom_filter = (km_custom_filter){accepts_what_stays, c};
    note_query(c, km_query_all_hits(&query, &ray, 1, hits, KM_COUNT_OF(hits), &count, NULL));
    for (uint32_t i = 0; i < minu(count, KM_COUNT_OF(hits)); i++)
        if (stays(c, hits[i].body))
            return hits[i];
    return (km_hit){.found = false};
}

static bool is_solid(const km_checker *c, uint32_t body) {
    KM_EACH_COLLIDER (index, c->world, world_body(c->world, body))
        if (!world_collider(c->world, index)->sensor)
            return true;
    return false;
}

static void report_fall(km_checker *c, uint32_t body) {
    const km_hit below = find_below(c, body);
    if (world_body(c->world, body)->gravity_scale < 0)
        km_report(c, KM_PROBLEM_FALLS, body,
                  "It rises out of the scene, since its gravityScale is negative. Tie it down with "
                  "a joint, or give it a ceiling.");
    else if (!is_solid(c, body))
        km_report(c, KM_PROBLEM_FALLS, body,
                  "It falls through everything, since it is a sensor or has no collider. Take away "
                  "its mass, or make it solid.");
    else if (!below.found)
        km_report(c, KM_PROBLEM_FALLS, body,
                  "It falls out of the scene, since nothing is below it. Move it over a floor, or "
                  "take away its mass.");
    else if (below.body.id == 0)
        km_report(c, KM_PROBLEM_FALLS, body,
                  "It falls through \"%.100s\", which has no body. Give that an empty `physics`, "
                  "or make all scenery solid.",
                  scene_object(c->scene, handle_index(below.object.id))->name);
    else
        km_report(c, KM_PROBLEM_FALLS, body,
                  "It falls out of the scene, though it starts over %s. If it slides or bounces "
                  "off, add a wall. If it passes through, look at `sensor`, collisionGroups and "
                  "collidesWith.",
                  km_name_of_body(c, handle_index(below.body.id)).text);
}

void km_report_falls(km_checker *c) {
    for (uint32_t body = 0; body < c->world->bodies.count; body++)
        if (c->bodies[body].falls)
            report_fall(c, body);
}

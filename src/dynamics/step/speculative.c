// Speculative contacts made at the time of impact.
//
// The solver lets a point that is apart close its gap and no more. So a patch that is collided at
// the pair's time of impact, and given the gap that the predicted motion closes by then, stops the
// bodies at the right place and moment and along the right normal. A pair that will miss gets no
// patch, so there are no ghost collisions.
#include "dynamics/step/speculative.h"

#include "base/hot.h"
#include "dynamics/step/motion.h"

static const km_sweep *sweep_of(const km_lookahead *ahead, int side) {
    return side == 0 ? &ahead->pair.a : &ahead->pair.b;
}

static km_tolerances tolerances_of(const km_lookahead *ahead) {
    return tolerances_between(ahead->pair.a.start.shape, ahead->pair.b.start.shape);
}

bool km_pair_is_fast(const km_world *world, const km_contact *contact, km_lookahead *ahead) {
    const uint32_t *colliders = contact->colliders;
    const km_shape *a = world_collider(world, colliders[0])->shape,
                   *b = world_collider(world, colliders[1])->shape;
    ahead->depth =
        km_sliding_depth(world, colliders[0], colliders[1], contact->first_manifold != KM_NONE);
    // Recycling may have used up part of the speculative distance.
    float covered =
        tolerances_between(a, b).speculative_distance * (1 - KM_RECYCLE_TOUCHING) + ahead->depth;
    if (shape_is_convex(a))
        covered = minf(covered, (a->outer_radius + b->outer_radius) * KM_CCD_NORMAL_ERROR);
    if (body_motion(world, world_body(world, contact->bodies[0]))->travel +
            body_motion(world, world_body(world, contact->bodies[1]))->travel <=
        covered)
        return false;
    ahead->pair =
        sweep_pair_of(km_sweep_ahead(world, colliders[0]), km_sweep_ahead(world, colliders[1]));
    return travel_distance(ahead->pair.travel) > covered;
}

bool km_keeps_gap(const km_lookahead *ahead, vec3 normal, float gap) {
    float closing = -v3_dot(ahead->pair.travel.center, normal);
    return closing <= gap && closing + ahead->pair.travel.turning <= gap + ahead->depth;
}

// The pair at a time in the step.
typedef struct pair_pose {
    km_posed_shape shapes[2];
    vec3 arms[2]; // from each body's centre to B's position
} pair_pose;

static pair_pose pair_at(const km_lookahead *ahead, float time) {
    pair_pose pair;
    for (int side = 1; side >= 0; side--) {
        const km_sweep *sweep = sweep_of(ahead, side);
        pair.shapes[side] = (km_posed_shape){sweep->start.shape, km_sweep_pose_at(sweep, time)};
        vec3 to_b = d3_between(sweep->start.pose.position, pair.shapes[1].pose.position);
        pair.arms[side] = v3_add_scaled(v3_add(sweep->arm, to_b), sweep->translation, -time);
    }
    return pair;
}

// How much a point's gap closes in the whole step, by the solver's linear measure.
static float closing_of(const km_lookahead *ahead, const pair_pose *pair, vec3 normal, vec3 point) {
    vec3 shifts[2];
    for (int side = 0; side < 2; side++)
        shifts[side] =
            v3_add(sweep_of(ahead, side)->translation,
                   v3_cross(sweep_of(ahead, side)->rotation, v3_add(pair->arms[side], point)));
    return v3_dot(v3_sub(shifts[0], shifts[1]), normal);
}

// Whether a point that the solver already has will stop the predicted motion.
static bool is_stopped(const km_lookahead *ahead, const km_collide_result *result) {
    pair_pose pair = pair_at(ahead, 0);
    for (const km_patch *patch = result->patches; patch < result->patches + result->count; patch++)
        for (uint32_t i = 0; i < patch->count; i++)
            if (closing_of(ahead, &pair, patch->normal, patch->points[i].position) >
                maxf(patch->points[i].separation, 0) + ahead->depth)
                return true;
    return false;
}

// Appends the patches at a time of impact, with their gaps taken back to the start of the step.
static void add_impact_patches(const km_lookahead *ahead, float time, km_collide_result *result,
                               km_predicted_impact *impact) {
    pair_pose pair = pair_at(ahead, time);
    km_collide_result hit;
    hit.axis = result->axis;
    hit.count = 0;
    km_collide(&pair.shapes[0], &pair.shapes[1], KM_CCD_REACH * travel_distance(ahead->pair.travel),
               &hit);
    impact->first_patch = result->count;
    impact->time = time;
    impact->offset = v3_sub(pair.arms[0], pair.arms[1]);
    impact->to_collider = pair.arms[1];
    float least = tolerances_of(ahead).precision;
    for (uint32_t k = 0; k < hit.count && result->count < KM_MAX_PATCHES; k++) {
        const km_patch *patch = &hit.patches[k];
        for (uint32_t i = 0; i < patch->count; i++) {
            float closing = closing_of(ahead, &pair, patch->normal, patch->points[i].position);
            impact->gaps[result->count][i] =
                maxf(patch->points[i].separation + time * maxf(closing, 0), least);
        }
        result->patches[result->count++] = *patch;
    }
}

static float least_separation(const km_collide_result *result) {
    float least = FLT_MAX;
    for (uint32_t i = 0; i < result->count; i++)
        least = minf(least, patch_separation(&result->patches[i]));
    return least;
}

// A small shape's speculative distance is large beside it. That is no measure of touching for one
// that spins, whose near points are carried away before they can meet.
static float touching_distance(const km_lookahead *ahead, const km_tolerances *tolerances) {
    const float radius =
        minf(ahead->pair.a.start.shape->outer_radius, ahead->pair.b.start.shape->outer_radius);
    const bool spins = ahead->pair.travel.turning > KM_CCD_SPINNING_RADIUS_FRACTION * radius;
    return KM_CCD_TOUCHING_FRACTION * minf(tolerances->speculative_distance,
                                           spins ? KM_SPECULATIVE_FRACTION * radius : FLT_MAX);
}

bool km_collide_ahead(const km_lookahead *ahead, km_collide_result *result,
                      km_predicted_impact *impact) {
    const km_tolerances tolerances = tolerances_of(ahead);
    const bool is_convex = shape_is_convex(ahead->pair.a.start.shape),
               turns = ahead->pair.travel.turning > ahead->depth;
    const bool touches = (is_convex ? result->gap : least_separation(result)) <=
                         touching_distance(ahead, &tolerances);
    // The patch of convexes that touch holds them however they slide, and only turning gets round
    // it.
    if (is_convex && touches && !turns)
        return false;
    // A patch that is still apart has neither the normal nor the points that the pair will meet at,
    // unless it is on a surface that the shape does not turn against.
    const bool dropped = !touches && (is_convex || turns) && result->count > 0;
    result->count = dropped ? 0 : result->count;
    if (is_convex ? !touches && km_keeps_gap(ahead, result->axis, result->gap)
                  : result->count == 0 && result->gap > travel_distance(ahead->pair.travel))
        return dropped;
    if (is_stopped(ahead, result))
        return true;

    float depth = result->count > 0 ? ahead->depth : tolerances.coplanar_tolerance;
    float time =
        km_time_of_impact(&ahead->pair, result->axis, (km_hit_depth){depth, depth, false}).time;
    if (time < 1)
        add_impact_patches(ahead, time, result, impact);
    return time < 1 || dropped;
}

bool km_crossed_sensor(const km_world *world, const km_contact *contact) {
    km_sweep_pair pair = sweep_pair_of(km_last_sweep(world, contact->colliders[0]),
                                       km_last_sweep(world, contact->colliders[1]));
    km_tolerances tolerances = tolerances_between(pair.a.start.shape, pair.b.start.shape);
    float depth = tolerances.coplanar_tolerance;
    return travel_distance(pair.travel) > tolerances.speculative_distance &&
           km_time_of_impact(&pair, contact->axis, (km_hit_depth){depth, depth, false}).time < 1;
}

// Predicts where the bodies will go in the step, so that the broad and narrow phases can find what
// they will hit before the solver runs.
#include "dynamics/step/motion.h"

#include "base/hot.h"
#include "dynamics/objects/proxy.h"

static km_sweep sweep_from_here(const km_world *world, uint32_t collider, vec3 translation,
                                vec3 rotation) {
    const km_body_record *body = world_body(world, world_collider(world, collider)->body);
    const km_posed_shape *posed = &world_proxy(world, collider)->posed;
    // Nothing that a ball's spin does can be seen, and without it every path is straight.
    if (body->swing_radius == 0)
        rotation = VEC3_ZERO;
    return (km_sweep){*posed, d3_between(body->center, posed->pose.position), translation,
                      rotation};
}

static km_sweep sweep_to_here(const km_world *world, uint32_t collider, vec3 translation,
                              vec3 rotation) {
    km_sweep sweep = sweep_from_here(world, collider, translation, rotation);
    km_pose start = km_sweep_pose_at(&sweep, -1);
    sweep.arm = quat_rotate(start.rotation, quat_unrotate(sweep.start.pose.rotation, sweep.arm));
    sweep.start.pose = start;
    return sweep;
}

static const km_motion *collider_motion(const km_world *world, uint32_t collider) {
    return body_motion(world, world_body(world, world_collider(world, collider)->body));
}

km_sweep km_sweep_ahead(const km_world *world, uint32_t collider) {
    const km_motion *motion = collider_motion(world, collider);
    return sweep_from_here(world, collider, motion->translation, motion->rotation);
}

km_sweep km_sweep_since(const km_world *world, uint32_t collider, float time) {
    const km_motion *motion = collider_motion(world, collider);
    return sweep_to_here(world, collider, v3_scale(motion->translation, 1 - time),
                         v3_scale(motion->rotation, 1 - time));
}

km_sweep km_last_sweep(const km_world *world, uint32_t collider) {
    const km_body_record *body = world_body(world, world_collider(world, collider)->body);
    return sweep_to_here(world, collider, d3_between(body->previous_center, body->center),
                         body->step_rotation);
}

float km_sliding_depth(const km_world *world, uint32_t collider_a, uint32_t collider_b,
                       bool touching) {
    const km_proxy *a = world_proxy(world, collider_a), *b = world_proxy(world, collider_b);
    km_tolerances tolerances = tolerances_between(a->posed.shape, b->posed.shape);
    float thinnest = b->posed.shape->inner_radius, least = tolerances.coplanar_tolerance;
    if (a->layer == KM_LAYER_DYNAMIC) {
        thinnest = minf(thinnest, a->posed.shape->inner_radius);
        least = maxf(least, thinnest * (touching ? KM_CCD_JOSTLING_RADIUS_FRACTION
                                                 : KM_CCD_DYNAMIC_RADIUS_FRACTION));
    } else if (touching && shape_is_round(b->posed.shape)) {
        least = maxf(least, thinnest * KM_CCD_ROLLING_RADIUS_FRACTION);
    }
    return maxf(minf(tolerances.speculative_distance * KM_CCD_SPECULATIVE_FRACTION,
                     thinnest * KM_CCD_SLIDING_RADIUS_FRACTION),
                least);
}

// A body in flight is accelerated by gravity and forces. One in contact is taken to be held up.
static km_motion predict_motion(const km_world *world, const km_body_record *body) {
    float dt = (float)world->time_step;
    vec3 velocity = body->velocity.linear;
    if (body->type == KM_DYNAMIC && !body->in_contact) {
        vec3 acceleration =
            v3_add_scaled(v3_scale(gravity_at_body(world, body), body->gravity_scale), body->force,
                          1 / body->mass.mass);
        acceleration = v3_mul(acceleration, unlocked_axes(body->locks));
        velocity = v3_limit(v3_add_scaled(velocity, acceleration, dt / 2), KM_MAX_SPEED);
    }
    km_motion motion = {.tolerance = body->type == KM_DYNAMIC
                                         ? body->inner_radius * KM_CCD_DYNAMIC_RADIUS_FRACTION
                                         : 0};
    motion.radius = body->outer_radius;
    motion_set_rates(&motion, body, v3_scale(velocity, dt), v3_scale(body->velocity.angular, dt));
    motion.last_travel =
        body_travel(body, d3_between(body->previous_center, body->center), body->step_rotation);
    return motion;
}

// Whether a fat box is far larger than its shape now needs, having been made for a faster motion.
static bool is_oversized(const km_proxy *proxy, const km_motion *motion) {
    float needed =
        proxy->posed.shape->outer_radius + KM_PROXY_PADDING + motion->travel + motion->last_travel;
    return v3_largest(aabb_size(proxy->box)) > KM_PROXY_MAX_OVERSIZE * needed;
}

// A new fat box also keeps the last step's path if the shape could have leapt a sensor on it, so
// that the pair lasts until the narrow phase has seen that.
static void cover_motion(km_world *world, km_body_record *body, const km_motion *motion) {
    KM_EACH_COLLIDER (index, world, body) {
        const km_proxy *proxy = world_proxy(world, index);
        bool oversized = is_oversized(proxy, motion);
        if (!oversized && motion->travel <= KM_PROXY_PADDING)
            continue;
        km_sweep sweep = km_sweep_ahead(world, index);
        aabb box = km_swept_box(&sweep, KM_PROXY_PADDING);
        if (!oversized && aabb_contains(proxy->box, box))
            continue;
        km_space_refit(&world->space, index, box, motion->translation);
        if (motion->last_travel > sweep.start.shape->inner_radius) {
            sweep = km_last_sweep(world, index);
            km_space_enlarge(&world->space, index, km_swept_box(&sweep, 0));
        }
        body->proxy_dirty = true;
    }
}

static void predict_motions(void *context, uint32_t first, uint32_t end) {
    km_world *world = context;
    for (uint32_t i = first; i < end; i++) {
        km_body_record *body = world_body(world, world->awake.items[i]);
        prefetch_awake_body(world, i, end);
        world->motions.items[i] = predict_motion(world, body);
        cover_motion(world, body, &world->motions.items[i]);
    }
}

bool km_predict_motions(km_world *world) {
    if (!KM_RESERVE(&world->allocator, world->motions, world->moving_count))
        return false;
    world->motions.count = world->awake.count;
    km_parallel_for(world->workers, world->awake.count, KM_GRAIN_MOVE_BODIES, predict_motions,
                    world);
    km_update_awake_proxies(world);
    return true;
}

void km_add_woken_motions(km_world *world) {
    while (world->motions.count < world->awake.count)
        KM_PUSH(world->motions) = (km_motion){.travel = 0};
}

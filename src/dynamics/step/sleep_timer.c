// Tells a body that is at rest from one that moves slowly.
//
// No limit on speed can, since jitter is often faster than a drift or the swing of a long pendulum.
// They differ in how far they go. So motion is cut into strokes, each of which ends when the body
// stops or turns back, and a body is at rest while its strokes are short and get it nowhere. A
// stroke that is still under way may yet be long, so the timer cannot run out during one.
#include "dynamics/step/sleep_timer.h"

#include "base/hot.h"
#include "dynamics/step/motion.h"

static float motion_length(km_velocity motion, float radius) {
    return sqrtf(motion_dot(motion, motion, radius));
}

// Adds a step to a sum, of which the fraction `kept` is kept.
static km_velocity add_step(km_velocity sum, float kept, km_velocity step) {
    return (km_velocity){v3_add_scaled(step.linear, sum.linear, kept),
                         v3_add_scaled(step.angular, sum.angular, kept)};
}

// Whether nothing can slow the body, so that any speed at all will carry it far.
static bool coasts(const km_body_record *body) {
    return body->manifold_count == 0 && body->first_joint == KM_NONE && body->vehicle == KM_NONE &&
           body->damping.linear == 0 && body->damping.angular == 0;
}

// The speed below which a body has stopped. One whose pace is changing may be at the start of a
// stroke or near the end of one, and the steady creep of one in debt is the solver's doing.
static float stop_speed(const km_world *world, const km_body_record *body, vec3 shift) {
    const float radius = body_radius(body), last = body_motion(world, body)->last_travel;
    const float travel = body_travel(body, shift, body->step_rotation);
    if (coasts(body))
        return 0;
    if (travel > last || travel < last * (1 - (float)world->time_step / KM_STEADY_TIME))
        return KM_NOISE_SPEED * sqrtf(radius);
    return KM_STOP_SPEED * sqrtf(radius) + (body->energy_credit < 0 ? KM_CREEP_RATE * radius : 0);
}

// Whether a stroke has started from where the body lay. One of a swing starts from the far side.
static bool sets_off(const km_body_record *body, float radius) {
    return motion_dot(body->excursion, body->stroke, radius) >
           KM_SETTING_OFF_FRACTION * motion_dot(body->stroke, body->stroke, radius);
}

static void run_dynamic_timer(const km_world *world, km_body_record *body, vec3 shift) {
    const km_velocity step = {shift, body->step_rotation}, none = {VEC3_ZERO, VEC3_ZERO};
    const float dt = (float)world->time_step, radius = body_radius(body);
    const float travel = motion_length(step, radius), tremor = tremor_length(world);

    // Depenetration is travel without velocity, and the solver's residual is velocity without
    // travel. Neither is a stroke, and only the first can be seen.
    const bool moves =
        minf(motion_length(body->velocity, radius), travel / dt) > stop_speed(world, body, shift);
    const bool under_way = moves && motion_dot(step, body->stroke, radius) >= 0;
    const float last_stroke = motion_length(body->stroke, radius);
    body->stroke = under_way ? add_step(body->stroke, 1, step) : none;
    body->excursion = add_step(body->excursion, maxf(1 - dt / KM_TIME_TO_SLEEP, 0), step);

    const float stroke = motion_length(body->stroke, radius);
    const float pace =
        maxf(stroke, travel) < tremor ? 0 : travel / (KM_SLEEP_SPEED * sqrtf(radius) * dt);
    const float pause = KM_TIME_TO_SLEEP - KM_PAUSE_TIME;
    float *timer = &body->sleep_time;
    if (pace >= 1 ||
        stroke >= clampf(tremor, KM_SLEEP_STROKE_FRACTION * radius, KM_TREMOR_FRACTION * radius))
        *timer = 0;
    else if (*timer < pause)
        *timer = minf(*timer + dt, pause);
    else if (!moves)
        *timer += dt;
    else if (under_way)
        *timer = pace > KM_STIRRING_PACE && sets_off(body, radius) ? pause : *timer;
    else if (motion_length(body->excursion, radius) >
             KM_SLEEP_DRIFT_FRACTION * radius + last_stroke)
        *timer = pause;
    else
        *timer += maxf(dt, KM_PAUSE_TIME / KM_REVERSALS_TO_SLEEP);
}

void km_run_sleep_timer(const km_world *world, km_body_record *body, vec3 shift) {
    if (body->type == KM_DYNAMIC)
        run_dynamic_timer(world, body, shift);
    else
        body->sleep_time = body_has_velocity(body) ? 0 : body->sleep_time + (float)world->time_step;
}

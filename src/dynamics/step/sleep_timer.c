// Tells a body that is at rest from one that moves slowly.
//
// No limit on speed can, since jitter is often faster than a drift or the swing of a long pendulum.
// They differ in how far they go. So motion is cut into strokes, each of which ends when the body
// stops or turns back, and a body is at rest while its strokes are short and get it nowhere. A
// stroke that is still under way may yet be long, so the timer cannot run out during one.
#include "dynamics/step/sleep_timer.h"

#include "base/hot.h"
#include "dynamics/objects/sleep.h"
#include "dynamics/step/motion.h"

static float motion_length(km_velocity motion, float radius) {
    return sqrtf(motion_dot(motion, motion, radius));
}

// Adds a step to a sum, of which the fraction `kept` is kept.
static km_velocity add_step(km_velocity sum, float kept, km_velocity step) {
    return (km_velocity){v3_add_scaled(step.linear, sum.linear, kept),
                         v3_add_scaled(step.angular, sum.angular, kept)};
}

static bool is_held(const km_body_record *body) {
    return body->manifold_count > 0 || body->first_joint != KM_NONE || body->vehicle != KM_NONE ||
           body->immersed;
}

// Whether nothing can slow the body, so that any speed at all will carry it far.
static bool coasts(const km_body_record *body) {
    return !is_held(body) && body->damping.linear == 0 && body->damping.angular == 0;
}

// The radii a second of steady creep that may be the solver's doing. Debt is one sign of that.
// Rounding also leaves a force in a loaded joint or contact, which is too slight to show as debt
// and which only damping resists.
static float creep_rate(const km_body_record *body) {
    if (body->energy_credit < 0)
        return KM_CREEP_RATE;
    const float damping = minf(body->damping.linear, body->damping.angular);
    return is_held(body) ? minf(KM_CREEP_RATE, KM_SLEEP_STROKE_FRACTION * damping) : 0;
}

// The speed below which a body has stopped. One whose pace is changing may be at the start of a
// stroke or near the end of one.
static float stop_speed(const km_world *world, const km_body_record *body, vec3 shift) {
    const float radius = body_radius(body), last = body_motion(world, body)->last_travel;
    const float travel = body_travel(body, shift, body->step_rotation);
    if (coasts(body))
        return 0;
    const float slowing = (last - travel) * KM_STEADY_TIME / (float)world->time_step;
    if (slowing < 0 || slowing > last)
        return KM_NOISE_SPEED * sqrtf(radius);
    const bool creeps = slowing * sqrtf(radius) <= last;
    return KM_STOP_SPEED * sqrtf(radius) + (creeps ? creep_rate(body) * radius : 0);
}

// Whether a stroke has started from where the body lay. One of a swing starts from the far side.
static bool sets_off(const km_body_record *body, float radius) {
    return motion_dot(body->excursion, body->stroke, radius) >
           KM_SETTING_OFF_FRACTION * motion_dot(body->stroke, body->stroke, radius);
}

// What a step has done to a body's stroke. Lengths are in metres.
typedef struct stroke_report {
    bool moves, under_way;
    float travel, last_length, length;
} stroke_report;

static stroke_report extend_stroke(const km_world *world, km_body_record *body, vec3 shift) {
    const km_velocity step = {shift, body->step_rotation}, none = {VEC3_ZERO, VEC3_ZERO};
    const float dt = (float)world->time_step, radius = body_radius(body);
    stroke_report s = {.travel = motion_length(step, radius),
                       .last_length = motion_length(body->stroke, radius)};
    // Depenetration is travel without velocity, and the solver's residual is velocity without
    // travel. Neither is a stroke, and only the first can be seen.
    s.moves =
        minf(motion_length(body->velocity, radius), s.travel / dt) > stop_speed(world, body, shift);
    s.under_way = s.moves && motion_dot(step, body->stroke, radius) >= 0;
    body->stroke = s.under_way ? add_step(body->stroke, 1, step) : none;
    body->excursion = add_step(body->excursion, maxf(1 - dt / KM_TIME_TO_SLEEP, 0), step);
    s.length = motion_length(body->stroke, radius);
    return s;
}

// A long, slow stroke runs the timer back past zero, since the next may be as slow in coming. A
// tiny body is allowed longer strokes, and must keep to them for as much longer.
static float next_sleep_time(const km_world *world, const km_body_record *body, stroke_report s) {
    const float dt = (float)world->time_step, radius = body_radius(body), timer = body->sleep_time;
    const float tremor = tremor_length(world, body), usual = KM_SLEEP_STROKE_FRACTION * radius,
                longest = clampf(tremor, usual, KM_TREMOR_FRACTION * radius);
    const float pace = s.travel / (KM_SLEEP_SPEED * sqrtf(radius) * dt),
                pause = KM_TIME_TO_SLEEP - KM_PAUSE_TIME;
    const bool trembles = maxf(s.length, s.travel) < tremor;
    if (s.length >= longest)
        return pace < 1 ? maxf(minf(timer, 0) - dt, -KM_MAX_SWING_WAIT) : 0;
    if (pace >= 1 && !trembles)
        return 0;
    if (!s.moves)
        return maxf(timer, 0) + dt;
    if (timer < pause)
        return minf(timer + dt * usual / longest, pause);
    if (s.under_way) {
        const bool rattles = trembles && s.length < KM_RATTLE_STEPS * s.travel;
        return pace > KM_STIRRING_PACE && !rattles && sets_off(body, radius) ? pause : timer;
    }
    const float excursion = motion_length(body->excursion, radius);
    if (excursion > KM_SLEEP_DRIFT_FRACTION * radius + s.last_length)
        return excursion > usual ? 0 : pause;
    return timer + maxf(dt, KM_PAUSE_TIME / KM_REVERSALS_TO_SLEEP);
}

void km_run_sleep_timer(const km_world *world, km_body_record *body, vec3 shift) {
    const float dt = (float)world->time_step, speed = rest_speed(world, body);
    if (body->type != KM_DYNAMIC) {
        body->sleep_time = body_has_velocity(body) ? 0 : body->sleep_time + dt;
        return;
    }
    const stroke_report stroke = extend_stroke(world, body, shift);
    if (speed > 0)
        body->sleep_time = stroke.travel < speed * dt ? maxf(body->sleep_time, 0) + dt : 0;
    else
        body->sleep_time = next_sleep_time(world, body, stroke);
}

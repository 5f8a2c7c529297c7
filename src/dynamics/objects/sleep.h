// Waking bodies. A sleeping island is a ring through its bodies, and wakes as a whole.
#ifndef KM_DYNAMICS_OBJECTS_SLEEP_H
#define KM_DYNAMICS_OBJECTS_SLEEP_H

#include "dynamics/world.h"

// Wakes a body's island and restarts the body's sleep timer. Does nothing to one that is static or
// disabled.
void km_wake(km_world *world, km_body_record *body);

// Takes a body off the awake list, before it is destroyed or changes type.
void km_remove_from_awake(km_world *world, km_body_record *body);

// Wakes the dynamic bodies that are jointed to this one.
void km_wake_jointed(km_world *world, const km_body_record *body);

// Does that for every awake body that is dynamic or moving.
void km_wake_through_joints(km_world *world);

// `owner` is "world" or "body", for the message.
km_status km_check_sleep_threshold(km_sleep_threshold threshold, const char *owner,
                                   km_error *error);

// The speed below which a body is at rest, or 0 if its strokes decide that.
static inline float rest_speed(const km_world *world, const km_body_record *body) {
    const float own = body->sleep_threshold.speed;
    return own > 0 ? own : world->sleep_threshold.speed;
}

static inline float time_to_sleep(const km_world *world, const km_body_record *body) {
    const float own = body->sleep_threshold.time, usual = world->sleep_threshold.time;
    if (own > 0)
        return own;
    return usual > 0 ? usual : KM_TIME_TO_SLEEP;
}

#endif

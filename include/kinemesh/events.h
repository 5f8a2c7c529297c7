// What happened during the last km_world_step, or all the steps of the last km_world_update.
//
// The lists belong to the world and are valid until the next of those calls. You may create and
// destroy bodies while reading them, so an event can name a body that no longer exists.
#ifndef KINEMESH_EVENTS_H
#define KINEMESH_EVENTS_H

#include "joint.h"

typedef enum km_event_kind {
    KM_CONTACT_BEGIN,
    KM_CONTACT_END,  // also when either collider is changed or destroyed; it has no point
    KM_CONTACT_HIT,  // an impact faster than the world's hit_speed, even if already touching
    KM_SENSOR_ENTER, // the sensor is at index 0
    KM_SENSOR_EXIT,
    KM_JOINT_BREAK // it has no colliders; `normal` and `impulse` describe the joint's force
} km_event_kind;

typedef struct km_event {
    km_event_kind kind;
    km_body bodies[2];
    km_collider colliders[2];
    km_position point;
    km_vec3 normal; // from collider 0 to collider 1
    float speed;    // m/s at which the bodies were approaching along the normal
    float impulse;  // N s that kept the bodies apart during the step
    km_joint joint; // for KM_JOINT_BREAK
} km_event;

// A list of events. km_event may grow in later versions, so index the list with km_event_at.
typedef struct km_events {
    const void *items;
    uint32_t count, stride;
} km_events;

// One of a list's events. `index` must be below its count.
static inline const km_event *km_event_at(km_events events, uint32_t index) {
    return (const km_event *)((const char *)events.items + (size_t)index * events.stride);
}

// The events of the last step or update. They are the world's, and last until the next.
KM_API km_events km_world_get_events(const km_world *world);

// The bodies whose drawn pose may have changed: each that is awake, or has just fallen asleep.
KM_API const km_body *km_world_get_moved_bodies(const km_world *world, uint32_t *count);

#endif

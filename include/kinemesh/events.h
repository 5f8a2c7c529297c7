// What happened during the last km_world_step, or all the steps of the last km_world_update.
//
// The lists belong to the world and last until the next of those calls. Bodies may be made and
// destroyed while reading them; an event can name one that no longer exists.
#ifndef KINEMESH_EVENTS_H
#define KINEMESH_EVENTS_H

#include "joint.h"

typedef enum km_event_kind {
    KM_CONTACT_BEGIN,
    KM_CONTACT_END,  // also when either collider is changed or destroyed; it has no point
    KM_CONTACT_HIT,  // they met faster than the world's hit_speed, whether or not already touching
    KM_SENSOR_ENTER, // the sensor is first
    KM_SENSOR_EXIT,
    KM_JOINT_BREAK // it has no colliders, and its normal and impulse are of the joint's force
} km_event_kind;

typedef struct km_event {
    km_event_kind kind;
    km_body bodies[2];
    km_collider colliders[2];
    km_position point;
    km_vec3 normal; // from the first to the second
    float speed;    // m/s at which they were closing along the normal
    float impulse;  // N s that kept them apart during the step
    km_joint joint; // the one that broke
} km_event;

// Events may grow in later versions, so step through them with km_event_at.
typedef struct km_events {
    const void *items;
    uint32_t count, stride;
} km_events;

static inline const km_event *km_event_at(km_events events, uint32_t index) {
    return (const km_event *)((const char *)events.items + (size_t)index * events.stride);
}

KM_API km_events km_world_get_events(const km_world *world);

// The bodies whose drawn pose may have changed: each that is awake, or has just fallen asleep.
KM_API const km_body *km_world_get_moved_bodies(const km_world *world, uint32_t *count);

#endif

// The records behind km_vehicle and its ray-cast wheels.
#ifndef KM_DYNAMICS_RECORDS_VEHICLE_H
#define KM_DYNAMICS_RECORDS_VEHICLE_H

#include "base/dmath.h"
#include "kinemesh/vehicle.h"

enum { KM_MAX_WHEELS = 1024 };
enum {
    KM_WHEEL_SPRING,
    KM_WHEEL_BUMP_STOP,
    KM_WHEEL_LONGITUDINAL,
    KM_WHEEL_LATERAL,
    KM_WHEEL_ROWS
};

typedef struct km_wheel_record {
    uint32_t next; // the vehicle's next wheel, or KM_NONE
    km_wheel_def def;
    quat mount;                         // rotates +Y and -Z onto the wheel's up and forward
    uint32_t ground, ground_generation; // a collider, or KM_NONE
    uint32_t material;                  // of the ground's triangle
    dvec3 point;
    vec3 normal;
    float ground_distance;          // the extension at which it would touch, as the step began
    float extensions[2], angles[2]; // before the last step, and after it
    float spin;
    float impulses[KM_WHEEL_ROWS]; // from the last substep
    bool sliding;
} km_wheel_record;

typedef struct km_vehicle_record {
    uint32_t generation; // 0 while the slot is free
    uint32_t body;
    uint32_t first_wheel, wheel_count;
    km_filter filter;
} km_vehicle_record;

// The wheel's normal impulse in the last substep, in N s.
static inline float wheel_load(const km_wheel_record *wheel) {
    return wheel->impulses[KM_WHEEL_SPRING] + wheel->impulses[KM_WHEEL_BUMP_STOP];
}

// The wheel's rotation on its body, steering included.
static inline quat wheel_heading(const km_wheel_record *wheel) {
    return quat_mul(wheel->mount, km_quat_from_rotation_vector(v3(0, wheel->def.steering, 0)));
}

#endif

// Vehicles: a dynamic body on wheels that are rays. They meet every collider that their filter
// allows but for sensors, and push back on what they stand on. The world steps them.
//
// In the body's space up is +Y and forwards is -Z, unless a wheel says otherwise. A vehicle goes
// with its body.
#ifndef KINEMESH_VEHICLE_H
#define KINEMESH_VEHICLE_H

#include "joint.h"

typedef struct km_vehicle {
    uint64_t id;
} km_vehicle;

typedef struct km_wheel_def {
    uint32_t size;
    km_vec3 position;    // of its hub when it is against the bump stop, in the body's space
    km_vec3 up, forward; // in the body's space
    float radius;        // default 0.35 m
    float travel;        // how far it hangs from the bump stop; default 0.3 m
    // Default 1.5 Hz with a damping ratio of 0.5. The mass is the body's, shared equally.
    km_spring suspension;
    float grip; // its friction on default ground, and by the root of friction elsewhere; default 1

    // These three are also set by km_vehicle_control_wheel. They default to 0.
    float steering; // radians; positive turns left
    float drive;    // N m; positive drives forwards
    float brake;    // N m
} km_wheel_def;

static inline km_wheel_def km_wheel_def_default(km_vec3 position) {
    km_wheel_def def = {sizeof(km_wheel_def),     position, {0, 1, 0}, {0, 0, -1}, 0.35f, 0.3f,
                        km_spring_at(1.5f, 0.5f), 1,        0,         0,          0};
    return def;
}

typedef struct km_vehicle_def {
    uint32_t size;
    km_body body;
    const km_wheel_def *wheels; // copied
    uint32_t wheel_count;
    km_filter filter;
} km_vehicle_def;

static inline km_vehicle_def km_vehicle_def_default(km_body body, const km_wheel_def *wheels,
                                                    uint32_t wheel_count) {
    km_vehicle_def def = {sizeof(km_vehicle_def), body, wheels, wheel_count, {1, UINT32_MAX}};
    return def;
}

typedef struct km_wheel_state {
    uint32_t size;
    // Where to draw it in the body's space, interpolated as the body is. A wheel that is modelled
    // with its axle along X and rolling towards -Z is turned by this to steer and spin.
    km_vec3 position;
    km_quat rotation;
    float extension;    // metres from the bump stop
    float spin;         // rad/s; positive rolls forwards
    km_collider ground; // zero while it is in the air, when the rest is zero too
    km_position point;
    km_vec3 normal;
    float load;   // N
    bool sliding; // it wants more grip than it has
} km_wheel_state;

static inline km_wheel_state km_wheel_state_default(void) {
    km_wheel_state state = {
        sizeof(km_wheel_state), {0, 0, 0}, {0, 0, 0, 1}, 0, 0, {0}, {0, 0, 0}, {0, 0, 0}, 0, false};
    return state;
}

// `vehicle` may be NULL. Destroying one leaves its body.
KM_API km_status km_vehicle_create(km_world *world, const km_vehicle_def *def, km_vehicle *vehicle,
                                   km_error *error);
KM_API km_status km_vehicle_destroy(km_world *world, km_vehicle vehicle, km_error *error);
KM_API bool km_vehicle_exists(const km_world *world, km_vehicle vehicle);

// Zero if it is none.
KM_API km_vehicle km_body_get_vehicle(const km_world *world, km_body body);
// Fills in all that `def->size` has room for, but for the wheels: only their count.
KM_API km_status km_vehicle_get_def(const km_world *world, km_vehicle vehicle, km_vehicle_def *def,
                                    km_error *error);

// They hold until they are set again, and a change wakes the body.
KM_API km_status km_vehicle_control_wheel(km_world *world, km_vehicle vehicle, uint32_t wheel,
                                          float steering, float drive, float brake,
                                          km_error *error);

KM_API km_status km_vehicle_get_wheel_def(const km_world *world, km_vehicle vehicle, uint32_t wheel,
                                          km_wheel_def *def, km_error *error);
KM_API km_status km_vehicle_set_wheel_def(km_world *world, km_vehicle vehicle, uint32_t wheel,
                                          const km_wheel_def *def, km_error *error);
KM_API km_status km_vehicle_get_wheel_state(const km_world *world, km_vehicle vehicle,
                                            uint32_t wheel, km_wheel_state *state, km_error *error);

#endif

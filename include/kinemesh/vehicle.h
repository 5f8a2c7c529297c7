// Raycast vehicles: a dynamic body on wheels that are rays or swept cylinders. The wheels hit every
// collider that the vehicle's filter allows, except sensors, and push back on what they stand on.
// The world steps them.
//
// In the body's space up is +Y and forwards is -Z, unless a wheel says otherwise. Destroying the
// body destroys its vehicle.
#ifndef KINEMESH_VEHICLE_H
#define KINEMESH_VEHICLE_H

#include "joint.h"

typedef struct km_vehicle {
    uint64_t id;
} km_vehicle;

typedef struct km_wheel_def {
    uint32_t size;
    km_vec3 position;    // of the hub at full compression (the bump stop), in the body's space
    km_vec3 up, forward; // in the body's space
    float radius;        // default 0.35 m
    float travel;        // the suspension's length below the bump stop; default 0.3 m
    // Default 1.5 Hz with a damping ratio of 0.5. Each wheel carries an equal share of the body's
    // mass.
    km_spring suspension;
    // The tyre's friction coefficient on ground of the default friction. It scales with the square
    // root of the ground's friction. Default 1.
    float grip;

    // These three are also set by km_vehicle_control_wheel. They default to 0.
    float steering; // radians; positive turns left
    float drive;    // N m; positive drives forwards
    float brake;    // N m

    // Metres. A wheel with a width is swept as a cylinder, and rolls up a kerb. Default 0: a ray.
    float width;
} km_wheel_def;

static inline km_wheel_def km_wheel_def_default(km_vec3 position) {
    km_wheel_def def = {sizeof(km_wheel_def),     position, {0, 1, 0}, {0, 0, -1}, 0.35f, 0.3f,
                        km_spring_at(1.5f, 0.5f), 1,        0,         0,          0,     0};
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
    // The pose to draw the wheel at, in the body's space, interpolated as the body is. The rotation
    // includes steering and spin, for a model with its axle along X that rolls towards -Z.
    km_vec3 position;
    km_quat rotation;
    float extension;    // metres from the bump stop
    float spin;         // rad/s; positive rolls forwards
    km_collider ground; // zero in the air, as are the fields below
    km_position point;
    km_vec3 normal;
    float load;   // N
    bool sliding; // the tyre needs more grip than it has
    km_body ground_body;
    uint32_t material; // of the ground's triangle; see km_shape_create_with_materials
} km_wheel_state;

static inline km_wheel_state km_wheel_state_default(void) {
    km_wheel_state state = {sizeof(km_wheel_state),
                            {0, 0, 0},
                            {0, 0, 0, 1},
                            0,
                            0,
                            {0},
                            {0, 0, 0},
                            {0, 0, 0},
                            0,
                            false,
                            {0},
                            0};
    return state;
}

// `vehicle` may be NULL. Destroying a vehicle leaves its body.
KM_API km_status km_vehicle_create(km_world *world, const km_vehicle_def *def, km_vehicle *vehicle,
                                   km_error *error);
KM_API km_status km_vehicle_destroy(km_world *world, km_vehicle vehicle, km_error *error);
KM_API bool km_vehicle_exists(const km_world *world, km_vehicle vehicle);

// The body's vehicle, or zero if it has none.
KM_API km_vehicle km_body_get_vehicle(const km_world *world, km_body body);
// Reads the vehicle's settings into `def`, which must start from its defaults. For the wheels, only
// `wheel_count` is filled in.
KM_API km_status km_vehicle_get_def(const km_world *world, km_vehicle vehicle, km_vehicle_def *def,
                                    km_error *error);

// Sets a wheel's steering in radians, and its drive and brake torques in N m. They hold until they
// are set again, and a change wakes the body.
KM_API km_status km_vehicle_control_wheel(km_world *world, km_vehicle vehicle, uint32_t wheel,
                                          float steering, float drive, float brake,
                                          km_error *error);

// Read or replace a wheel's settings, and read its state. Wheels count from 0, and each struct must
// start from its defaults.
KM_API km_status km_vehicle_get_wheel_def(const km_world *world, km_vehicle vehicle, uint32_t wheel,
                                          km_wheel_def *def, km_error *error);
KM_API km_status km_vehicle_set_wheel_def(km_world *world, km_vehicle vehicle, uint32_t wheel,
                                          const km_wheel_def *def, km_error *error);
KM_API km_status km_vehicle_get_wheel_state(const km_world *world, km_vehicle vehicle,
                                            uint32_t wheel, km_wheel_state *state, km_error *error);

#endif

// Vehicles. A wheel's definition goes through `io`, in the order of this list.
#include "glue.h"

enum {
    POSITION,
    UP = 3,
    FORWARD = 6,
    SUSPENSION = 9,
    RADIUS = 12,
    TRAVEL,
    GRIP,
    STEERING,
    DRIVE,
    BRAKE
};

static km_wheel_def wheel_in(void) {
    return (km_wheel_def){sizeof(km_wheel_def),       vector_at(io + POSITION), vector_at(io + UP),
                          vector_at(io + FORWARD),    (float)io[RADIUS],        (float)io[TRAVEL],
                          spring_at(io + SUSPENSION), (float)io[GRIP],          (float)io[STEERING],
                          (float)io[DRIVE],           (float)io[BRAKE]};
}

// The wheels of the vehicle that is to be made next.
static km_wheel_def *staged;

EXPORT bool stageWheels(uint32_t count) {
    return (staged = scratch(count, sizeof(km_wheel_def))) != NULL;
}
EXPORT void stageWheel(uint32_t index) { staged[index] = wheel_in(); }

EXPORT km_status vehicleCreate(km_world *world, slot s, slot body, uint32_t wheel_count,
                               uint32_t groups, uint32_t collides_with) {
    km_vehicle_def def = {sizeof(def), body_at(body), staged, wheel_count, {groups, collides_with}};
    km_vehicle vehicle = {0};
    km_status status = km_vehicle_create(world, &def, &vehicle, &error);
    handles[s] = vehicle.id;
    return status;
}

EXPORT void vehicleDestroy(km_world *world, slot s) {
    km_vehicle_destroy(world, (km_vehicle){handles[s]}, NULL);
}

EXPORT km_status wheelWrite(km_world *world, slot s, uint32_t wheel) {
    km_wheel_def def = wheel_in();
    return km_vehicle_set_wheel_def(world, (km_vehicle){handles[s]}, wheel, &def, &error);
}

// Out: its pose on the body, point, normal, extension, spin, load and sliding. Returns its ground.
EXPORT slot wheelState(const km_world *world, slot s, uint32_t wheel) {
    km_wheel_state state = km_wheel_state_default();
    km_vehicle_get_wheel_state(world, (km_vehicle){handles[s]}, wheel, &state, NULL);
    double *at = put_pose(
        io, (km_pose){{state.position.x, state.position.y, state.position.z}, state.rotation});
    at = put_vector(put_position(at, state.point), state.normal);
    *put_vector(at, (km_vec3){state.extension, state.spin, state.load}) = state.sliding;
    return slot_of(km_collider_get_user(world, state.ground));
}

// Out: its definition.
EXPORT void wheelRead(const km_world *world, slot s, uint32_t wheel) {
    km_wheel_def def = {.size = sizeof(def)};
    km_vehicle_get_wheel_def(world, (km_vehicle){handles[s]}, wheel, &def, NULL);
    double *at = put_vector(put_vector(put_vector(io, def.position), def.up), def.forward);
    at = put_vector(put_spring(at, def.suspension), (km_vec3){def.radius, def.travel, def.grip});
    put_vector(at, (km_vec3){def.steering, def.drive, def.brake});
}

// Out: its wheel count and its filter.
EXPORT void vehicleRead(const km_world *world, double key) {
    km_vehicle_def def = {.size = sizeof(def)};
    km_vehicle_get_def(world, (km_vehicle){(uint64_t)key}, &def, NULL);
    put_position(io, (km_position){def.wheel_count, def.filter.groups, def.filter.collides_with});
}

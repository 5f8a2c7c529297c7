// The API for creating, controlling and reading ray-cast vehicles.
#include "dynamics/objects/vehicle.h"
#include "dynamics/objects/body.h"
#include "dynamics/objects/joint_def.h"
#include "dynamics/objects/sleep.h"

static km_status find_vehicle(const km_world *world, km_vehicle handle, km_vehicle_record **vehicle,
                              km_error *error) {
    KM_REQUIRE(world, "world", error);
    uint32_t index = handle_index(handle.id);
    *vehicle = index < world->vehicles.count ? &world->vehicles.items[index] : NULL;
    if (!*vehicle || (*vehicle)->generation == 0 ||
        handle_make(world->handles, index, (*vehicle)->generation) != handle.id)
        return KM_FAIL(error, KM_INVALID_HANDLE,
                       "vehicle: the handle is zero, destroyed, or from another world");
    return KM_OK;
}

bool km_vehicle_exists(const km_world *world, km_vehicle handle) {
    km_vehicle_record *vehicle;
    return find_vehicle(world, handle, &vehicle, NULL) == KM_OK;
}

km_vehicle km_body_get_vehicle(const km_world *world, km_body handle) {
    km_body_record *body;
    if (km_find_body(world, handle, &body, NULL) != KM_OK || body->vehicle == KM_NONE)
        return (km_vehicle){0};
    return (km_vehicle){handle_make(world->handles, body->vehicle,
                                    world->vehicles.items[body->vehicle].generation)};
}

km_status km_vehicle_get_def(const km_world *world, km_vehicle handle, km_vehicle_def *given,
                             km_error *error) {
    km_vehicle_record *vehicle;
    KM_TRY(find_vehicle(world, handle, &vehicle, error));
    km_vehicle_def def = {sizeof(def), body_handle(world, vehicle->body), NULL,
                          vehicle->wheel_count, vehicle->filter};
    return km_write_def(&def, given, "vehicle", error);
}

static km_status find_wheel(const km_world *world, km_vehicle handle, uint32_t number,
                            km_wheel_record **wheel, km_error *error) {
    km_vehicle_record *vehicle;
    KM_TRY(find_vehicle(world, handle, &vehicle, error));
    if (number >= vehicle->wheel_count)
        return KM_INVALID(error, "vehicle: there is no wheel %u; it has %u", number,
                          vehicle->wheel_count);
    for (*wheel = &world->wheels.items[vehicle->first_wheel]; number > 0; number--)
        *wheel = &world->wheels.items[(*wheel)->next];
    return KM_OK;
}

km_status km_check_wheel(const km_wheel_def *def, quat *mount, km_error *error) {
    KM_TRY(km_check_vector(def->position, KM_MAX_SIZE, "position", error));
    KM_TRY(km_check_vector(def->up, KM_MAX_SIZE, "up", error));
    KM_TRY(km_check_vector(def->forward, KM_MAX_SIZE, "forward", error));
    KM_TRY(km_check_range(def->radius, KM_MIN_SIZE, KM_MAX_SIZE, "radius", error));
    if (def->width != 0)
        KM_TRY(km_check_range(def->width, KM_MIN_SIZE, KM_MAX_SIZE, "width", error));
    KM_TRY(km_check_range(def->travel, 0, KM_MAX_SIZE, "travel", error));
    KM_TRY(km_check_spring(def->suspension, error));
    KM_TRY(km_check_range(def->grip, 0, KM_MAX_COEFFICIENT, "grip", error));
    KM_TRY(km_check_range(def->steering, -1000, 1000, "steering", error));
    KM_TRY(km_check_range(def->drive, -KM_MAX_MASS, KM_MAX_MASS, "drive", error));
    KM_TRY(km_check_range(def->brake, 0, INFINITY, "brake", error));
    mat3 axes = {v3_normalize_or(v3_cross(def->forward, def->up), VEC3_ZERO),
                 v3_normalize_or(def->up, VEC3_ZERO), VEC3_ZERO};
    axes.z = v3_cross(axes.x, axes.y);
    *mount = km_quat_from_mat3(axes);
    return v3_length_sq(axes.z) > 0.5f
               ? KM_OK
               : KM_INVALID(error, "up and forward must be two different directions");
}

static km_status read_wheel(km_wheel_record *wheel, const void *given, uint32_t number,
                            km_error *error) {
    km_wheel_def def = km_wheel_def_default(VEC3_ZERO);
    quat mount;
    if (km_read_def(&def, given, "definition", error) != KM_OK ||
        km_check_wheel(&def, &mount, error) != KM_OK) {
        km_add_context(error, "vehicle: wheel %u", number);
        return KM_INVALID_ARGUMENT;
    }
    wheel->def = def;
    wheel->mount = mount;
    return KM_OK;
}

km_status km_vehicle_create(km_world *world, const km_vehicle_def *given, km_vehicle *handle,
                            km_error *error) {
    km_vehicle_def def = km_vehicle_def_default((km_body){0}, NULL, 0);
    km_body_record *body;
    km_wheel_record wheel = {.next = KM_NONE, .ground = KM_NONE};
    KM_TRY(km_read_def(&def, given, "vehicle", error));
    KM_TRY(km_find_body(world, def.body, &body, error));
    KM_TRY(km_check_range(def.wheel_count, 1, KM_MAX_WHEELS, "vehicle: wheel_count", error));
    KM_REQUIRE(def.wheels, "vehicle: wheels", error);
    if (body->type != KM_DYNAMIC || body->vehicle != KM_NONE)
        return KM_INVALID(error, "vehicle: its body must be dynamic, and not already a vehicle");
    for (uint32_t i = 0; i < def.wheel_count; i++)
        KM_TRY(read_wheel(&wheel, def_at(def.wheels, i), i, error));
    if (!KM_SLOTS_RESERVE(&world->allocator, world->vehicles, 1) ||
        !KM_SLOTS_RESERVE(&world->allocator, world->wheels, def.wheel_count))
        return KM_NO_MEMORY(error, "vehicle");

    for (uint32_t i = def.wheel_count; i-- > 0;) {
        read_wheel(&wheel, def_at(def.wheels, i), i, NULL);
        wheel.extensions[0] = wheel.extensions[1] = wheel.def.travel;
        uint32_t index = KM_SLOT_ACQUIRE(world->wheels);
        world->wheels.items[index] = wheel;
        wheel.next = index;
    }
    body->vehicle = KM_SLOT_ACQUIRE(world->vehicles);
    world->vehicles.items[body->vehicle] =
        (km_vehicle_record){handle_next_generation(&world->handles), body_index(world, body),
                            wheel.next, def.wheel_count, def.filter};
    km_wake(world, body);
    if (handle)
        *handle = km_body_get_vehicle(world, def.body);
    return KM_OK;
}

void km_free_vehicle(km_world *world, km_body_record *body) {
    if (body->vehicle == KM_NONE)
        return;
    km_vehicle_record *vehicle = &world->vehicles.items[body->vehicle];
    KM_EACH_WHEEL (index, world, vehicle)
        KM_SLOT_RELEASE(world->wheels, index);
    vehicle->generation = 0;
    KM_SLOT_RELEASE(world->vehicles, body->vehicle);
    body->vehicle = KM_NONE;
    km_wake(world, body);
}

km_status km_vehicle_destroy(km_world *world, km_vehicle handle, km_error *error) {
    km_vehicle_record *vehicle;
    KM_TRY(find_vehicle(world, handle, &vehicle, error));
    km_free_vehicle(world, world_body(world, vehicle->body));
    return KM_OK;
}

km_status km_vehicle_get_wheel_def(const km_world *world, km_vehicle handle, uint32_t number,
                                   km_wheel_def *def, km_error *error) {
    km_wheel_record *wheel;
    KM_TRY(find_wheel(world, handle, number, &wheel, error));
    return km_write_def(&wheel->def, def, "wheel", error);
}

km_status km_vehicle_set_wheel_def(km_world *world, km_vehicle handle, uint32_t number,
                                   const km_wheel_def *def, km_error *error) {
    km_wheel_record *wheel;
    KM_TRY(find_wheel(world, handle, number, &wheel, error));
    KM_TRY(read_wheel(wheel, def, number, error));
    km_wake(world, world_body(world, world->vehicles.items[handle_index(handle.id)].body));
    return KM_OK;
}

km_status km_vehicle_control_wheel(km_world *world, km_vehicle handle, uint32_t number,
                                   float steering, float drive, float brake, km_error *error) {
    km_wheel_record *wheel;
    KM_TRY(find_wheel(world, handle, number, &wheel, error));
    km_wheel_def def = wheel->def;
    if (def.steering == steering && def.drive == drive && def.brake == brake)
        return KM_OK;
    def.steering = steering;
    def.drive = drive;
    def.brake = brake;
    return km_vehicle_set_wheel_def(world, handle, number, &def, error);
}

km_status km_vehicle_get_wheel_state(const km_world *world, km_vehicle handle, uint32_t number,
                                     km_wheel_state *given, km_error *error) {
    km_wheel_record *wheel;
    KM_TRY(find_wheel(world, handle, number, &wheel, error));
    float blend = world->interpolating ? (float)(world->unspent_time / world->time_step) : 1;
    km_wheel_state state = km_wheel_state_default();
    state.extension = wheel->extensions[0] + (wheel->extensions[1] - wheel->extensions[0]) * blend;
    float angle = wheel->angles[0] + (wheel->angles[1] - wheel->angles[0]) * blend;
    state.position =
        v3_add(wheel->def.position, quat_rotate(wheel->mount, v3(0, -state.extension, 0)));
    state.rotation = quat_mul(wheel_heading(wheel), km_quat_from_rotation_vector(v3(-angle, 0, 0)));
    state.spin = wheel->spin;
    float load = wheel_load(wheel) / world->solver.substep;
    if (km_wheel_ground(world, wheel) && load > 0) {
        state.ground = collider_handle(world, wheel->ground);
        state.ground_body = km_collider_get_body(world, state.ground);
        state.material = wheel->material;
        state.point = wheel->point;
        state.normal = wheel->normal;
        state.load = load;
        state.sliding = wheel->sliding;
    }
    return km_write_def(&state, given, "wheel: state", error);
}

km_body_record *km_wheel_ground(const km_world *world, const km_wheel_record *wheel) {
    if (wheel->ground == KM_NONE ||
        world_collider(world, wheel->ground)->generation != wheel->ground_generation)
        return NULL;
    return world_body(world, world_collider(world, wheel->ground)->body);
}

// Fuzzes sequences of API calls, with numbers of every kind and handles that may be stale. A call
// that is refused must change nothing, and every state that is reached must survive saving and
// restoring.
#include "base/hash.h"
#include "fuzz.h"

enum { SLOTS = 8 };

typedef struct fuzz_state {
    fuzz_input t;
    km_world *world;
    km_player *player;
    km_shape *shapes[SLOTS];
    km_body bodies[SLOTS];
    km_joint joints[SLOTS];
    km_snapshot *kept, *scratch;
} fuzz_state;

static km_body take_body(fuzz_state *s) { return s->bodies[take(&s->t, SLOTS)]; }

static km_position take_position(fuzz_state *s) {
    km_vec3 v = take_vector(&s->t);
    return (km_position){v.x, v.y, v.z};
}

static km_pose take_pose(fuzz_state *s) {
    km_position position = take_position(s);
    km_vec3 axis = take_vector(&s->t);
    return (km_pose){position, {axis.x, axis.y, axis.z, 1}};
}

static km_status make_shape(fuzz_state *s, km_shape **shape) {
    km_vec3 points[6], v = take_vector(&s->t);
    uint8_t blocks[8];
    km_shape_kind kind = take(&s->t, KM_SHAPE_VOXELS + 2);
    for (int i = 0; i < 6; i++)
        points[i] = kind >= KM_SHAPE_HULL && kind <= KM_SHAPE_HEIGHTFIELD ? take_vector(&s->t) : v;
    km_geometry geometry = {sizeof(geometry), points, 6, .topology = KM_TRIANGLE_STRIP};
    km_heightfield_def field = {sizeof(field), &points[0].x, 4, 4, v.x, v.y, v.z};
    km_voxels_def voxels = {sizeof(voxels), {2, 2, 2}, memset(blocks, 1, sizeof(blocks)), {0}};
    switch (kind) {
    case KM_SHAPE_SPHERE:
        return km_shape_create_sphere(NULL, v.x, shape, &error);
    case KM_SHAPE_CAPSULE:
        return km_shape_create_capsule(NULL, v.x, v.y, shape, &error);
    case KM_SHAPE_BOX:
        return km_shape_create_box(NULL, v, shape, &error);
    case KM_SHAPE_CYLINDER:
        return km_shape_create_cylinder(NULL, v.x, v.y, shape, &error);
    case KM_SHAPE_CONE:
        return km_shape_create_cone(NULL, v.x, v.y, shape, &error);
    case KM_SHAPE_HULL:
        return km_shape_create_hull(NULL, &geometry, shape, &error);
    case KM_SHAPE_MESH:
        return km_shape_create_mesh(NULL, &geometry, v.x, shape, &error);
    case KM_SHAPE_HEIGHTFIELD:
        return km_shape_create_heightfield(NULL, &field, shape, &error);
    case KM_SHAPE_PLANE:
        return km_shape_create_plane(NULL, shape, &error);
    case KM_SHAPE_VOXELS:
        return km_shape_create_voxels(NULL, &voxels, shape, &error);
    default:
        return km_shape_create_scaled(s->shapes[take(&s->t, SLOTS)], v.x, shape, &error);
    }
}

static km_collider_def take_collider(fuzz_state *s) {
    km_collider_def def = km_collider_def_default(s->shapes[take(&s->t, SLOTS)]);
    float *const numbers[] = {&def.offset.x,
                              &def.offset.y,
                              &def.rotation.z,
                              &def.density,
                              &def.material.friction,
                              &def.material.restitution,
                              &def.material.rolling_resistance,
                              &def.material.static_friction};
    for (uint32_t bits = take(&s->t, 256), i = 0; i < 8; i++)
        *numbers[i] = bits >> i & 1 ? take_number(&s->t) : *numbers[i];
    def.sensor = take(&s->t, 8) == 1;
    const uint32_t effect = take(&s->t, 12);
    if (effect >= 1 && effect <= 3) {
        km_vec3 *const vectors[] = {&def.surface_velocity, &def.one_way, &def.flow};
        *vectors[effect - 1] = take_vector(&s->t);
    }
    def.fluid_density = effect == 3 ? take_number(&s->t) : 0;
    def.has_inside = effect % 2;
    return def;
}

static km_status add_body(fuzz_state *s) {
    km_collider_def collider = take_collider(s);
    km_body_def def = km_body_def_default();
    def.type = KM_DYNAMIC - take(&s->t, 3);
    def.pose = take_pose(s);
    def.mass = take_number(&s->t);
    def.colliders = &collider;
    def.collider_count = 1;
    return km_body_create(s->world, &def, &s->bodies[take(&s->t, SLOTS)], &error);
}

static km_status change_body(fuzz_state *s) {
    km_world *w = s->world;
    km_body body = take_body(s);
    km_pose pose = take_pose(s);
    km_vec3 v = take_vector(&s->t), u = {pose.rotation.x, pose.rotation.y, pose.rotation.z};
    switch (take(&s->t, 17)) {
    case 0:
        return km_body_set_velocity(w, body, (km_velocity){v, u}, &error);
    case 1:
        return km_body_set_pose(w, body, pose, &error);
    case 2:
        return km_body_move_to(w, body, pose, &error);
    case 3:
        return km_body_apply_force(w, body, v, &pose.position, &error);
    case 4:
        return km_body_apply_impulse(w, body, v, &pose.position, &error);
    case 5:
        return km_body_set_type(w, body, take(&s->t, 4), &error);
    case 6:
        return km_body_set_damping(w, body, (km_damping){v.x, v.y}, &error);
    case 7:
        return km_body_set_gravity_scale(w, body, v.x, &error);
    case 8:
        return km_body_set_locks(w, body, take(&s->t, 70), &error);
    case 9:
        return km_body_set_bullet(w, body, v.x > 0, &error);
    case 10:
        return km_body_set_pair_collides(w, body, take_body(s), v.x > 0, &error);
    case 11:
        return km_body_set_mass(w, body, &(km_mass){take_number(&s->t), u, v, {0, 0, 0, 1}},
                                &error);
    case 12:
        return km_world_set_gravity(w, v, &error);
    case 13:
        return km_body_set_enabled(w, body, v.x > 0, &error);
    case 14:
        return km_body_set_sleep_threshold(w, body, (km_sleep_threshold){v.x, v.y}, &error);
    case 15: {
        const km_explosion explosion = km_explosion_default(pose.position, v.x, v.y);
        return km_world_explode(w, &explosion, &error);
    }
    default:
        return km_body_destroy(w, body, &error);
    }
}

static km_status change_collider(fuzz_state *s) {
    km_body body = take_body(s);
    km_collider first = km_body_get_first_collider(s->world, body);
    km_collider_def def = take_collider(s);
    uint32_t choice = take(&s->t, 4);
    if (choice == 3)
        return km_voxels_set_block(def.shape, (km_cell){0, 1, (int32_t)take(&s->t, 3)}, def.sensor,
                                   &error);
    if (choice == 2)
        return km_collider_destroy(s->world, first, &error);
    return choice ? km_collider_set_def(s->world, first, &def, &error)
                  : km_collider_create(s->world, body, &def, NULL, &error);
}

static km_spring take_spring(fuzz_state *s) {
    km_vec3 v = take_vector(&s->t);
    return (km_spring){v.x, v.y, v.z > 0};
}

static km_status change_joint(fuzz_state *s) {
    km_joint *joint = &s->joints[take(&s->t, SLOTS)];
    km_body a = take_body(s), b = take_body(s);
    km_joint_kind kind = take(&s->t, 8);
    km_position point = take_position(s);
    km_joint_def def = km_joint_def_default(kind, a, b, point);
    km_axis axis = take(&s->t, KM_AXIS_COUNT);
    km_vec3 v = take_vector(&s->t);
    switch (take(&s->t, 6)) {
    case 0:
        return km_joint_create(s->world, &def, joint, &error);
    case 1:
        def.axes[axis] = (km_joint_axis){v.x, v.y, take_spring(s), def.axes[axis].motor};
        def.break_force = v.z;
        return km_joint_create(s->world, &def, joint, &error);
    case 2:
        return km_joint_set_motor(s->world, *joint, axis,
                                  (km_motor){v.x, 0, v.y, v.z, take_spring(s)}, &error);
    case 3:
        return km_joint_set_target(s->world, *joint, point, &error);
    case 4:
        return km_joint_set_def(s->world, *joint, &def, &error);
    default:
        return km_joint_destroy(s->world, *joint, &error);
    }
}

static km_status change_vehicle(fuzz_state *s) {
    km_body body = take_body(s);
    km_vehicle vehicle = km_body_get_vehicle(s->world, body);
    km_vec3 v = take_vector(&s->t);
    if (vehicle.id)
        return take(&s->t, 4)
                   ? km_vehicle_control_wheel(s->world, vehicle, 0, v.x, v.y, v.z, &error)
                   : km_vehicle_destroy(s->world, vehicle, &error);
    km_wheel_def wheel = km_wheel_def_default(take_vector(&s->t));
    wheel.radius = v.x;
    wheel.travel = v.y;
    wheel.grip = v.z;
    wheel.width = take_number(&s->t);
    wheel.suspension = take_spring(s);
    km_vehicle_def def = km_vehicle_def_default(body, &wheel, 1);
    return km_vehicle_create(s->world, &def, NULL, &error);
}

static km_status control_player(fuzz_state *s) {
    km_vec3 v = take_vector(&s->t);
    switch (take(&s->t, 7)) {
    case 0:
        return km_player_move(s->player, v, take_number(&s->t) / 32, &error);
    case 1:
        return km_player_set_position(s->player, (km_position){v.x, v.y, v.z}, &error);
    case 2:
        return km_player_set_momentum(s->player, v, &error);
    case 3:
        return km_player_jump(s->player, v.x, &error);
    case 4:
        return km_player_set_up(s->player, v, &error);
    case 5:
        return km_player_drop_through(s->player, &error);
    default:
        return km_player_set_crouching(s->player, v.x > 0, &error);
    }
}

static km_status run_query(fuzz_state *s) {
    km_query query = km_query_default(NULL, s->world);
    km_pose pose = take_pose(s);
    km_ray ray = km_ray_default(pose.position, take_vector(&s->t));
    const km_shape *shape = s->shapes[take(&s->t, SLOTS)];
    km_hit hits[2];
    uint32_t count;
    switch (take(&s->t, 4)) {
    case 0:
        return km_query_all_hits(&query, &ray, 1, hits, 2, &count, &error);
    case 1:
        return km_query_sweep(&query, shape, pose.rotation, &ray, hits, &error);
    case 2:
        return km_query_overlaps(&query, shape, pose, hits, 2, &count, &error);
    default:
        return km_query_closest_point(&query, pose.position, ray.direction.x, hits, &error);
    }
}

static km_status replace_shape(fuzz_state *s) {
    km_shape *shape, **slot = &s->shapes[take(&s->t, SLOTS)];
    km_status status = make_shape(s, &shape);
    if (status == KM_OK) {
        km_shape_release(*slot);
        *slot = shape;
    }
    return status;
}

static km_status take_steps(fuzz_state *s) {
    for (uint32_t steps = 1 + take(&s->t, 4) * 3; steps > 0; steps--)
        MUST(km_world_step(s->world, &error) == KM_OK);
    check_world(s->world);
    return KM_OK;
}

static km_status update(fuzz_state *s) {
    return km_world_update(s->world, take_number(&s->t) / 32, &error);
}

static km_snapshot_def snapshot_def_of(fuzz_state *s) {
    return (km_snapshot_def){sizeof(km_snapshot_def), s->world, NULL, &s->player, 1, NULL, 0};
}

static uint64_t state_hash(fuzz_state *s) {
    km_snapshot_def parts = snapshot_def_of(s);
    size_t size;
    MUST(km_snapshot_save(s->scratch, &parts, &error) == KM_OK);
    const void *bytes = km_snapshot_get_bytes(s->scratch, &size);
    return hash_bytes(1, bytes, size);
}

static km_status save_or_restore(fuzz_state *s) {
    km_snapshot_def parts = snapshot_def_of(s);
    uint32_t choice = take(&s->t, 3);
    if (choice < 2)
        return choice ? km_snapshot_restore(s->kept, &parts, &error)
                      : km_snapshot_save(s->kept, &parts, &error);
    uint64_t before = state_hash(s);
    size_t size;
    const void *bytes = km_snapshot_get_bytes(s->scratch, &size);
    MUST(km_snapshot_set_bytes(s->kept, bytes, size, &error) == KM_OK);
    MUST(km_world_step(s->world, &error) == KM_OK);
    uint64_t after = state_hash(s);
    MUST(km_snapshot_restore(s->kept, &parts, &error) == KM_OK && state_hash(s) == before);
    MUST(km_world_step(s->world, &error) == KM_OK && state_hash(s) == after);
    return KM_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static km_status (*const calls[])(fuzz_state *) = {
        add_body,       take_steps, change_body,   change_collider, change_joint,   change_vehicle,
        control_player, run_query,  replace_shape, update,          save_or_restore};
    fuzz_state s = {.t = {data, data + size}};
    km_world_def def = km_world_def_default();
    def.handle_tag = 1;
    MUST(!km_world_create(&def, &s.world, &error) && !km_snapshot_create(NULL, &s.kept, &error) &&
         !km_snapshot_create(NULL, &s.scratch, &error));
    km_player_def player = km_player_def_default(NULL, s.world);
    const uint32_t kind = take(&s.t, 3);
    player.pushes = kind == 1;
    player.physical = kind == 2;
    MUST(!km_player_create(&player, &s.player, &error));
    MUST(!km_shape_create_box(NULL, (km_vec3){1, 0.5f, 2}, &s.shapes[0], &error) &&
         !km_shape_create_plane(NULL, &s.shapes[1], &error));
    while (s.t.at < s.t.end) {
        uint64_t before = state_hash(&s);
        if (calls[take(&s.t, sizeof(calls) / sizeof(calls[0]))](&s) != KM_OK)
            MUST(error.message[0] && state_hash(&s) == before);
    }
    km_player_destroy(s.player);
    km_world_destroy(s.world);
    km_snapshot_destroy(s.kept);
    km_snapshot_destroy(s.scratch);
    for (int i = 0; i < SLOTS; i++)
        km_shape_release(s.shapes[i]);
    return 0;
}

// The exported equivalents of the core's inline functions.
#include "kinemesh/ffi.h"

#include "base/init.h"

km_status km_channel_def_init(km_channel_def *result, size_t size, km_object object,
                              km_channel_path path) {
    return INIT_DEF(km_channel_def, km_channel_def_default(object, path));
}

km_status km_animation_state_init(km_animation_state *result, size_t size) {
    return INIT_DEF(km_animation_state, km_animation_state_default());
}

km_status km_gravity_field_init(km_gravity_field *result, size_t size) {
    return INIT(km_gravity_field, km_gravity_field_default());
}

km_status km_collider_def_init(km_collider_def *result, size_t size, km_shape *shape) {
    return INIT_DEF(km_collider_def, km_collider_def_default(shape));
}

km_status km_triangle_materials_init(km_triangle_materials *result, size_t size) {
    return INIT_DEF(km_triangle_materials, km_triangle_materials_default());
}

km_status km_body_def_init(km_body_def *result, size_t size) {
    return INIT_DEF(km_body_def, km_body_def_default());
}

km_status km_body_contact_init(km_body_contact *result, size_t size) {
    return INIT_DEF(km_body_contact, km_body_contact_default());
}

km_status km_explosion_init(km_explosion *result, size_t size, km_position position, float radius,
                            float impulse) {
    return INIT_DEF(km_explosion, km_explosion_default(position, radius, impulse));
}

km_status km_spring_at_init(km_spring *result, size_t size, float hertz, float damping_ratio) {
    return INIT(km_spring, km_spring_at(hertz, damping_ratio));
}

km_status km_motor_at_speed_init(km_motor *result, size_t size, float speed) {
    return INIT(km_motor, km_motor_at_speed(speed));
}

km_status km_motor_to_position_init(km_motor *result, size_t size, float position) {
    return INIT(km_motor, km_motor_to_position(position));
}

km_status km_joint_def_init(km_joint_def *result, size_t size, km_joint_kind kind, km_body a,
                            km_body b, km_position anchor) {
    return INIT_DEF(km_joint_def, km_joint_def_default(kind, a, b, anchor));
}

km_status km_joint_state_init(km_joint_state *result, size_t size) {
    return INIT_DEF(km_joint_state, km_joint_state_default());
}

km_status km_type_def_init(km_type_def *result, size_t size, const char *name) {
    return INIT_DEF(km_type_def, km_type_def_default(name));
}

km_status km_spawn_def_init(km_spawn_def *result, size_t size, const char *type) {
    return INIT_DEF(km_spawn_def, km_spawn_def_default(type));
}

km_status km_player_def_init(km_player_def *result, size_t size, km_scene *scene, km_world *world) {
    return INIT_DEF(km_player_def, km_player_def_default(scene, world));
}

km_status km_player_state_init(km_player_state *result, size_t size) {
    return INIT_DEF(km_player_state, km_player_state_default());
}

km_status km_player_touch_init(km_player_touch *result, size_t size) {
    return INIT_DEF(km_player_touch, km_player_touch_default());
}

km_status km_profile_init(km_profile *result, size_t size) {
    return INIT_DEF(km_profile, km_profile_default());
}

km_status km_query_init(km_query *result, size_t size, size_t hit_size, const km_scene *scene,
                        const km_world *world) {
    km_query query = km_query_default(scene, world);
    query.hit_size = (uint32_t)hit_size;
    return hit_size > 0 && hit_size <= sizeof(km_hit) ? INIT_DEF(km_query, query)
                                                      : KM_INVALID_ARGUMENT;
}

km_status km_ray_init(km_ray *result, size_t size, km_position origin, km_vec3 direction) {
    return INIT(km_ray, km_ray_default(origin, direction));
}

km_status km_ragdoll_state_init(km_ragdoll_state *result, size_t size) {
    return INIT_DEF(km_ragdoll_state, km_ragdoll_state_default());
}

km_status km_mesh_def_init(km_mesh_def *result, size_t size, const km_geometry *parts,
                           uint32_t part_count) {
    return INIT_DEF(km_mesh_def, km_mesh_def_default(parts, part_count));
}

km_status km_object_def_init(km_object_def *result, size_t size) {
    return INIT_DEF(km_object_def, km_object_def_default());
}

km_status km_bodies_def_init(km_bodies_def *result, size_t size) {
    return INIT_DEF(km_bodies_def, km_bodies_def_default());
}

km_status km_geometry_init(km_geometry *result, size_t size) {
    return INIT_DEF(km_geometry, km_geometry_default());
}

km_status km_heightfield_def_init(km_heightfield_def *result, size_t size) {
    return INIT_DEF(km_heightfield_def, km_heightfield_def_default());
}

km_status km_decompose_def_init(km_decompose_def *result, size_t size,
                                const km_geometry *geometry) {
    return INIT_DEF(km_decompose_def, km_decompose_def_default(geometry));
}

km_status km_skin_def_init(km_skin_def *result, size_t size, const km_object *bones,
                           uint32_t bone_count) {
    return INIT_DEF(km_skin_def, km_skin_def_default(bones, bone_count));
}

km_status km_snapshot_def_init(km_snapshot_def *result, size_t size, km_scene *scene,
                               km_world *world) {
    return INIT_DEF(km_snapshot_def, km_snapshot_def_default(scene, world));
}

km_status km_value_number_init(km_value *result, size_t size, const char *key, double number) {
    return INIT(km_value, km_value_number(key, number));
}

km_status km_value_string_init(km_value *result, size_t size, const char *key, const char *string) {
    return INIT(km_value, km_value_string(key, string));
}

km_status km_value_array_init(km_value *result, size_t size, const char *key, const km_value *items,
                              uint32_t count) {
    return INIT(km_value, km_value_array(key, items, count));
}

km_status km_value_object_init(km_value *result, size_t size, const char *key,
                               const km_value *items, uint32_t count) {
    return INIT(km_value, km_value_object(key, items, count));
}

km_status km_wheel_def_init(km_wheel_def *result, size_t size, km_vec3 position) {
    return INIT_DEF(km_wheel_def, km_wheel_def_default(position));
}

km_status km_vehicle_def_init(km_vehicle_def *result, size_t size, km_body body,
                              const km_wheel_def *wheels, uint32_t wheel_count) {
    return INIT_DEF(km_vehicle_def, km_vehicle_def_default(body, wheels, wheel_count));
}

km_status km_wheel_state_init(km_wheel_state *result, size_t size) {
    return INIT_DEF(km_wheel_state, km_wheel_state_default());
}

km_status km_voxels_def_init(km_voxels_def *result, size_t size, km_cell cells) {
    return INIT_DEF(km_voxels_def, km_voxels_def_default(cells));
}

km_status km_world_def_init(km_world_def *result, size_t size) {
    return INIT_DEF(km_world_def, km_world_def_default());
}

km_status km_event_get(km_event *result, size_t size, km_events events, uint32_t index) {
    if (!result || index >= events.count || size > events.stride)
        return KM_INVALID_ARGUMENT;
    memcpy(result, km_event_at(events, index), size);
    return KM_OK;
}

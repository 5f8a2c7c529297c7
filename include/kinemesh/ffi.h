// The other headers' inline functions as exported ones, for languages that call C without compiling
// it. docs/other-languages.md has an example.
#ifndef KINEMESH_FFI_H
#define KINEMESH_FFI_H

#include "kinemesh.h"

// Each writes what the inline function of nearly its name gives, and takes the same arguments after
// the first two. `size` is that of the caller's own struct, and no more is written. One that starts
// with a `size` field may stop after any field, and the rest then have their defaults. They return
// KM_INVALID_ARGUMENT, and write nothing, for NULL or for a size that the library's struct cannot
// have.
KM_API km_status km_channel_def_init(km_channel_def *result, size_t size, km_object object,
                                     km_channel_path path);
KM_API km_status km_animation_state_init(km_animation_state *result, size_t size);
KM_API km_status km_gravity_field_init(km_gravity_field *result, size_t size);
KM_API km_status km_collider_def_init(km_collider_def *result, size_t size, km_shape *shape);
KM_API km_status km_triangle_materials_init(km_triangle_materials *result, size_t size);
KM_API km_status km_body_def_init(km_body_def *result, size_t size);
KM_API km_status km_body_contact_init(km_body_contact *result, size_t size);
KM_API km_status km_explosion_init(km_explosion *result, size_t size, km_position position,
                                   float radius, float impulse);
KM_API km_status km_spring_at_init(km_spring *result, size_t size, float hertz,
                                   float damping_ratio);
KM_API km_status km_motor_at_speed_init(km_motor *result, size_t size, float speed);
KM_API km_status km_motor_to_position_init(km_motor *result, size_t size, float position);
KM_API km_status km_joint_def_init(km_joint_def *result, size_t size, km_joint_kind kind, km_body a,
                                   km_body b, km_position anchor);
KM_API km_status km_joint_state_init(km_joint_state *result, size_t size);
KM_API km_status km_type_def_init(km_type_def *result, size_t size, const char *name);
KM_API km_status km_spawn_def_init(km_spawn_def *result, size_t size, const char *type);
KM_API km_status km_player_def_init(km_player_def *result, size_t size, km_scene *scene,
                                    km_world *world);
KM_API km_status km_player_state_init(km_player_state *result, size_t size);
KM_API km_status km_player_touch_init(km_player_touch *result, size_t size);
KM_API km_status km_profile_init(km_profile *result, size_t size);
KM_API km_status km_ray_init(km_ray *result, size_t size, km_position origin, km_vec3 direction);
KM_API km_status km_ragdoll_state_init(km_ragdoll_state *result, size_t size);
KM_API km_status km_mesh_def_init(km_mesh_def *result, size_t size, const km_geometry *parts,
                                  uint32_t part_count);
KM_API km_status km_object_def_init(km_object_def *result, size_t size);
KM_API km_status km_bodies_def_init(km_bodies_def *result, size_t size);
KM_API km_status km_geometry_init(km_geometry *result, size_t size);
KM_API km_status km_heightfield_def_init(km_heightfield_def *result, size_t size);
KM_API km_status km_decompose_def_init(km_decompose_def *result, size_t size,
                                       const km_geometry *geometry);
KM_API km_status km_skin_def_init(km_skin_def *result, size_t size, const km_object *bones,
                                  uint32_t bone_count);
KM_API km_status km_snapshot_def_init(km_snapshot_def *result, size_t size, km_scene *scene,
                                      km_world *world);
KM_API km_status km_value_number_init(km_value *result, size_t size, const char *key,
                                      double number);
KM_API km_status km_value_string_init(km_value *result, size_t size, const char *key,
                                      const char *string);
KM_API km_status km_value_array_init(km_value *result, size_t size, const char *key,
                                     const km_value *items, uint32_t count);
KM_API km_status km_value_object_init(km_value *result, size_t size, const char *key,
                                      const km_value *items, uint32_t count);
KM_API km_status km_wheel_def_init(km_wheel_def *result, size_t size, km_vec3 position);
KM_API km_status km_vehicle_def_init(km_vehicle_def *result, size_t size, km_body body,
                                     const km_wheel_def *wheels, uint32_t wheel_count);
KM_API km_status km_wheel_state_init(km_wheel_state *result, size_t size);
KM_API km_status km_voxels_def_init(km_voxels_def *result, size_t size, km_cell cells);
KM_API km_status km_world_def_init(km_world_def *result, size_t size);

// Likewise, with the size of the caller's own km_hit.
KM_API km_status km_query_init(km_query *result, size_t size, size_t hit_size,
                               const km_scene *scene, const km_world *world);

// Copies as much of an event as the caller's struct has room for, in place of km_event_at.
// KM_INVALID_ARGUMENT past the last.
KM_API km_status km_event_get(km_event *result, size_t size, km_events events, uint32_t index);

#endif

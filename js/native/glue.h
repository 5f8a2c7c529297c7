// Helpers shared by the glue, which adapts the public C API to the calls of
// js/binding/kinemesh.idl.
//
// JavaScript never holds a 64-bit handle. It refers to each by a slot: a small non-zero index of
// its own choosing into `handles`. The slot is also stored as the user pointer, which leads back to
// it from events and hits.
#ifndef KINEMESH_GLUE_H
#define KINEMESH_GLUE_H

#include "binding.h"

// The error of the last call that failed.
extern km_error error;
// Indexed by slot. Slot 0 holds the null handle.
extern uint64_t *handles;

// What three.js says of an object that a scene has no field for.
typedef struct object_traits {
    const km_scene *scene; // that it is in
    uint32_t batch_id;     // the instance of a BatchedMesh that it stands for, or 0
    uint32_t layers;
    uint32_t passes; // PASSER_* bits
} object_traits;

// Indexed by an object's slot.
extern object_traits *traits;
// Whether any object has ever let rays through. Until then, they need no filter.
extern bool rays_pass_any;

// Returns memory for results of any size, which is valid until the next call of this function.
// Returns NULL and sets `error` if there is not enough.
void *scratch(size_t count, size_t size);

static inline void *user_of(slot s) {
    return (void *)(uintptr_t)s; // NOLINT(performance-no-int-to-ptr)
}
static inline slot slot_of(const void *user) { return (slot)(uintptr_t)user; }

// A handle as a double, which identifies a body or collider even after it is destroyed. Worlds are
// made with tag 1, so their handles fit in 53 bits and lose nothing.
static inline double id_of_handle(uint64_t handle) {
    return (double)(handle % (UINT64_C(1) << 53));
}

static inline km_body body_at(slot s) { return (km_body){handles[s]}; }
static inline km_collider collider_at(slot s) { return (km_collider){handles[s]}; }
static inline km_object object_at(slot s) { return (km_object){handles[s]}; }

// Returns 0 for the null handle, and for a collider that has been destroyed.
static inline slot collider_slot(const km_world *world, km_collider collider) {
    return collider.id ? slot_of(km_collider_get_user(world, collider)) : 0;
}

// These return by value what the generated unpack functions write.
km_vec3 vec3_from(const vec3_record *record);
km_position position_from(const position_record *record);
km_pose pose_from(const pose_record *record);
km_joint_def joint_def_from(const joint_def_record *record);

// Returns false if `message` is NULL, as it is after the last warning.
static inline bool fill_warning(warning_record *warning, const char *message,
                                km_warning_code code) {
    *warning = (warning_record){.message = number_of_address(message), .code = code};
    return message != NULL;
}

// Returns 0 for the null handle and for an object that has been removed.
slot object_slot(const km_scene *scene, km_object object);

km_block_style block_style_of(uint32_t sheet_columns, uint32_t sheet_rows,
                              block_type_record *block_types);
km_geometry geometry_of(const float *positions, uint32_t vertex_count, const uint32_t *indices,
                        uint32_t index_count);

#endif

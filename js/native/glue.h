// The calls that the JavaScript package makes, flattened so that it needs to know no struct's
// layout and no 64-bit handle. They use only the public headers. js/src/native.ts declares the same
// list.
//
// JavaScript knows each handle by a slot, a small number of its own choosing that is never 0. The
// slot is also the thing's user pointer, which leads back from events and hits. Numbers that do not
// fit among the arguments go in, and results come out, through `io`.
#ifndef KINEMESH_GLUE_H
#define KINEMESH_GLUE_H

#include <kinemesh/kinemesh.h>

#define EXPORT __attribute__((visibility("default")))

enum { IO_SIZE = 128 };

typedef uint32_t slot;

extern double io[IO_SIZE];
extern km_error error;
extern uint64_t *handles; // under their slots

// Memory for results of any size, which lasts until the next call for it. NULL, with the error set,
// if there is none.
void *scratch(size_t count, size_t size);

static inline void *user_of(slot s) {
    return (void *)(uintptr_t)s;
} // NOLINT(performance-no-int-to-ptr)
static inline slot slot_of(const void *user) { return (slot)(uintptr_t)user; }

// A number that stands for a handle even after its thing is gone. A world's are whole, as its tag
// is 1.
static inline double key_of_handle(uint64_t id) { return (double)(id % (UINT64_C(1) << 53)); }

static inline km_body body_at(slot s) { return (km_body){handles[s]}; }
static inline km_object object_at(slot s) { return (km_object){handles[s]}; }

static inline km_vec3 vector_at(const double *at) {
    return (km_vec3){(float)at[0], (float)at[1], (float)at[2]};
}
static inline km_position position_at(const double *at) {
    return (km_position){at[0], at[1], at[2]};
}
static inline km_quat rotation_at(const double *at) {
    return (km_quat){(float)at[0], (float)at[1], (float)at[2], (float)at[3]};
}
static inline km_pose pose_at(const double *at) {
    return (km_pose){position_at(at), rotation_at(at + 3)};
}

// Each returns where the next thing goes.
double *put_vector(double *at, km_vec3 v);
double *put_position(double *at, km_position p);
double *put_pose(double *at, km_pose pose);

km_spring spring_at(const double *in);
double *put_spring(double *out, km_spring spring);
void put_joint_def(double *out, const km_joint_def *def);
km_block_style block_style_of(uint32_t columns, uint32_t rows, double *table);
slot object_slot(const km_scene *scene, km_object object);
km_geometry geometry_of(const float *positions, uint32_t vertex_count, const uint32_t *indices,
                        uint32_t index_count);

#endif

// Types that every other header shares: vectors, errors and the allocator.
//
// Units are metres, kilograms, seconds and radians. Space is right-handed with +Y up.
//
// A call that can fail returns a km_status, takes a km_error last (NULL is fine), and changes
// nothing when it fails. A definition (km_*_def) starts from its km_*_def_default(), which records
// the struct's size so that a built program keeps working when fields are added.
#ifndef KINEMESH_BASE_H
#define KINEMESH_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__cplusplus)
#define KM_API extern "C"
#elif defined(KM_EXPORTING) && defined(_WIN32)
#define KM_API extern __declspec(dllexport)
#elif defined(KM_EXPORTING)
#define KM_API extern __attribute__((visibility("default")))
#else
#define KM_API extern
#endif

#define KM_VERSION "0.2.0"

typedef struct km_vec3 {
    float x, y, z;
} km_vec3;

// A rotation. The library normalises any that it is given, which must not be zero.
typedef struct km_quat {
    float x, y, z, w;
} km_quat;

// A place in the world. Doubles keep it exact far from the origin; all that is relative is float.
typedef struct km_position {
    double x, y, z;
} km_position;

typedef struct km_pose {
    km_position position;
    km_quat rotation;
} km_pose;

// Each from 0 to 1. Red, green and blue are sRGB, as in "#rrggbb".
typedef struct km_color {
    float r, g, b, a;
} km_color;

typedef struct km_bounds {
    km_position min, max;
} km_bounds;

// A transform, a column at a time as in OpenGL, glTF and three.js: m[12] to m[14] are its
// translation. The last row is ignored.
typedef struct km_matrix {
    double m[16];
} km_matrix;

#define KM_STATUS_LIST(X)                               \
    X(KM_OK, "ok")                                      \
    X(KM_INVALID_ARGUMENT, "invalid argument")          \
    X(KM_INVALID_HANDLE, "invalid handle")              \
    X(KM_OUT_OF_MEMORY, "out of memory")                \
    X(KM_LIMIT_PASSED, "limit passed")                  \
    X(KM_FILE_ACCESS, "file cannot be read or written") \
    X(KM_BAD_FILE, "damaged file")                      \
    X(KM_UNSUPPORTED, "unsupported")

#define KM_STATUS_NAME(name, text) name,
typedef enum km_status { KM_STATUS_LIST(KM_STATUS_NAME) } km_status;
#undef KM_STATUS_NAME

// Written only on failure. The message is UTF-8 and quotes names as they were given, so escape it
// before it reaches a terminal or a page.
typedef struct km_error {
    km_status status;
    char message[1020];
} km_error;

// Wherever an allocator is asked for, NULL means malloc and free. The struct is copied; `user` must
// outlive what was made with it. Any alignment will do, and `allocate` may return NULL.
typedef struct km_allocator {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory, size_t size);
    void *user;
} km_allocator;

// The version of the library that is running, which may be later than KM_VERSION.
KM_API const char *km_version(void);

// Names the exact build that is running: its version, a hash of its sources, and any option that
// changes its internals. libkinemesh-io works only with the build that it was compiled with.
KM_API const char *km_build_id(void);

// A few words for a status, such as "out of memory".
KM_API const char *km_status_text(km_status status);

// Takes the next tag from the process's one counter, as each new scene does, and each new world
// with no `handle_tag`. A tag is what tells one owner's handles from another's. They count down
// from 16,383 to 1 and then start again, so two owners share one only if they were made a multiple
// of 16,383 tags apart, or if it was given as a `handle_tag`. Any thread may call this.
KM_API uint32_t km_take_handle_tag(void);

#endif

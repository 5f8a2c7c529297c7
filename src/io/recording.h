#ifndef KM_IO_RECORDING_H
#define KM_IO_RECORDING_H

#include "base/affine.h"
#include "io/file.h"

// A body that moves, or one that must be kept still while an object above it moves.
typedef struct km_track {
    km_object object;
    uint32_t instance;
    km_body body;
    km_pose start;
    dmat3 stretch;
    uint32_t column; // of its poses in each frame; KM_NONE if it is still
} km_track;

typedef struct km_key {
    vec3 position;
    quat rotation;
} km_key;

struct km_recording {
    const km_file *file;
    const km_world *world;
    KM_ARRAY(km_track) tracks; // in the order of the scene's objects
    uint32_t column_count;
    uint64_t first_step;
    KM_ARRAY(float) times;
    KM_ARRAY(km_key) keys; // a frame at a time
};

#endif

// The poses that a recording has taken of a scene's bodies, which bake.c writes as an animation.
#ifndef KM_IO_RECORDING_H
#define KM_IO_RECORDING_H

#include "base/affine.h"
#include "io/file.h"
#include "scene/scene.h"

// A body that moves, or a static one whose node must stay where it is while an ancestor moves.
typedef struct km_track {
    km_object object;
    uint32_t instance;
    km_body body;
    km_pose start;
    dmat3 stretch;   // the scale and shear from the drawn object's space to the body's
    uint32_t column; // its place among the keys of each frame; KM_NONE if it is static
} km_track;

typedef struct km_keyframe {
    vec3 position;
    quat rotation;
} km_keyframe;

// An object that is recorded relative to its parent: see node_tracks.h.
typedef struct km_node_track {
    km_object object;
    uint32_t offset; // among the numbers of each frame: of its km_node_key, and then its weights
    uint32_t weight_count;
} km_node_track;

typedef struct km_node_key {
    vec3 translation;
    quat rotation;
    vec3 scale;
} km_node_key;

enum { KM_NODE_KEY_SIZE = sizeof(km_node_key) / sizeof(float) };

struct km_recording {
    const km_file *file;
    const km_world *world;
    KM_ARRAY(km_track) tracks; // in the order of the scene's objects
    uint32_t column_count;     // how many tracks move
    dvec3 origin;          // that the keys' positions are from; zero unless the bodies are far out
    uint64_t first_step;   // the world's step count at time 0
    KM_ARRAY(float) times; // of each frame, in seconds
    KM_ARRAY(km_keyframe) keys; // `column_count` for each frame

    KM_ARRAY(km_node_track) node_tracks; // in the order of the scene's objects
    uint32_t numbers_per_frame;
    KM_ARRAY(float) numbers;
};

#endif

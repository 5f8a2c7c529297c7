// Sampling a clip into its objects' playing poses and morph weights.
#ifndef KM_SCENE_ANIMATION_SAMPLING_H
#define KM_SCENE_ANIMATION_SAMPLING_H

#include "scene/animation/clips.h"

typedef enum km_sampling {
    KM_SAMPLE_JUMPS,   // only the channels that go in steps
    KM_SAMPLE_CHANGES, // every channel
    KM_SAMPLE_ALL      // likewise, and an object is listed even if it stays as it is
} km_sampling;

// Sets what the clip's channels animate, and lists in `posed_objects` those whose playing poses
// have changed. It needs no memory.
void km_sample_clip(km_scene *scene, const km_clip *clip, double time, km_sampling sampling);

// A time, wrapped into a clip that repeats or clamped to one that does not.
double km_time_within(const km_clip *clip, double time);

#endif

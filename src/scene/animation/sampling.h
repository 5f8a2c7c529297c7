// Sampling a clip into its objects' playing poses and morph weights.
#ifndef KM_SCENE_ANIMATION_SAMPLING_H
#define KM_SCENE_ANIMATION_SAMPLING_H

#include "scene/animation/clips.h"

// Sets what the clip's channels animate, and lists in `posed_objects` those whose playing poses
// have changed, or with `list_all` every one. It needs no memory.
void km_sample_clip(km_scene *scene, const km_clip *clip, double time, bool list_all);

// A time, wrapped into a clip that repeats or clamped to one that does not.
double km_time_within(const km_clip *clip, double time);

#endif

// A clip is the record behind a km_animation: its channels of keyframes, and its playback.
#ifndef KM_SCENE_ANIMATION_CLIPS_H
#define KM_SCENE_ANIMATION_CLIPS_H

#include "kinemesh/animation.h"
#include "scene/scene.h"

typedef struct km_channel {
    km_object object;
    km_channel_path path;
    km_interpolation interpolation;
    uint32_t key_count, width; // a value has `width` numbers
    float *times;              // one allocation, in which the values follow
} km_channel;

typedef struct km_playback {
    double time, speed;
    bool playing, repeats;
} km_playback;

struct km_clip {
    uint32_t generation; // 0 while the slot is free
    char *name;
    KM_ARRAY(km_channel) channels;
    double duration;
    bool is_closed;      // every channel ends where it began
    bool repeats_is_set; // by the user, so it no longer goes by that
    km_playback playback;
};

km_status km_find_clip(const km_scene *scene, km_animation handle, km_clip **clip, km_error *error);
void km_free_clip(km_scene *scene, km_clip *clip);

static inline km_animation clip_handle(const km_scene *scene, uint32_t index) {
    return (km_animation){
        handle_make(scene->clip_handles, index, scene->clips.items[index].generation)};
}

static inline uint32_t values_per_key(km_interpolation interpolation) {
    return interpolation == KM_INTERPOLATE_CUBIC ? 3 : 1;
}

// A key's own value. A cubic key's tangents are the values on either side.
static inline const float *channel_value(const km_channel *channel, uint32_t key) {
    const size_t per_key = values_per_key(channel->interpolation);
    return channel->times + channel->key_count + (key * per_key + per_key / 2) * channel->width;
}

#endif

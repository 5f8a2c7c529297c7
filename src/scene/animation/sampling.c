// Interpolates keyframes as glTF 2.0 defines it, with no call to libm.
#include "scene/animation/sampling.h"

#include "scene/graph/deformer.h"
#include "scene/graph/objects.h"
#include "scene/graph/playing_pose.h"

// The keys on either side of a time. Before the first and after the last, both are that one.
typedef struct key_span {
    const float *from, *to;
    double fraction, seconds;
} key_span;

static key_span span_at(const km_channel *channel, double time) {
    // A clock that is a sum of steps reaches a key's time only to within rounding.
    const float rounded = (float)time;
    uint32_t low = 0, high = channel->key_count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (channel->times[middle] <= rounded)
            low = middle + 1;
        else
            high = middle;
    }
    const uint32_t from = maxu(low, 1) - 1;
    if (low == 0 || low == channel->key_count || channel->interpolation == KM_INTERPOLATE_STEP)
        return (key_span){channel_value(channel, from), channel_value(channel, from), 0, 0};
    const double seconds = (double)channel->times[low] - channel->times[from];
    return (key_span){channel_value(channel, from), channel_value(channel, low),
                      clampd((time - channel->times[from]) / seconds, 0, 1), seconds};
}

// One of a value's numbers: on a straight line, or on a cubic Hermite spline.
static double number_at(const km_channel *channel, key_span span, uint32_t i) {
    const double t = span.fraction, from = span.from[i], change = span.to[i] - from;
    if (channel->interpolation != KM_INTERPOLATE_CUBIC)
        return from + t * change;
    const double leaving = span.from[channel->width + i], arriving = (span.to - channel->width)[i];
    return from + t * t * (3 - 2 * t) * change +
           span.seconds * t * (1 - t) * ((1 - t) * leaving - t * arriving);
}

static dvec3 vector_at(const km_channel *channel, key_span span) {
    return d3(number_at(channel, span, 0), number_at(channel, span, 1),
              number_at(channel, span, 2));
}

static quat normalized_or_identity(quat q) {
    const float length_sq = quat_dot(q, q);
    return length_sq > 1e-20f && length_sq < FLT_MAX ? quat_normalize(q) : QUAT_IDENTITY;
}

static quat quat_of(const float value[4]) {
    return normalized_or_identity((quat){value[0], value[1], value[2], value[3]});
}

static quat rotation_at(const km_channel *channel, key_span span) {
    if (channel->interpolation != KM_INTERPOLATE_CUBIC)
        return km_quat_slerp(quat_of(span.from), quat_of(span.to), (float)span.fraction);
    float value[4];
    for (uint32_t i = 0; i < 4; i++)
        value[i] = (float)number_at(channel, span, i);
    return quat_of(value);
}

// The object may have been given another mesh since the channel was added.
static void sample_weights(km_scene *scene, km_deformer *deformer, const km_channel *channel,
                           key_span span) {
    for (uint32_t i = 0; deformer && i < minu(channel->width, deformer->morph_weights.count); i++) {
        const float weight =
            (float)clampd(number_at(channel, span, i), -KM_MAX_COEFFICIENT, KM_MAX_COEFFICIENT);
        if (weight != deformer->morph_weights.items[i])
            km_mark_deformer_stale(scene, deformer);
        deformer->morph_weights.items[i] = weight;
    }
}

// Returns whether the playing pose has changed.
static bool sample_transform(km_object_record *object, const km_channel *channel, key_span span) {
    km_playing_pose *playing = object->playing;
    km_trs trs = km_playing_trs(object);
    if (channel->path == KM_CHANNEL_ROTATION)
        trs.rotation = rotation_at(channel, span);
    else
        *(channel->path == KM_CHANNEL_SCALE ? &trs.scale : &trs.translation) =
            vector_at(channel, span);
    const affine before = playing->local;
    playing->trs = trs;
    playing->has_trs = true;
    playing->local = km_affine_of_trs(&trs);
    return !affine_equals(&before, &playing->local);
}

void km_sample_clip(km_scene *scene, const km_clip *clip, double time, km_sampling sampling) {
    for (uint32_t i = 0, index; i < clip->channels.count; i++) {
        const km_channel *channel = &clip->channels.items[i];
        if ((sampling == KM_SAMPLE_JUMPS && channel->interpolation != KM_INTERPOLATE_STEP) ||
            km_find_object(scene, channel->object, &index, NULL) != KM_OK)
            continue;
        km_object_record *object = scene_object(scene, index);
        const key_span span = span_at(channel, time);
        object->playing->in_use = true;
        if (channel->path == KM_CHANNEL_WEIGHTS) {
            sample_weights(scene, object->deformer, channel, span);
        } else if ((sample_transform(object, channel, span) || sampling == KM_SAMPLE_ALL) &&
                   !object->playing->listed) {
            object->playing->listed = true;
            KM_PUSH(scene->posed_objects) = index;
        }
    }
}

double km_time_within(const km_clip *clip, double time) {
    if (clip->playback.repeats && clip->duration > 0)
        time -= clip->duration * floor(time / clip->duration);
    return clampd(time, 0, clip->duration);
}

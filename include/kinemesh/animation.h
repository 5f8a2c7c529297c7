// Keyframed animations, by glTF's rules. km_scene_update and km_scene_step advance those that are
// playing, before the world steps.
//
// A kinematic body follows its object, or an animated parent, with the velocity that this takes. A
// static one is teleported, and a dynamic one is left to the physics. Where two animations move the
// same thing, the later in km_scene_get_next_animation's order wins.
#ifndef KINEMESH_ANIMATION_H
#define KINEMESH_ANIMATION_H

#include "scene.h"

// A handle, like km_object.
typedef struct km_animation {
    uint64_t id;
} km_animation;

// Numbers in all of a scene's keyframes, times included.
enum { KM_SCENE_MAX_KEY_NUMBERS = 100000000 };

typedef enum km_channel_path {
    KM_CHANNEL_TRANSLATION, // three numbers to a value
    KM_CHANNEL_ROTATION,    // a quaternion
    KM_CHANNEL_SCALE,       // three numbers
    KM_CHANNEL_WEIGHTS      // one for each morph target of the object's mesh
} km_channel_path;

typedef enum km_interpolation {
    KM_INTERPOLATE_LINEAR, // for a rotation, along the shorter arc
    KM_INTERPOLATE_STEP,
    KM_INTERPOLATE_CUBIC // a key has three values: its in-tangent, itself and its out-tangent
} km_interpolation;

// The keyframes of one property of one object, relative to its parent.
typedef struct km_channel_def {
    uint32_t size;
    km_object object;
    km_channel_path path;
    km_interpolation interpolation; // default linear
    const float *times;             // seconds from 0, in order; copied
    uint32_t key_count;
    const float *values;  // copied
    uint32_t value_count; // of numbers
} km_channel_def;

static inline km_channel_def km_channel_def_default(km_object object, km_channel_path path) {
    km_channel_def def = {
        sizeof(km_channel_def), object, path, KM_INTERPOLATE_LINEAR, NULL, 0, NULL, 0};
    return def;
}

// A transform in the parts that channels set: scale, then rotate, then translate.
typedef struct km_trs {
    km_position translation;
    km_quat rotation;
    km_position scale; // a factor for each axis
} km_trs;

// Like km_scene_set_transform. A channel keeps the other two parts as they are given here, where a
// matrix would not say which axis a mirror is on, or how something of zero size is turned.
KM_API km_status km_scene_set_trs(km_scene *scene, km_object object, km_trs trs, km_error *error);

// The parts that animations and those two calls last gave it, even if a ragdoll has it elsewhere.
KM_API km_status km_scene_get_trs(const km_scene *scene, km_object object, km_trs *trs,
                                  km_error *error);

// Adds an animation with no channels, which is not playing. Its name is UTF-8, and is copied.
KM_API km_status km_scene_add_animation(km_scene *scene, const char *name, km_animation *animation,
                                        km_error *error);
// Its objects stay as they are.
KM_API km_status km_scene_remove_animation(km_scene *scene, km_animation animation,
                                           km_error *error);

// A channel does nothing once its object is removed.
KM_API km_status km_animation_add_channel(km_scene *scene, km_animation animation,
                                          const km_channel_def *def, km_error *error);

// Every animation in turn. Start from zero; zero comes back at the end.
KM_API km_animation km_scene_get_next_animation(const km_scene *scene, km_animation animation);
// The first of this name, or zero.
KM_API km_animation km_scene_find_animation(const km_scene *scene, const char *name);

typedef struct km_animation_state {
    uint32_t size;
    const char *name; // the scene's, until the animation is removed
    double duration;  // seconds to its last key
    double time;      // seconds
    double speed;     // default 1; negative goes backwards
    bool playing;     // it stops by itself at the end, unless it repeats
    bool repeats;     // by default, if it ends where it began
} km_animation_state;

static inline km_animation_state km_animation_state_default(void) {
    km_animation_state state = {sizeof(km_animation_state), NULL, 0, 0, 1, false, false};
    return state;
}

// Fills in `state`, which must start from km_animation_state_default.
KM_API km_status km_animation_get_state(const km_scene *scene, km_animation animation,
                                        km_animation_state *state, km_error *error);

// Whether it moves an object that has a kinematic body at or under it.
KM_API bool km_animation_moves_kinematic_body(const km_scene *scene, km_animation animation);

// Plays on from its time, or from the start if it is at its end. Its objects jump there at once.
KM_API km_status km_animation_play(km_scene *scene, km_animation animation, km_error *error);
// Its objects hold their pose, and it keeps its time.
KM_API km_status km_animation_stop(km_scene *scene, km_animation animation, km_error *error);
// Poses its objects at a time in seconds, playing or not. Their bodies are teleported, and push
// nothing.
KM_API km_status km_animation_seek(km_scene *scene, km_animation animation, double seconds,
                                   km_error *error);
// A factor on time: 1 is as authored, and a negative one plays it backwards.
KM_API km_status km_animation_set_speed(km_scene *scene, km_animation animation, double speed,
                                        km_error *error);
// Whether it starts again at its end, or holds its last pose.
KM_API km_status km_animation_set_repeats(km_scene *scene, km_animation animation, bool repeats,
                                          km_error *error);

#endif

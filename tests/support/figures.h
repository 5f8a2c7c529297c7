// Skinned people and animals, made of a capsule for each bone.
#ifndef KM_TESTS_FIGURES_H
#define KM_TESTS_FIGURES_H

#include "scenes.h"

enum { FIGURE_MAX_BONES = 48 };

typedef enum figure_kind { BIPED, QUADRUPED } figure_kind;

// Any field may be left zero.
typedef struct figure_spec {
    figure_kind kind;
    prop armature;
    const char *bone, *bone_physics; // one bone's own markup
} figure_spec;

// It stands on its armature's origin and faces +Z. A biped is 1.8 m tall.
typedef struct figure {
    km_object armature, skin;
    uint32_t bone_count;
    km_object bones[FIGURE_MAX_BONES];
    const char *names[FIGURE_MAX_BONES];
    km_matrix inverse_binds[FIGURE_MAX_BONES];
} figure;

figure add_figure(stage s, figure_spec wanted);
km_object bone_named(const figure *f, const char *name);

// Turns a bone in its parent.
void turn_bone(stage s, km_object bone, quat rotation);
// Turns every bone by up to so many radians about each axis.
void pose_at_random(stage s, const figure *f, float most);

// Adds an animation that swings a bone by `degrees` about `axis`, and back, in a second.
km_animation add_swing(stage s, km_object bone, vec3 axis, double degrees);

#endif

// Saving and restoring a scene's playback, playing poses and ragdolls.
#ifndef KM_SNAPSHOT_STATE_ANIMATION_H
#define KM_SNAPSHOT_STATE_ANIMATION_H

#include "snapshot/snapshot.h"

void km_gather_animation(km_transfer *t);

// Checks that each saved ragdoll which the scene has is of the same bones and limbs.
void km_match_animation(km_transfer *t);

// The first goes before the bodies' objects are installed, since it moves their parents, and the
// second after.
void km_install_playback(km_transfer *t);
void km_install_ragdolls(km_transfer *t);

#endif

// Playing a scene's animations, a frame at a time.
#ifndef KM_SCENE_PHYSICS_PLAYBACK_H
#define KM_SCENE_PHYSICS_PLAYBACK_H

#include "scene/scene.h"

// Moves objects to where the playing animations will have them in `seconds`. The animations keep
// their times, so that a frame which then fails can be tried again.
void km_pose_animations_ahead(km_scene *scene, double seconds);

// Moves those times on, and stops each animation that has reached its end.
void km_advance_animations(km_scene *scene, double seconds);

#endif

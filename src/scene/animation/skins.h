// An object's skin, morph weights and own vertices.
#ifndef KM_SCENE_ANIMATION_SKINS_H
#define KM_SCENE_ANIMATION_SKINS_H

#include "scene/scene.h"

// How many morph targets the object's mesh has.
static inline uint32_t object_morph_count(const km_scene *scene, const km_object_record *object) {
    return object->mesh == KM_NONE ? 0 : scene->meshes.items[object->mesh].morph_targets.count;
}

#endif

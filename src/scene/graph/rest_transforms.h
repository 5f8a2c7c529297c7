// Where an object's instances were when it was first given a body, for a restore to put them back.
#ifndef KM_SCENE_GRAPH_REST_TRANSFORMS_H
#define KM_SCENE_GRAPH_REST_TRANSFORMS_H

#include "scene/scene.h"

// Makes room for the object's rest transforms. False if there is no memory.
bool km_reserve_rest_transforms(km_scene *scene, km_object_record *object);

// Records the instances' local transforms as their rest transforms, unless they have been already.
// The room must be reserved.
void km_record_rest_transforms(km_object_record *object);

#endif

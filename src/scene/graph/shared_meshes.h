// Meshes that a scene holds once, however often they are generated or copied from another scene.
#ifndef KM_SCENE_GRAPH_SHARED_MESHES_H
#define KM_SCENE_GRAPH_SHARED_MESHES_H

#include "scene/scene.h"

// Gives the scene's mesh of these triangles, which it adds only the first time. The soup is copied.
km_status km_scene_share_mesh(km_scene *scene, const km_soup *soup, km_mesh *mesh, km_error *error);

// Gives the scene's copy of another scene's mesh, without its markup, which it adds only the first
// time.
km_status km_scene_copy_mesh(km_scene *scene, const km_scene *source, uint32_t index, km_mesh *mesh,
                             km_error *error);

#endif

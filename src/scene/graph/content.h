// An object's content: its mesh, instances, flags and markup.
#ifndef KM_SCENE_GRAPH_CONTENT_H
#define KM_SCENE_GRAPH_CONTENT_H

#include "scene/scene.h"

// Fills in the content of a record that has its name, and warns of faults in its markup. `replaced`
// is the record that it will replace, or NULL. It reserves bindings for the joints in `lists`.
// Even on failure, the caller owns those lists and `instances`.
km_status km_read_content(km_scene *scene, km_object_record *object, const km_object_def *def,
                          const km_object_record *replaced, km_markup_lists *lists,
                          km_error *error);

// Counts the content into the scene's totals and its mesh's users.
void km_register_content(km_scene *scene, const km_object_record *object);

// Counts the content out again, and frees its instances. A mesh's tree goes with its last user.
void km_free_content(km_scene *scene, km_object_record *object);

#endif

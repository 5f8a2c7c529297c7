// Scenes to test with.
#ifndef KM_TESTS_SCENES_H
#define KM_TESTS_SCENES_H

#include "models.h"

typedef struct stage {
    km_scene *scene;
    km_world *world;
} stage;

// Any of these may be left out.
typedef struct prop {
    const char *name;
    km_object parent;
    km_mesh mesh;
    const char *physics; // as text
    dvec3 at, scale;
    quat rotation;
    const km_matrix *instances;
    uint32_t instance_count, flags, tags;
} prop;

stage new_stage(void);
void free_stage(stage s);

km_matrix matrix_of(prop p);
km_mesh add_mesh(stage s, const model *m);
km_object add_prop(stage s, prop p);
void add_bodies(stage s);

km_body body_of(stage s, km_object object);
km_collider_def first_collider(stage s, km_body body);
affine world_transform(stage s, km_object object);

// Whether one warning holds both.
bool warned(stage s, const char *first, const char *second);

#endif

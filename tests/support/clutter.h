// A scene of random meshes under every kind of transform, with its triangles for brute force.
#ifndef KM_TESTS_CLUTTER_H
#define KM_TESTS_CLUTTER_H

#include "scenes.h"

enum { CLUTTER_OBJECTS = 24, CLUTTER_INSTANCES = 3, CLUTTER_TRIANGLES = 60 };

typedef struct drawn_triangle {
    dvec3 corners[3];
    km_object object;
    uint32_t instance, number;
} drawn_triangle;

typedef struct clutter {
    stage stage;
    km_mesh meshes[3];
    km_object objects[CLUTTER_OBJECTS]; // zero for one that is not there
    drawn_triangle triangles[CLUTTER_OBJECTS * CLUTTER_INSTANCES * CLUTTER_TRIANGLES];
    uint32_t count;
} clutter;

// Within about 12 m of the origin. There is one at a time, and its stage is to be freed.
clutter *new_clutter(void);
// Adds, moves or removes something.
void disturb_clutter(clutter *c);

// Negative for a miss.
double ray_to_triangle(const dvec3 corners[3], dvec3 origin, dvec3 direction);
double point_to_triangle(const dvec3 corners[3], dvec3 point);

#endif

// The planes that bound a fluid near one collider.
#ifndef KM_DYNAMICS_STEP_FLUID_PLANES_H
#define KM_DYNAMICS_STEP_FLUID_PLANES_H

#include "collision/manifold/collide.h"
#include "geometry/shapes/submersion.h"

// They are in the world's axes, relative to the centre of a sphere. The last faces most nearly up.
typedef struct km_fluid_planes {
    km_fluid_plane items[KM_MAX_FLUID_PLANES];
    uint32_t count;
} km_fluid_planes;

// Finds the planes that cut a sphere. False if the sphere is out of the fluid.
bool km_find_fluid_planes(const km_posed_shape *fluid, dvec3 center, float radius, vec3 up,
                          km_fluid_planes *planes);

#endif

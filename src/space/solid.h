// One thing that a query can meet, in the world: a collider, a drawn mesh or block map, or a plain
// box.
#ifndef KM_SPACE_SOLID_H
#define KM_SPACE_SOLID_H

#include "collision/piece.h"
#include "geometry/ray.h"

typedef enum km_solid_kind {
    KM_SOLID_COLLIDER,
    KM_SOLID_DRAWN,
    KM_SOLID_BLOCKS,
    KM_SOLID_BOX
} km_solid_kind;

typedef struct km_solid {
    km_solid_kind kind;
    km_skin skin; // of blocks
    union {
        const km_placed *collider;
        struct {
            union {
                const km_triangle_tree *tree;
                const km_shape *blocks;
            };
            const affine *to_world, *from_world;
        };
        km_bounds box;
    };
} km_solid;

typedef enum km_region_kind {
    KM_WITHIN, // the box
    KM_ALONG,  // all that the box passes through, as far as the reach
    KM_ABOUT   // all that is within reach of the box
} km_region_kind;

typedef struct km_region {
    km_region_kind kind;
    dvec3 center;
    vec3 half_extents;
    vec3 direction; // of unit length
    dvec3 core;     // a point in what is searching, where it starts
} km_region;

// Takes each piece that may be in a region, and may shorten the reach as it does.
typedef struct km_piece_sink {
    float reach;
    void (*take)(struct km_piece_sink *sink, const km_piece *piece);
} km_piece_sink;

// The direction is of unit length. Normals come in the solid's own space, since most are never
// wanted; km_solid_normal brings one out, of unit length and turned towards the ray.
void km_solid_cast_ray(const km_solid *solid, dvec3 origin, vec3 direction, km_ray_sink *sink);
vec3 km_solid_normal(const km_solid *solid, vec3 normal, vec3 direction);

// Whether a mesh shows a point only the backs of its triangles, whichever way that looks.
bool km_solid_encloses(const km_solid *solid, dvec3 point);

// A field that the region's core is buried in also gives a half-space: the one behind its
// way out, or for KM_ABOUT the one behind its nearest point. A box's piece lasts only for the
// call.
void km_solid_find_pieces(const km_solid *solid, const km_region *region, km_piece_sink *sink);

// The region as a course through boxes in the world.
km_course km_region_course(const km_region *region);

static inline km_region region_within(km_bounds box, dvec3 core) {
    return (km_region){KM_WITHIN, bounds_center(box), bounds_half_extents(box), VEC3_ZERO, core};
}

#endif

// Block maps: a grid of one-metre cubes, as a shape whose origin is its lowest corner. It has no
// seams, and what sinks into it is pushed out.
//
// It is the one shape that can change. Setting a block counts as changing every world and scene
// that uses the shape, so none of them may be stepping or answering queries meanwhile.
#ifndef KINEMESH_VOXELS_H
#define KINEMESH_VOXELS_H

#include "shape.h"

enum {
    KM_VOXELS_MAX_BLOCKS = 1 << 24,
    // A hit's triangle, divided by this, is its block's number: x + size.x × (y + size.y × z).
    KM_TRIANGLES_PER_BLOCK = 12
};

typedef struct km_cell {
    int32_t x, y, z;
} km_cell;

// What the blocks of one type, from 1 to 255, are like. Type 0 is air.
typedef struct km_block_type {
    uint32_t tiles[6]; // of the faces towards -X, +X, -Y, +Y, -Z and +Z; default the type's number
    km_color color;    // default white with a tile sheet, and one for each type without
    bool see_through;  // the faces behind it are drawn; default false
    bool solid;        // default true; if not, only rays hit it
} km_block_type;

// Called once for each type with its defaults, which it may change.
typedef void km_block_hook(void *user, uint32_t number, km_block_type *type);

// All zero is the default: no sheet and no hook.
typedef struct km_block_style {
    uint32_t sheet_columns, sheet_rows; // tiles count along the rows from the top left
    km_block_hook *hook;
    void *user;
} km_block_style;

typedef struct km_voxels_def {
    uint32_t size;
    km_cell cells;         // how many along each axis
    const uint8_t *blocks; // their types, by block number; default NULL: all air
    km_block_style style;
} km_voxels_def;

static inline km_voxels_def km_voxels_def_default(km_cell cells) {
    km_voxels_def def = {sizeof(km_voxels_def), cells, NULL, {0, 0, NULL, NULL}};
    return def;
}

// A vertex of a block map's mesh. Four make a face, anticlockwise from outside: draw 0, 1, 2 and 0,
// 2, 3.
typedef struct km_block_vertex {
    km_vec3 position, normal;
    float u, v; // in the tile sheet, from its top left
    km_color color;
} km_block_vertex;

// Which faces to mesh. They are bits, since a renderer draws the two kinds in different passes.
enum { KM_FACES_OPAQUE = 1, KM_FACES_SEE_THROUGH = 2, KM_FACES_ALL = 3 };

// Makes a block map from a copy of the blocks, and hands over one reference to it.
KM_API km_status km_shape_create_voxels(const km_allocator *allocator, const km_voxels_def *def,
                                        km_shape **shape, km_error *error);

// The map's size in cells, and a cell's block type, which off the map is 0 for air. These two and
// km_voxels_get_version give zero for any other shape.
KM_API km_cell km_voxels_get_size(const km_shape *shape);
KM_API uint32_t km_voxels_get_block(const km_shape *shape, km_cell cell);
// A number that goes up whenever a face may have changed among the cells from `from` up to but not
// including `to`, so a renderer can tell which parts of its mesh to make again.
KM_API uint64_t km_voxels_get_version(const km_shape *shape, km_cell from, km_cell to);

// Sets a cell's block type. Queries see the change at once, and the next step wakes what is near.
KM_API km_status km_voxels_set_block(km_shape *shape, km_cell cell, uint32_t type, km_error *error);

// The outer faces of the cells from `from` up to but not including `to`, which may reach off the
// map. `count` gets how many vertices there are, which may be more than `capacity`.
KM_API km_status km_voxels_get_mesh(const km_shape *shape, km_cell from, km_cell to, uint32_t faces,
                                    km_block_vertex *vertices, uint32_t capacity, uint32_t *count,
                                    km_error *error);

#endif

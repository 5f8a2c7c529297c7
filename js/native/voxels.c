#include "glue.h"

#ifdef __wasm32__
_Static_assert(sizeof(km_block_vertex) == 48, "js/src/level/block-map.ts");
#endif

// JavaScript has run its own hook into a table, with six tiles, a colour and two flags for each
// type.
enum { BLOCK_SIZE = 12 };

static void read_block(void *table, uint32_t number, km_block_type *type) {
    const double *at = (const double *)table + (size_t)BLOCK_SIZE * number;
    for (int side = 0; side < 6; side++)
        type->tiles[side] = (uint32_t)at[side];
    if (at[6] >= 0)
        type->color = (km_color){(float)at[6], (float)at[7], (float)at[8], 1};
    type->color.a = (float)at[9];
    type->see_through = at[10] != 0;
    type->solid = at[11] != 0;
}

km_block_style block_style_of(uint32_t columns, uint32_t rows, double *table) {
    return (km_block_style){columns, rows, read_block, table};
}

EXPORT km_shape *voxelsCreate(int x, int y, int z, const uint8_t *blocks, uint32_t columns,
                              uint32_t rows, double *table) {
    km_voxels_def def = {sizeof(def), {x, y, z}, blocks, block_style_of(columns, rows, table)};
    km_shape *shape = NULL;
    km_shape_create_voxels(NULL, &def, &shape, &error);
    return shape;
}

EXPORT uint32_t voxelsGet(const km_shape *shape, int x, int y, int z) {
    return km_voxels_get_block(shape, (km_cell){x, y, z});
}

EXPORT km_status voxelsSet(km_shape *shape, int x, int y, int z, uint32_t type) {
    return km_voxels_set_block(shape, (km_cell){x, y, z}, type, &error);
}

// These two are of the cube that starts at a cell.
EXPORT double voxelsVersion(const km_shape *shape, int x, int y, int z, int width) {
    return (double)km_voxels_get_version(shape, (km_cell){x, y, z},
                                         (km_cell){x + width, y + width, z + width});
}

// Fills the scratch memory with vertices. Returns how many, or -1.
EXPORT int voxelsMesh(const km_shape *shape, int x, int y, int z, int width, uint32_t faces) {
    const km_cell from = {x, y, z}, to = {x + width, y + width, z + width};
    uint32_t count = 0;
    km_voxels_get_mesh(shape, from, to, faces, NULL, 0, &count, NULL);
    km_block_vertex *vertices = scratch(count, sizeof(km_block_vertex));
    if (vertices && count > 0)
        km_voxels_get_mesh(shape, from, to, faces, vertices, count, &count, NULL);
    return vertices ? (int)count : -1;
}

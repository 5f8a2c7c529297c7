// Reads callers' geometry into a triangle soup, checking its layout and decoding its vertex
// formats, index formats and topologies.
#include "geometry/mesh/soup.h"

#include "base/check.h"
#include "base/hash.h"
#include "base/hot.h"

static uint32_t position_size(km_position_format format) {
    static const uint8_t sizes[] = {
        [KM_POSITION_FLOAT] = 12, [KM_POSITION_HALF] = 6,    [KM_POSITION_SNORM8] = 3,
        [KM_POSITION_UNORM8] = 3, [KM_POSITION_SNORM16] = 6, [KM_POSITION_UNORM16] = 6};
    return sizes[format];
}

// Copies the caller's description, checks its vertex layout, and fills in the default stride.
static km_status read_geometry(km_geometry *geometry, const km_geometry *given, km_error *error) {
    *geometry = km_geometry_default();
    KM_TRY(km_read_def(geometry, given, "geometry", error));
    KM_TRY(km_check_range(geometry->position_format, KM_POSITION_FLOAT, KM_POSITION_UNORM16,
                          "geometry: position_format", error));
    if (geometry->vertex_count > 0)
        KM_REQUIRE(geometry->positions, "geometry: positions", error);
    uint32_t size = position_size(geometry->position_format);
    if (geometry->stride == 0)
        geometry->stride = size;
    if (geometry->stride < size)
        return KM_INVALID(error, "geometry: stride is %u, less than a position's %u bytes",
                          geometry->stride, size);
    return KM_OK;
}

static km_status reserve_vertices(km_soup *soup, const km_allocator *allocator,
                                  const km_geometry *geometry, km_error *error) {
    if (geometry->vertex_count > KM_MAX_VERTICES - soup->vertices.count)
        return KM_FAIL(error, KM_LIMIT_PASSED, "geometry: more vertices than the limit of %d",
                       KM_MAX_VERTICES);
    if (!KM_RESERVE_MORE(allocator, soup->vertices, geometry->vertex_count))
        return KM_NO_MEMORY(error, "geometry");
    return KM_OK;
}

static float half_to_float(uint16_t bits) {
    int exponent = bits >> 10 & 31;
    float fraction = (float)(bits & 1023), size;
    if (exponent == 31)
        size = fraction > 0 ? NAN : INFINITY;
    else
        size =
            (exponent == 0 ? 2 * fraction : (1024 + fraction) * (float)(1 << exponent)) / (1 << 25);
    return bits >> 15 ? -size : size;
}

// Decodes one coordinate in any format but KM_POSITION_FLOAT.
static float read_coordinate(const unsigned char *position, km_position_format format,
                             size_t axis) {
    if (format == KM_POSITION_SNORM8)
        return maxf((float)(int8_t)position[axis] / INT8_MAX, -1);
    if (format == KM_POSITION_UNORM8)
        return (float)position[axis] / UINT8_MAX;
    uint16_t bits;
    memcpy(&bits, position + axis * sizeof(bits), sizeof(bits));
    if (format == KM_POSITION_SNORM16)
        return maxf((float)(int16_t)bits / INT16_MAX, -1);
    return format == KM_POSITION_UNORM16 ? (float)bits / UINT16_MAX : half_to_float(bits);
}

static void copy_vertices(km_soup *soup, const km_geometry *geometry) {
    km_position_format format = geometry->position_format;
    for (size_t i = 0; i < geometry->vertex_count; i++) {
        const unsigned char *position =
            (const unsigned char *)geometry->positions + geometry->offset + i * geometry->stride;
        if (format == KM_POSITION_FLOAT)
            memcpy(&KM_PUSH(soup->vertices), position, sizeof(vec3));
        else
            KM_PUSH(soup->vertices) =
                v3(read_coordinate(position, format, 0), read_coordinate(position, format, 1),
                   read_coordinate(position, format, 2));
    }
}

// Reads the index buffer. Geometry without one takes its vertices in order.
static uint32_t index_at(const km_geometry *geometry, size_t at) {
    const char *indices = geometry->indices;
    if (geometry->index_format == KM_INDEX_UINT16) {
        uint16_t index;
        memcpy(&index, indices + at * sizeof(index), sizeof(index));
        return index;
    }
    uint32_t index = (uint32_t)at;
    if (geometry->index_format == KM_INDEX_UINT32)
        memcpy(&index, indices + at * sizeof(index), sizeof(index));
    return index;
}

static km_status count_triangles(const km_geometry *geometry, uint32_t *count, km_error *error) {
    KM_TRY(km_check_range(geometry->index_format, KM_INDEX_NONE, KM_INDEX_UINT32,
                          "geometry: index_format", error));
    KM_TRY(km_check_range(geometry->topology, KM_TRIANGLE_LIST, KM_TRIANGLE_FAN,
                          "geometry: topology", error));
    bool indexed = geometry->index_format != KM_INDEX_NONE;
    if (!indexed && geometry->indices)
        return KM_INVALID(error, "geometry: there are indices, but index_format is KM_INDEX_NONE");
    if (indexed && geometry->index_count > 0)
        KM_REQUIRE(geometry->indices, "geometry: indices", error);

    uint32_t corners = indexed ? geometry->index_count : geometry->vertex_count;
    *count = topology_triangle_count(geometry->topology, corners);
    return KM_OK;
}

km_status km_soup_add(km_soup *soup, const km_allocator *allocator, const km_geometry *given,
                      km_error *error) {
    km_geometry geometry;
    uint32_t count;
    KM_TRY(read_geometry(&geometry, given, error));
    KM_TRY(count_triangles(&geometry, &count, error));
    if (count > KM_MAX_TRIANGLES - soup->triangles.count)
        return KM_FAIL(error, KM_LIMIT_PASSED, "geometry: more triangles than the limit of %d",
                       KM_MAX_TRIANGLES);
    KM_TRY(reserve_vertices(soup, allocator, &geometry, error));
    if (!KM_RESERVE_MORE(allocator, soup->triangles, count))
        return KM_NO_MEMORY(error, "geometry");

    for (uint32_t i = 0; i < count; i++) {
        km_triangle_indices at = topology_corners(geometry.topology, i);
        for (int k = 0; k < 3; k++) {
            uint32_t index = index_at(&geometry, at.index[k]);
            if (index >= geometry.vertex_count)
                return KM_INVALID(error, "geometry: index %u is %u, but there are %u vertices",
                                  at.index[k], index, geometry.vertex_count);
            soup->triangles.items[soup->triangles.count + i].index[k] =
                soup->vertices.count + index;
        }
    }
    soup->triangles.count += count;
    copy_vertices(soup, &geometry);
    return KM_OK;
}

km_status km_soup_add_vertices(km_soup *soup, const km_allocator *allocator,
                               const km_geometry *given, km_error *error) {
    km_geometry geometry;
    KM_TRY(read_geometry(&geometry, given, error));
    KM_TRY(reserve_vertices(soup, allocator, &geometry, error));
    copy_vertices(soup, &geometry);
    return KM_OK;
}

km_status km_soup_add_transformed(km_soup *soup, const km_allocator *allocator,
                                  const km_soup *other, const affine *transform, km_error *error) {
    uint32_t first_vertex = soup->vertices.count, first_triangle = soup->triangles.count;
    km_geometry geometry = km_soup_geometry(other);
    KM_TRY(km_soup_add(soup, allocator, &geometry, error));
    for (uint32_t i = first_vertex; i < soup->vertices.count; i++)
        soup->vertices.items[i] =
            v3_from(affine_apply(transform, d3_from(soup->vertices.items[i])));
    if (dmat3_determinant(transform->linear) < 0)
        for (uint32_t i = first_triangle; i < soup->triangles.count; i++) {
            const uint32_t *at = soup->triangles.items[i].index;
            soup->triangles.items[i] = (km_triangle_indices){{at[0], at[2], at[1]}};
        }
    return KM_OK;
}

km_status km_soup_check_values(const km_soup *soup, km_error *error) {
    for (uint32_t i = 0; i < soup->vertices.count; i++) {
        vec3 v = soup->vertices.items[i];
        if (!(fabsf(v.x) <= KM_MAX_SIZE && fabsf(v.y) <= KM_MAX_SIZE && fabsf(v.z) <= KM_MAX_SIZE))
            return KM_INVALID(error,
                              "vertex %u is (%g, %g, %g); each part must be a number within ±%g", i,
                              v.x, v.y, v.z, KM_MAX_SIZE);
    }
    return KM_OK;
}

bool km_soup_drop_unused_vertices(km_soup *soup, const km_allocator *allocator,
                                  km_indices *sources) {
    uint32_t count = soup->vertices.count;
    uint32_t *remap = km_allocate_zeroed(allocator, count, sizeof(uint32_t));
    if (!remap)
        return false;
    for (uint32_t i = 0; i < soup->triangles.count; i++)
        for (int k = 0; k < 3; k++)
            remap[soup->triangles.items[i].index[k]] = 1;
    uint32_t used = 0;
    for (uint32_t i = 0; i < count; i++)
        used += remap[i];
    vec3 *old = soup->vertices.items, *kept = KM_ALLOCATE(allocator, vec3, used);
    sources = used < count ? sources : NULL;
    if (!kept || (sources && !KM_RESERVE(allocator, *sources, used))) {
        km_free(allocator, kept);
        km_free(allocator, remap);
        return false;
    }
    soup->vertices.items = kept;
    soup->vertices.count = 0;
    soup->vertices.capacity = used;
    for (uint32_t i = 0; i < count; i++)
        if (remap[i]) {
            remap[i] = soup->vertices.count;
            KM_PUSH(soup->vertices) = old[i];
            if (sources)
                KM_PUSH(*sources) = i;
        }
    km_free(allocator, old);
    for (uint32_t i = 0; i < soup->triangles.count && soup->vertices.count < count; i++)
        for (int k = 0; k < 3; k++)
            soup->triangles.items[i].index[k] = remap[soup->triangles.items[i].index[k]];
    km_free(allocator, remap);
    return true;
}

bool km_soup_shrink(km_soup *soup, const km_allocator *allocator) {
    uint32_t count = soup->triangles.count;
    if (count == soup->triangles.capacity)
        return true;
    km_triangle_indices *kept = KM_ALLOCATE(allocator, km_triangle_indices, count);
    if (!kept)
        return false;
    memcpy(kept, soup->triangles.items, count * sizeof(km_triangle_indices));
    km_free(allocator, soup->triangles.items);
    soup->triangles.items = kept;
    soup->triangles.capacity = count;
    return true;
}

km_geometry km_soup_geometry(const km_soup *soup) {
    km_geometry geometry = km_geometry_default();
    geometry.positions = soup->vertices.items;
    geometry.vertex_count = soup->vertices.count;
    geometry.indices = soup->triangles.items;
    geometry.index_count = 3 * soup->triangles.count;
    geometry.index_format = KM_INDEX_UINT32;
    return geometry;
}

uint64_t km_soup_hash(const km_soup *soup, uint64_t hash) {
    hash = hash_floats(hash, soup->vertices.items, 3 * (size_t)soup->vertices.count);
    return hash_bytes(hash, soup->triangles.items,
                      soup->triangles.count * sizeof(km_triangle_indices));
}

aabb km_soup_bounds(const km_soup *soup) {
    return aabb_of_points(soup->vertices.items, soup->vertices.count);
}

void km_soup_free(km_soup *soup, const km_allocator *allocator) {
    km_free(allocator, soup->vertices.items);
    km_free(allocator, soup->triangles.items);
    *soup = (km_soup){0};
}

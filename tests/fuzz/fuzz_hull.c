// Clouds on a coarse grid, which are full of repeats and flats, or of raw floats.
#include "fuzz.h"

enum { MOST = 600 };

static double reach(const km_vec3 *points, uint32_t count, km_vec3 way) {
    double most = -INFINITY;
    for (uint32_t i = 0; i < count; i++)
        most = fmax(most, (double)points[i].x * way.x + (double)points[i].y * way.y +
                              (double)points[i].z * way.z);
    return most;
}

// It reaches as far as the cloud does every way, within 1% of its size and what floats can tell.
static void check_hull(const km_shape *hull, const km_vec3 *points, uint32_t count) {
    static const km_vec3 ways[] = {
        {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.6f, 0.8f, 0}, {0.48f, -0.6f, 0.64f}};
    km_vec3 corners[256];
    uint32_t corner_count = km_shape_get_corners(hull, corners, 256);
    MUST(corner_count >= 4 && corner_count <= 256 && km_shape_get_volume(hull) > 0);
    double leeway = 0;
    for (int i = 0; i < 3; i++) {
        double high = reach(points, count, ways[i]),
               low = -reach(points, count, (km_vec3){-ways[i].x, -ways[i].y, -ways[i].z});
        leeway += 0.01 * (high - low) + 1e-5 * fmax(high, -low);
    }
    for (int i = 0; i < 5; i++)
        MUST(reach(corners, corner_count, ways[i]) >= reach(points, count, ways[i]) - leeway);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    tape t = {data, data + size};
    km_vec3 points[MOST];
    const bool raw = take(&t, 4) == 1;
    const km_vec3 scale = take_vector(&t), offset = take_vector(&t);
    km_geometry cloud = km_geometry_default();
    cloud.positions = points;
    while (cloud.vertex_count < MOST && (size_t)(t.end - t.at) >= (raw ? sizeof(km_vec3) : 3)) {
        km_vec3 *point = &points[cloud.vertex_count++];
        if (raw) {
            memcpy(point, t.at, sizeof(*point));
            t.at += sizeof(*point);
        } else {
            km_vec3 v = take_vector(&t);
            *point = (km_vec3){v.x * scale.x + v.y * 0.1f + offset.x, v.y * scale.y + offset.y,
                               v.z * scale.z + offset.z};
        }
    }
    km_shape *hull;
    if (km_shape_create_hull(&fuzz_allocator, &cloud, &hull, &error) != KM_OK) {
        MUST(error.status == KM_INVALID_ARGUMENT);
        return 0;
    }
    check_hull(hull, points, cloud.vertex_count);
    km_shape_release(hull);
    return 0;
}

// Ear clipping. A plain fan would roof over the hollow of an L-shaped floor.
#include "io/file.h"

#include "base/math.h"

// Clipping is cubic at worst, so larger polygons, which are nearly always circles, get a fan.
enum { MOST_CLIPPED = 2048 };

static float turn_at(vec3 before, vec3 corner, vec3 after, vec3 up) {
    return v3_dot(v3_cross(v3_sub(corner, before), v3_sub(after, corner)), up);
}

static bool is_ear(const vec3 *vertices, const uint32_t *corners, uint32_t count, uint32_t at,
                   vec3 up) {
    vec3 a = vertices[corners[(at + count - 1) % count]], b = vertices[corners[at]];
    vec3 c = vertices[corners[(at + 1) % count]];
    if (turn_at(a, b, c, up) <= 0)
        return false;
    for (uint32_t i = 2; i < count - 1; i++) {
        vec3 p = vertices[corners[(at + i) % count]];
        if (turn_at(a, b, p, up) > 0 && turn_at(b, c, p, up) > 0 && turn_at(c, a, p, up) >= 0)
            return false;
    }
    return true;
}

static void add_triangle(km_indices *triangles, uint32_t a, uint32_t b, uint32_t c) {
    KM_PUSH(*triangles) = a;
    KM_PUSH(*triangles) = b;
    KM_PUSH(*triangles) = c;
}

void km_triangulate(const km_vec3 *vertices, uint32_t *corners, uint32_t count,
                    km_indices *triangles) {
    vec3 up = VEC3_ZERO, first = vertices[corners[0]];
    for (uint32_t i = 2; i < count; i++)
        up = v3_add(up, v3_cross(v3_sub(vertices[corners[i - 1]], first),
                                 v3_sub(vertices[corners[i]], first)));

    for (uint32_t at = 1, misses = 0; count > 3 && count <= MOST_CLIPPED && misses < count;
         at %= count) {
        if (!is_ear(vertices, corners, count, at, up)) {
            at++;
            misses++;
            continue;
        }
        add_triangle(triangles, corners[(at + count - 1) % count], corners[at],
                     corners[(at + 1) % count]);
        count--;
        memmove(corners + at, corners + at + 1, (count - at) * sizeof(*corners));
        misses = 0;
    }
    for (uint32_t i = 2; i < count; i++)
        add_triangle(triangles, corners[0], corners[i - 1], corners[i]);
}

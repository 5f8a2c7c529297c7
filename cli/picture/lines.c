// A world's lines over a shaded picture, smooth, and hidden by what is in front of them.
#include "picture.h"

#define NEAREST 1e-3

typedef struct pen {
    const lens *lens;
    image *picture;
} pen;

static void plot(const pen *p, int x, int y, double depth, km_color color, double cover) {
    const image *picture = p->picture;
    if (x < 0 || y < 0 || x >= picture->width || y >= picture->height)
        return;
    // A line lies on a surface, which may fall away by several pixels' worth across one.
    const size_t at = (size_t)y * picture->width + x;
    if (depth > picture->depths[at] * (1 + 5 / p->lens->focal_length))
        return;
    const double parts[] = {color.r, color.g, color.b};
    for (int i = 0; i < 3; i++) {
        uint8_t *pixel = &picture->pixels[3 * at + i];
        *pixel = (uint8_t)lround(*pixel + (255 * parts[i] - *pixel) * color.a * cover);
    }
}

// Keeps the part where `side` · point + `offset` is not negative. False if there is none.
static bool clip(vector ends[2], vector side, double offset) {
    const double heights[2] = {dot(ends[0], side) + offset, dot(ends[1], side) + offset};
    if (heights[0] < 0 && heights[1] < 0)
        return false;
    if (heights[0] < 0 || heights[1] < 0)
        ends[heights[1] < 0] = blend(ends[0], ends[1], heights[0] / (heights[0] - heights[1]));
    return true;
}

// Its pixels, and the inverse of its depth, which is even along it there.
static bool project(const lens *l, vector ends[2]) {
    const double f = l->focal_length, x = l->width / 2.0 + 1, y = l->height / 2.0 + 1;
    if (!clip(ends, (vector){0, 0, 1}, -NEAREST) || !clip(ends, (vector){f, 0, x}, 0) ||
        !clip(ends, (vector){-f, 0, x}, 0) || !clip(ends, (vector){0, f, y}, 0) ||
        !clip(ends, (vector){0, -f, y}, 0))
        return false;
    for (int i = 0; i < 2; i++)
        ends[i] = (vector){x - 1.5 + f * ends[i].x / ends[i].z, y - 1.5 - f * ends[i].y / ends[i].z,
                           1 / ends[i].z};
    return true;
}

static void draw_line(void *user, km_position from, km_position to, km_line_kind kind) {
    const pen *p = user;
    vector ends[2] = {seen_by(p->lens, from), seen_by(p->lens, to)};
    if (!project(p->lens, ends))
        return;
    const vector way = between(ends[0], ends[1]);
    const bool steep = fabs(way.y) > fabs(way.x);
    const double start = steep ? ends[0].y : ends[0].x, run = steep ? way.y : way.x;
    km_color color = line_color(kind);
    if (!(fabs(run) > 1e-3 && fabs(run) < 1e5))
        return;
    // The fine triangles of a far mesh would blot it out.
    if (kind == KM_LINE_STATIC)
        color.a *= (float)clamp((fabs(run) - 2) / 30, 0, 1);
    for (int step = (int)ceil(fmin(start, start + run)); step < fmax(start, start + run); step++) {
        vector at = along(ends[0], way, (step - start) / run);
        double across = steep ? at.x : at.y;
        for (int near = (int)floor(across); near <= floor(across) + 1; near++)
            plot(p, steep ? near : step, steep ? step : near, 1 / at.z, color,
                 1 - fabs(across - near));
    }
}

void draw_lines(const km_world *world, uint32_t kinds, const lens *l, image *picture) {
    km_world_draw_lines(world, kinds, draw_line, &(pen){l, picture});
}

// What `render` and `view` share, and the parts of `render`.
#ifndef KINEMESH_CLI_PICTURE_H
#define KINEMESH_CLI_PICTURE_H

#include "../cli.h"
#include "vectors.h"

#include <kinemesh/paint.h>

// It looks at `target` from `distance` away. With no yaw or pitch, that is along -Z.
typedef struct camera {
    vector target;
    double distance, yaw, pitch;
    double half_height; // the tangent of half of its field of view
    int width, height;  // pixels
    bool overview;      // fog starts behind the target, or from afar it would hide everything
} camera;

// The same, worked out.
typedef struct lens {
    vector eye, right, up, forward;
    double focal_length; // pixels
    double clear;        // metres before fog counts
    int width, height;
} lens;

// A stage that is ready to be drawn.
typedef struct picture_subject {
    stage *stage;
    km_paint *paint;
    km_look look;
    km_bounds bounds, framed;
} picture_subject;

// RGB, a row at a time from the top left.
typedef struct image {
    int width, height;
    uint8_t *pixels;
    float *depths; // along the camera's axis
} image;

// subject.c. Opening drops bodies and simulates, as the flags ask. Close it whatever comes back.
bool open_subject(picture_subject *subject, stage *s);
void close_subject(picture_subject *subject);
vector sky_towards(const km_look *look, vector way);
uint32_t line_kinds(bool colliders, bool contacts);
km_color line_color(km_line_kind kind);

static inline vector rgb_of(km_color color) { return (vector){color.r, color.g, color.b}; }

// extent.c. The whole takes in colliders that have no mesh, but for planes. What is framed leaves
// out a ground or a sky that dwarfs the rest.
km_bounds whole_extent(const stage *s);
km_bounds extent_to_frame(const stage *s, km_bounds whole);

// camera.c
camera first_camera(const picture_subject *subject);
lens lens_of(const camera *c);
// Pixels count from the top left.
km_ray ray_through(const lens *l, double x, double y);
// Right, up and ahead of the eye, in metres.
vector seen_by(const lens *l, vector point);

// shade.c and lines.c
bool shade_image(const picture_subject *subject, const lens *l, image *picture);
void draw_lines(const km_world *world, uint32_t kinds, const lens *l, image *picture);

// textures.c and png.c
km_image_decoder decode_image;
bool write_png(stage *s, const image *picture, const char *path);

#endif

#include "picture.h"

lens lens_of(const camera *c) {
    vector right = {cos(c->yaw), 0, -sin(c->yaw)};
    vector forward = {-sin(c->yaw) * cos(c->pitch), sin(c->pitch), -cos(c->yaw) * cos(c->pitch)};
    return (lens){along(c->target, forward, -c->distance),
                  right,
                  cross(right, forward),
                  forward,
                  c->height / (2 * c->half_height),
                  c->overview ? c->distance : 0,
                  c->width,
                  c->height};
}

km_ray ray_through(const lens *l, double x, double y) {
    vector way = along(along(scaled(l->forward, l->focal_length), l->right, x - l->width / 2.0),
                       l->up, l->height / 2.0 - y);
    return km_ray_default(l->eye, narrow(unit(way)));
}

vector seen_by(const lens *l, vector point) {
    vector way = between(l->eye, point);
    return (vector){dot(way, l->right), dot(way, l->up), dot(way, l->forward)};
}

// Each side of the view is slid up to the box, with a little to spare. The camera then goes between
// opposite sides, or if it may not shift, back from the further of them.
static camera frame(camera c, km_bounds box, bool may_shift) {
    c.distance = 0;
    const lens l = lens_of(&c);
    const double slopes[2] = {0.48 * c.width / l.focal_length, 0.48 * c.height / l.focal_length};
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (int i = 0; i < 16; i++) {
        vector corner =
            seen_by(&l, (vector){(i & 2 ? box.max : box.min).x, (i & 4 ? box.max : box.min).y,
                                 (i & 8 ? box.max : box.min).z});
        const int axis = i % 2;
        low[axis] = fmin(low[axis], (axis ? corner.y : corner.x) + slopes[axis] * corner.z);
        high[axis] = fmax(high[axis], (axis ? corner.y : corner.x) - slopes[axis] * corner.z);
    }
    c.distance = 1e-3;
    for (int axis = 0; axis < 2; axis++) {
        const double shift = may_shift ? (low[axis] + high[axis]) / 2 : 0;
        c.target = along(c.target, axis ? l.up : l.right, shift);
        c.distance = fmax(c.distance, fmax(high[axis] - shift, shift - low[axis]) / slopes[axis]);
    }
    return c;
}

camera first_camera(const picture_subject *subject) {
    const options *o = subject->stage->options;
    camera c = {.target =
                    isnan(o->to.x) ? blend(subject->framed.min, subject->framed.max, 0.5) : o->to,
                .yaw = 0.6,
                .pitch = -0.55,
                .half_height = tan(o->field_of_view * M_PI / 360),
                .width = (int)o->size.x,
                .height = (int)o->size.y};
    if (isnan(o->from.x)) {
        c.overview = true;
        // The viewer orbits its target, so that stays in the middle of the scene.
        return frame(c, subject->framed, isnan(o->to.x) && o->verb == render);
    }
    vector way = between(o->from, c.target);
    c.distance = length_of(way);
    c.yaw = way.x == 0 && way.z == 0 ? 0 : atan2(-way.x, -way.z);
    c.pitch = atan2(way.y, hypot(way.x, way.z));
    return c;
}

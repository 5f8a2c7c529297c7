// The little arithmetic that cameras and shading need.
#ifndef KINEMESH_CLI_VECTORS_H
#define KINEMESH_CLI_VECTORS_H

#include <kinemesh/base.h>

#include <math.h>

typedef km_position vector;

static inline vector widen(km_vec3 v) { return (vector){v.x, v.y, v.z}; }
static inline km_vec3 narrow(vector v) { return (km_vec3){(float)v.x, (float)v.y, (float)v.z}; }

static inline vector scaled(vector v, double by) { return (vector){v.x * by, v.y * by, v.z * by}; }
static inline vector along(vector from, vector way, double by) {
    return (vector){from.x + way.x * by, from.y + way.y * by, from.z + way.z * by};
}
static inline vector between(vector from, vector to) { return along(to, from, -1); }
static inline vector blend(vector from, vector to, double t) {
    return along(from, between(from, to), t);
}

static inline double dot(vector a, vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline vector cross(vector a, vector b) {
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static inline double length_of(vector v) { return sqrt(dot(v, v)); }
static inline vector unit(vector v) { return scaled(v, 1 / fmax(length_of(v), 1e-300)); }

static inline double clamp(double x, double low, double high) { return fmin(fmax(x, low), high); }

static inline km_bounds bounds_of_both(km_bounds a, km_bounds b) {
    return (km_bounds){{fmin(a.min.x, b.min.x), fmin(a.min.y, b.min.y), fmin(a.min.z, b.min.z)},
                       {fmax(a.max.x, b.max.x), fmax(a.max.y, b.max.y), fmax(a.max.z, b.max.z)}};
}

#endif

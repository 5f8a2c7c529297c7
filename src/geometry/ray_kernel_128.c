#include "geometry/ray_kernel.h"

void km_cast_ray_128(const km_triangle_tree *tree, quad origin, quad direction, km_ray_sink *sink) {
    cast_ray(tree, origin, direction, sink);
}

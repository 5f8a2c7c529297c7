// Puts the reason for each choice of collider into words.
#include "scene/fit/explain.h"

#include "base/text.h"

static void explain_recognised(km_reason reason, char *text, size_t size) {
    if (reason.nearest == KM_SHAPE_BOX)
        km_format(text, size, "The mesh is a box.");
    else
        km_format(text, size,
                  "The mesh is within %.2g%% of the radius of a %s; up to 2%% counts as one.",
                  100.0 * reason.error, km_shape_kind_name(reason.nearest));
}

void km_explain(km_reason reason, const km_shape *shape, char *text, size_t size) {
    static const char *const findings[] = {
        [KM_REASON_CONVEX_SOLID] = "is a convex solid but no box or round shape",
        [KM_REASON_FLAT] = "is flat",
        [KM_REASON_OPEN] = "is not closed",
        [KM_REASON_ROOM] = "is a room (closed and wound inwards)",
        [KM_REASON_CONCAVE] = "is not convex",
        [KM_REASON_MANY_CORNERS] = "has more than 256 corners"};
    const char *kept = shape->kind == KM_SHAPE_HULL && shape->hull.reduced ? "reduced to" : "of";
    unsigned corners = shape->kind == KM_SHAPE_HULL ? shape->hull.vertex_count : 0;

    if (reason.kind == KM_REASON_ASKED)
        km_format(text, size, "The markup asks for collider \"%s\".",
                  km_shape_kind_name(shape->kind));
    else if (reason.kind == KM_REASON_EMPTY)
        km_format(text, size, "It has no mesh, so it gets the %s from -1 to 1 in its own space.",
                  km_shape_kind_name(reason.nearest));
    else if (reason.kind == KM_REASON_BLOCKS)
        km_format(text, size, "It is a block map.");
    else if (reason.kind == KM_REASON_DISTORTED)
        km_format(text, size, "As it is scaled it is no %s, so it gets its hull of %u corners.",
                  km_shape_kind_name(reason.nearest), corners);
    else if (reason.kind == KM_REASON_DECOMPOSED)
        km_format(text, size,
                  "It is a convex part, of %u corners. The parts are within %.2g%% of the mesh's "
                  "size of it.",
                  corners, 100.0 * reason.error);
    else if (reason.kind == KM_REASON_RECOGNISED)
        explain_recognised(reason, text, size);
    else if (reason.kind == KM_REASON_NEARLY_ROUND)
        km_format(text, size,
                  "The mesh is %.2g%% of the radius off a %s, more than 2%%, so it gets its hull "
                  "of %u corners.",
                  100.0 * reason.error, km_shape_kind_name(reason.nearest), corners);
    else if (shape->kind == KM_SHAPE_MESH)
        km_format(text, size,
                  "The mesh %s and its body is not dynamic, so it keeps its %u triangles.",
                  findings[reason.kind], km_shape_get_triangle_count(shape));
    else
        km_format(text, size, "The mesh %s%s, so it gets %s hull %s %u corners.",
                  findings[reason.kind],
                  reason.kind == KM_REASON_CONVEX_SOLID ? "" : " and its body is dynamic",
                  reason.kind == KM_REASON_FLAT ? "a thin" : "its", kept, corners);
}

// Shape casts, overlap tests and closest points. Each tests a convex query shape, or a point,
// against every convex leaf that the search finds.
#include "base/tuning.h"
#include "query/hit_sort.h"
#include "query/rays.h"
#include "query/search.h"

// One query in progress.
typedef struct shape_query {
    km_search_collector collector; // first, so that its callbacks can cast it to the query
    km_search search;
    km_query_shape shape;
    dvec3 position, direction;
    double max_distance;

    uint32_t best_id; // KM_NONE until a leaf is hit
    km_shape_cast_hit best;
    km_hit hit;      // only the best's triangle and barycentrics
    km_hit_list all; // for overlaps: the deepest hit on each target
} shape_query;

static km_status begin(shape_query *q, const km_query *query, const km_hit *hits, km_error *error) {
    *q = (shape_query){.shape = km_point_query_shape, .best_id = KM_NONE};
    KM_TRY(km_begin_search(&q->search, query, error));
    KM_REQUIRE(hits, "query: the place for the hit", error);
    return KM_OK;
}

static km_status set_shape(shape_query *q, const km_shape *shape, quat rotation, km_error *error) {
    KM_REQUIRE(shape, "query: shape", error);
    if (!shape_is_convex(shape))
        return KM_INVALID(error, "query: shape is a %s; it must be convex",
                          km_shape_kind_name(shape->kind));
    KM_TRY(km_check_rotation(&rotation, "query: rotation", error));
    q->shape = (km_query_shape){shape, mat3_from_quat(rotation)};
    return KM_OK;
}

// Calls `add_leaf` with each convex leaf near the query shape, or near its path.
static void collect_leaves(shape_query *q, km_region_kind kind,
                           void (*add_leaf)(km_leaf_collector *, const km_convex_leaf *)) {
    aabb box = km_shape_bounds(q->shape.shape, &q->shape.axes);
    km_region region = {kind, d3_offset(q->position, aabb_center(box)),
                        v3_scale(aabb_size(box), 0.5f), v3_from(q->direction),
                        d3_offset(q->position, mat3_apply(&q->shape.axes, q->shape.shape->center))};
    q->collector.leaves = (km_leaf_collector){(float)q->max_distance, false, add_leaf};
    km_search_leaves(&q->search, &region, &q->collector);
}

// Keeps the nearer of a candidate and the best so far, and shortens the search to match. Ties go to
// the lower id and triangle, so that the order of traversal does not reach the result.
static void keep_if_best(shape_query *q, const km_convex_leaf *leaf, km_shape_cast_hit candidate) {
    if (q->best_id != KM_NONE &&
        (candidate.sort_distance != q->best.sort_distance
             ? candidate.sort_distance > q->best.sort_distance
             : key_of(q->collector.id, leaf->triangle) > key_of(q->best_id, q->hit.triangle)))
        return;
    q->best_id = q->collector.id;
    q->best = candidate;
    q->hit.triangle = leaf->triangle;
    km_leaf_barycentrics(leaf, candidate.gap.point, &q->hit.u, &q->hit.v);
    q->collector.leaves.max_distance =
        minf(q->collector.leaves.max_distance,
             (float)maxd(candidate.sort_distance, 0) * (1 + FLT_EPSILON));
}

static km_hit best_hit(const shape_query *q) {
    if (q->best_id == KM_NONE)
        return km_no_hit;
    km_hit hit = q->hit;
    km_search_identify(&q->search, q->best_id, &hit);
    hit.point = q->best.gap.point;
    hit.normal = v3_add(v3_from(q->best.gap.normal), VEC3_ZERO); // turns -0 into 0
    hit.distance = (float)q->best.distance;
    search_finish_hit(&q->search, &hit);
    return hit;
}

static km_status write_best(const shape_query *q, km_hit *hit, km_error *error) {
    KM_TRY(search_status(&q->search, error));
    km_hit best = best_hit(q);
    search_write_hit(&q->search, &best, hit, 0);
    return KM_OK;
}

static void add_cast_leaf(km_leaf_collector *collector, const km_convex_leaf *leaf) {
    shape_query *q = (shape_query *)collector;
    km_gap start = km_leaf_gap(leaf, &q->shape, q->position);
    km_shape_cast_hit candidate = {0, start.distance, start};

    double max_distance = mind(q->max_distance, KM_SHAPE_CAST_TIE_FACTOR * collector->max_distance +
                                                    KM_SHAPE_CAST_TIE_DISTANCE);
    if (gap_overlaps(&start) || km_leaf_shape_cast(leaf, &q->shape, q->position, q->direction,
                                                   max_distance, start, &candidate))
        keep_if_best(q, leaf, candidate);
}

km_status km_query_sweep(const km_query *query, const km_shape *shape, km_quat rotation,
                         const km_ray *given, km_hit *hit, km_error *error) {
    shape_query q;
    KM_TRY(begin(&q, query, hit, error));
    KM_TRY(set_shape(&q, shape, rotation, error));
    KM_REQUIRE(given, "query: the ray", error);
    km_ray ray = *given;
    KM_TRY(km_check_ray(&ray, error));
    q.search.honours_bounds_only = true;
    q.position = ray.origin;
    q.direction = d3_from(ray.direction);
    q.max_distance = mind(ray.max_distance, 4 * KM_MAX_POSITION);
    collect_leaves(&q, KM_REGION_CAST, add_cast_leaf);
    return write_best(&q, hit, error);
}

static void add_nearest_leaf(km_leaf_collector *collector, const km_convex_leaf *leaf) {
    shape_query *q = (shape_query *)collector;
    km_gap gap = km_leaf_gap(leaf, &q->shape, q->position);
    if (gap.distance <= q->max_distance)
        keep_if_best(q, leaf, (km_shape_cast_hit){gap.distance, gap.distance, gap});
}

km_status km_query_closest_point(const km_query *query, km_position point, float max_distance,
                                 km_hit *hit, km_error *error) {
    shape_query q;
    KM_TRY(begin(&q, query, hit, error));
    KM_TRY(km_check_position(point, "query: point", error));
    KM_TRY(km_check_range(max_distance, 0, INFINITY, "query: max_distance", error));
    q.position = point;
    q.max_distance = minf(max_distance, FLT_MAX);
    collect_leaves(&q, KM_REGION_NEAREST, add_nearest_leaf);
    return write_best(&q, hit, error);
}

// Moves the best hit, if there is one, to the list, and starts afresh for the next target.
static void flush_best(shape_query *q) {
    if (q->best_id == KM_NONE)
        return;
    if (KM_RESERVE_MORE(q->search.allocator, q->all, 1))
        KM_PUSH(q->all) = best_hit(q);
    else
        q->search.out_of_memory = true;
    q->best_id = KM_NONE;
}

static void add_overlapping_leaf(km_leaf_collector *collector, const km_convex_leaf *leaf) {
    shape_query *q = (shape_query *)collector;
    if (q->collector.id != q->best_id)
        flush_best(q);
    km_gap gap = km_leaf_gap(leaf, &q->shape, q->position);
    if (gap_overlaps(&gap))
        keep_if_best(q, leaf, (km_shape_cast_hit){gap.distance, gap.distance, gap});
}

km_status km_query_overlaps(const km_query *query, const km_shape *shape, km_pose pose,
                            km_hit *hits, uint32_t capacity, uint32_t *count, km_error *error) {
    shape_query q;
    KM_TRY(begin(&q, query, capacity > 0 ? hits : &q.hit, error));
    KM_TRY(set_shape(&q, shape, pose.rotation, error));
    KM_TRY(km_check_position(pose.position, "query: position", error));
    KM_REQUIRE(count, "query: the place for the count", error);
    q.position = pose.position;
    collect_leaves(&q, KM_REGION_OVERLAP, add_overlapping_leaf);
    flush_best(&q);
    q.search.out_of_memory |= !km_sort_hits(&q.all, q.search.allocator);
    *count = q.search.out_of_memory ? 0 : q.all.count;
    for (uint32_t i = 0; i < minu(*count, capacity); i++)
        search_write_hit(&q.search, &q.all.items[i], hits, i);
    km_free(q.search.allocator, q.all.items);
    return search_status(&q.search, error);
}

// Ray casts for the closest hit, any hit or all hits, singly or in batches that threads may share.
#include "query/rays.h"

#include "base/assert.h"
#include "base/hot.h"
#include "base/tuning.h"
#include "query/hit_sort.h"
#include "query/search.h"

typedef enum ray_mode { CLOSEST, ANY, ALL } ray_mode;

// The state of one ray, which a thread reuses for each ray of its range.
typedef struct ray_cast {
    km_ray_collector collector; // first, so that its callbacks can cast it to the whole
    km_search *search;
    ray_mode mode;
    km_ray ray;
    uint32_t id; // of the target being tested
    km_query_target target;

    uint32_t best_id; // KM_NONE until something is hit
    km_ray_hit best;
    km_query_target best_target;
    km_hit_list all;
} ray_cast;

static bool is_valid(const km_ray *ray, double length_sq) {
    dvec3 at = ray->origin;
    return length_sq > 0 && length_sq < DBL_MAX && ray->max_distance >= 0 &&
           fabs(at.x) <= KM_MAX_POSITION && fabs(at.y) <= KM_MAX_POSITION &&
           fabs(at.z) <= KM_MAX_POSITION;
}

static double length_sq_of(const km_ray *ray) {
    return d3_dot(d3_from(ray->direction), d3_from(ray->direction));
}

// Says which field is wrong in a ray that is_valid refused.
static km_status report_invalid(const km_ray *ray, km_error *error) {
    KM_TRY(km_check_position(ray->origin, "ray: origin", error));
    KM_TRY(km_check_vector(ray->direction, FLT_MAX, "ray: direction", error));
    KM_TRY(km_check_range(ray->max_distance, 0, INFINITY, "ray: max_distance", error));
    return KM_INVALID(error, "ray: direction is zero");
}

KM_INLINE km_ray normalized(const km_ray *ray) {
    km_ray unit = {ray->origin, ray->direction, minf(ray->max_distance, FLT_MAX)};
    double length_sq = length_sq_of(ray);
    if (fabs(length_sq - 1) > KM_RAY_UNIT_TOLERANCE)
        unit.direction = v3_from(d3_scale(d3_from(ray->direction), 1 / sqrt(length_sq)));
    return unit;
}

km_status km_check_ray(km_ray *ray, km_error *error) {
    if (!is_valid(ray, length_sq_of(ray)))
        return report_invalid(ray, error);
    *ray = normalized(ray);
    return KM_OK;
}

static km_status check_rays(const km_ray *rays, uint32_t count, km_error *error) {
    if (count > 0)
        KM_REQUIRE(rays, "query: the ray", error);
    for (uint32_t i = 0; i < count; i++) {
        if (is_valid(&rays[i], length_sq_of(&rays[i])))
            continue;
        km_status status = report_invalid(&rays[i], error);
        if (count > 1)
            km_add_context(error, "rays[%u]", i);
        return status;
    }
    return KM_OK;
}

KM_INLINE void make_hit(const ray_cast *c, uint32_t id, const km_query_target *target,
                        const km_ray_hit *ray_hit, km_hit *hit) {
    km_search_identify(c->search, id, hit);
    hit->point = d3_add_scaled(c->ray.origin, d3_from(c->ray.direction), ray_hit->distance);
    hit->normal = km_target_normal(target, ray_hit->normal, c->ray.direction);
    hit->distance = ray_hit->distance;
    hit->triangle = ray_hit->triangle;
    hit->u = ray_hit->u + 0.0f; // turns -0 into 0
    hit->v = ray_hit->v + 0.0f;
    search_finish_hit(c->search, hit);
}

// Keeps a hit and shortens the ray to it, or for ANY ends the traversal. Ties go to the lower id
// and triangle, so that the order of traversal does not reach the result.
static void add_best_hit(km_ray_collector *collector, const km_ray_hit *ray_hit) {
    ray_cast *c = (ray_cast *)collector;
    if (c->best_id != KM_NONE && ray_hit->distance == c->best.distance &&
        key_of(c->id, ray_hit->triangle) > key_of(c->best_id, c->best.triangle))
        return;
    c->best_id = c->id;
    c->best = *ray_hit;
    c->best_target = c->target;
    collector->max_distance = c->mode == ANY ? -1 : ray_hit->distance;
}

static void add_every_hit(km_ray_collector *collector, const km_ray_hit *ray_hit) {
    ray_cast *c = (ray_cast *)collector;
    if (KM_RESERVE_MORE(c->search->allocator, c->all, 1))
        make_hit(c, c->id, &c->target, ray_hit, &KM_PUSH(c->all));
    else
        c->search->out_of_memory = true;
}

KM_INLINE bool misses_sphere(const km_ray *ray, km_bounding_sphere sphere) {
    vec3 to_center = d3_between(ray->origin, d3_from(sphere.center));
    float slack = KM_RAY_SPHERE_SLACK * v3_largest(v3_abs(to_center));
    return v3_length_sq(v3_cross(to_center, ray->direction)) > squaref(sphere.radius + slack);
}

// Traverses each top-level tree, and casts the ray at the targets in the leaves that it reaches.
KM_INLINE void cast_ray(ray_cast *c, const km_ray *ray) {
    km_search *search = c->search;
    c->ray = normalized(ray);
    c->collector =
        (km_ray_collector){c->ray.max_distance, c->mode == ALL ? add_every_hit : add_best_hit};
    c->best_id = KM_NONE;
    quad origin = quad_of(v3_from(ray->origin));
    const km_traversal traversal =
        traversal_along(origin, quad_of(c->ray.direction),
                        quad_mul(quad_abs(origin), quad_splat(KM_RAY_ORIGIN_SLACK)));
    for (const km_search_tree *layer = search->trees; layer < search->trees + search->tree_count;
         layer++) {
        km_traversal_stack stack;
        traversal_stack_init(&stack, layer->tree->root);
        for (uint32_t leaf; (leaf = tree_traverse_next(layer->tree->nodes.items, &traversal, &stack,
                                                       c->collector.max_distance)) != KM_NONE;) {
            c->id = tree_leaf_id(leaf) | layer->id_bit;
            if (!layer->id_bit && misses_sphere(&c->ray, search->top_level->spheres.items[c->id]))
                continue;
            if (km_search_target(search, c->id, &c->target))
                km_target_cast_ray(&c->target, c->ray.origin, c->ray.direction, &c->collector);
        }
    }
}

static bool is_on_an_edge(const km_hit *hit) {
    return minf(minf(hit->u, hit->v), 1 - hit->u - hit->v) < KM_RAY_EDGE_WEIGHT;
}

// Whether a hit in a sorted list repeats an earlier one. A ray through an edge or a vertex hits
// every triangle there, but crosses the surface once.
static bool is_duplicate(const km_hit *hits, uint32_t at) {
    const km_hit *hit = &hits[at];
    if (hit->triangle == KM_NO_TRIANGLE || !is_on_an_edge(hit))
        return false;
    float earliest = hit->distance - KM_RAY_DUPLICATE_TOLERANCE * (1 + hit->distance);
    for (const km_hit *other = hit; other > hits && other[-1].distance >= earliest; other--)
        if (other[-1].object.id == hit->object.id && other[-1].instance == hit->instance &&
            other[-1].collider.id == hit->collider.id && is_on_an_edge(&other[-1]))
            return true;
    return false;
}

// The caller's arrays. Only ALL has counts.
typedef struct output {
    km_hit *hits;
    uint32_t capacity, written;
    uint32_t *counts;
} output;

// Appends one ray's hits to the output, nearest first, and counts even those that do not fit.
static void write_all(ray_cast *c, output *out, uint32_t ray) {
    KM_ASSERT(out->counts && out->written <= out->capacity);
    c->search->out_of_memory |= !km_sort_hits(&c->all, c->search->allocator);
    out->counts[ray] = 0;
    for (uint32_t at = 0; at < c->all.count; at++) {
        if (is_duplicate(c->all.items, at))
            continue;
        out->counts[ray]++;
        if (out->written < out->capacity)
            search_write_hit(c->search, &c->all.items[at], out->hits, out->written++);
    }
    c->all.count = 0;
}

// Writes one ray's hit. It is built in the caller's array if the stride allows, since copying a
// struct that has just been written stalls on store forwarding.
KM_INLINE void write_best(const ray_cast *c, km_hit *hits, uint32_t ray) {
    km_hit scratch, *hit = c->search->query.hit_size == sizeof(km_hit) ? &hits[ray] : &scratch;
    if (c->best_id == KM_NONE)
        *hit = km_no_hit;
    else
        make_hit(c, c->best_id, &c->best_target, &c->best, hit);
    if (hit == &scratch)
        search_write_hit(c->search, hit, hits, ray);
}

// What all the threads that cast one batch share.
typedef struct ray_batch {
    km_search search;
    ray_mode mode;
    const km_ray *rays;
    output out;
    atomic_bool out_of_memory;
} ray_batch;

static void cast_range(ray_batch *batch, km_search *search, uint32_t first, uint32_t end) {
    ray_cast c;
    c.search = search;
    c.mode = batch->mode;
    c.all = (km_hit_list){0};
    for (uint32_t i = first; i < end && !search->out_of_memory; i++) {
        cast_ray(&c, &batch->rays[i]);
        if (c.mode == ALL)
            write_all(&c, &batch->out, i);
        else
            write_best(&c, batch->out.hits, i);
    }
    if (c.mode == ALL)
        km_free(search->allocator, c.all.items);
}

// The body of the parallel for. Each range has its own copy of the search, which it may write to.
static void cast_range_in_parallel(void *context, uint32_t first, uint32_t end) {
    ray_batch *batch = context;
    km_search search = batch->search;
    cast_range(batch, &search, first, end);
    if (search.out_of_memory)
        atomic_store(&batch->out_of_memory, true);
}

static km_status cast_batch(const km_query *query, ray_mode mode, const km_ray *rays,
                            uint32_t count, output out, km_error *error) {
    ray_batch batch;
    KM_TRY(km_begin_search(&batch.search, query, error));
    KM_TRY(check_rays(rays, count, error));
    KM_REQUIRE(out.hits || out.capacity == 0, "query: the place for the hit", error);
    batch.search.honours_bounds_only = true;
    batch.mode = mode;
    batch.rays = rays;
    batch.out = out;
    if (mode == ALL || !batch.search.query.tasks) {
        cast_range(&batch, &batch.search, 0, count);
    } else {
        km_tasks tasks;
        KM_TRY(km_choose_tasks(batch.search.query.tasks, &tasks, error));
        atomic_init(&batch.out_of_memory, false);
        km_run_parallel_for(&tasks, count, KM_RAYS_PER_RANGE, cast_range_in_parallel, &batch);
        batch.search.out_of_memory = batch.out_of_memory;
    }
    return search_status(&batch.search, error);
}

km_status km_query_closest_hit(const km_query *query, const km_ray *ray, km_hit *hit,
                               km_error *error) {
    return cast_batch(query, CLOSEST, ray, 1, (output){hit, 1, 0, NULL}, error);
}

km_status km_query_any_hit(const km_query *query, const km_ray *ray, km_hit *hit, km_error *error) {
    return cast_batch(query, ANY, ray, 1, (output){hit, 1, 0, NULL}, error);
}

km_status km_query_closest_hits(const km_query *query, const km_ray *rays, uint32_t count,
                                km_hit *hits, km_error *error) {
    return cast_batch(query, CLOSEST, rays, count, (output){hits, count, 0, NULL}, error);
}

km_status km_query_any_hits(const km_query *query, const km_ray *rays, uint32_t count, km_hit *hits,
                            km_error *error) {
    return cast_batch(query, ANY, rays, count, (output){hits, count, 0, NULL}, error);
}

km_status km_query_all_hits(const km_query *query, const km_ray *rays, uint32_t count, km_hit *hits,
                            uint32_t capacity, uint32_t *counts, km_error *error) {
    KM_REQUIRE(counts || count == 0, "query: the place for the counts", error);
    return cast_batch(query, ALL, rays, count, (output){hits, capacity, 0, counts}, error);
}

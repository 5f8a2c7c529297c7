// Tests the capsule against the cache of convex leaves round a player. Each leaf
// keeps its last separating plane, which culls it from most later tests in the move.
#include "control/obstacle_cache.h"

#include "base/assert.h"
#include "base/tuning.h"

km_bounds km_obstacles_capsule_box(const km_obstacle_cache *cache, dvec3 position) {
    double radius = cache->capsule.shape->convex_radius;
    return (km_bounds){{position.x - radius, position.y, position.z - radius},
                       {position.x + radius, position.y + 2 * capsule_half_height(&cache->capsule),
                        position.z + radius}};
}

static bool is_in_filter(const km_obstacle_cache *cache, uint32_t id) {
    for (uint32_t i = 0; i < cache->filter.count; i++)
        if (cache->filter.items[i] == id)
            return true;
    return false;
}

void km_obstacles_filter_add(km_obstacle_cache *cache, uint32_t id) {
    if (is_in_filter(cache, id))
        return;
    if (KM_RESERVE_MORE(cache->search.allocator, cache->filter, 1))
        KM_PUSH(cache->filter) = id;
    else
        cache->search.out_of_memory = true;
}

// Whether an obstacle is solid to the capsule at a normal, when the capsule is `distance` from it.
static bool is_solid_to(const km_obstacle_cache *cache, const km_obstacle *obstacle, dvec3 normal,
                        double distance) {
    return !obstacle->is_one_way || (one_way_holds(obstacle->top, v3_from(normal), (float)distance,
                                                   one_way_allowance(cache, obstacle->id)) &&
                                     (!cache->is_passing || obstacle->id == cache->ground_id ||
                                      normal.y > KM_MOVER_ONE_WAY_SQUARE_NORMAL_Y));
}

// A straight path of the capsule's centre, with the box round all that the capsule passes through.
typedef struct capsule_path {
    dvec3 from, translation;
    km_bounds box;
} capsule_path;

// Makes a path, and makes sure that the cache holds all within `margin` of the capsule along it.
static capsule_path cover_path(km_obstacle_cache *cache, dvec3 position, dvec3 translation,
                               double margin) {
    capsule_path path = {
        raised(position, capsule_half_height(&cache->capsule)), translation,
        bounds_pad(bounds_sweep(km_obstacles_capsule_box(cache, position), translation), margin)};
    km_obstacles_cover(cache, position, path.box);
    return path;
}

// False if an obstacle's slab or box keeps it more than `gap` from the capsule all along a path.
static inline bool may_come_within(const km_obstacle_cache *cache, const km_obstacle *obstacle,
                                   const capsule_path *path, double gap) {
    const km_shape *capsule = cache->capsule.shape;
    double start = d3_dot(path->from, obstacle->normal),
           end = start + d3_dot(path->translation, obstacle->normal);
    double extent = capsule->half_length * fabs(obstacle->normal.y) + capsule->convex_radius + gap;
    return mind(start, end) < obstacle->high + extent &&
           maxd(start, end) > obstacle->low - extent && bounds_overlap(obstacle->box, path->box);
}

// The gap between an obstacle and the capsule at the start of a path. It updates the obstacle's
// slab.
static km_gap cached_gap(const km_obstacle_cache *cache, km_obstacle *obstacle,
                         const capsule_path *path) {
    if (obstacle->gap_shape == cache->capsule.shape && d3_equals(obstacle->gap_center, path->from))
        return obstacle->gap;
    km_gap gap = obstacle->gap = km_leaf_gap(&obstacle->leaf, &cache->capsule, path->from);
    obstacle->gap_center = path->from;
    obstacle->gap_shape = cache->capsule.shape;
    if (obstacle->leaf.kind == KM_LEAF_TRIANGLE && !gap_overlaps(&gap)) {
        obstacle->normal = gap.normal;
        obstacle->low = -DBL_MAX;
        obstacle->high = d3_dot(gap.point, gap.normal);
    }
    return gap;
}

// A sweep of the capsule, and its first hit so far.
typedef struct sweep_search {
    km_dense_search base;
    dvec3 direction;
    double length, max_distance;
    km_mover_hit first;
} sweep_search;

// Casts the capsule at a leaf, which is `start` from it. Returns whether that is the new first hit.
static bool cast_at_leaf(sweep_search *sweep, const km_convex_leaf *leaf, uint32_t id,
                         km_gap start) {
    km_shape_cast_hit cast;
    if (!km_leaf_shape_cast(leaf, sweep->base.query, sweep->base.center, sweep->direction,
                            sweep->max_distance, start, &cast) ||
        (sweep->first.found && cast.sort_distance >= sweep->max_distance))
        return false;
    sweep->first =
        (km_mover_hit){true, cast.distance / sweep->length, cast.gap, id, false, leaf->triangle};
    sweep->max_distance = cast.sort_distance;
    return true;
}

// The same for an obstacle. A hit on a one-way platform that does not hold is taken back.
static bool cast_at_obstacle(const km_obstacle_cache *cache, sweep_search *sweep,
                             km_obstacle *obstacle, const capsule_path *path) {
    const km_gap start = cached_gap(cache, obstacle, path);
    if (!obstacle->is_one_way)
        return cast_at_leaf(sweep, &obstacle->leaf, obstacle->id, start);
    const km_mover_hit first = sweep->first;
    const double max_distance = sweep->max_distance;
    if (cast_at_leaf(sweep, &obstacle->leaf, obstacle->id, start) &&
        is_solid_to(cache, obstacle, sweep->first.gap.normal, start.distance))
        return true;
    sweep->first = first;
    sweep->max_distance = max_distance;
    return false;
}

static void cast_at_dense_triangle(km_leaf_collector *collector, const km_convex_leaf *leaf) {
    sweep_search *sweep = (sweep_search *)collector;
    km_dense_search *search = &sweep->base;
    if (cast_at_leaf(sweep, leaf, search->mesh->id,
                     km_leaf_gap(leaf, search->query, search->center)))
        search->region.translation = v3_from(d3_scale(sweep->direction, sweep->max_distance));
    // A cast that hits ends a little deeper than it aims.
    km_dense_skip_behind_touched_plane(
        search, leaf, sweep->first.found ? 1 + KM_MOVER_TIE_FRACTION : KM_CAST_DEPTH_FRACTION);
}

static km_mover_hit sweep_segment(km_obstacle_cache *cache, dvec3 position, dvec3 translation,
                                  double length) {
    KM_ASSERT(length > 0);
    capsule_path path = cover_path(cache, position, translation, 0);
    double graze = -KM_CAST_DEPTH_FRACTION * query_shape_tolerance(&cache->capsule);
    sweep_search sweep; // not zeroed, which would cost a twentieth of a sweep
    sweep.base.center = path.from;
    sweep.base.query = &cache->capsule;
    sweep.direction = d3_scale(translation, 1 / length);
    sweep.length = sweep.max_distance = length;
    sweep.first = (km_mover_hit){.fraction = 1};
    for (uint32_t i = 0; i < cache->obstacles.count; i++) {
        km_obstacle *obstacle =
            &cache->obstacles.items[i == 0 ? cache->first_swept : i - (i <= cache->first_swept)];
        if (may_come_within(cache, obstacle, &path, graze) &&
            is_in_filter(cache, obstacle->id) == cache->invert_filter &&
            cast_at_obstacle(cache, &sweep, obstacle, &path)) {
            path.translation = d3_scale(sweep.direction, sweep.max_distance);
            path.box = bounds_sweep(km_obstacles_capsule_box(cache, position), path.translation);
        }
    }
    for (uint32_t i = 0; i < cache->dense_meshes.count; i++) {
        const km_dense_mesh *mesh = &cache->dense_meshes.items[i];
        sweep.base.collector = (km_leaf_collector){.add_leaf = cast_at_dense_triangle};
        sweep.base.region.translation = v3_from(d3_scale(sweep.direction, sweep.max_distance));
        if (is_in_filter(cache, mesh->id) == cache->invert_filter)
            km_dense_mesh_search(&sweep.base, mesh, graze);
    }
    return sweep.first;
}

km_mover_hit km_obstacles_sweep(km_obstacle_cache *cache, dvec3 *position, dvec3 translation) {
    double length = d3_length(translation);
    uint32_t count =
        length > KM_MOVER_MIN_SWEEP
            ? (uint32_t)mind(length / KM_MOVER_SWEEP_SEGMENT + 1, KM_MOVER_MAX_SWEEP_SEGMENTS)
            : 0;
    for (uint32_t i = 0; i < count; i++) {
        km_mover_hit hit =
            sweep_segment(cache, *position, d3_scale(translation, 1.0 / count), length / count);
        *position = d3_add_scaled(*position, translation, hit.fraction / count);
        hit.fraction = (i + hit.fraction) / count;
        if (hit.found)
            return hit;
    }
    return (km_mover_hit){.fraction = 1};
}

// The capsule's contacts so far.
typedef struct contact_search {
    km_dense_search base;
    km_mover_hit *contacts;
    uint32_t count;
    double least_distance; // of the gaps to the current dense mesh
} contact_search;

// The contact competes with one whose normal is nearly the same, or in a full list with the most
// alike, and the deeper of the two stays.
static void add_contact(contact_search *search, km_gap gap, uint32_t id, uint32_t triangle) {
    if (gap.distance > 2 * gap.tolerance)
        return;
    km_mover_hit *contacts = search->contacts;
    uint32_t most_alike = search->count;
    double best_cosine = search->count < KM_MAX_MOVER_HITS ? KM_MOVER_SAME_NORMAL_COSINE : -2;
    for (uint32_t other = 0; other < search->count; other++)
        if (d3_dot(contacts[other].gap.normal, gap.normal) > best_cosine) {
            best_cosine = d3_dot(contacts[other].gap.normal, gap.normal);
            most_alike = other;
        }
    if (most_alike == search->count)
        search->count++;
    else if (gap.distance >= contacts[most_alike].gap.distance)
        return;
    contacts[most_alike] = (km_mover_hit){true, 0, gap, id, false, triangle};
}

// Every small triangle inside the capsule has a normal of its own, though the surface that they
// make up has one. So an overlap counts only if its triangle faces the capsule, or it is the
// deepest so far.
static void add_dense_contact(km_leaf_collector *collector, const km_convex_leaf *leaf) {
    contact_search *search = (contact_search *)collector;
    km_gap gap = km_leaf_gap(leaf, search->base.query, search->base.center);
    if (!gap_overlaps(&gap) || gap.distance < search->least_distance ||
        km_triangle_faces(leaf, gap.normal, KM_MOVER_FACING_COSINE))
        add_contact(search, gap, search->base.mesh->id, leaf->triangle);
    if (gap.distance < search->least_distance && gap.distance <= 2 * gap.tolerance)
        km_dense_skip_behind_face(&search->base, leaf, &gap);
    search->least_distance = mind(search->least_distance, gap.distance);
}

uint32_t km_obstacles_contacts(km_obstacle_cache *cache, dvec3 position, double max_gap,
                               km_mover_hit contacts[KM_MAX_MOVER_HITS]) {
    const capsule_path path = cover_path(cache, position, DVEC3_ZERO, 2 * KM_QUERY_TOLERANCE);
    contact_search search = {.base = {.collector.add_leaf = add_dense_contact,
                                      .center = path.from,
                                      .query = &cache->capsule},
                             .contacts = contacts};
    for (uint32_t i = 0; i < cache->obstacles.count; i++) {
        km_obstacle *obstacle = &cache->obstacles.items[i];
        if (!may_come_within(cache, obstacle, &path, max_gap))
            continue;
        const km_gap gap = cached_gap(cache, obstacle, &path);
        if (is_solid_to(cache, obstacle, gap.normal, gap.distance))
            add_contact(&search, gap, obstacle->id, obstacle->leaf.triangle);
    }
    for (uint32_t i = 0; i < cache->dense_meshes.count; i++) {
        search.least_distance = DBL_MAX;
        km_dense_mesh_search(&search.base, &cache->dense_meshes.items[i], max_gap);
    }
    return search.count;
}

// The capsule's overlap with an obstacle. It is `found` only if depenetration must resolve it.
static km_mover_hit overlap_with(const km_obstacle_cache *cache, km_obstacle *obstacle,
                                 const capsule_path *path) {
    if (!may_come_within(cache, obstacle, path, -query_shape_tolerance(&cache->capsule) / 2))
        return (km_mover_hit){0};
    km_gap gap = cached_gap(cache, obstacle, path);
    return (km_mover_hit){gap.distance < -KM_MOVER_OVERLAP_FRACTION * gap.tolerance &&
                              !obstacle->yields &&
                              is_solid_to(cache, obstacle, gap.normal, gap.distance),
                          0,
                          gap,
                          obstacle->id,
                          obstacle->leaf.kind != KM_LEAF_TRIANGLE,
                          obstacle->leaf.triangle};
}

// The same for the deepest of a dense mesh's triangles.
static km_mover_hit overlap_with_dense(const km_obstacle_cache *cache, const km_dense_mesh *mesh,
                                       dvec3 center) {
    const km_gap touch = {.distance =
                              -KM_MOVER_OVERLAP_FRACTION * query_shape_tolerance(&cache->capsule)};
    km_gap gap =
        mesh->yields ? touch : km_dense_mesh_least_gap(mesh, &cache->capsule, center, touch);
    return (km_mover_hit){gap.distance < touch.distance, 0, gap, mesh->id, false, KM_NONE};
}

km_mover_hit km_obstacles_deepest_overlap(km_obstacle_cache *cache, dvec3 position) {
    const capsule_path path = cover_path(cache, position, DVEC3_ZERO, 0);
    km_mover_hit deepest = {0};
    for (uint32_t i = 0; i < cache->obstacles.count; i++) {
        km_mover_hit overlap = overlap_with(cache, &cache->obstacles.items[i], &path);
        if (overlap.found && overlap.gap.distance < deepest.gap.distance)
            deepest = overlap;
    }
    for (uint32_t i = 0; i < cache->dense_meshes.count; i++) {
        km_mover_hit overlap = overlap_with_dense(cache, &cache->dense_meshes.items[i], path.from);
        if (overlap.found && overlap.gap.distance < deepest.gap.distance)
            deepest = overlap;
    }
    return deepest;
}

// Adds an overlap's target to the filter if the overlap is deep, or is with a wall that encloses
// the capsule. `tested_id` is the last target that was tested for enclosing it.
static void filter_if_deep(km_obstacle_cache *cache, km_mover_hit overlap, dvec3 position,
                           uint32_t *tested_id) {
    if (!overlap.found)
        return;
    bool is_ceiling = overlap.gap.normal.y < -KM_DEPENETRATION_FLOOR_NORMAL_Y;
    bool is_wall = fabs(overlap.gap.normal.y) < KM_DEPENETRATION_FLOOR_NORMAL_Y;
    bool deep = overlap.gap.distance <
                (is_ceiling ? -KM_DEPENETRATION_AXIS_DEPTH : -KM_DEPENETRATION_DEEP) *
                    cache->capsule.shape->convex_radius;
    if (deep || (overlap.id != *tested_id && is_wall &&
                 km_obstacles_target_encloses(cache, *tested_id = overlap.id, position)))
        km_obstacles_filter_add(cache, overlap.id);
}

void km_obstacles_filter_deep_overlaps(km_obstacle_cache *cache, dvec3 position) {
    const capsule_path path = cover_path(cache, position, DVEC3_ZERO, 0);
    uint32_t tested_id = KM_NONE;
    for (uint32_t i = 0; i < cache->obstacles.count; i++)
        filter_if_deep(cache, overlap_with(cache, &cache->obstacles.items[i], &path), position,
                       &tested_id);
    for (uint32_t i = 0; i < cache->dense_meshes.count; i++)
        filter_if_deep(cache, overlap_with_dense(cache, &cache->dense_meshes.items[i], path.from),
                       position, &tested_id);
}

dvec3 km_obstacles_surface_normal(const km_obstacle_cache *cache, dvec3 point) {
    km_gap nearest = {.distance =
                          cache->capsule.shape->convex_radius / KM_MOVER_SURFACE_RANGE_DIVISOR};
    km_bounds box = bounds_pad((km_bounds){point, point}, nearest.distance);
    for (uint32_t i = 0; i < cache->obstacles.count; i++) {
        if (!bounds_overlap(cache->obstacles.items[i].box, box))
            continue;
        km_gap gap = km_leaf_gap(&cache->obstacles.items[i].leaf, &km_point_query_shape, point);
        nearest = gap.distance < nearest.distance ? gap : nearest;
    }
    for (uint32_t i = 0; i < cache->dense_meshes.count; i++)
        nearest = km_dense_mesh_least_gap(&cache->dense_meshes.items[i], &km_point_query_shape,
                                          point, nearest);
    return nearest.normal;
}

void km_obstacles_free(km_obstacle_cache *cache, const km_allocator *allocator) {
    km_free(allocator, cache->target_ids.items);
    km_free(allocator, cache->obstacles.items);
    km_free(allocator, cache->dense_meshes.items);
    km_free(allocator, cache->filter.items);
}

// Casts a ray down a wheel's suspension, and sweeps the tyre too if it has a width. The tyre counts
// only where it is clearly the nearer, so that level ground has a ray's exact normal.
#include "dynamics/step/wheel_ground.h"

#include "dynamics/objects/ignored_pairs.h"
#include "dynamics/objects/pair_filter.h"
#include "geometry/shapes/volume.h"
#include "space/query_target.h"

typedef struct ground_hit {
    float distance; // from the bump stop to the bottom of the wheel, when that touches
    uint32_t collider, triangle;
    dvec3 point;
    vec3 normal;
} ground_hit;

typedef struct ground_search {
    const km_world *world;
    const km_wheel_record *wheel;
    dvec3 hub; // at the bump stop
    vec3 down;
    km_query_shape tyre; // with no shape if the wheel has no width
    km_query_target target;
    uint32_t collider; // the target's
    km_ray_collector ray;
    km_leaf_collector sweep;
    ground_hit by_ray, by_tyre;
} ground_search;

static bool may_stand_on(const km_world *world, const km_vehicle_record *vehicle, uint32_t index) {
    const km_collider_record *other = world_collider(world, index);
    return !other->sensor && !(other->features & KM_COLLIDER_DISABLED) &&
           other->body != vehicle->body && other->filter.groups & vehicle->filter.collides_with &&
           vehicle->filter.groups & other->filter.collides_with &&
           !km_pair_is_ignored(world, vehicle->body, other->body) &&
           !km_joint_forbids_contact(world, vehicle->body, other->body);
}

// A wheel is part-way through a one-way platform if it hangs below the top, and was not on it.
static bool is_held(const ground_search *s, const ground_hit *hit) {
    const km_collider_record *collider = world_collider(s->world, hit->collider);
    if (!(collider->features & KM_COLLIDER_ONE_WAY))
        return true;
    const km_wheel_record *wheel = s->wheel;
    const bool was_on =
        wheel->ground == hit->collider && wheel->ground_generation == collider->generation;
    const km_posed_shape *posed = s->target.collider;
    const bool is_solid =
        !shape_is_mesh(posed->shape) || collider->features & KM_COLLIDER_HAS_INSIDE;
    return one_way_holds(world_effects(s->world, hit->collider).one_way, hit->normal,
                         hit->distance - wheel->def.radius - wheel->extensions[1],
                         was_on ? FLT_MAX : KM_MAX_SPECULATIVE_DISTANCE) &&
           !(is_solid && km_shape_contains(posed->shape, pose_to_local(&posed->pose, s->hub)));
}

// Of hits at one distance the lowest collider and triangle wins, so traversal order cannot matter.
static void keep_nearest(const ground_search *s, ground_hit *nearest, const ground_hit *hit) {
    if ((hit->distance < nearest->distance ||
         (hit->distance == nearest->distance &&
          key_of(hit->collider, hit->triangle) < key_of(nearest->collider, nearest->triangle))) &&
        is_held(s, hit))
        *nearest = *hit;
}

static void add_ray_hit(km_ray_collector *collector, const km_ray_hit *hit) {
    ground_search *s = (ground_search *)((char *)collector - offsetof(ground_search, ray));
    keep_nearest(s, &s->by_ray,
                 &(ground_hit){hit->distance, s->collider, hit->triangle,
                               d3_offset(s->hub, v3_scale(s->down, hit->distance)),
                               km_target_normal(&s->target, hit->normal, s->down)});
    collector->max_distance = s->by_ray.distance;
}

// The tyre starts a radius above the bump stop, so that it finds ground that is past that. Its
// point is moved to the middle of the tread, since a level edge touches all across.
static void add_tyre_hit(km_leaf_collector *collector, const km_convex_leaf *leaf) {
    ground_search *s = (ground_search *)((char *)collector - offsetof(ground_search, sweep));
    const dvec3 from = d3_offset(s->hub, v3_scale(s->down, -s->wheel->def.radius));
    const km_gap start = km_leaf_gap(leaf, &s->tyre, from);
    km_shape_cast_hit cast;
    if (gap_overlaps(&start) || !km_leaf_shape_cast(leaf, &s->tyre, from, d3_from(s->down),
                                                    collector->max_distance, start, &cast))
        return;
    const vec3 axle = s->tyre.axes.y, normal = v3_from(cast.gap.normal);
    const vec3 aside = v3_scale(axle, -v3_dot(d3_between(s->hub, cast.gap.point), axle));
    if (-v3_dot(normal, s->down) >= KM_WHEEL_MIN_NORMAL_COSINE)
        keep_nearest(s, &s->by_tyre,
                     &(ground_hit){(float)cast.distance, s->collider, leaf->triangle,
                                   d3_offset(cast.gap.point, aside), normal});
}

static void search_colliders(ground_search *s, const km_vehicle_record *vehicle) {
    const vec3 path = v3_scale(s->down, s->ray.max_distance);
    const float radius = s->wheel->def.radius;
    aabb box = {VEC3_ZERO, VEC3_ZERO};
    if (s->tyre.shape)
        box = aabb_sweep(km_shape_bounds(s->tyre.shape, &s->tyre.axes), v3_scale(s->down, -radius));
    box = aabb_at(aabb_sweep(box, path), s->hub);
    const km_region region =
        overlap_region((km_bounds){d3_from(box.min), d3_from(box.max)}, s->hub);
    for (int layer = 0; layer < KM_LAYER_COUNT; layer++) {
        km_tree_walk walk;
        space_walk_begin(&walk, &s->world->space, (km_layer)layer, box);
        while (space_walk_next(&walk, &s->collider)) {
            if (!may_stand_on(s->world, vehicle, s->collider))
                continue;
            s->target = (km_query_target){.kind = KM_TARGET_COLLIDER,
                                          .collider = &world_proxy(s->world, s->collider)->posed};
            km_target_cast_ray(&s->target, s->hub, s->down, &s->ray);
            if (s->tyre.shape)
                km_target_find_leaves(&s->target, &region, &s->sweep);
        }
    }
}

// The search reaches as far as the wheel could fall in this step, so that no landing is missed.
void km_find_wheel_ground(const km_world *world, const km_vehicle_record *vehicle,
                          km_wheel_record *wheel) {
    const km_body_record *body = world_body(world, vehicle->body);
    const km_pose mount = pose_compose(body_pose(body), wheel->def.position, wheel->mount);
    const float ahead = (v3_length(body->velocity.linear) + 1) * (float)world->time_step,
                reach = wheel->def.radius + wheel->def.travel + ahead;
    const ground_hit none = {.distance = reach, .collider = KM_NONE};
    ground_search s = {.world = world,
                       .wheel = wheel,
                       .hub = mount.position,
                       .down = quat_rotate(mount.rotation, v3(0, -1, 0)),
                       .ray = {reach, add_ray_hit},
                       .sweep = {reach, false, add_tyre_hit},
                       .by_ray = none,
                       .by_tyre = none};
    km_shape cylinder = bare_shape(KM_SHAPE_CYLINDER);
    if (wheel->def.width > 0) {
        const mat3 axes = mat3_from_quat(quat_mul(body->rotation, wheel_heading(wheel)));
        shape_type(&cylinder)->primitive->init(&cylinder,
                                               v3(wheel->def.radius, wheel->def.width / 2, 0));
        s.tyre = (km_query_shape){&cylinder, {axes.z, axes.x, axes.y}};
    }
    search_colliders(&s, vehicle);

    const bool tyre_is_nearer =
        s.by_tyre.distance < s.by_ray.distance - KM_WHEEL_TYRE_LEAD * wheel->def.radius;
    const ground_hit *hit = tyre_is_nearer ? &s.by_tyre : &s.by_ray;
    wheel->ground = hit->collider;
    wheel->ground_distance = wheel->def.travel + 1;
    if (hit->collider == KM_NONE)
        return;
    const km_collider_record *ground = world_collider(world, hit->collider);
    wheel->normal = hit->normal;
    wheel->point = hit->point;
    wheel->ground_generation = ground->generation;
    wheel->material = material_of_triangle(ground->shape, hit->triangle);
    if (-v3_dot(wheel->normal, s.down) < KM_WHEEL_MIN_NORMAL_COSINE)
        wheel->ground = KM_NONE;
    else
        wheel->ground_distance = hit->distance - wheel->def.radius;
}

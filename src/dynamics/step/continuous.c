// Finds late impacts: those that come of a change of velocity within the step, such as a ricochet
// into a second wall, or a struck body's flight into a third.
//
// The work goes in rounds. Each sweeps the pending bodies in parallel, and then resolves their
// first impacts in order of time. A body that is redirected is swept again in the next round.
#include "dynamics/step/continuous.h"

#include "base/hot.h"
#include "base/sort.h"
#include "dynamics/objects/contact.h"
#include "dynamics/objects/pair_filter.h"
#include "dynamics/objects/proxy.h"
#include "dynamics/step/islands.h"
#include "dynamics/step/late_impact.h"
#include "dynamics/step/motion.h"
#include "dynamics/step/projection.h"
#include "dynamics/step/terms.h"

bool km_reserve_continuous(km_world *world) {
    return KM_RESERVE(&world->allocator, world->late_impacts, world->moving_count) &&
           KM_RESERVE(&world->allocator, world->impact_order, world->moving_count) &&
           KM_RESERVE(&world->allocator, world->redirected, world->moving_count);
}

// Grows a body's fat boxes over the rest of its motion, so that other bodies' sweeps find it.
static void cover_motion(km_world *world, km_body_record *body) {
    KM_EACH_COLLIDER (index, world, body) {
        km_sweep sweep = km_sweep_since(world, index, body_motion(world, body)->since);
        body->proxy_dirty |= km_space_enlarge(&world->space, index, km_swept_box(&sweep, 0));
    }
}

void km_take_solved_motion(km_world *world, km_body_record *body) {
    km_motion *motion = &world->motions.items[body->awake_index];
    vec3 translation = d3_between(body->previous_center, body->center);
    float surprise = body_travel(body, v3_sub(translation, motion->translation),
                                 v3_sub(body->step_rotation, motion->rotation));
    motion_set_rates(motion, body, translation, body->step_rotation);
    if (body->type != KM_DYNAMIC)
        return;
    motion->surprise = surprise;
    motion->pressed = km_may_be_sunk(world, body);
    if (surprise > minf(KM_PROXY_PADDING, body->inner_radius * KM_CCD_RADIUS_FRACTION))
        motion_sweep_against(motion, KM_LAYER_STATIC);
    if (surprise > body->inner_radius * KM_CCD_RADIUS_FRACTION)
        motion_sweep_against(motion, KM_LAYER_DYNAMIC);
    if (motion->layers_to_sweep > 0)
        cover_motion(world, body);
}

// Whether B is jointed, and A is jointed or fixed.
static bool neither_is_free(const km_world *world, uint32_t a, uint32_t b) {
    const km_body_record *body_a = world_body(world, world_collider(world, a)->body);
    return km_is_jointed(world, world_body(world, world_collider(world, b)->body)) &&
           (body_a->type != KM_DYNAMIC || km_is_jointed(world, body_a));
}

// A pair that the solver is holding may be pressed deep, and is stopped only short of passing
// through. So is a jointed body, since a late impact costs its whole island some of the step.
static km_hit_depth late_hit_depth(const km_world *world, uint32_t a, uint32_t b, bool held) {
    float inner_b = world_collider(world, b)->shape->inner_radius, thinnest = inner_b;
    float sliding = km_sliding_depth(world, a, b, false);
    const km_body_record *body_a = world_body(world, world_collider(world, a)->body);
    bool is_fixed = body_a->type != KM_DYNAMIC;
    if (!is_fixed)
        thinnest = minf(thinnest, world_collider(world, a)->shape->inner_radius);
    float passing = maxf(thinnest * KM_CCD_PRESSED_RADIUS_FRACTION, sliding);
    if (neither_is_free(world, a, b))
        return (km_hit_depth){passing, passing, is_fixed};
    if (!is_fixed)
        return (km_hit_depth){sliding, held ? passing : sliding, false};
    float depth = maxf(2 * sliding, inner_b * KM_CCD_LATE_RADIUS_FRACTION);
    return (km_hit_depth){depth, depth, true};
}

// Whether a body is dynamic, and was awake when the solver ran.
static bool was_solved(const km_world *world, const km_body_record *body) {
    return body->type == KM_DYNAMIC && body->awake_index < world->solver.bodies.count - 1;
}

// Whether two limbs of one island swing so far that their arcs stray from their sweeps by more than
// `depth`. An impact between those sweeps then says nothing of the limbs.
static bool whirl_together(const km_world *world, const km_body_record *a, const km_body_record *b,
                           float depth) {
    if (!was_solved(world, a) || !was_solved(world, b) ||
        island_of(world, solver_index_of(a->awake_index)) !=
            island_of(world, solver_index_of(b->awake_index)))
        return false;
    // A path of length l that turns by an angle t strays l t / 8 from its chord.
    const km_motion *first = body_motion(world, a), *second = body_motion(world, b);
    return first->travel * v3_length(first->rotation) +
               second->travel * v3_length(second->rotation) >
           8 * depth;
}

// Whether a one-way platform or the hook lets a pair through at an impact. `sweep` is B's.
static bool passes_at(const km_world *world, const uint32_t colliders[2], const km_sweep *sweep,
                      km_impact impact) {
    if (!(pair_features(world, colliders) & KM_COLLIDER_SELECTIVE))
        return false;
    const uint32_t index = km_find_contact(world, colliders[0], colliders[1]);
    const km_contact *contact = index == KM_NONE ? NULL : world_contact(world, index);
    const km_pose pose = km_sweep_pose_at(sweep, impact.time);
    const km_convex shape = convex_of(sweep->start.shape, mat3_from_quat(pose.rotation), VEC3_ZERO);
    const vec3 arm = v3_add_scaled(convex_support(&shape, v3_neg(impact.normal)), impact.normal,
                                   -shape.convex_radius);
    km_contact_terms terms;
    return (contact && contact->passing && contact->first_manifold == KM_NONE) ||
           !km_agree_terms(world, colliders, d3_offset(pose.position, arm), impact.normal, 0,
                           &terms);
}

// A body that is being swept, and its first impact so far.
typedef struct body_sweep {
    const km_world *world;
    const km_motion *motion;
    km_late_impact *first;
    bool stops; // at its impact
} body_sweep;

// Every target is tested over the whole of the motion, so the order of testing cannot matter.
// `axis` is a guess at the normal, or zero. `held` is whether the pair has a manifold.
static void sweep_pair(const body_sweep *s, uint32_t other, uint32_t own, vec3 axis, bool held) {
    const km_world *world = s->world;
    const km_body_record *other_body = world_body(world, world_collider(world, other)->body);
    const km_motion *other_motion = body_motion(world, other_body);
    const km_body_record *body = world_body(world, s->first->body);
    vec3 offset = d3_between(other_body->center, body->center);
    if (need_no_sweep(other_motion, s->motion, offset, 1))
        return;
    float since = maxf(s->motion->since, other_motion->since);
    km_sweep_pair pair =
        sweep_pair_of(km_sweep_since(world, other, since), km_sweep_since(world, own, since));
    km_hit_depth depth = late_hit_depth(world, other, own, held);
    if (travel_distance(pair.travel) <= (depth.guards_center ? 0 : depth.apart))
        return;
    km_impact impact = km_time_of_impact(&pair, axis, depth);
    if (impact.time == 1 || passes_at(world, (const uint32_t[]){other, own}, &pair.b, impact))
        return;
    // Projection moves only the limbs that it must, and so costs their island no time.
    if (neither_is_free(world, other, own) &&
        (whirl_together(world, other_body, body, depth.apart) ||
         km_can_project(world, other, own, impact.normal))) {
        s->first->pressed = true;
        return;
    }
    // A centre that stopped a little nearer in each round would creep through.
    if (impact.centered && s->stops)
        impact.time = 0;
    impact.time = minf(since + impact.time * (1 - since), KM_CCD_LATEST_IMPACT);
    km_late_impact *first = s->first;
    if (impact.time < first->impact.time ||
        (impact.time == first->impact.time &&
         key_of(other, own) < key_of(first->colliders[0], first->colliders[1])))
        *first = (km_late_impact){impact,       first->body, first->layer_count,
                                  {other, own}, depth.apart, first->pressed};
}

// Whether a body that is swept against only the fixed layers has still strayed far enough from its
// prediction to sink into a thin dynamic collider.
static bool endangers(const body_sweep *s, const km_proxy *other) {
    return !s->stops &&
           s->motion->surprise > other->posed.shape->inner_radius * KM_CCD_RADIUS_FRACTION;
}

// Sweeps against the colliders that the body has contacts with, whose axes mostly clear them.
static void sweep_contacts(const body_sweep *s, const km_body_record *body) {
    KM_EACH_CONTACT_EDGE (edge, s->world, body) {
        const km_contact *contact = world_contact(s->world, edge_contact(edge));
        uint32_t side = edge_side(edge), other = contact->colliders[1 - side];
        const km_proxy *proxy = world_proxy(s->world, other);
        if (!contact->sensor && (proxy->layer < s->first->layer_count || endangers(s, proxy)))
            sweep_pair(s, other, contact->colliders[side],
                       side == 1 ? contact->axis : v3_neg(contact->axis),
                       contact->first_manifold != KM_NONE);
    }
}

// Sweeps a collider against those that it has no contact with. A path within its paired box meets
// one only if that has left its own box, and so is being swept too.
static void sweep_unpaired(const body_sweep *s, uint32_t own) {
    const km_world *world = s->world;
    km_sweep sweep = km_sweep_since(world, own, s->motion->since);
    aabb box = km_swept_box(&sweep, 0), paired_box = world_collider(world, own)->paired_box;
    if (s->motion->since == 0 && aabb_contains(paired_box, box))
        return;
    for (uint32_t layer = 0; layer < s->first->layer_count; layer++) {
        km_tree_walk walk;
        space_walk_begin(&walk, &world->space, (km_layer)layer, box);
        for (uint32_t other; space_walk_next(&walk, &other);) {
            const km_collider_record *collider = world_collider(world, other);
            if (!aabb_overlaps(paired_box, collider->paired_box) && !collider->sensor &&
                km_may_collide(world, own, other))
                sweep_pair(s, other, own, VEC3_ZERO, false);
        }
    }
}

typedef struct sweep_round {
    const km_world *world;
    bool stops;
} sweep_round;

static void find_first_impacts(void *context, uint32_t first, uint32_t end) {
    const sweep_round *round = context;
    const km_world *world = round->world;
    for (uint32_t i = first; i < end; i++) {
        const km_body_record *body = world_body(world, world->late_impacts.items[i].body);
        const body_sweep s = {world, body_motion(world, body), &world->late_impacts.items[i],
                              round->stops};
        sweep_contacts(&s, body);
        KM_EACH_COLLIDER (index, world, body)
            if (!world_collider(world, index)->sensor)
                sweep_unpaired(&s, index);
    }
}

// Whether a body is in a chain of impacts, in which a neighbour has just been sent another way.
static bool is_overtaken(const km_world *world, const km_body_record *body) {
    if (body_motion(world, body)->since == 0)
        return false;
    KM_EACH_CONTACT_EDGE (edge, world, body) {
        const km_contact *contact = world_contact(world, edge_contact(edge));
        if (body_motion(world, world_body(world, contact->bodies[1 - edge_side(edge)]))->redirected)
            return true;
    }
    return false;
}

// An impact is out of date if a body that may come into it has since been redirected, and is then
// looked for again.
static void resolve_in_order(km_world *world, int round) {
    world->impact_order.count = 0;
    for (uint32_t i = 0; i < world->late_impacts.count; i++) {
        const km_late_impact *late = &world->late_impacts.items[i];
        world->motions.items[world_body(world, late->body)->awake_index].pressed |= late->pressed;
        if (late->impact.time < 1)
            KM_PUSH(world->impact_order) = key_of(float_bits(late->impact.time), i);
    }
    km_sort_keys(world->impact_order.items, world->impact_order.count);

    for (uint32_t i = 0; i < world->impact_order.count; i++) {
        const km_late_impact *late =
            &world->late_impacts.items[key_low(world->impact_order.items[i])];
        const km_body_record *other =
            world_body(world, world_collider(world, late->colliders[0])->body);
        km_motion *motion = &world->motions.items[world_body(world, late->body)->awake_index];
        motion_sweep_against(motion, KM_LAYER_DYNAMIC);
        if (!motion->redirected && !body_motion(world, other)->redirected &&
            (round >= KM_CCD_TRUE_MASS_ROUNDS ||
             !is_overtaken(world, world_body(world, late->body))))
            km_resolve_late_impact(world, late, round);
    }
}

static void list_for_sweeping(km_world *world, uint32_t index) {
    km_body_record *body = world_body(world, index);
    km_motion *motion = &world->motions.items[body->awake_index];
    if (motion->layers_to_sweep == 0)
        return;
    km_update_proxies(world, body);
    KM_PUSH(world->late_impacts) =
        (km_late_impact){.impact.time = 1, .body = index, .layer_count = motion->layers_to_sweep};
    motion->layers_to_sweep = 0;
}

// The next round sweeps the bodies that hit something in this one, and those that were redirected.
static void list_next_round(km_world *world) {
    for (uint32_t i = 0; i < world->redirected.count; i++) {
        km_body_record *body = world_body(world, world->redirected.items[i]);
        world->motions.items[body->awake_index].redirected = false;
        motion_sweep_against(&world->motions.items[body->awake_index], KM_LAYER_DYNAMIC);
        cover_motion(world, body);
    }
    uint32_t swept = world->late_impacts.count;
    world->late_impacts.count = 0;
    for (uint32_t i = 0; i < swept; i++)
        list_for_sweeping(world, world->late_impacts.items[i].body);
    for (uint32_t i = 0; i < world->redirected.count; i++)
        list_for_sweeping(world, world->redirected.items[i]);
    world->redirected.count = 0;
}

void km_solve_continuous(km_world *world) {
    km_add_woken_motions(world);
    world->late_impacts.count = 0;
    for (uint32_t i = 0; i < world->awake.count; i++)
        if (world->motions.items[i].layers_to_sweep > 0)
            list_for_sweeping(world, world->awake.items[i]);

    // What is still pending in the last round is wedged or crushed. Static colliders win there, so
    // that nothing leaves the level.
    for (int round = 0; round < KM_CCD_MAX_ROUNDS && world->late_impacts.count > 0; round++) {
        for (uint32_t i = 0; round == KM_CCD_MAX_ROUNDS - 1 && i < world->late_impacts.count; i++)
            world->late_impacts.items[i].layer_count = KM_LAYER_STATIC + 1;
        km_parallel_for(world->workers, world->late_impacts.count, KM_GRAIN_COLLISION,
                        find_first_impacts, &(sweep_round){world, km_round_stops(round)});
        resolve_in_order(world, round);
        list_next_round(world);
    }
}

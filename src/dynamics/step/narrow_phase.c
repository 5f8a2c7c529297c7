// The narrow phase: recycles each active contact's manifolds, or collides it. Collisions wait in
// queues of like pairs, so that their searches can run across SIMD lanes.
#include "dynamics/step/narrow_phase.h"

#include "base/hot.h"
#include "base/prefetch.h"
#include "base/sort.h"
#include "dynamics/objects/contact.h"
#include "dynamics/step/broad_phase.h"
#include "dynamics/step/recycling.h"
#include "dynamics/step/speculative.h"
#include "dynamics/step/terms.h"

// A contact that is waiting for its collision.
typedef struct waiting_contact {
    uint32_t at; // in the active list
    bool was_stale, is_fast;
    km_lookahead ahead; // if it is fast
} waiting_contact;

typedef struct collision_queue {
    km_collision collisions[KM_COLLISION_BATCH];
    waiting_contact contacts[KM_COLLISION_BATCH];
    uint32_t count;
} collision_queue;

// One thread's part of the narrow phase.
typedef struct narrow_pass {
    km_world *world;
    bool may_grow; // it may take manifolds from the pool
    // Searches between touching shapes take several iterations, where most others take one.
    collision_queue long_searches, others;
} narrow_pass;

static uint32_t current_step(const km_world *world) { return (uint32_t)world->step_count + 1; }

// A pair that crossed within the last step counts as overlapping in this one, so it gets an enter
// event now and an exit next.
static void notice_crossing(km_world *world, km_contact *contact, const km_body_record *a,
                            const km_body_record *b) {
    float travel = body_motion(world, a)->last_travel + body_motion(world, b)->last_travel;
    if (contact->overlapping || contact->reported || travel == 0 ||
        !km_crossed_sensor(world, contact))
        return;
    contact->overlapping = true;
    contact->recycling_distance = KM_NEVER_RECYCLE;
    contact->swept_in = current_step(world);
}

// Whether B's solved motion could hold an impact even if it is as predicted: the prediction was
// followed only as far as its first impact, or B is so deep in a fixed collider that it could creep
// through.
KM_INLINE bool needs_sweep(const km_world *world, const km_contact *contact,
                           const km_body_record *a, const km_body_record *b) {
    bool is_transient = contact->recycling_distance == KM_NEVER_RECYCLE;
    float thinnest = b->inner_radius;
    if (a->type == KM_DYNAMIC) {
        thinnest = minf(thinnest, a->inner_radius);
        is_transient &= body_motion(world, a)->turning + body_motion(world, b)->turning > thinnest;
    }
    KM_EACH_MANIFOLD (index, world, contact)
        if (manifold_separation(world_manifold(world, index)) < -thinnest * KM_CCD_RADIUS_FRACTION)
            return true;
    return is_transient;
}

static bool has_predicted_impact(const km_world *world, const km_contact *contact) {
    bool found = false;
    if (contact->recycling_distance == KM_NEVER_RECYCLE)
        KM_EACH_MANIFOLD (index, world, contact)
            found |= world_manifold(world, index)->impact_time > 0;
    return found;
}

// A contact that is new or changed from outside disturbs B even if that is awake.
static uint16_t wake_flags(const km_body_record *a, const km_body_record *b, bool was_stale) {
    if (body_is_awake(b) && a->type == KM_DYNAMIC && !body_is_awake(a))
        return KM_UPDATE_WAKES_A;
    const bool pushed = body_is_awake(a) && (a->type == KM_DYNAMIC || body_has_velocity(a));
    return was_stale || (pushed && !body_is_awake(b)) ? KM_UPDATE_WAKES_B : 0;
}

// A fluid or gravity volume that moves, or is new or changed from outside, disturbs what sleeps in
// it.
static uint16_t medium_wake_flags(const km_world *world, const km_contact *contact,
                                  bool was_stale) {
    uint16_t flags = 0;
    for (int side = 0; side < 2; side++) {
        const km_body_record *medium = world_body(world, contact->bodies[side]),
                             *other = world_body(world, contact->bodies[1 - side]);
        if (world_collider(world, contact->colliders[side])->features & KM_COLLIDER_MEDIUM &&
            other->type == KM_DYNAMIC && !body_is_awake(other) &&
            (was_stale || body_has_velocity(medium)))
            flags = side ? KM_UPDATE_WAKES_A : KM_UPDATE_WAKES_B;
    }
    return flags;
}

// Finishes the update of a contact whose manifolds are ready, and returns its KM_UPDATE_* flags.
KM_INLINE uint16_t review_contact(km_world *world, km_contact *contact, const km_body_record *a,
                                  const km_body_record *b, bool was_stale) {
    if (contact->sensor)
        notice_crossing(world, contact, a, b);

    uint16_t flags = contact->surplus != KM_NONE ? KM_UPDATE_SHRINKS : 0;
    if (contact->overlapping)
        return flags | KM_UPDATE_OVERLAPS | medium_wake_flags(world, contact, was_stale);
    if (contact->first_manifold == KM_NONE)
        return flags | (contact->reported ? 0 : KM_UPDATE_NO_EVENT);
    if (contact->has_static_friction)
        km_choose_friction(world, contact);
    flags |= contact->reported ? KM_UPDATE_REPORTED : 0;
    flags |= has_predicted_impact(world, contact) ? KM_UPDATE_HITS : 0;
    flags |= needs_sweep(world, contact, a, b) ? KM_UPDATE_SWEEPS_B : 0;
    return flags | wake_flags(a, b, was_stale) | (contact->may_have_seams ? KM_UPDATE_ON_SEAM : 0);
}

KM_INLINE void record_update(km_world *world, uint32_t at, const km_contact *contact,
                             const km_body_record *a, const km_body_record *b, uint16_t flags) {
    km_contact_update update = {{solver_index_of(a->awake_index), solver_index_of(b->awake_index)},
                                contact->first_manifold,
                                flags,
                                0};
    if (update.first_manifold != KM_NONE && !contact->may_have_seams && body_is_awake(a) &&
        body_is_awake(b)) {
        const km_manifold *manifold = world_manifold(world, update.first_manifold);
        update.point_count = manifold->next == KM_NONE ? (uint16_t)manifold->count : 0;
    }
    world->contact_updates.items[at] = update;
}

// Gives a contact the result of its collision. False, with nothing changed, if it needs more
// manifolds and cannot have them.
static bool take_result(narrow_pass *pass, km_contact *contact, km_collision *collision,
                        const waiting_contact *waiting) {
    km_world *world = pass->world;
    km_collide_result *result = &collision->result;
    km_predicted_impact impact;
    impact.first_patch = KM_MAX_PATCHES;
    km_contact_terms terms[KM_MAX_PATCHES];
    const bool sets_terms =
        pair_features(world, contact->colliders) & KM_COLLIDER_SETS_TERMS && !contact->sensor;
    bool passing = sets_terms && km_is_part_way_through(world, contact, result);
    result->count = passing ? 0 : result->count;
    bool is_transient =
        !passing && waiting->is_fast && km_collide_ahead(&waiting->ahead, result, &impact);
    if (sets_terms) {
        passing |= km_select_patches(world, contact, result, &impact, terms);
        is_transient |= passing || result->count > 0;
    }
    if (!contact->sensor && result->count > contact->manifold_count &&
        !(pass->may_grow && KM_SLOTS_RESERVE(&world->allocator, world->manifolds, result->count)))
        return false;

    cache_poses(contact, world_body(world, contact->bodies[0]),
                world_body(world, contact->bodies[1]), result->count > 0);
    contact->axis = result->axis;
    contact->passing = passing;
    contact->swept_in = waiting->is_fast ? current_step(world) : 0;
    contact->recycling_distance =
        is_transient ? KM_NEVER_RECYCLE : recycling_distance_for(contact, collision);
    if (contact->sensor) {
        contact->overlapping = false;
        for (uint32_t i = 0; i < result->count; i++)
            contact->overlapping |= patch_separation(&result->patches[i]) <= 0;
        contact->overlapping = contact->overlapping || km_is_enclosed(world, contact);
    } else if (result->count > 0 || contact->first_manifold != KM_NONE) {
        km_replace_manifolds(world, contact, result, &impact, sets_terms ? terms : NULL);
    }
    return true;
}

static void run_queue(narrow_pass *pass, collision_queue *queue) {
    km_world *world = pass->world;
    km_collide_batch(queue->collisions, queue->count);
    for (uint32_t i = 0; i < queue->count; i++) {
        const waiting_contact *waiting = &queue->contacts[i];
        km_contact *contact = world_contact(world, world->active.items[waiting->at]);
        const km_body_record *a = world_body(world, contact->bodies[0]),
                             *b = world_body(world, contact->bodies[1]);
        const uint16_t flags = take_result(pass, contact, &queue->collisions[i], waiting)
                                   ? review_contact(world, contact, a, b, waiting->was_stale)
                                   : KM_UPDATE_GROWS;
        record_update(world, waiting->at, contact, a, b, flags);
    }
    queue->count = 0;
}

// A slow round shape would roll over every step that the coplanar tolerance hides, and gain its
// height, so it gets a finer one. Against triangles, every one within the speculative distance
// costs a contact, so a slow pair makes do with less of that; and a pair that is apart measures its
// gap, to be left alone for some steps.
static void set_range(km_collision *collision, const km_contact *contact, float travel) {
    const km_shape *a = collision->a->shape, *b = collision->b->shape;
    const float speculative = tolerances_between(a, b).speculative_distance;
    const float slowness =
        maxf(1 - KM_LEAST_SURFACE_MARGIN - travel / (KM_RECYCLE_TOUCHING * speculative), 0);
    km_collide_range *range = &collision->range;
    *range = (km_collide_range){0};
    if (shape_is_round(a) || shape_is_round(b))
        range->fineness = 1 - squaref(1 - slowness);
    if (shape_is_convex(a) || shape_is_half_space(a))
        return;
    if (contact->first_manifold == KM_NONE)
        range->lookout =
            minf(speculative + KM_LOOKOUT_STEPS * travel, KM_MAX_LOOKOUT * b->outer_radius);
    range->economy = slowness;
}

static void queue_collision(narrow_pass *pass, uint32_t at, const km_contact *contact,
                            const km_lookahead *ahead, float travel) {
    const km_world *world = pass->world;
    const km_posed_shape *a = &world_proxy(world, contact->colliders[0])->posed,
                         *b = &world_proxy(world, contact->colliders[1])->posed;
    collision_queue *queue =
        contact->first_manifold != KM_NONE && collision_needs_search(a->shape, b->shape)
            ? &pass->long_searches
            : &pass->others;
    waiting_contact *waiting = &queue->contacts[queue->count];
    km_collision *collision = &queue->collisions[queue->count++];
    waiting->at = at;
    waiting->was_stale = contact->stale;
    waiting->is_fast = ahead != NULL;
    collision->a = a;
    collision->b = b;
    set_range(collision, contact, ahead ? travel_distance(ahead->pair.travel) : travel);
    if (ahead) {
        waiting->ahead = *ahead;
        collision->range.reach = KM_CCD_REACH * travel_distance(ahead->pair.travel);
    }
    for (int side = 0; side < 2; side++) {
        prefetch(&world_body(world, contact->bodies[side])->outer_radius);
        prefetch(&world_collider(world, contact->colliders[side])->material);
    }
    km_collide_result *result = &collision->result;
    result->axis = contact->axis;
    result->count = 0;
    KM_EACH_MANIFOLD (index, world, contact) {
        const km_manifold *manifold = world_manifold(world, index);
        km_patch *patch = &result->patches[result->count++];
        patch->normal = manifold->normal;
        patch->triangle = manifold->triangle;
        patch->on_face = manifold->on_face && !contact->stale;
    }
    if (queue->count == KM_COLLISION_BATCH)
        run_queue(pass, queue);
}

// Whether a pair has to be collided along its motion. If so, fills in `ahead`.
static bool needs_lookahead(const km_world *world, const km_contact *contact,
                            const km_body_record *a, const km_body_record *b, float slack,
                            km_lookahead *ahead) {
    return !contact->sensor &&
           !need_no_sweep(body_motion(world, a), body_motion(world, b),
                          d3_between(a->center, b->center), 0) &&
           km_pair_is_fast(world, contact, ahead) &&
           !(slack >= 0 && has_separating_plane(contact) &&
             km_keeps_gap(ahead, contact->axis, slack));
}

// Recycles a contact's manifolds, or else queues it to be collided and returns false.
KM_INLINE bool recycle_or_queue(narrow_pass *pass, uint32_t at, const recycling_group *g,
                                uint32_t lane) {
    km_world *world = pass->world;
    const km_contact *contact = g->contacts[lane];
    const relative_motion *d = &g->measured[lane];
    km_lookahead ahead;
    const bool is_fast =
        !(g->staying_clear >> lane & 1) &&
        needs_lookahead(world, contact, g->bodies[0][lane], g->bodies[1][lane], d->slack, &ahead);
    if (is_fast || d->slack < 0) {
        const km_motion *a = g->motions[0][lane], *b = g->motions[1][lane];
        queue_collision(pass, at, contact, is_fast ? &ahead : NULL, a->travel + b->travel);
        return false;
    }
    KM_EACH_MANIFOLD (index, world, contact)
        recycle(world_manifold(world, index), d);
    return true;
}

// Contacts and manifolds are scattered through their pools, and without prefetching the cache
// misses take an eighth of a step.
KM_INLINE void prefetch_ahead(const km_world *world, uint32_t at, uint32_t end) {
    if (at + 16 + KM_LANES > end)
        return;
    const uint32_t *active = world->active.items + at;
    for (int i = 0; i < KM_LANES; i++)
        prefetch_bytes(world_contact(world, active[i + 16]), sizeof(km_contact));
    for (int i = 0; i < KM_LANES; i++) {
        const km_contact *soon = world_contact(world, active[i + 8]);
        for (int side = 0; side < 2; side++) {
            prefetch(world_body(world, soon->bodies[side]));
            prefetch(&world_collider(world, soon->colliders[side])->paired_box);
        }
        if (soon->first_manifold != KM_NONE)
            prefetch_bytes(world_manifold(world, soon->first_manifold), sizeof(km_manifold));
    }
}

// A fat box changes only while its collider's contacts are active, so every pair that parts comes
// through here. A step that is tried again keeps its sweeps, since a second search could round
// differently.
KM_INLINE void update_contact(narrow_pass *pass, uint32_t at, const recycling_group *g,
                              uint32_t lane) {
    km_world *world = pass->world;
    km_contact *contact = g->contacts[lane];
    const km_body_record *a = g->bodies[0][lane], *b = g->bodies[1][lane];
    if (!paired_boxes_overlap(world_collider(world, contact->colliders[0]),
                              world_collider(world, contact->colliders[1])))
        record_update(world, at, contact, a, b, KM_UPDATE_DISJOINT);
    else if (!body_is_awake(b) && !body_is_awake(a) && !contact->stale)
        record_update(world, at, contact, a, b, KM_UPDATE_IDLE);
    else if ((contact->swept_in == current_step(world) && !contact->stale) ||
             recycle_or_queue(pass, at, g, lane))
        record_update(world, at, contact, a, b, review_contact(world, contact, a, b, false));
}

static void update_group(narrow_pass *pass, uint32_t first, uint32_t count) {
    km_world *world = pass->world;
    recycling_group g;
    for (uint32_t lane = 0; lane < KM_LANES; lane++) {
        km_contact *contact =
            world_contact(world, world->active.items[first + minu(lane, count - 1)]);
        g.contacts[lane] = contact;
        for (int side = 0; side < 2; side++) {
            g.bodies[side][lane] = world_body(world, contact->bodies[side]);
            g.motions[side][lane] = (void *)body_motion(world, g.bodies[side][lane]);
        }
    }
    measure_motions(&g);
    const unsigned following = g.turning_as_one & ((1u << count) - 1);
    for (unsigned bits = following; bits; bits &= bits - 1)
        follow_a(world, g.contacts[first_lane(bits)], g.bodies[0][first_lane(bits)]);
    if (following)
        measure_motions(&g);
    for (uint32_t lane = 0; lane < count; lane++)
        update_contact(pass, first + lane, &g, lane);
}

static void update_range(km_world *world, uint32_t first, uint32_t end, bool may_grow) {
    narrow_pass pass;
    pass.world = world;
    pass.may_grow = may_grow;
    pass.long_searches.count = pass.others.count = 0;
    for (uint32_t i = first; i < end; i += KM_LANES) {
        prefetch_ahead(world, i, end);
        update_group(&pass, i, minu(end - i, KM_LANES));
    }
    run_queue(&pass, &pass.long_searches);
    run_queue(&pass, &pass.others);
}

static void update_in_parallel(void *context, uint32_t first, uint32_t end) {
    km_world *world = context;
    update_range(world, first, end, end - first == world->active.count);
}

// Does the part of an update that changes shared lists. Returns whether the contact is still
// active.
static bool apply_update(km_world *world, uint32_t index, km_contact_update update) {
    km_contact *contact = world_contact(world, index);
    if (update.flags & KM_UPDATE_DISJOINT)
        km_destroy_contact(world, index);
    if (update.flags & KM_UPDATE_IDLE)
        km_deactivate_contact(world, contact);
    if (update.flags & KM_UPDATE_SHRINKS)
        km_drop_surplus(world, contact);
    if (update.flags & (KM_UPDATE_WAKES_A | KM_UPDATE_WAKES_B))
        KM_PUSH(world->to_wake) = contact->bodies[(update.flags & KM_UPDATE_WAKES_B) != 0];
    if (update.flags & KM_UPDATE_ON_SEAM)
        KM_PUSH(world->seam_contacts) = key_of(contact->colliders[1], index);
    if (update.flags & KM_UPDATE_SWEEPS_B) {
        uint32_t awake_index = world_body(world, contact->bodies[1])->awake_index;
        if (awake_index < world->motions.count)
            motion_sweep_against(&world->motions.items[awake_index],
                                 layer_of(world_body(world, contact->bodies[0])->type));
    }
    for (int side = 0; side < 2 && update.flags & KM_UPDATE_HITS; side++)
        if (update.solver_bodies[side] > 0)
            world->motions.items[update.solver_bodies[side] - 1].hits = true;
    world->overlap_count += (update.flags & KM_UPDATE_OVERLAPS) != 0;
    return !(update.flags & (KM_UPDATE_DISJOINT | KM_UPDATE_IDLE));
}

bool km_update_contacts(km_world *world) {
    world->seam_contacts.count = world->contact_updates.count = 0;
    if (!KM_RESERVE_MORE(&world->allocator, world->to_wake, world->active.count) ||
        !KM_RESERVE(&world->allocator, world->seam_contacts, world->active.count) ||
        !KM_RESERVE(&world->allocator, world->contact_updates, world->active.count))
        return false;
    km_parallel_for(world->workers, world->active.count, KM_GRAIN_COLLISION, update_in_parallel,
                    world);

    bool enough = true;
    km_contact_update *updates = world->contact_updates.items;
    world->overlap_count = 0;
    for (uint32_t i = 0; i < world->active.count;) {
        if (updates[i].flags & KM_UPDATE_GROWS)
            update_range(world, i, i + 1, true);
        enough &= !(updates[i].flags & KM_UPDATE_GROWS);
        if (!(updates[i].flags & ~(KM_UPDATE_NO_EVENT | KM_UPDATE_REPORTED)) ||
            apply_update(world, world->active.items[i], updates[i]))
            i++;
        else
            updates[i] = updates[world->active.count];
    }
    world->contact_updates.count = world->active.count;
    return enough;
}

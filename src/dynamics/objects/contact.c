// Creating and destroying contacts, and keeping the active list and the bodies' contact lists.
#include "dynamics/objects/contact.h"
#include "dynamics/objects/edits.h"
#include "dynamics/objects/events.h"
#include "dynamics/objects/pair_filter.h"
#include "dynamics/objects/proxy.h"
#include "dynamics/objects/sleep.h"

bool km_reserve_contacts(km_world *world, uint32_t more) {
    const uint64_t wanted = (uint64_t)KM_SLOTS_USED(world->contacts) + more;
    return KM_SLOTS_RESERVE(&world->allocator, world->contacts, more) &&
           KM_RESERVE(&world->allocator, world->active, wanted) &&
           KM_RESERVE(&world->allocator, world->collider_links, 2 * wanted);
}

static km_collider_record *collider_at_edge(const km_world *world, uint32_t edge) {
    return world_collider(world,
                          world_contact(world, edge_contact(edge))->colliders[edge_side(edge)]);
}

void km_link_to_collider(km_world *world, uint32_t edge) {
    km_collider_record *collider = collider_at_edge(world, edge);
    km_edge_links *links = world->collider_links.items;
    KM_ASSERT(edge < world->collider_links.capacity);
    world->collider_links.count = maxu(world->collider_links.count, edge + 1);
    links[edge] = (km_edge_links){collider->first_contact, KM_NONE};
    if (collider->first_contact != KM_NONE)
        links[collider->first_contact].previous = edge;
    collider->first_contact = edge;
}

static void unlink_from_collider(km_world *world, uint32_t edge) {
    km_edge_links *links = world->collider_links.items, old = links[edge];
    if (old.previous == KM_NONE)
        collider_at_edge(world, edge)->first_contact = old.next;
    else
        links[old.previous].next = old.next;
    if (old.next != KM_NONE)
        links[old.next].previous = old.previous;
}

uint32_t km_find_contact(const km_world *world, uint32_t collider_a, uint32_t collider_b) {
    const uint32_t others[2] = {collider_b, collider_a};
    uint32_t edges[2] = {world_collider(world, collider_a)->first_contact,
                         world_collider(world, collider_b)->first_contact};
    for (int i = 0; edges[i] != KM_NONE; i = 1 - i) {
        if (world_contact(world, edge_contact(edges[i]))->colliders[1 - edge_side(edges[i])] ==
            others[i])
            return edge_contact(edges[i]);
        edges[i] = world->collider_links.items[edges[i]].next;
    }
    return KM_NONE;
}

void km_activate_contact(km_world *world, uint32_t index) {
    km_contact *contact = world_contact(world, index);
    if (contact->active_index != KM_NONE)
        return;
    contact->active_index = world->active.count;
    KM_PUSH(world->active) = index;
}

void km_deactivate_contact(km_world *world, km_contact *contact) {
    if (contact->active_index == KM_NONE)
        return;
    KM_ASSERT(world_contact(world, world->active.items[contact->active_index]) == contact);
    uint32_t last = world->active.items[--world->active.count];
    world->active.items[contact->active_index] = last;
    world_contact(world, last)->active_index = contact->active_index;
    contact->active_index = KM_NONE;
}

void km_count_manifolds(km_world *world, km_contact *contact, uint32_t count) {
    for (int side = 0; side < 2 && count != contact->manifold_count; side++) {
        km_body_record *body = world_body(world, contact->bodies[side]);
        if (body->type != KM_DYNAMIC)
            continue;
        world->overflow_bound -= solver_overflow_bound(body->manifold_count);
        body->manifold_count += count - contact->manifold_count;
        world->overflow_bound += solver_overflow_bound(body->manifold_count);
    }
    contact->manifold_count = count;
}

// The collider of lower rank becomes side A: a surface, then a static or kinematic body, then a
// compound. Those three are the ones that can have seams.
static int rank_of(const km_world *world, uint32_t index) {
    const km_collider_record *collider = world_collider(world, index);
    const km_body_record *body = world_body(world, collider->body);
    if (!shape_is_convex(collider->shape))
        return 0;
    if (body->type != KM_DYNAMIC)
        return 1;
    return body->first_collider != body->last_collider ? 2 : 3;
}

uint32_t km_create_contact(km_world *world, uint32_t collider_a, uint32_t collider_b) {
    KM_ASSERT(world_collider(world, collider_a)->body != world_collider(world, collider_b)->body);
    int rank_a = rank_of(world, collider_a), rank_b = rank_of(world, collider_b);
    bool swap = rank_b < rank_a;
    uint32_t index = KM_SLOT_ACQUIRE(world->contacts);
    km_contact *contact = world_contact(world, index);
    *contact =
        (km_contact){.colliders = {swap ? collider_b : collider_a, swap ? collider_a : collider_b},
                     .first_manifold = KM_NONE,
                     .surplus = KM_NONE,
                     .active_index = KM_NONE,
                     .stale = true,
                     .may_have_seams = rank_a < 3 || rank_b < 3};
    for (uint32_t side = 0; side < 2; side++) {
        const km_collider_record *collider = world_collider(world, contact->colliders[side]);
        km_body_record *body = world_body(world, collider->body);
        contact->bodies[side] = collider->body;
        contact->sensor |= collider->sensor;

        uint32_t edge = 2 * index + side, next = body->first_contact;
        contact->previous[side] = KM_NONE;
        contact->next[side] = next;
        if (next != KM_NONE)
            world_contact(world, edge_contact(next))->previous[edge_side(next)] = edge;
        body->first_contact = edge;
        km_link_to_collider(world, edge);
    }
    km_activate_contact(world, index);
    return index;
}

static void release_manifolds(km_world *world, km_contact *contact) {
    km_report_end(world, contact);
    KM_EACH_MANIFOLD (manifold, world, contact)
        KM_SLOT_RELEASE(world->manifolds, manifold);
    contact->first_manifold = KM_NONE;
    km_count_manifolds(world, contact, 0);
}

void km_destroy_contact(km_world *world, uint32_t index) {
    km_contact *contact = world_contact(world, index);
    KM_ASSERT(world_has_contact(world, index) && contact->surplus == KM_NONE);
    release_manifolds(world, contact);
    for (uint32_t side = 0; side < 2; side++) {
        unlink_from_collider(world, 2 * index + side);
        uint32_t previous = contact->previous[side], next = contact->next[side];
        if (previous == KM_NONE)
            world_body(world, contact->bodies[side])->first_contact = next;
        else
            world_contact(world, edge_contact(previous))->next[edge_side(previous)] = next;
        if (next != KM_NONE)
            world_contact(world, edge_contact(next))->previous[edge_side(next)] = previous;
    }
    km_deactivate_contact(world, contact);
    contact->colliders[0] = KM_NONE;
    KM_SLOT_RELEASE(world->contacts, index);
}

static void wake_if_touching(km_world *world, const km_contact *contact) {
    const bool bears =
        contact->first_manifold != KM_NONE ||
        (contact->overlapping && pair_features(world, contact->colliders) & KM_COLLIDER_MEDIUM);
    for (int side = 0; side < 2 && bears; side++)
        if (world_body(world, contact->bodies[side])->type == KM_DYNAMIC)
            km_wake(world, world_body(world, contact->bodies[side]));
}

void km_refresh_contact(km_world *world, uint32_t index) {
    km_contact *contact = world_contact(world, index);
    wake_if_touching(world, contact);
    contact->stale = true;
    km_activate_contact(world, index);
}

static void wake_with_jointed(km_world *world, km_body_record *body) {
    km_wake(world, body);
    if (body->first_joint == KM_NONE || km_edits_of(world, body)->woke_jointed)
        return;
    km_edits_of(world, body)->woke_jointed = true;
    km_wake_jointed(world, body);
}

void km_refresh_contacts(km_world *world, km_body_record *body) {
    wake_with_jointed(world, body);
    if (body->first_contact == KM_NONE || km_edits_of(world, body)->refreshed_contacts)
        return;
    km_edits_of(world, body)->refreshed_contacts = true;
    KM_EACH_CONTACT_EDGE (edge, world, body)
        km_refresh_contact(world, edge_contact(edge));
}

static void look_for_pairs(km_world *world, uint32_t collider) {
    world_collider(world, collider)->refiltered = true;
    km_buffer_move(world, collider);
}

void km_refilter_collider(km_world *world, uint32_t index) {
    const km_collider_record *collider = world_collider(world, index);
    km_refresh_contacts(world, world_body(world, collider->body));
    KM_EACH_COLLIDER_EDGE(edge, world, collider) {
        const km_contact *contact = world_contact(world, edge_contact(edge));
        if (!km_may_collide(world, contact->colliders[0], contact->colliders[1]))
            km_destroy_contact(world, edge_contact(edge));
    }
    look_for_pairs(world, index);
}

// Compares two bodies' lists of contacts, in the time that the shorter takes.
static bool has_fewer_contacts(const km_world *world, const km_body_record *a,
                               const km_body_record *b) {
    uint32_t other = b->first_contact;
    KM_EACH_CONTACT_EDGE (edge, world, a) {
        if (other == KM_NONE)
            return false;
        other = world_contact(world, edge_contact(other))->next[edge_side(other)];
    }
    return true;
}

static void destroy_contacts_between(km_world *world, const km_body_record *a,
                                     const km_body_record *b) {
    const km_body_record *searched = has_fewer_contacts(world, a, b) ? a : b;
    const uint32_t other = body_index(world, searched == a ? b : a);
    KM_EACH_CONTACT_EDGE (edge, world, searched)
        if (world_contact(world, edge_contact(edge))->bodies[1 - edge_side(edge)] == other)
            km_destroy_contact(world, edge_contact(edge));
}

void km_refilter_pair(km_world *world, km_body_record *a, km_body_record *b, bool allowed) {
    km_body_record *more_mobile = b->type > a->type ? b : a;
    km_refresh_contacts(world, more_mobile);
    if (!allowed) {
        destroy_contacts_between(world, a, b);
    } else if (!km_edits_of(world, more_mobile)->refiltered_colliders) {
        km_edits_of(world, more_mobile)->refiltered_colliders = true;
        KM_EACH_COLLIDER (index, world, more_mobile)
            look_for_pairs(world, index);
    }
}

void km_release_from_platforms(km_world *world, km_body_record *body) {
    KM_EACH_CONTACT_EDGE (edge, world, body) {
        km_contact *contact = world_contact(world, edge_contact(edge));
        if (contact->sensor || !(pair_features(world, contact->colliders) & KM_COLLIDER_ONE_WAY))
            continue;
        km_refresh_contact(world, edge_contact(edge));
        release_manifolds(world, contact);
        contact->passing = true;
    }
}

static void reset_contact(km_world *world, uint32_t index) {
    wake_if_touching(world, world_contact(world, index));
    km_destroy_contact(world, index);
}

void km_reset_contacts(km_world *world, km_body_record *body, uint32_t collider) {
    wake_with_jointed(world, body);
    if (collider != KM_NONE) {
        KM_EACH_COLLIDER_EDGE(edge, world, world_collider(world, collider))
        reset_contact(world, edge_contact(edge));
        world_collider(world, collider)->paired_box = AABB_EMPTY;
        return;
    }
    KM_EACH_CONTACT_EDGE (edge, world, body)
        reset_contact(world, edge_contact(edge));
    KM_EACH_COLLIDER (index, world, body)
        world_collider(world, index)->paired_box = AABB_EMPTY;
}

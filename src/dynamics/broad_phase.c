// Finds the pairs of colliders whose boxes have come to overlap. A pair exists exactly when the two
// `paired_box`es overlap, so comparing old boxes with new tells which are new, with no table of
// pairs.
#include "dynamics/world.h"

#include "base/sort.h"

void km_list_for_pairing(km_world *world, uint32_t index) {
    km_collider_record *collider = world_collider(world, index);
    if (!collider->listed_for_pairing)
        KM_PUSH(world->to_pair) = index;
    collider->listed_for_pairing = true;
}

bool km_may_collide(const km_world *world, uint32_t collider_a, uint32_t collider_b) {
    const km_collider_record *a = world_collider(world, collider_a);
    const km_collider_record *b = world_collider(world, collider_b);
    if (a->body == b->body || !(a->filter.groups & b->filter.collides_with) ||
        !(b->filter.groups & a->filter.collides_with) || (a->sensor && b->sensor))
        return false;
    km_body_type type_a = world_body(world, a->body)->type,
                 type_b = world_body(world, b->body)->type;
    if (type_a != KM_DYNAMIC && type_b != KM_DYNAMIC) {
        // Neither can be pushed, but a sensor still notices what is driven into it.
        bool moves = type_a == KM_KINEMATIC || type_b == KM_KINEMATIC;
        if (!moves || !(a->sensor || b->sensor) ||
            !(shape_is_convex(a->shape) || shape_is_convex(b->shape)))
            return false;
    }
    return !km_is_exception(world, a->body, b->body) &&
           !km_joint_forbids_contact(world, a->body, b->body);
}

static bool contact_exists(const km_world *world, uint32_t collider, uint32_t other) {
    KM_EACH_LINK (link, world, world_body(world, world_collider(world, collider)->body)) {
        const uint32_t *pair = world_contact(world, link_contact(link))->colliders;
        if (pair[link_side(link)] == collider && pair[1 - link_side(link)] == other)
            return true;
    }
    return false;
}

static bool is_new_pair(const km_world *world, uint32_t index, uint32_t other_index) {
    const km_collider_record *collider = world_collider(world, index);
    const km_collider_record *other = world_collider(world, other_index);
    if (other->listed_for_pairing && other_index <= index)
        return false; // the other finds it
    if (!aabb_overlaps(collider->paired_box, other->paired_box))
        return km_may_collide(world, index, other_index);
    if (!collider->refiltered && !other->refiltered)
        return false;
    // Scenery's list of contacts can be very long, so search the other's.
    bool free = world_item(world, index)->layer == KM_LAYER_FREE;
    return km_may_collide(world, index, other_index) &&
           !contact_exists(world, free ? index : other_index, free ? other_index : index);
}

typedef struct search {
    km_world *world;
    atomic_uint found; // which may be more than there is room for
} search;

static void search_around(search *s, uint32_t index) {
    const km_world *world = s->world;
    const km_space_item *item = world_item(world, index);
    for (int layer = item->layer == KM_LAYER_STILL; layer < KM_LAYER_COUNT; layer++) {
        km_tree_walk walk;
        space_walk_begin(&walk, &world->space, (km_layer)layer, item->box);
        for (uint32_t other; space_walk_next(&walk, &other);) {
            if (!is_new_pair(world, index, other))
                continue;
            uint32_t at = atomic_fetch_add_explicit(&s->found, 1, memory_order_relaxed);
            if (at < world->new_pairs.capacity)
                world->new_pairs.items[at] = key_of(minu(index, other), maxu(index, other));
        }
    }
}

static void search_all(void *context, uint32_t first, uint32_t end) {
    search *s = context;
    for (const uint32_t *index = s->world->to_pair.items + first; first < end; first++, index++)
        if (world_collider(s->world, *index)->generation != 0)
            search_around(s, *index);
}

// Threads cannot grow the list, so at a new peak it is grown and the search is made again.
static bool list_new_pairs(km_world *world) {
    for (world->new_pairs.count = 0; world->to_pair.count > 0;) {
        search s = {world, 0};
        km_crew_share(world->crew, world->to_pair.count, 32, search_all, &s);
        if (s.found <= world->new_pairs.capacity) {
            world->new_pairs.count = s.found;
            break;
        }
        if (!KM_RESERVE(&world->allocator, world->new_pairs, s.found))
            return false;
    }
    return true;
}

bool km_find_pairs(km_world *world) {
    if (!list_new_pairs(world))
        return false;
    if (!km_reserve_contacts(world, world->new_pairs.count))
        return false;

    for (uint32_t i = 0; i < world->to_pair.count; i++) {
        km_collider_record *collider = world_collider(world, world->to_pair.items[i]);
        collider->paired_box = world_item(world, world->to_pair.items[i])->box;
        collider->listed_for_pairing = collider->refiltered = false;
    }
    world->to_pair.count = 0;

    // Sorted, so that the shape of the trees has no say in the order of solving.
    km_sort_keys(world->new_pairs.items, world->new_pairs.count);
    for (uint32_t i = 0; i < world->new_pairs.count; i++)
        km_create_contact(world, key_high(world->new_pairs.items[i]),
                          key_low(world->new_pairs.items[i]));
    return true;
}

// Decides which pairs of colliders may collide, from masks, body types, joints and ignored pairs.
#include "dynamics/objects/pair_filter.h"

#include "base/hot.h"
#include "dynamics/objects/ignored_pairs.h"

bool km_joint_forbids_contact(const km_world *world, uint32_t a, uint32_t b) {
    // Either body may have very many joints, so the lists are searched in turn until one ends.
    const km_body_record *bodies[2] = {world_body(world, a), world_body(world, b)};
    uint32_t edges[2] = {bodies[0]->first_joint, bodies[1]->first_joint};
    for (int i = 0; edges[0] != KM_NONE && edges[1] != KM_NONE; i = 1 - i) {
        const km_joint_record *joint = world_joint(world, edge_joint(edges[i]));
        if (!joint->collide && jointed_body(world, edges[i]) == bodies[1 - i])
            return true;
        edges[i] = joint->next[edge_side(edges[i])];
    }
    return false;
}

bool km_may_collide(const km_world *world, uint32_t collider_a, uint32_t collider_b) {
    const km_collider_record *a = world_collider(world, collider_a);
    const km_collider_record *b = world_collider(world, collider_b);
    if (a->body == b->body || !(a->filter.groups & b->filter.collides_with) ||
        !(b->filter.groups & a->filter.collides_with) || (a->sensor && b->sensor) ||
        (a->features | b->features) & KM_COLLIDER_DISABLED)
        return false;
    const km_body_record *body_a = world_body(world, a->body), *body_b = world_body(world, b->body);
    const km_body_type type_a = body_a->type, type_b = body_b->type;
    // Players keep apart by their own moves.
    if (body_a->is_player && body_b->is_player && !a->sensor && !b->sensor)
        return false;
    if (type_a != KM_DYNAMIC && type_b != KM_DYNAMIC) {
        // Neither can be pushed, but a sensor still detects a kinematic body.
        bool moves = type_a == KM_KINEMATIC || type_b == KM_KINEMATIC;
        if (!moves || !(a->sensor || b->sensor) ||
            !(shape_is_convex(a->shape) || shape_is_convex(b->shape)))
            return false;
    }
    return !km_pair_is_ignored(world, a->body, b->body) &&
           !km_joint_forbids_contact(world, a->body, b->body);
}

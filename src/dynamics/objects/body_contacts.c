// Lists the patches where a body touches others.
#include "dynamics/objects/body.h"

// The point is the centre of pressure, or the middle of a patch that bears nothing.
static km_body_contact describe(const km_world *world, uint32_t edge, const km_manifold *manifold) {
    const km_contact *contact = world_contact(world, edge_contact(edge));
    const uint32_t own = edge_side(edge), other = contact->colliders[1 - own];
    vec3 sum = VEC3_ZERO;
    float weight = 0;
    for (uint32_t i = 0; i < manifold->count; i++) {
        const float share = manifold->impulses[i] + 1e-20f;
        sum = v3_add_scaled(sum, point_on_a(manifold->points[i], manifold->normal), share);
        weight += share;
    }
    return (km_body_contact){
        sizeof(km_body_contact),
        collider_handle(world, contact->colliders[own]),
        body_handle(world, contact->bodies[1 - own]),
        collider_handle(world, other),
        d3_offset(world_body(world, contact->bodies[1])->center, v3_scale(sum, 1 / weight)),
        own ? manifold->normal : v3_sub(VEC3_ZERO, manifold->normal),
        manifold->result.impulse,
        km_material_of_patch(world_collider(world, other)->shape, manifold->triangle)};
}

km_status km_body_get_contacts(const km_world *world, km_body handle, km_body_contact *contacts,
                               uint32_t capacity, uint32_t *count, km_error *error) {
    km_body_record *body;
    km_body_contact found = km_body_contact_default();
    KM_TRY(km_find_body(world, handle, &body, error));
    KM_REQUIRE(count, "body: the place for the count", error);
    if (capacity > 0)
        KM_TRY(km_read_def(&found, contacts, "body: contacts", error));
    const uint32_t stride = capacity > 0 ? contacts->size : 0;
    *count = 0;
    KM_EACH_CONTACT_EDGE (edge, world, body) {
        const km_contact *contact = world_contact(world, edge_contact(edge));
        KM_EACH_MANIFOLD (index, world, contact) {
            const km_manifold *manifold = world_manifold(world, index);
            if (!manifold_touches(manifold, contact->reported))
                continue;
            found = describe(world, edge, manifold);
            found.size = stride;
            if (*count < capacity)
                memcpy((char *)contacts + (size_t)*count * stride, &found, stride);
            ++*count;
        }
    }
    return KM_OK;
}

// Builds a contact's manifolds from freshly collided patches: mixes the materials, and carries the
// old manifolds' impulses over for warm starting.
#include "dynamics/step/manifolds.h"

#include "base/hot.h"
#include "dynamics/objects/contact.h"
#include "dynamics/step/rolling.h"
#include "dynamics/step/terms.h"

// The radius for rolling resistance. A ball on a crate uses its own, and static shapes have none.
static float rolling_radius(const km_world *world, const km_contact *contact) {
    float round = 0, other = FLT_MAX;
    for (int side = 0; side < 2; side++) {
        const km_shape *shape = world_collider(world, contact->colliders[side])->shape;
        if (world_body(world, contact->bodies[side])->type != KM_DYNAMIC)
            continue;
        if (shape_is_round(shape))
            round = maxf(round, shape->bounds.max.x);
        else
            other = minf(other, shape->inner_radius);
    }
    return round > 0 ? round : other;
}

static void set_patch(km_manifold *manifold, const km_patch *patch, vec3 to_collider) {
    manifold->normal = patch->normal;
    manifold->count = patch->count;
    manifold->triangle = patch->triangle;
    manifold->on_face = patch->on_face;
    for (uint32_t i = 0; i < KM_PATCH_POINTS; i++) {
        manifold->points[i] =
            i < patch->count ? (km_contact_point){v3_add(patch->points[i].position, to_collider),
                                                  patch->points[i].separation}
                             : (km_contact_point){VEC3_ZERO, KM_FAR_APART};
        manifold->separations[i] = manifold->points[i].separation;
    }
}

// Gives each old point's impulse to the nearest new point. Unlike matching by feature id, this
// keeps the whole load when the points change, whichever shape's face they were clipped from.
static void inherit_impulses(km_manifold *const manifolds[], uint32_t count,
                             const km_manifold *old) {
    km_manifold *match = NULL;
    float best = KM_SAME_NORMAL_COSINE;
    for (uint32_t i = 0; i < count; i++)
        if (v3_dot(manifolds[i]->normal, old->normal) > best) {
            best = v3_dot(manifolds[i]->normal, old->normal);
            match = manifolds[i];
        }
    if (!match)
        return;
    match->friction_impulse = v3_add(match->friction_impulse, old->friction_impulse);
    match->rolling_impulse = v3_add(match->rolling_impulse, old->rolling_impulse);
    match->twist_impulse += old->twist_impulse;
    match->result.preload = maxf(match->result.preload, old->result.preload);
    for (uint32_t i = 0; i < old->count; i++) {
        uint32_t nearest = 0;
        float least = FLT_MAX;
        for (uint32_t k = 0; k < match->count; k++) {
            float distance_sq =
                v3_length_sq(v3_sub(match->points[k].position, old->points[i].position));
            nearest = distance_sq < least ? k : nearest;
            least = minf(distance_sq, least);
        }
        match->impulses[nearest] += old->impulses[i];
    }
}

static const km_material *material_at(const km_world *world, const km_contact *contact, int side,
                                      uint32_t triangle) {
    const km_collider_record *collider = world_collider(world, contact->colliders[side]);
    if (!collider->shape->materials)
        return &collider->material;
    return collider_material(collider, km_material_of_patch(collider->shape, triangle));
}

void km_choose_friction(km_world *world, const km_contact *contact) {
    const km_body_record *a = world_body(world, contact->bodies[0]),
                         *b = world_body(world, contact->bodies[1]);
    KM_EACH_MANIFOLD (index, world, contact) {
        km_manifold *manifold = world_manifold(world, index);
        const dvec3 point = d3_offset(b->center, manifold->points[0].position);
        manifold->friction = km_friction_between(
            material_at(world, contact, 0, manifold->triangle), material_at(world, contact, 1, 0),
            km_is_at_rest(a, b, point, manifold->normal, VEC3_ZERO));
    }
}

bool km_select_patches(const km_world *world, const km_contact *contact, km_collide_result *result,
                       km_predicted_impact *impact, km_contact_terms terms[KM_MAX_PATCHES]) {
    const km_shape *a = world_collider(world, contact->colliders[0])->shape;
    const dvec3 origin = world_proxy(world, contact->colliders[1])->posed.pose.position;
    const uint32_t count = result->count, first_ahead = impact->first_patch;
    result->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const km_patch *patch = &result->patches[i];
        impact->first_patch = i == first_ahead ? result->count : impact->first_patch;
        if (!km_agree_terms(world, contact->colliders, d3_offset(origin, patch->points[0].position),
                            patch->normal, km_material_of_patch(a, patch->triangle),
                            &terms[result->count]))
            continue;
        if (i >= first_ahead)
            memmove(impact->gaps[result->count], impact->gaps[i], sizeof(impact->gaps[i]));
        memmove(&result->patches[result->count++], patch, sizeof(*patch));
    }
    return result->count < count;
}

static void set_material(const km_world *world, km_contact *contact, km_manifold *manifold) {
    const km_material *a = material_at(world, contact, 0, manifold->triangle),
                      *b = material_at(world, contact, 1, 0);
    const float resistance = maxf(a->rolling_resistance, b->rolling_resistance);
    manifold->friction = km_friction_between(a, b, false);
    manifold->restitution = km_restitution_between(a, b);
    manifold->rolling_arm = resistance > 0 ? resistance * rolling_radius(world, contact) : 0;
    manifold->surface_speeds[0] = manifold->surface_speeds[1] = 0;
    contact->has_static_friction |=
        a->static_friction > a->friction || b->static_friction > b->friction;
}

static void set_terms(km_contact *contact, km_manifold *manifold, const km_contact_terms *terms) {
    vec3 tangents[2];
    v3_basis(manifold->normal, &tangents[0], &tangents[1]);
    for (int i = 0; i < 2; i++)
        manifold->surface_speeds[i] = v3_dot(terms->surface_velocity, tangents[i]);
    manifold->friction = terms->friction;
    manifold->restitution = terms->restitution;
    contact->has_static_friction = false;
}

void km_replace_manifolds(km_world *world, km_contact *contact, const km_collide_result *result,
                          const km_predicted_impact *impact, const km_contact_terms *terms) {
    vec3 to_collider = d3_between(world_body(world, contact->bodies[1])->center,
                                  world_proxy(world, contact->colliders[1])->posed.pose.position);
    contact->has_static_friction = false;
    KM_ASSERT(!contact->sensor && result->count <= KM_MAX_PATCHES);
    km_manifold old[KM_MAX_PATCHES], *made[KM_MAX_PATCHES];
    uint32_t old_count = 0;
    KM_EACH_MANIFOLD (index, world, contact) {
        KM_ASSERT(old_count < KM_MAX_PATCHES);
        old[old_count++] = *world_manifold(world, index);
    }
    if (result->count > contact->manifold_count)
        km_count_manifolds(world, contact, result->count);
    uint32_t *link = &contact->first_manifold;
    for (uint32_t i = 0; i < result->count; i++) {
        if (*link == KM_NONE) {
            *link = KM_SLOT_ACQUIRE(world->manifolds);
            world_manifold(world, *link)->next = KM_NONE;
        }
        km_manifold *manifold = made[i] = world_manifold(world, *link);
        link = &manifold->next;
        bool is_ahead = i >= impact->first_patch;
        manifold->impact_time = is_ahead ? impact->time : 0;
        manifold->offset = is_ahead ? impact->offset : contact->offset;
        manifold_clear_impulses(manifold);
        manifold->ghost = false;
        set_patch(manifold, &result->patches[i], is_ahead ? impact->to_collider : to_collider);
        for (uint32_t k = 0; is_ahead && k < manifold->count; k++)
            manifold->separations[k] = impact->gaps[i][k];
        km_advance_anchors(world, contact, manifold);
        set_material(world, contact, manifold);
        if (terms)
            set_terms(contact, manifold, &terms[i]);
    }
    for (uint32_t i = 0; i < old_count; i++)
        inherit_impulses(made, result->count, &old[i]);
    contact->surplus = *link;
    *link = KM_NONE;
}

void km_drop_surplus(km_world *world, km_contact *contact) {
    uint32_t count = contact->manifold_count;
    for (; contact->surplus != KM_NONE;
         contact->surplus = world_manifold(world, contact->surplus)->next, count--)
        KM_SLOT_RELEASE(world->manifolds, contact->surplus);
    km_count_manifolds(world, contact, count);
}

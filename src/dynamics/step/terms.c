// Combines two colliders' materials, and applies belts, one-way platforms and the world's hook.
#include "dynamics/step/terms.h"

#include "geometry/shapes/volume.h"

static float combine(uint32_t rule, float a, float b, float otherwise) {
    const float results[] = {otherwise, a * b, maxf(a, b), minf(a, b), (a + b) / 2};
    return results[rule];
}

float km_friction_between(const km_material *a, const km_material *b, bool at_rest) {
    float x = at_rest ? maxf(a->static_friction, a->friction) : a->friction,
          y = at_rest ? maxf(b->static_friction, b->friction) : b->friction;
    return combine(maxu(a->friction_combine, b->friction_combine), x, y, sqrtf(x * y));
}

float km_restitution_between(const km_material *a, const km_material *b) {
    return combine(maxu(a->restitution_combine, b->restitution_combine), a->restitution,
                   b->restitution, maxf(a->restitution, b->restitution));
}

bool km_is_at_rest(const km_body_record *a, const km_body_record *b, dvec3 point, vec3 normal,
                   vec3 surface_velocity) {
    const vec3 relative = v3_sub(body_velocity_at(b, point), body_velocity_at(a, point));
    return v3_length_sq(v3_cross(v3_sub(relative, surface_velocity), normal)) <
           squaref(KM_STATIC_FRICTION_SPEED);
}

// Whether the one-way platforms among a pair, if it has any, hold at a normal from A to B.
static bool platforms_hold(const km_world *world, const uint32_t colliders[2], vec3 normal,
                           float separation, float allowed) {
    for (int side = 0; side < 2; side++)
        if (world_collider(world, colliders[side])->features & KM_COLLIDER_ONE_WAY &&
            !one_way_holds(world_effects(world, colliders[side]).one_way,
                           side ? v3_neg(normal) : normal, separation, allowed))
            return false;
    return true;
}

static float within(float value, float low, float high) {
    return isnan(value) ? 0 : clampf(value, low, high);
}

static bool passes_hook(const km_world *world, km_contact_terms *terms) {
    const bool accepted = world->contact_hook.accepts(world->contact_hook.context, terms);
    const vec3 v = terms->surface_velocity;
    terms->friction = within(terms->friction, 0, KM_MAX_COEFFICIENT);
    terms->restitution = within(terms->restitution, 0, KM_MAX_COEFFICIENT);
    terms->surface_velocity =
        v3(within(v.x, -KM_MAX_SPEED, KM_MAX_SPEED), within(v.y, -KM_MAX_SPEED, KM_MAX_SPEED),
           within(v.z, -KM_MAX_SPEED, KM_MAX_SPEED));
    return accepted;
}

bool km_agree_terms(const km_world *world, const uint32_t colliders[2], dvec3 point, vec3 normal,
                    uint32_t material, km_contact_terms *terms) {
    const km_collider_record *a = world_collider(world, colliders[0]),
                             *b = world_collider(world, colliders[1]);
    const km_body_record *body_a = world_body(world, a->body), *body_b = world_body(world, b->body);
    const km_material *material_a = collider_material(a, material);
    const vec3 belt = v3_sub(world_effects(world, colliders[0]).surface_velocity,
                             world_effects(world, colliders[1]).surface_velocity);
    *terms = (km_contact_terms){
        sizeof(km_contact_terms),
        {body_handle(world, a->body), body_handle(world, b->body)},
        {collider_handle(world, colliders[0]), collider_handle(world, colliders[1])},
        point,
        normal,
        km_friction_between(material_a, &b->material,
                            km_is_at_rest(body_a, body_b, point, normal, belt)),
        km_restitution_between(material_a, &b->material),
        belt};
    // A player decides for itself which fixed platforms hold it, and its capsule only follows.
    if (a->features & KM_COLLIDER_ONE_WAY && body_b->is_player && body_a->type != KM_DYNAMIC)
        return false;
    return platforms_hold(world, colliders, normal, 0, 0) &&
           (!((a->features | b->features) & KM_COLLIDER_HOOKED) || !world->contact_hook.accepts ||
            passes_hook(world, terms));
}

bool km_is_enclosed(const km_world *world, const km_contact *contact) {
    const km_posed_shape *a = &world_proxy(world, contact->colliders[0])->posed,
                         *b = &world_proxy(world, contact->colliders[1])->posed;
    const dvec3 center = pose_compose(b->pose, b->shape->center, QUAT_IDENTITY).position;
    return world_collider(world, contact->colliders[0])->features & KM_COLLIDER_HAS_INSIDE &&
           shape_is_mesh(a->shape) && km_shape_contains(a->shape, pose_to_local(&a->pose, center));
}

// Whether another collider of the body on `side` is deep in the platform on the other.
static bool sibling_is_sunk(const km_world *world, const km_contact *contact, int side,
                            float allowed) {
    const km_proxy *platform = world_proxy(world, contact->colliders[1 - side]);
    KM_EACH_COLLIDER (index, world, world_body(world, contact->bodies[side])) {
        const km_proxy *sibling = world_proxy(world, index);
        if (index == contact->colliders[side] || world_collider(world, index)->sensor ||
            !aabb_overlaps(platform->box, sibling->box))
            continue;
        km_collide_result result;
        result.axis = VEC3_ZERO;
        result.count = 0;
        km_collide(&platform->posed, &sibling->posed, 0, &result);
        for (uint32_t i = 0; i < result.count; i++)
            if (patch_separation(&result.patches[i]) < -allowed)
                return true;
    }
    return false;
}

// A pair that is held stays held, however deep its load presses it. One that has come in from below
// or beside must get clear. Any other may be as deep as a step can leave it.
bool km_is_part_way_through(const km_world *world, const km_contact *contact,
                            const km_collide_result *result) {
    if (contact->first_manifold != KM_NONE ||
        !(pair_features(world, contact->colliders) & KM_COLLIDER_ONE_WAY))
        return false;
    const km_shape *a = world_collider(world, contact->colliders[0])->shape,
                   *b = world_collider(world, contact->colliders[1])->shape;
    const km_tolerances tolerances = tolerances_between(a, b);
    const float allowed = contact->passing
                              ? tolerances.coplanar_tolerance
                              : maxf(2 * tolerances.speculative_distance,
                                     2 * KM_CCD_LATE_RADIUS_FRACTION * b->inner_radius);
    for (const km_patch *patch = result->patches; patch < result->patches + result->count; patch++)
        if (platforms_hold(world, contact->colliders, patch->normal, 0, 0) &&
            !platforms_hold(world, contact->colliders, patch->normal, patch_separation(patch),
                            allowed))
            return true;
    for (int side = 0; side < 2; side++)
        if (world_collider(world, contact->colliders[1 - side])->features & KM_COLLIDER_ONE_WAY &&
            world_body(world, contact->bodies[side])->type == KM_DYNAMIC &&
            sibling_is_sunk(world, contact, side, allowed))
            return true;
    return km_is_enclosed(world, contact);
}

// Creating, finding and destroying bodies.
#include "dynamics/objects/body.h"

#include "base/hot.h"
#include "dynamics/objects/body_mass.h"
#include "dynamics/objects/body_settings.h"
#include "dynamics/objects/collider.h"
#include "dynamics/objects/contact.h"
#include "dynamics/objects/edits.h"
#include "dynamics/objects/ignored_pairs.h"
#include "dynamics/objects/joint.h"
#include "dynamics/objects/kinematic_target.h"
#include "dynamics/objects/sleep.h"
#include "dynamics/objects/vehicle.h"

km_status km_find_body(const km_world *world, km_body handle, km_body_record **body,
                       km_error *error) {
    KM_REQUIRE(world, "world", error);
    uint32_t index = handle_index(handle.id);
    if (!world_has_body(world, index) || body_handle(world, index).id != handle.id)
        return KM_FAIL(error, KM_INVALID_HANDLE,
                       "body: the handle is zero, destroyed, or from another world");
    *body = world_body(world, index);
    return KM_OK;
}

bool km_body_exists(const km_world *world, km_body body) {
    km_body_record *record;
    return km_find_body(world, body, &record, NULL) == KM_OK;
}

km_body km_world_get_next_body(const km_world *world, km_body body) {
    for (uint32_t i = body.id ? handle_index(body.id) + 1 : 0; world && i < world->bodies.count;
         i++)
        if (world_body(world, i)->generation != 0)
            return body_handle(world, i);
    return (km_body){0};
}

km_status km_check_velocity(km_velocity velocity, km_error *error) {
    KM_TRY(km_check_vector(velocity.linear, FLT_MAX, "body: linear velocity", error));
    return km_check_vector(velocity.angular, FLT_MAX, "body: angular velocity", error);
}

km_status km_check_pose(km_pose *pose, km_error *error) {
    KM_TRY(km_check_position(pose->position, "body: position", error));
    return km_check_rotation(&pose->rotation, "body: rotation", error);
}

// Also gives the first collider as it was read, since most bodies have no other, and adds the
// colliders' features to `features`.
static km_status check_def(km_body_def *def, km_collider_def *first, uint32_t *features,
                           km_error *error) {
    KM_TRY(km_check_settings(def, error));
    KM_TRY(km_check_pose(&def->pose, error));
    KM_TRY(km_check_velocity(def->velocity, error));
    if (def->mass != 0)
        KM_TRY(km_check_range(def->mass, KM_MIN_MASS, KM_MAX_MASS, "body: mass", error));
    if (def->collider_count > 0)
        KM_REQUIRE(def->colliders, "body: colliders", error);
    for (uint32_t i = 0; i < def->collider_count; i++) {
        km_collider_def collider;
        km_status status = km_read_collider_def(i == 0 ? first : &collider,
                                                def_at(def->colliders, i), def->type, error);
        if (status != KM_OK) {
            km_add_context(error, "body: colliders[%u]", i);
            return status;
        }
        *features |= km_features_of(i == 0 ? first : &collider);
    }
    return KM_OK;
}

static km_status reserve(km_world *world, const km_body_def *def, uint32_t features,
                         km_error *error) {
    uint32_t count = KM_SLOTS_USED(world->bodies) + 1;
    if (count > KM_MAX_HANDLES)
        return KM_FAIL(error, KM_LIMIT_PASSED, "body: a world's limit is %d bodies",
                       KM_MAX_HANDLES);
    if (!KM_SLOTS_RESERVE(&world->allocator, world->bodies, 1) ||
        !KM_RESERVE(&world->allocator, world->awake, count) ||
        !KM_RESERVE(&world->allocator, world->edits, count))
        return KM_NO_MEMORY(error, "body");
    return km_reserve_colliders(world, def->type, def->collider_count, features, error);
}

km_status km_body_create(km_world *world, const km_body_def *given, km_body *handle,
                         km_error *error) {
    km_body_def def = km_body_def_default();
    KM_REQUIRE(world, "world", error);
    KM_TRY(km_read_def(&def, given, "body", error));
    km_collider_def collider;
    uint32_t features = 0;
    KM_TRY(check_def(&def, &collider, &features, error));
    KM_TRY(reserve(world, &def, features, error));

    uint32_t index = KM_SLOT_ACQUIRE(world->bodies);
    km_body_record *body = world_body(world, index);
    *body = (km_body_record){.awake_index = KM_NONE,
                             .type = def.type,
                             .generation = handle_next_generation(&world->handles),
                             .first_contact = KM_NONE,
                             .first_collider = KM_NONE,
                             .last_collider = KM_NONE,

                             .next_sleeper = index,
                             .target = KM_NONE,
                             .first_joint = KM_NONE,
                             .vehicle = KM_NONE,
                             .first_ignored = KM_NONE,
                             .edits = KM_NONE,

                             .mass = {.axes = QUAT_IDENTITY},
                             .total_mass = def.mass,
                             .user = def.user};
    km_store_settings(body, &def);
    body_place(body, def.pose);
    body_grant_credit(body);

    for (uint32_t i = 0; i < def.collider_count; i++) {
        if (i > 0)
            km_read_collider_def(&collider, def_at(def.colliders, i), def.type, NULL);
        km_attach_collider(world, body, &collider);
    }
    if (def.type == KM_STATIC) {
        km_update_radii(world, body);
    } else {
        km_update_mass(world, body);
        body->velocity = km_limit_velocity(world, body, def.velocity);
    }
    world->moving_count += def.type != KM_STATIC;
    km_wake(world, body);
    if (handle)
        *handle = body_handle(world, index);
    return KM_OK;
}

km_status km_body_destroy(km_world *world, km_body handle, km_error *error) {
    km_body_record *body;
    KM_TRY(km_find_body(world, handle, &body, error));
    while (body->first_joint != KM_NONE)
        km_free_joint(world, edge_joint(body->first_joint));
    km_free_vehicle(world, body);
    km_reset_contacts(world, body, KM_NONE);
    km_remove_ignored_pairs(world, body_index(world, body));
    KM_EACH_COLLIDER (collider, world, body)
        km_free_collider(world, collider);
    km_remove_from_awake(world, body);
    km_cancel_kinematic_target(world, body);
    world->moving_count -= body->type != KM_STATIC;
    km_forget_edits(world, body);
    body->generation = 0;
    KM_SLOT_RELEASE(world->bodies, body_index(world, body));
    return KM_OK;
}

km_status km_body_get_bounds(const km_world *world, km_body handle, km_bounds *bounds,
                             km_error *error) {
    km_body_record *body;
    KM_TRY(km_find_body(world, handle, &body, error));
    KM_REQUIRE(bounds, "body: the place for the bounds", error);
    *bounds =
        body->first_collider == KM_NONE ? (km_bounds){body->origin, body->origin} : BOUNDS_EMPTY;
    KM_EACH_COLLIDER (collider, world, body) {
        const km_posed_shape *posed = &world_proxy(world, collider)->posed;
        mat3 rotation = mat3_from_quat(posed->pose.rotation);
        aabb box = km_shape_tight_bounds(posed->shape, &rotation);
        *bounds = bounds_include(*bounds, d3_offset(posed->pose.position, box.min));
        *bounds = bounds_include(*bounds, d3_offset(posed->pose.position, box.max));
    }
    return KM_OK;
}

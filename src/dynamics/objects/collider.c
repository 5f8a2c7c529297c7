// Creating, changing and destroying colliders.
#include "dynamics/objects/collider.h"

#include "dynamics/objects/block_edits.h"
#include "dynamics/objects/body.h"
#include "dynamics/objects/body_mass.h"
#include "dynamics/objects/contact.h"
#include "dynamics/objects/gravity_field.h"
#include "dynamics/objects/proxy.h"

static km_status find_collider(const km_world *world, km_collider handle, uint32_t *index,
                               km_error *error) {
    KM_REQUIRE(world, "world", error);
    *index = handle_index(handle.id);
    if (!world_has_collider(world, *index) || collider_handle(world, *index).id != handle.id)
        return KM_FAIL(error, KM_INVALID_HANDLE,
                       "collider: the handle is zero, destroyed, or from another world");
    return KM_OK;
}

km_status km_check_shape_for_type(const km_shape *shape, km_body_type type, km_error *error) {
    if (type == KM_DYNAMIC && !shape_is_convex(shape))
        return KM_INVALID(error,
                          "collider: shape is a %s, which has no volume and cannot be on a dynamic "
                          "body; use a hull, or make the body static or kinematic",
                          km_shape_kind_name(shape->kind));
    return KM_OK;
}

km_status km_read_collider_def(km_collider_def *def, const void *given, km_body_type type,
                               km_error *error) {
    *def = km_collider_def_default(NULL);
    KM_TRY(km_read_def(def, given, "collider", error));
    KM_REQUIRE(def->shape, "collider: shape", error);
    KM_TRY(km_check_shape_for_type(def->shape, type, error));
    KM_TRY(km_check_vector(def->offset, KM_MAX_SIZE, "collider: offset", error));
    KM_TRY(km_check_rotation(&def->rotation, "collider: rotation", error));
    KM_TRY(km_check_range(def->density, 0, KM_MAX_MASS, "collider: density", error));
    KM_TRY(
        km_check_vector(def->surface_velocity, KM_MAX_SPEED, "collider: surface_velocity", error));
    KM_TRY(km_check_vector(def->one_way, KM_MAX_SIZE, "collider: one_way", error));
    KM_TRY(km_check_range(def->fluid_density, 0, KM_MAX_MASS, "collider: fluid_density", error));
    KM_TRY(km_check_vector(def->flow, KM_MAX_SPEED, "collider: flow", error));
    def->sensor |= (km_features_of(def) & KM_COLLIDER_MEDIUM) != 0;
    if (km_check_material(&def->material, error) == KM_OK &&
        km_check_gravity_field(&def->gravity, error) == KM_OK)
        return KM_OK;
    km_add_context(error, "collider");
    return KM_INVALID_ARGUMENT;
}

uint32_t km_features_of(const km_collider_def *def) {
    const uint32_t medium = (def->fluid_density > 0 ? KM_COLLIDER_FLUID : 0u) |
                            (def->gravity.kind != KM_GRAVITY_NONE ? KM_COLLIDER_GRAVITY : 0u);
    return medium | (v3_length_sq(def->surface_velocity) > 0 ? KM_COLLIDER_BELT : 0u) |
           (v3_length_sq(def->one_way) > 0 ? KM_COLLIDER_ONE_WAY : 0u) |
           (def->hooked ? KM_COLLIDER_HOOKED : 0u) |
           (def->has_inside || medium ? KM_COLLIDER_HAS_INSIDE : 0u);
}

km_collider_def km_collider_def_of(const km_world *world, uint32_t index) {
    const km_collider_record *c = world_collider(world, index);
    const km_collider_effects effects = c->features & KM_COLLIDER_EFFECTS
                                            ? world->effects.items[index]
                                            : (km_collider_effects){.fluid_density = 0};
    return (km_collider_def){sizeof(km_collider_def),
                             c->shape,
                             c->offset,
                             c->rotation,
                             c->density,
                             c->material,
                             c->filter,
                             c->sensor,
                             c->user,
                             effects.surface_velocity,
                             effects.one_way,
                             effects.fluid_density,
                             effects.flow,
                             (c->features & KM_COLLIDER_HAS_INSIDE) != 0,
                             (c->features & KM_COLLIDER_HOOKED) != 0,
                             c->features & KM_COLLIDER_GRAVITY ? world->gravity_fields.items[index]
                                                               : km_gravity_field_default()};
}

bool km_reserve_effects(km_world *world, uint32_t features, uint32_t slots) {
    return (!(features & KM_COLLIDER_EFFECTS) ||
            KM_EXTEND(&world->allocator, world->effects, slots)) &&
           (!(features & KM_COLLIDER_GRAVITY) ||
            KM_EXTEND(&world->allocator, world->gravity_fields, slots));
}

// Gives a collider a definition's features and effects, for which there must be room.
static void store_effects(km_world *world, uint32_t index, const km_collider_def *def) {
    km_collider_record *collider = world_collider(world, index);
    collider->features =
        (uint8_t)(km_features_of(def) |
                  (world_body(world, collider->body)->disabled ? KM_COLLIDER_DISABLED : 0u));
    world->features |= collider->features;
    if (collider->features & KM_COLLIDER_EFFECTS)
        world->effects.items[index] = (km_collider_effects){def->surface_velocity, def->one_way,
                                                            def->flow, def->fluid_density};
    if (collider->features & KM_COLLIDER_GRAVITY)
        world->gravity_fields.items[index] = def->gravity;
}

km_status km_reserve_colliders(km_world *world, km_body_type type, uint32_t count,
                               uint32_t features, km_error *error) {
    uint32_t used = KM_SLOTS_USED(world->colliders);
    if (count > KM_MAX_HANDLES - used)
        return KM_FAIL(error, KM_LIMIT_PASSED, "collider: a world's limit is %d colliders",
                       KM_MAX_HANDLES);
    uint32_t slots = maxu(world->colliders.count, used + count);
    if (!KM_SLOTS_RESERVE(&world->allocator, world->colliders, count) ||
        !KM_RESERVE(&world->allocator, world->move_buffer, slots) ||
        !km_reserve_block_watches(world, slots) || !km_reserve_effects(world, features, slots) ||
        !km_space_reserve(&world->space, &world->allocator, layer_of(type), count, slots))
        return KM_NO_MEMORY(error, "collider");
    return KM_OK;
}

static void set_shape(km_world *world, uint32_t index, km_shape *shape) {
    km_collider_record *collider = world_collider(world, index);
    if (shape == collider->shape)
        return;
    km_unwatch_blocks(world, index);
    km_shape_retain(shape);
    km_shape_release(collider->shape);
    collider->shape = shape;
    km_watch_blocks(world, index);
}

static void apply_def(km_world *world, uint32_t index, const km_collider_def *def) {
    km_collider_record *collider = world_collider(world, index);
    set_shape(world, index, def->shape);
    collider->offset = def->offset;
    collider->rotation = def->rotation;
    collider->density = def->density;
    collider->material = def->material;
    collider->filter = def->filter;
    collider->sensor = def->sensor;
    collider->user = def->user;
    store_effects(world, index, def);
}

uint32_t km_attach_collider(km_world *world, km_body_record *body, const km_collider_def *def) {
    // A reused slot may still be in the move buffer, and must not be added to it twice.
    bool reused = world->colliders.free_list.count > 0;
    uint32_t index = KM_SLOT_ACQUIRE(world->colliders);
    km_collider_record *collider = world_collider(world, index);
    *collider = (km_collider_record){.body = body_index(world, body),
                                     .next = KM_NONE,
                                     .previous = body->last_collider,
                                     .first_contact = KM_NONE,
                                     .paired_box = AABB_EMPTY,
                                     .in_move_buffer = reused && collider->in_move_buffer,
                                     .generation = handle_next_generation(&world->handles)};
    apply_def(world, index, def);
    if (body->first_collider == KM_NONE)
        body->first_collider = index;
    else
        world_collider(world, body->last_collider)->next = index;
    body->last_collider = index;
    body->collider_count++;
    km_create_proxy(world, index);
    return index;
}

void km_relink_colliders(const km_world *world, km_body_record *body) {
    body->last_collider = KM_NONE;
    body->collider_count = 0;
    KM_EACH_COLLIDER (index, world, body) {
        world_collider(world, index)->previous = body->last_collider;
        body->last_collider = index;
        body->collider_count++;
    }
}

void km_free_collider(km_world *world, uint32_t index) {
    km_collider_record *collider = world_collider(world, index);
    km_space_remove(&world->space, index);
    set_shape(world, index, NULL);
    collider->generation = 0;
    KM_SLOT_RELEASE(world->colliders, index);
}

static void update_body(km_world *world, km_body_record *body) {
    // Bodies that rest on a static body's other colliders are left asleep.
    km_update_mass(world, body);
    if (body->type != KM_STATIC)
        km_refresh_contacts(world, body);
}

km_status km_collider_create(km_world *world, km_body handle, const km_collider_def *given,
                             km_collider *collider, km_error *error) {
    km_body_record *body;
    km_collider_def def;
    KM_TRY(km_find_body(world, handle, &body, error));
    KM_TRY(km_read_collider_def(&def, given, body->type, error));
    KM_TRY(km_reserve_colliders(world, body->type, 1, km_features_of(&def), error));
    uint32_t index = km_attach_collider(world, body, &def);
    km_weigh_collider(world, index, 1);
    if (body->type == KM_STATIC)
        km_include_in_radii(body, world_collider(world, index));
    else
        update_body(world, body);
    if (collider)
        *collider = collider_handle(world, index);
    return KM_OK;
}

km_status km_collider_destroy(km_world *world, km_collider handle, km_error *error) {
    uint32_t index;
    KM_TRY(find_collider(world, handle, &index, error));
    km_body_record *body = world_body(world, world_collider(world, index)->body);
    km_reset_contacts(world, body, index);
    km_weigh_collider(world, index, -1);

    const uint32_t previous = world_collider(world, index)->previous,
                   next = world_collider(world, index)->next;
    *(previous == KM_NONE ? &body->first_collider : &world_collider(world, previous)->next) = next;
    *(next == KM_NONE ? &body->last_collider : &world_collider(world, next)->previous) = previous;
    body->collider_count--;
    km_free_collider(world, index);
    update_body(world, body);
    return KM_OK;
}

km_status km_collider_get_def(const km_world *world, km_collider handle, km_collider_def *given,
                              km_error *error) {
    uint32_t index;
    KM_TRY(find_collider(world, handle, &index, error));
    km_collider_def def = km_collider_def_of(world, index);
    return km_write_def(&def, given, "collider", error);
}

// Whether a collider's contacts can outlast a change of shape. Those of a solid surface name its
// triangles.
static bool is_like_shape(const km_collider_record *collider, const km_shape *shape) {
    return shape->kind == collider->shape->kind &&
           (shape_is_convex(shape) || (collider->sensor && shape_is_mesh(shape)));
}

static km_status set_def(km_world *world, km_collider handle, const km_collider_def *given,
                         bool is_refit, km_error *error) {
    uint32_t index;
    km_collider_def def;
    KM_TRY(find_collider(world, handle, &index, error));
    km_collider_record *collider = world_collider(world, index);
    km_body_record *body = world_body(world, collider->body);
    KM_TRY(km_read_collider_def(&def, given, body->type, error));
    const uint32_t features = km_features_of(&def);
    if (!km_reserve_effects(world, features, index + 1))
        return KM_NO_MEMORY(error, "collider");

    // A new material, filter or offset keeps the contacts, and so gives no end and begin events.
    if ((def.shape != collider->shape && !(is_refit && is_like_shape(collider, def.shape))) ||
        def.sensor != collider->sensor || (features ^ collider->features) & KM_COLLIDER_MEDIUM)
        km_reset_contacts(world, body, index);
    km_weigh_collider(world, index, -1);
    apply_def(world, index, &def);
    km_weigh_collider(world, index, 1);
    km_space_remove(&world->space, index);
    km_create_proxy(world, index);
    km_update_mass(world, body);
    km_refilter_collider(world, index);
    return KM_OK;
}

km_status km_collider_set_def(km_world *world, km_collider handle, const km_collider_def *given,
                              km_error *error) {
    return set_def(world, handle, given, false, error);
}

km_status km_refit_collider(km_world *world, km_collider handle, const km_collider_def *def) {
    return set_def(world, handle, def, true, NULL);
}

km_collider km_body_get_first_collider(const km_world *world, km_body handle) {
    km_body_record *body;
    if (km_find_body(world, handle, &body, NULL) != KM_OK || body->first_collider == KM_NONE)
        return (km_collider){0};
    return collider_handle(world, body->first_collider);
}

km_collider km_collider_get_next(const km_world *world, km_collider handle) {
    uint32_t index;
    if (find_collider(world, handle, &index, NULL) != KM_OK ||
        world_collider(world, index)->next == KM_NONE)
        return (km_collider){0};
    return collider_handle(world, world_collider(world, index)->next);
}

km_body km_collider_get_body(const km_world *world, km_collider handle) {
    uint32_t index;
    if (find_collider(world, handle, &index, NULL) != KM_OK)
        return (km_body){0};
    return body_handle(world, world_collider(world, index)->body);
}

km_status km_collider_set_user(km_world *world, km_collider handle, void *user, km_error *error) {
    uint32_t index;
    KM_TRY(find_collider(world, handle, &index, error));
    world_collider(world, index)->user = user;
    return KM_OK;
}

void *km_collider_get_user(const km_world *world, km_collider handle) {
    uint32_t index;
    return find_collider(world, handle, &index, NULL) == KM_OK ? world_collider(world, index)->user
                                                               : NULL;
}

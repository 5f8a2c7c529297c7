// The layouts of version 2 of WRLD, CNTS, OBJS and PLYS.
#include "snapshot/v2/v2.h"

#include "dynamics/objects/collider.h"
#include "dynamics/objects/gravity_field.h"
#include "dynamics/objects/vehicle.h"
#include "snapshot/state/players.h"
#include "snapshot/v1/v1.h"

_Static_assert(KM_COLLIDER_BELT == 1 && KM_COLLIDER_ONE_WAY == 2 && KM_COLLIDER_FLUID == 4 &&
                   KM_COLLIDER_HOOKED == 8 && KM_COLLIDER_HAS_INSIDE == 16 &&
                   KM_COLLIDER_DISABLED == 32 && KM_COLLIDER_GRAVITY == 64 &&
                   KM_ATTRIBUTE_EFFECTS == 1 << 21,
               "Snapshots store these private numbers as they are.");

static void transfer_sleep_threshold(km_archive *a, km_sleep_threshold *threshold) {
    ARCHIVE_FLOATS(a, threshold->speed, 1, KM_MAX_SPEED);
    ARCHIVE_FLOATS(a, threshold->time, 1, INFINITY);
    archive_require(a, threshold->speed >= 0 && threshold->time >= 0, "sleep_threshold");
}

static void transfer_gravity_field(km_archive *a, km_gravity_field *field) {
    if (a->reading)
        *field = km_gravity_field_default();
    ARCHIVE_BYTE(a, field->kind, KM_GRAVITY_SHAPED);
    archive_require(a, field->kind != KM_GRAVITY_NONE, "gravity");
    ARCHIVE(a, field->strength, 4);
    ARCHIVE(a, field->unit_distance, 4);
    ARCHIVE(a, field->offset, 12);
    ARCHIVE_ROTATION(a, field->rotation);
    ARCHIVE(a, field->direction, 12);
    ARCHIVE(a, field->size, 12);
    ARCHIVE(a, field->radius, 4);
    ARCHIVE(a, field->rounding, 4);
    ARCHIVE(a, field->points, 96);
    ARCHIVE(a, field->point_count, 4);
    ARCHIVE(a, field->priority, 4);
    ARCHIVE_FLAGS(a, &field->replace, &field->stop);
    if (a->reading && archive_ok(a))
        km_archive_check(a, km_check_gravity_field(field, a->error));
}

static void transfer_local_gravity(km_archive *a, km_world *world, uint32_t body) {
    if (a->reading)
        world->features |= KM_COLLIDER_GRAVITY;
    if (archive_has_memory(a, KM_EXTEND(&world->allocator, world->local_gravities, body + 1)))
        ARCHIVE_FLOATS(a, world->local_gravities.items[body], 3, 2 * KM_MAX_GRAVITY);
}

static void transfer_effects(km_archive *a, km_world *world) {
    for (uint32_t i = 0; i < world->colliders.count && archive_enter(a, "collider", i); i++) {
        km_collider_record *collider = world_collider(world, i);
        if (collider->generation == 0)
            continue;
        ARCHIVE(a, collider->features, 1);
        archive_require(a, collider->features < 128, "features");
        if (a->reading)
            world->features |= collider->features;
        archive_require(a, collider->sensor || !(collider->features & KM_COLLIDER_MEDIUM),
                        "sensor");
        if (!archive_has_memory(a, km_reserve_effects(world, collider->features, i + 1)))
            return;
        if (collider->features & KM_COLLIDER_EFFECTS)
            ARCHIVE_FLOATS(a, world->effects.items[i], 10, KM_LARGEST);
        if (collider->features & KM_COLLIDER_GRAVITY)
            transfer_gravity_field(a, &world->gravity_fields.items[i]);
    }
}

static void transfer_wheels(km_archive *a, km_world *world) {
    for (uint32_t i = 0; i < world->vehicles.count && archive_enter(a, "vehicle", i); i++) {
        if (world->vehicles.items[i].generation == 0)
            continue;
        KM_EACH_WHEEL (index, world, &world->vehicles.items[i]) {
            km_wheel_record *wheel = &world->wheels.items[index];
            ARCHIVE(a, wheel->def.width, 4);
            ARCHIVE_BYTE(a, wheel->material, 255);
            if (a->reading)
                km_archive_check(a, km_check_wheel(&wheel->def, &wheel->mount, a->error));
        }
    }
}

void km_v2_world(km_transfer *t) {
    km_v1_world(t);
    for (uint32_t i = 0; i < t->world->bodies.count; i++) {
        km_body_record *body = world_body(t->world, i);
        if (body->generation == 0)
            continue;
        ARCHIVE_FLOATS(&t->archive, body->stroke, 6, KM_LARGEST);
        ARCHIVE_FLOATS(&t->archive, body->excursion, 6, KM_LARGEST);
        ARCHIVE_FLOATS(&t->archive, body->substep_demand, 1, KM_LARGEST);
        ARCHIVE_FLOATS(&t->archive, body->energy_credit, 1, KM_LARGEST);
        transfer_sleep_threshold(&t->archive, &body->sleep_threshold);
        ARCHIVE_FLAGS(&t->archive, &body->disabled, &body->is_player, &body->in_gravity_volume);
        if (body->in_gravity_volume)
            transfer_local_gravity(&t->archive, t->world, i);
    }
    transfer_sleep_threshold(&t->archive, &t->world->sleep_threshold);
    transfer_effects(&t->archive, t->world);
    transfer_wheels(&t->archive, t->world);
    archive_enter(&t->archive, NULL, 0);
    km_v1_keys(&t->archive, &t->begun_pairs);
    t->has_begun_pairs = true;
}

void km_v2_contacts(km_transfer *t) {
    km_v1_contacts(t);
    for (uint32_t i = 0; i < t->world->contacts.count && archive_ok(&t->archive); i++)
        if (world_has_contact(t->world, i))
            ARCHIVE_FLAGS(&t->archive, &world_contact(t->world, i)->passing);
}

static void transfer_fits(km_transfer *t) {
    km_archive *a = &t->archive;
    for (uint32_t i = 0; i < t->instances.count; i++) {
        km_body_binding *binding = &t->instances.items[i].binding;
        if (binding->body.id == 0)
            continue;
        ARCHIVE_DOUBLES(a, binding->source.stretch, 9, INFINITY);
        ARCHIVE(a, binding->source.fit_count, 4);
        ARCHIVE(a, binding->source.names_hash, 4);
    }
    for (uint32_t i = 0; i < t->explanations.count; i++) {
        ARCHIVE(a, t->explanations.items[i].fit_number, 4);
        ARCHIVE(a, t->explanations.items[i].fit_size, 4);
    }
    t->has_part_numbers = true;
}

static void transfer_joint_states(km_transfer *t) {
    km_archive *a = &t->archive;
    const km_handle_source handles =
        t->def.scene ? t->def.scene->handles : (km_handle_source){0, 0};
    // Version 1 lists no joints if it lists no objects. None is made then, but some may be waiting.
    if (t->objects.count == 0)
        ARCHIVE_LENGTH(a, t->joints, 21);
    for (uint32_t i = 0; i < t->joints.count; i++) {
        km_saved_joint *saved = &t->joints.items[i];
        ARCHIVE(a, saved->serial, 4);
        ARCHIVE_FLAGS(a, &saved->state.active, &saved->state.reported);
        for (int side = 0; side < 2; side++)
            km_archive_handle(a, handles, &saved->state.owners[side].id);
    }
}

void km_v2_objects(km_transfer *t) {
    km_v1_objects(t);
    transfer_fits(t);
    transfer_joint_states(t);
}

static void transfer_player(km_transfer *t, const km_player *player, km_saved_player *saved) {
    km_archive *a = &t->archive;
    bool physical = player && player->def.physical;
    ARCHIVE_FLAGS(a, &physical, &saved->motion.wants_to_drop);
    if (player && physical != player->def.physical)
        km_archive_fail(a, KM_INVALID_ARGUMENT, "it was saved with another value of physical");
    ARCHIVE_FLOATS(a, saved->motion.up, 3, 2);
    archive_require(a, fabsf(v3_length_sq(saved->motion.up) - 1) < 1e-3f, "up");
    saved->state.up = saved->motion.up;
    ARCHIVE_FLOATS(a, saved->motion.body_velocity, 3, 100 * KM_MAX_SPEED);
    ARCHIVE_FLOATS(a, saved->motion.footing_velocity, 3, KM_FARTHEST);
    km_archive_handle(a, world_handles(t), &saved->state.fluid.id);
    ARCHIVE_FLOATS(a, saved->state.fluid_depth, 1, KM_LARGEST);
    ARCHIVE_FLOATS(a, saved->state.fluid_velocity, 3, KM_LARGEST);
    ARCHIVE_BYTE(a, saved->state.ground_material, 255);
    ARCHIVE(a, saved->motion.ground_contact.triangle, 4);
}

void km_v2_players(km_transfer *t) {
    km_v1_players(t);
    for (uint32_t i = 0; i < t->def.player_count && archive_enter(&t->archive, "player", i); i++) {
        const km_player *player = t->def.players[i];
        if (t->archive.reading) {
            transfer_player(t, player, &t->players.items[i]);
        } else {
            km_saved_player view = km_view_player(player);
            transfer_player(t, player, &view);
        }
    }
}

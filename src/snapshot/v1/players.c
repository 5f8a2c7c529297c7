// Version 1 of PLYS: each player's motion, its ground, and the platforms and sensors near it.
#include "snapshot/v1/v1.h"

#include "control/platforms.h"
#include "snapshot/state/players.h"

static km_handle_source scene_handles(const km_player *player) {
    return player && player->def.scene ? player->def.scene->handles : (km_handle_source){0, 0};
}

static void transfer_anchor(km_transfer *t, const km_player *player, km_anchor *anchor) {
    km_archive *a = &t->archive;
    km_anchor lost = {0};
    if (!a->reading && km_anchor_is_lost(player, anchor))
        anchor = &lost;
    bool on_collider = anchor->id & KM_COLLIDER_BIT;
    ARCHIVE_FLAGS(a, &on_collider);
    km_archive_handle(a, on_collider ? world_handles(t) : scene_handles(player), &anchor->handle);
    ARCHIVE(a, anchor->instance, 4);
    ARCHIVE_DOUBLES(a, anchor->local, 3, DBL_MAX);
    ARCHIVE_DOUBLES(a, anchor->world, 3, KM_FARTHEST);
    if (a->reading && player)
        km_resolve_anchor(a, player, anchor, on_collider);
}

static void transfer_motion(km_transfer *t, const km_player *player, km_player_motion *motion) {
    km_archive *a = &t->archive;
    km_ground_contact *ground_contact = &motion->ground_contact;
    ARCHIVE_DOUBLES(a, motion->position, 3, KM_MAX_POSITION);
    ARCHIVE_DOUBLES(a, motion->momentum, 3, 100 * KM_MAX_SPEED);
    ARCHIVE_DOUBLES(a, motion->inherited_velocity, 3, KM_FARTHEST);
    ARCHIVE_FLAGS(a, &motion->crouching, &ground_contact->found, &ground_contact->mid_step);
    if (!ground_contact->found)
        return;
    ARCHIVE_DOUBLES(a, ground_contact->point, 3, KM_FARTHEST);
    ARCHIVE_DOUBLES(a, ground_contact->normal, 3, 2);
    ARCHIVE_DOUBLES(a, ground_contact->contact_normal, 3, 2);
    transfer_anchor(t, player, &motion->ground_anchor);
    transfer_anchor(t, player, &motion->heading_anchor);
    ground_contact->id = motion->ground_anchor.id;
}

static void transfer_state(km_transfer *t, const km_player *player, km_player_state *state) {
    km_archive *a = &t->archive;
    ARCHIVE_FLAGS(a, &state->crouching, &state->grounded, &state->hit_wall, &state->hit_ceiling,
                  &state->squeezed);
    ARCHIVE_DOUBLES(a, state->position, 3, KM_MAX_POSITION);
    ARCHIVE_FLOATS(a, state->velocity, 3, INFINITY);
    ARCHIVE_FLOATS(a, state->momentum, 3, KM_LARGEST);
    ARCHIVE_FLOATS(a, state->height, 1, KM_MAX_SIZE);
    km_archive_handle(a, world_handles(t), &state->body.id);
    km_archive_handle(a, scene_handles(player), &state->ground_object.id);
    ARCHIVE(a, state->ground_instance, 4);
    km_archive_handle(a,
                      player && player->def.scene && player->def.scene->body_count > 0
                          ? player->def.scene->world->handles
                          : world_handles(t),
                      &state->ground_body.id);
    km_archive_handle(a, world_handles(t), &state->ground_collider.id);
    ARCHIVE_DOUBLES(a, state->ground_point, 3, KM_FARTHEST);
    ARCHIVE_FLOATS(a, state->ground_normal, 3, 2);
    ARCHIVE_FLOATS(a, state->ground_velocity, 3, KM_LARGEST);
    ARCHIVE_FLOATS(a, state->ground_turn, 1, KM_LARGEST);
}

static void transfer_sizes(km_archive *a, const km_player *player) {
    km_player_def def = player ? player->def : km_player_def_default(NULL, NULL);
    const vec3 sizes = {def.radius, def.height, def.crouch_height};
    vec3 saved = sizes;
    bool pushes = def.pushes;
    ARCHIVE(a, saved, 12);
    ARCHIVE_FLAGS(a, &pushes);
    if (player && (!d3_equals(d3_from(saved), d3_from(sizes)) || pushes != def.pushes))
        km_archive_fail(a, KM_INVALID_ARGUMENT,
                        "it was saved with another radius, height or pushes");
}

static void transfer_player(km_transfer *t, const km_player *player, km_saved_player *saved) {
    km_archive *a = &t->archive;
    transfer_sizes(a, player);
    ARCHIVE_FLOATS(a, saved->gravity, 1, KM_MAX_GRAVITY);
    archive_require(a, saved->gravity >= 0, "gravity");
    ARCHIVE_FLAGS(a, &saved->wants_to_crouch);
    transfer_motion(t, player, &saved->motion);
    transfer_state(t, player, &saved->state);
    ARCHIVE_LENGTH(a, saved->platforms, 48);
    for (uint32_t i = 0; i < saved->platforms.count; i++)
        transfer_anchor(t, player, &saved->platforms.items[i]);
    km_v1_events(t, &saved->sensors);
}

void km_v1_players(km_transfer *t) {
    km_archive *a = &t->archive;
    uint32_t count = archive_word(a, t->def.player_count);
    if (count != t->def.player_count) {
        char text[64];
        km_format(text, sizeof(text), "it has %u players, and was given %u", count,
                  t->def.player_count);
        km_archive_fail(a, KM_INVALID_ARGUMENT, text);
    }
    if (a->reading && archive_ok(a))
        archive_has_memory(a, KM_EXTEND(a->allocator, t->players, count));
    for (uint32_t i = 0; i < count && archive_enter(a, "player", i); i++) {
        km_player *player = t->def.players[i];
        km_saved_player saved =
            a->reading ? (km_saved_player){.motion.up.y = 1, .state = km_player_state_default()}
                       : km_view_player(player);
        transfer_player(t, player, &saved);
        if (a->reading)
            t->players.items[i] = saved;
        if (a->reading && player)
            km_reserve_for_player(a, player, &saved);
    }
}

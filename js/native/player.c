// Glue for the player, the character controller.
#include "glue.h"

static bool is_part_of(slot avatar, km_object object) {
    km_object_def def = km_object_def_default();
    while (object.id != 0 && object.id != handles[avatar] &&
           km_scene_get_object(traits[avatar].scene, object, &def, NULL) == KM_OK)
        object = def.parent;
    return object.id == handles[avatar];
}

// `context` is the slot of the player's avatar, or 0.
static bool stops_player(void *context, km_object object, void *user, km_body body) {
    const slot avatar = slot_of(context);
    if (user && traits[slot_of(user)].passes & PASSER_PLAYERS)
        return false;
    if (avatar && object.id == 0)
        object = km_scene_get_body_object(traits[avatar].scene, body, NULL);
    return !avatar || !is_part_of(avatar, object);
}

km_player *glue_player_create(km_scene *scene, km_world *world, slot within, slot avatar,
                              const player_def_record *record) {
    km_player_def def = km_player_def_default(scene, world);
    unpack_player_def(&def, record);
    def.within = object_at(within);
    def.custom_filter = (km_custom_filter){stops_player, user_of(avatar)};
    km_player *player = NULL;
    km_player_create(&def, &player, &error);
    return player;
}

void glue_player_destroy(km_player *player) { km_player_destroy(player); }

km_status glue_player_move(km_player *player, const player_move_record *move) {
    return km_player_move(player, vec3_from(&move->velocity), move->seconds, &error);
}

km_status glue_player_jump(km_player *player, float speed) {
    return km_player_jump(player, speed, &error);
}

km_status glue_player_set_position(km_player *player, const position_record *position) {
    return km_player_set_position(player, position_from(position), &error);
}

km_status glue_player_set_momentum(km_player *player, const vec3_record *momentum) {
    return km_player_set_momentum(player, vec3_from(momentum), &error);
}

km_status glue_player_set_up(km_player *player, const vec3_record *up) {
    return km_player_set_up(player, vec3_from(up), &error);
}

void glue_player_drop_through(km_player *player) { km_player_drop_through(player, NULL); }

km_status glue_player_set_crouching(km_player *player, bool crouching) {
    return km_player_set_crouching(player, crouching, &error);
}

km_status glue_player_set_gravity(km_player *player, const scalar_record *gravity) {
    return km_player_set_gravity(player, (float)gravity->value, &error);
}

static slot body_slot(const km_world *world, km_body body) {
    return body.id ? slot_of(km_body_get_user(world, body)) : 0;
}

void glue_player_touch(const km_player *player, const km_scene *scene, const km_world *world,
                       uint32_t index, player_touch_record *record) {
    km_player_touch touch = km_player_touch_default();
    km_player_get_touch(player, index, &touch, NULL);
    pack_player_touch(record, &touch);
    const slot object = object_slot(scene, touch.object);
    record->object = object;
    record->instance += object ? traits[object].batch_id : 0;
    record->body = body_slot(world, touch.body);
    record->collider = collider_slot(world, touch.collider);
}

void glue_player_read(const km_player *player, const km_scene *scene, const km_world *world,
                      player_state_record *record) {
    km_player_state state = km_player_state_default();
    km_player_get_state(player, &state, NULL);
    pack_player_state(record, &state);
    record->gravity = km_player_get_gravity(player);
    record->body = body_slot(world, state.body);
    record->ground_object = object_slot(scene, state.ground_object);
    record->fluid = collider_slot(world, state.fluid);
    record->ground_body = body_slot(world, state.ground_body);
}

void glue_player_adopt_body(const km_player *player, km_world *world, slot body) {
    km_player_state state = km_player_state_default();
    km_player_get_state(player, &state, NULL);
    handles[body] = state.body.id;
    km_body_set_user(world, state.body, user_of(body), NULL);
}

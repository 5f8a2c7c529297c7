#include "glue.h"

// In: its position, and the numbers of its definition in their order. NULL on failure.
EXPORT km_player *playerCreate(km_scene *scene, km_world *world, slot within, bool pushes) {
    km_player_def def = km_player_def_default(scene, world);
    float *const numbers[] = {&def.radius,    &def.height,  &def.crouch_height, &def.step_height,
                              &def.max_slope, &def.gravity, &def.mass,          &def.push_force};
    for (int i = 0; i < 8; i++)
        *numbers[i] = (float)io[3 + i];
    def.position = position_at(io);
    def.filter = (km_filter){(uint32_t)io[11], (uint32_t)io[12]};
    def.within = object_at(within);
    def.pushes = pushes;
    km_player *player = NULL;
    km_player_create(&def, &player, &error);
    return player;
}

EXPORT void playerDestroy(km_player *player) { km_player_destroy(player); }

enum { MOVE, JUMP, SET_POSITION, SET_MOMENTUM, SET_CROUCHING, SET_GRAVITY };

// In: a vector, and a number.
EXPORT km_status playerOrder(km_player *player, int order) {
    switch (order) {
    case MOVE:
        return km_player_move(player, vector_at(io), io[3], &error);
    case JUMP:
        return km_player_jump(player, (float)io[3], &error);
    case SET_POSITION:
        return km_player_set_position(player, position_at(io), &error);
    case SET_MOMENTUM:
        return km_player_set_momentum(player, vector_at(io), &error);
    case SET_CROUCHING:
        return km_player_set_crouching(player, io[3] != 0, &error);
    default:
        return km_player_set_gravity(player, (float)io[3], &error);
    }
}

// Out: its position, velocity, momentum, the ground's normal and velocity, its height, the ground's
// turn, the slots of the ground's object and body, its gravity and its capsule's slot. Returns its
// flags, as bits in their order.
EXPORT int playerRead(const km_player *player, const km_scene *scene, const km_world *world) {
    km_player_state s = km_player_state_default();
    km_player_get_state(player, &s, NULL);
    double *at = put_vector(put_vector(put_position(io, s.position), s.velocity), s.momentum);
    at = put_vector(put_vector(at, s.ground_normal), s.ground_velocity);
    at[0] = s.height;
    at[1] = s.ground_turn;
    at[2] = object_slot(scene, s.ground_object);
    at[4] = km_player_get_gravity(player);
    at[5] = s.body.id ? slot_of(km_body_get_user(world, s.body)) : 0;
    at[3] = s.ground_body.id ? slot_of(km_body_get_user(world, s.ground_body)) : 0;
    return s.crouching | s.grounded << 1 | s.hit_wall << 2 | s.hit_ceiling << 3 | s.squeezed << 4;
}

// Gives a slot to the capsule that follows it.
EXPORT void playerAdoptBody(const km_player *player, km_world *world, slot s) {
    km_player_state state = km_player_state_default();
    km_player_get_state(player, &state, NULL);
    handles[s] = state.body.id;
    km_body_set_user(world, state.body, user_of(s), NULL);
}

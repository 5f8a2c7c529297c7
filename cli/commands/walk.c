// `kinemesh walk`: moves a player through a scene while it runs.
#include "walk.h"

#include "../common/json_values.h"
#include "../common/report.h"
#include "../common/step_loop.h"
#include "../common/text.h"

#include <math.h>

// --slope goes up to 90 degrees, but a player's limit must be less than vertical.
#define MAX_SLOPE_DEGREES 89

typedef struct walk_state {
    simulation *sim;
    km_player *player;
    km_player_state state;
} walk_state;

static bool take_step(void *context) {
    walk_state *w = context;
    simulation *sim = w->sim;
    km_vec3 velocity = {(float)sim->options->velocity.x, 0, (float)sim->options->velocity.z};
    return (km_scene_step(sim->scene, &sim->error) == KM_OK &&
            km_player_move(w->player, velocity, 1 / sim->options->rate, &sim->error) == KM_OK &&
            km_player_get_state(w->player, &w->state, &sim->error) == KM_OK) ||
           fail(sim, sim->error.message);
}

static json_t *describe(void *context) {
    const walk_state *w = context;
    return json_pack("{so sb}", "position", position_json(w->state.position), "grounded",
                     w->state.grounded);
}

static bool report(walk_state *w) {
    if (w->sim->options->json)
        return print_report(w->sim, describe(w));
    km_object_def ground = km_object_def_default();
    km_scene_get_object(w->sim->scene, w->state.ground_object, &ground, NULL);
    named_body named = {
        ground.name, w->state.ground_instance, ground.instances != NULL, {0}, KM_STATIC};
    km_position at = w->state.position;
    json_t *rows =
        json_pack("[[sss] [oso]]", "Position (m)", "State", "Ground", vector_cell(at.x, at.y, at.z),
                  w->state.grounded ? "grounded" : "in the air", name_cell(&named));
    print_table(rows);
    json_decref(rows);
    return true;
}

bool walk_command(simulation *sim) {
    const options *o = sim->options;
    km_player_def def = km_player_def_default(sim->scene, sim->world);
    def.position = o->from;
    def.radius = (float)o->radius;
    def.height = (float)o->height;
    def.step_height = (float)o->step;
    def.max_slope = (float)(fmin(o->slope, MAX_SLOPE_DEGREES) * M_PI / 180);
    const km_vec3 g = km_world_get_gravity(sim->world);
    def.gravity = (float)sqrt((double)g.x * g.x + (double)g.y * g.y + (double)g.z * g.z);
    def.up = def.gravity > 0 ? (km_vec3){0 - g.x, 0 - g.y, 0 - g.z} : def.up;
    def.pushes = o->push;
    def.physical = o->physical;
    walk_state w = {sim, NULL, km_player_state_default()};
    bool ready = km_player_create(&def, &w.player, &sim->error) == KM_OK &&
                 km_player_set_momentum(w.player, (km_vec3){0, (float)o->velocity.y, 0},
                                        &sim->error) == KM_OK &&
                 km_player_get_state(w.player, &w.state, &sim->error) == KM_OK;
    bool done = ready ? run_steps(sim, &(step_hooks){&w, take_step, describe, NULL}) && report(&w)
                      : fail(sim, sim->error.message);
    km_player_destroy(w.player);
    return done;
}

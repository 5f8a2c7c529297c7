// Chooses which animations play. `all` and `none` are those words, whatever the file calls its own.
#include "playback.h"

#include "report.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static km_animation_state state_of(const simulation *sim, km_animation animation) {
    km_animation_state state = km_animation_state_default();
    km_animation_get_state(sim->scene, animation, &state, NULL);
    return state;
}

static bool is_chosen(const simulation *sim, km_animation animation) {
    const options *o = sim->options;
    for (size_t i = 0; i < o->played_count; i++)
        if (strcmp(o->played[i], "all") == 0 ||
            (strcmp(o->played[i], "none") != 0 &&
             strcmp(o->played[i], state_of(sim, animation).name) == 0))
            return true;
    return o->played_count == 0 && km_animation_moves_kinematic_body(sim->scene, animation);
}

static bool refuse_name(simulation *sim, const char *name) {
    char text[400];
    size_t length = (size_t)snprintf(text, sizeof(text),
                                     "--play: there is no animation \"%.80s\"; it has", name);
    const char *separator = "";
    for (km_animation each = {0}; (each = km_scene_get_next_animation(sim->scene, each)).id;
         separator = ",") {
        const char *other = state_of(sim, each).name;
        if (length + strlen(other) + 16 > sizeof(text)) {
            (void)snprintf(text + length, sizeof(text) - length, "%s more", separator);
            return fail(sim, text);
        }
        length +=
            (size_t)snprintf(text + length, sizeof(text) - length, "%s \"%s\"", separator, other);
    }
    if (!*separator)
        (void)snprintf(text + length, sizeof(text) - length, " none");
    return fail(sim, text);
}

bool start_animations(simulation *sim) {
    for (size_t i = 0; i < sim->options->played_count; i++) {
        const char *name = sim->options->played[i];
        if (strcmp(name, "all") != 0 && strcmp(name, "none") != 0 &&
            km_scene_find_animation(sim->scene, name).id == 0)
            return refuse_name(sim, name);
    }
    for (km_animation each = {0}; (each = km_scene_get_next_animation(sim->scene, each)).id;)
        if (is_chosen(sim, each))
            sim->animated |= km_animation_play(sim->scene, each, NULL) == KM_OK;
    return true;
}

bool run_to_start_time(simulation *sim) {
    for (long long step = llround(sim->options->start_time * sim->options->rate); step > 0; step--)
        if (km_scene_step(sim->scene, &sim->error) != KM_OK)
            return fail(sim, sim->error.message);
    return true;
}

json_t *animations_json(const simulation *sim) {
    json_t *list = json_array();
    for (km_animation each = {0}; (each = km_scene_get_next_animation(sim->scene, each)).id;) {
        const km_animation_state state = state_of(sim, each);
        if (json_array_append_new(list, json_pack("{ss sf sb sb}", "name", state.name, "duration",
                                                  state.duration, "repeats", state.repeats,
                                                  "playing", state.playing)) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

// Keys and the mouse, and what a frame's time does.
#include "view.h"

#define TURN_RATE 0.005 // radians a pixel
#define EYE_DROP 0.15   // metres under the top of the player

// On what is in the middle of the view, or after a reload where it was.
static vector place_to_stand(const viewer *v) {
    const lens l = lens_of(&v->camera);
    km_query query = km_query_default(v->show->stage.scene, v->show->stage.world);
    km_ray ray = ray_through(&l, l.width / 2.0, l.height / 2.0);
    km_hit hit = {0};
    query.only_colliders = true;
    if (v->camera.distance > 0)
        km_query_closest_hit(&query, &ray, &hit, NULL);
    if (hit.found)
        return along(hit.point, widen(hit.normal), 0.35);
    return along(v->camera.target, (vector){0, 1, 0}, v->camera.distance > 0 ? 0 : EYE_DROP - 1.8);
}

void toggle_walking(viewer *v) {
    show *s = v->show;
    if (s->player) {
        km_player_destroy(s->player);
        s->player = NULL;
        v->camera = v->orbit;
    } else {
        km_player_def def = km_player_def_default(s->stage.scene, s->stage.world);
        def.position = place_to_stand(v);
        def.pushes = true;
        if (km_player_create(&def, &s->player, &s->stage.error) != KM_OK) {
            say(v, "%s", s->stage.error.message);
            return;
        }
        v->orbit = v->camera;
        v->camera.pitch = v->camera.distance > 0 ? 0 : v->camera.pitch;
        v->camera.distance = 0;
        v->camera.half_height = fmax(v->camera.half_height, 0.65);
    }
    SDL_SetRelativeMouseMode(s->player != NULL);
}

static void press(viewer *v, SDL_Keycode key) {
    stage *s = &v->show->stage;
    v->paused = key == SDLK_n || (v->paused != (key == SDLK_p));
    v->colliders ^= key == SDLK_c;
    v->contacts ^= key == SDLK_k;
    v->help ^= key == SDLK_h;
    v->wants_screenshot |= key == SDLK_F12;
    v->closing |= key == SDLK_ESCAPE && !v->show->player;
    if (key == SDLK_TAB || (key == SDLK_ESCAPE && v->show->player))
        toggle_walking(v);
    else if (key == SDLK_SPACE)
        km_player_jump(v->show->player, 5, NULL);
    else if (key == SDLK_r)
        reset_show(v);
    else if (key == SDLK_f && !v->show->player)
        v->camera = first_camera(&v->show->subject);
    else if (key == SDLK_n && km_scene_step(s->scene, &s->error) != KM_OK)
        say(v, "%s", s->error.message);
}

static void move_mouse(viewer *v, const SDL_MouseMotionEvent *motion) {
    camera *c = &v->camera;
    const lens l = lens_of(c);
    if (v->show->player || v->orbiting) {
        c->yaw -= TURN_RATE * motion->xrel;
        c->pitch = clamp(c->pitch - TURN_RATE * motion->yrel, -1.55, 1.55);
    } else if (motion->state & (SDL_BUTTON_RMASK | SDL_BUTTON_MMASK)) {
        c->target = along(c->target, along(scaled(l.up, motion->yrel), l.right, -motion->xrel),
                          c->distance / l.focal_length);
    } else if (v->show->grip.id) {
        drag(v, motion->x, motion->y);
    }
}

static void click(viewer *v, const SDL_MouseButtonEvent *button) {
    if (button->button != SDL_BUTTON_LEFT)
        return;
    v->orbiting = false;
    if (button->state == SDL_RELEASED)
        let_go(v->show);
    else if (v->show->player)
        pick(v, v->camera.width / 2, v->camera.height / 2);
    else
        v->orbiting = !pick(v, button->x, button->y);
}

void handle_event(viewer *v, const SDL_Event *event) {
    if (event->type == SDL_QUIT)
        v->closing = true;
    else if (event->type == SDL_KEYDOWN && (!event->key.repeat || event->key.keysym.sym == SDLK_n))
        press(v, event->key.keysym.sym);
    else if (event->type == SDL_MOUSEMOTION)
        move_mouse(v, &event->motion);
    else if (event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP)
        click(v, &event->button);
    else if (event->type == SDL_MOUSEWHEEL && !v->show->player)
        v->camera.distance = clamp(v->camera.distance * pow(0.85, event->wheel.y), 1e-3, FURTHEST);
}

static km_status walk_on(viewer *v, double seconds, km_error *error) {
    const Uint8 *held = SDL_GetKeyboardState(NULL);
    const lens l = lens_of(&v->camera);
    km_player *player = v->show->player;
    vector way =
        along(scaled(l.right, held[SDL_SCANCODE_D] - held[SDL_SCANCODE_A]),
              cross((vector){0, 1, 0}, l.right), held[SDL_SCANCODE_W] - held[SDL_SCANCODE_S]);
    km_player_set_crouching(player, held[SDL_SCANCODE_LCTRL], NULL);
    km_status status = km_player_move(
        player, narrow(scaled(unit(way), held[SDL_SCANCODE_LSHIFT] ? 9 : 4)), seconds, error);

    // The eye follows steps and crouches smoothly.
    km_player_state state = km_player_state_default();
    km_player_get_state(player, &state, NULL);
    double eye = state.position.y + state.height - EYE_DROP;
    double lag = clamp(v->camera.target.y - eye, -0.8, 0.8) * exp(-20 * seconds);
    v->camera.target = (vector){state.position.x, eye + lag, state.position.z};
    v->camera.yaw += state.ground_turn;
    if (v->show->grip.id)
        drag(v, l.width / 2, l.height / 2);
    return status;
}

void advance(viewer *v, double seconds) {
    stage *s = &v->show->stage;
    if ((!v->paused && km_scene_update(s->scene, seconds, &s->error) != KM_OK) ||
        (v->show->player && walk_on(v, seconds, &s->error) != KM_OK)) {
        v->paused = true;
        say(v, "%s", s->error.message);
    }
}

// Draws the game and reads its keys. Run it from the repository's root: W and S walk, A and D turn.
// With --autoplay it plays by itself, with no window.
#include "game.h"

#include <SDL.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH = 960, HEIGHT = 600 };
static const double TURN_SPEED = 2.5, EYE_BEHIND = 4, EYE_ABOVE = 3.2;
static const double NEAREST = 0.1, FOCAL_LENGTH = 560, HORIZON = HEIGHT / 5.0;

typedef struct camera {
    SDL_Renderer *renderer;
    km_position feet;
    double heading;
} camera;

// Gives x to the right of the eye, y above it and z ahead of it.
static km_position seen_by(const camera *view, km_position point) {
    double x = point.x - view->feet.x, y = point.y - view->feet.y, z = point.z - view->feet.z;
    double sine = sin(view->heading), cosine = cos(view->heading);
    return (km_position){x * cosine - z * sine, y - EYE_ABOVE, EYE_BEHIND - x * sine - z * cosine};
}

// An end that is behind the eye is first slid along its line until it is in front.
static SDL_FPoint project(km_position end, km_position other) {
    if (end.z < NEAREST) {
        double t = (NEAREST - end.z) / (other.z - end.z);
        end = (km_position){end.x + t * (other.x - end.x), end.y + t * (other.y - end.y), NEAREST};
    }
    double scale = FOCAL_LENGTH / end.z;
    return (SDL_FPoint){(float)(WIDTH / 2.0 + end.x * scale), (float)(HORIZON - end.y * scale)};
}

static SDL_Color color_of(km_line_kind kind) {
    switch (kind) {
    case KM_LINE_STATIC:
        return (SDL_Color){130, 140, 155, 255};
    case KM_LINE_KINEMATIC:
        return (SDL_Color){90, 160, 255, 255};
    case KM_LINE_SENSOR:
        return (SDL_Color){90, 220, 120, 255};
    default:
        return (SDL_Color){255, 160, 70, 255};
    }
}

static void draw_line(void *user, km_position from, km_position to, km_line_kind kind) {
    const camera *view = user;
    km_position a = seen_by(view, from), b = seen_by(view, to);
    if (a.z < NEAREST && b.z < NEAREST)
        return;
    SDL_FPoint start = project(a, b), end = project(b, a);
    SDL_Color color = color_of(kind);
    SDL_SetRenderDrawColor(view->renderer, color.r, color.g, color.b, color.a);
    SDL_RenderDrawLineF(view->renderer, start.x, start.y, end.x, end.y);
}

static void draw(const game_state *game, SDL_Renderer *renderer, double heading) {
    camera view = {renderer, game->feet, heading};
    SDL_SetRenderDrawColor(renderer, 20, 24, 32, 255);
    SDL_RenderClear(renderer);
    km_world_draw_lines(game->world, KM_LINE_COLLIDERS, draw_line, &view);
    SDL_RenderPresent(renderer);
}

static const char *status_of(const game_state *game) {
    if (game->won)
        return "You won!";
    return game->gate_open ? "Push the ball into the goal" : "Step on the plate to open the gate";
}

static bool play(game_state *game, km_error *error) {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    if (SDL_Init(SDL_INIT_VIDEO) ||
        SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &renderer)) {
        SDL_strlcpy(error->message, SDL_GetError(), sizeof error->message);
        SDL_Quit();
        return false;
    }

    const Uint8 *held = SDL_GetKeyboardState(NULL);
    double heading = 0;
    bool ok = true;
    Uint64 last = SDL_GetTicks64();
    while (ok && !SDL_QuitRequested() && !held[SDL_SCANCODE_ESCAPE]) {
        SDL_FlushEvents(SDL_FIRSTEVENT, SDL_LASTEVENT); // only which keys are held matters
        Uint64 now = SDL_GetTicks64();
        double seconds = (double)(now - last) / 1000;
        last = now;

        heading += (held[SDL_SCANCODE_A] - held[SDL_SCANCODE_D]) * TURN_SPEED * seconds;
        ok =
            game_update(game, heading, held[SDL_SCANCODE_W] - held[SDL_SCANCODE_S], seconds, error);
        SDL_SetWindowTitle(window, status_of(game));
        draw(game, renderer, heading);
    }
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    SDL_Quit();
    return ok;
}

// The plate, the gate and the goal are in line with the ball, so chasing it is enough.
static bool autoplay(game_state *game, km_error *error) {
    while (!game->won && game->seconds < 60) {
        double heading;
        if (!game_get_heading_to_ball(game, &heading, error) ||
            !game_update(game, heading, 1, 1.0 / 60, error))
            return false;
    }
    printf("%s after %.1f s\n", game->won ? "Won" : "Gave up", game->seconds);
    return true;
}

int main(int argc, char **argv) {
    bool automatic = argc > 1 && strcmp(argv[1], "--autoplay") == 0;
    game_state game;
    km_error error;
    bool ok = game_load(&game, "examples/game/courtyard.json", &error) &&
              (automatic ? autoplay(&game, &error) : play(&game, &error));
    if (!ok)
        (void)fprintf(stderr, "%s\n", error.message);
    game_destroy(&game);
    return ok && (game.won || !automatic) ? 0 : 1;
}

// `kinemesh view`: opens the window, runs its main loop, and reloads the file whenever it changes.
#include "../commands/view.h"

#include "../common/report.h"
#include "../common/system.h"
#include "../common/text.h"
#include "controls.h"
#include "frame.h"
#include "hud.h"
#include "loaded_scene.h"

#include <string.h>
#include <sys/stat.h>

enum {
    WATCH_MS = 200,  // between polls of the file
    MIN_FRAME_MS = 4 // caps the frame rate where the driver does not wait for the display
};

// The most time that one frame simulates, in seconds, so that a stall is not caught up in one jump.
#define MAX_FRAME_TIME 0.1

typedef struct file_watch {
    struct stat loaded, seen; // the file when it was last loaded, and last polled
    double next_poll;
} file_watch;

static bool is_unchanged(const struct stat *a, const struct stat *b) {
    return a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

// Whether the file should be reloaded. An exporter takes a while to write, so this waits until two
// polls agree.
static bool has_changed(file_watch *w, const char *path) {
    struct stat now;
    if (now_ms() < w->next_poll || stat(path, &now) != 0)
        return false;
    bool changed = is_unchanged(&now, &w->seen) && !is_unchanged(&now, &w->loaded);
    *w = (file_watch){changed ? now : w->loaded, now, now_ms() + WATCH_MS};
    return changed;
}

// Replaces the scene with the file's new content. If that is refused, the old scene stays.
static void reload(viewer *v) {
    loaded_scene *fresh = load_scene(v);
    if (!fresh)
        return;
    bool walking = v->loaded->player != NULL;
    unload_scene(v->loaded);
    v->loaded = fresh;
    if (walking) {
        camera orbit = v->orbit;
        toggle_walking(v);
        v->orbit = orbit;
    }
    show_message(v, "Reloaded. Bodies: %zu.", fresh->sim.body_count);
}

static void main_loop(viewer *v, file_watch *w) {
    for (double last = now_ms(); !v->closing;) {
        for (SDL_Event event; SDL_PollEvent(&event);)
            handle_event(v, &event);
        if (has_changed(w, v->options->path))
            reload(v);
        SDL_Delay((Uint32)fmax(MIN_FRAME_MS - (now_ms() - last), 0));
        double ms = now_ms() - last;
        last += ms;
        v->frame_ms += (ms - v->frame_ms) / 8;
        advance_time(v, fmin(ms / 1000, MAX_FRAME_TIME));
        draw_frame(v);
        if (v->wants_screenshot)
            save_screenshot(v);
        SDL_GL_SwapWindow(v->window);
    }
}

// Returns NULL, with SDL's error set, on failure. With no display SDL falls back on drivers that
// show nothing, so those count as failures.
static SDL_GLContext open_window(viewer *v) {
    const char *driver = SDL_Init(SDL_INIT_VIDEO) == 0 ? SDL_GetCurrentVideoDriver() : NULL;
    if (!driver || strstr("offscreen dummy evdev", driver)) {
        SDL_SetError("there is no display");
        return NULL;
    }
    char title[300];
    (void)snprintf(title, sizeof(title), "%.250s - Kinemesh", v->options->path);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    v->window = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                 (int)v->options->size.x, (int)v->options->size.y,
                                 SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    return v->window ? SDL_GL_CreateContext(v->window) : NULL;
}

int view_command(const options *o, const char **argv) {
    (void)argv;
    viewer v = {.options = o,
                .colliders = !o->no_colliders,
                .contacts = o->contacts,
                .help = true,
                .frame_ms = 16};
    file_watch w = {.next_poll = 0};
    SDL_GLContext context = open_window(&v);
    if (context) {
        (void)stat(o->path, &w.loaded);
        SDL_GL_SetSwapInterval(1);
        v.loaded = load_scene(&v);
    } else {
        (void)snprintf(v.message, sizeof(v.message),
                       "cannot open a window: %s. `kinemesh render FILE -o picture.png` needs none",
                       SDL_GetError());
        print_message(NULL, "error", v.message);
    }
    const bool opened = v.loaded != NULL;
    if (opened) {
        v.camera = initial_camera(&v.loaded->drawable);
        show_message(&v, "Bodies: %zu. %s", v.loaded->sim.body_count,
                     v.loaded->sim.body_count > 0 ? "Click one to see why it has its collider."
                                                  : no_bodies_hint);
        main_loop(&v, &w);
        unload_scene(v.loaded);
        free_hud();
    }
    SDL_GL_DeleteContext(context);
    SDL_Quit();
    return opened ? EXIT_DONE : EXIT_REFUSED;
}

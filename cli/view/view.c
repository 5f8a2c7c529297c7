// The window's life, and watching the file.
#include "view.h"

#include <string.h>
#include <sys/stat.h>

enum { WATCH_MS = 200 };

typedef struct watch {
    struct stat loaded, seen;
    double next_look;
} watch;

static bool is_unchanged(const struct stat *a, const struct stat *b) {
    return a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

// An exporter writes for a while, so this waits until two looks agree.
static bool has_changed(watch *w, const char *path) {
    struct stat now;
    if (now_ms() < w->next_look || stat(path, &now) != 0)
        return false;
    bool changed = is_unchanged(&now, &w->seen) && !is_unchanged(&now, &w->loaded);
    *w = (watch){changed ? now : w->loaded, now, now_ms() + WATCH_MS};
    return changed;
}

// If the new file is refused, the old scene stays.
static void reload(viewer *v) {
    show *fresh = open_show(v);
    if (!fresh)
        return;
    bool walking = v->show->player != NULL;
    close_show(v->show);
    v->show = fresh;
    if (walking) {
        camera orbit = v->orbit;
        toggle_walking(v);
        v->orbit = orbit;
    }
    say(v, "Reloaded. Bodies: %zu.", fresh->stage.entry_count);
}

static void run_window(viewer *v, watch *w) {
    for (double last = now_ms(); !v->closing;) {
        for (SDL_Event event; SDL_PollEvent(&event);)
            handle_event(v, &event);
        if (has_changed(w, v->options->path))
            reload(v);
        // In case the driver does not wait for the display.
        SDL_Delay((Uint32)fmax(4 - (now_ms() - last), 0));
        double ms = now_ms() - last;
        last += ms;
        v->frame_ms += (ms - v->frame_ms) / 8;
        advance(v, fmin(ms / 1000, 0.1));
        draw_frame(v);
        if (v->wants_screenshot)
            save_screenshot(v);
        SDL_GL_SwapWindow(v->window);
    }
}

// With no display SDL falls back on drivers that show nothing.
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

int view(const options *o, const char **argv) {
    (void)argv;
    viewer v = {.options = o,
                .colliders = !o->no_colliders,
                .contacts = o->contacts,
                .help = true,
                .frame_ms = 16};
    watch w = {.next_look = 0};
    SDL_GLContext context = open_window(&v);
    if (context) {
        (void)stat(o->path, &w.loaded);
        SDL_GL_SetSwapInterval(1);
        v.show = open_show(&v);
    } else {
        (void)snprintf(v.message, sizeof(v.message),
                       "cannot open a window: %s. `kinemesh render FILE -o picture.png` needs none",
                       SDL_GetError());
        print_message(NULL, "error", v.message);
    }
    const bool opened = v.show != NULL;
    if (opened) {
        v.camera = first_camera(&v.show->subject);
        say(&v, "Bodies: %zu. %s", v.show->stage.entry_count,
            v.show->stage.entry_count > 0 ? "Click one to see why it has its collider."
                                          : no_bodies_hint);
        run_window(&v, &w);
        close_show(v.show);
        free_captions();
    }
    SDL_GL_DeleteContext(context);
    SDL_Quit();
    return opened ? EXIT_DONE : EXIT_REFUSED;
}

// The window of `kinemesh view`.
#ifndef KINEMESH_CLI_VIEW_H
#define KINEMESH_CLI_VIEW_H

#include "../picture/picture.h"

#include <SDL.h>
#include <SDL_opengl.h>

// What OpenGL has been given of a scene.
typedef struct models {
    struct model {
        km_object object;
        GLuint list;
    } *items;
    size_t count;
    json_t *lists; // under each mesh and colour
    GLuint still_lines;
} models;

// All that comes from the file, and is replaced when that changes.
typedef struct show {
    stage stage;
    picture_subject subject;
    models models;
    km_snapshot *start;
    km_player *player; // while walking
    km_body picked;
    km_joint grip; // while dragging
    double grip_depth;
} show;

typedef struct viewer {
    const options *options;
    SDL_Window *window;
    show *show;
    camera camera;
    camera orbit; // to go back to after walking
    bool paused, colliders, contacts, help, orbiting, wants_screenshot, closing;
    char message[1200];
    double frame_ms; // smoothed
} viewer;

// show.c. Opening gives NULL on failure, having said why.
show *open_show(viewer *v);
void close_show(show *s);
void reset_show(viewer *v);
// Shows it in the window, and prints it.
void say(viewer *v, const char *format, ...) __attribute__((format(printf, 2, 3)));

// controls.c
void handle_event(viewer *v, const SDL_Event *event);
void toggle_walking(viewer *v);
void advance(viewer *v, double seconds);

// hand.c: the pointer's dealings with bodies. Picking is false unless it has taken hold of one.
bool pick(viewer *v, int x, int y);
void drag(viewer *v, int x, int y);
void let_go(show *s);

// models.c. Making is false if there is no memory.
bool make_models(models *m, const picture_subject *subject);
void draw_models(const models *m, const km_scene *scene, vector eye);
void free_models(models *m);
void draw_world_lines(const km_world *world, uint32_t kinds, vector origin);

// frame.c
void draw_frame(viewer *v);
void save_screenshot(viewer *v);

// captions.c
void draw_captions(const viewer *v);
void free_captions(void);

#endif

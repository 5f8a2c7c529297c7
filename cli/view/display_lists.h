// A scene's meshes as OpenGL display lists, and a world's debug lines.
#ifndef KINEMESH_CLI_VIEW_DISPLAY_LISTS_H
#define KINEMESH_CLI_VIEW_DISPLAY_LISTS_H

#include "../common/vectors.h"
#include "../picture/drawable.h"

#include <SDL_opengl.h>

typedef struct display_lists {
    struct drawn_object {
        km_object object;
        GLuint list;
        bool is_fluid;
    } *items;
    size_t count;
    json_t *lists;       // every list, keyed by mesh and colour so that objects share them
    GLuint static_lines; // the static colliders' outlines, relative to the scene's lowest corner
} display_lists;

// False if there is no memory. Free them in either case.
bool make_display_lists(display_lists *cache, const drawable_scene *drawable);
void free_display_lists(display_lists *cache);

// Draws every object where it is now, with fluids last and translucent. Positions are made relative
// to the eye first, since OpenGL keeps only floats.
void draw_display_lists(const display_lists *cache, const drawable_scene *drawable, vector eye);

// Draws the kinds of debug line in the mask, relative to `origin`.
void draw_world_lines(const km_world *world, uint32_t kinds, vector origin);

#endif

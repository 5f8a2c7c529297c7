// Words over the scene, in the small font that comes with SDL.
#include "view.h"

#include <SDL_test_font.h>

#include <string.h>

enum { GLYPH = 8, GLYPHS = 128, LINE = 14, MARGIN = 8 };

static GLuint font;

// All of ASCII in one row.
static void make_font(void) {
    SDL_Surface *sheet =
        SDL_CreateRGBSurfaceWithFormat(0, GLYPH * GLYPHS, GLYPH, 32, SDL_PIXELFORMAT_RGBA32);
    SDL_Renderer *renderer = sheet ? SDL_CreateSoftwareRenderer(sheet) : NULL;
    glGenTextures(1, &font);
    glBindTexture(GL_TEXTURE_2D, font);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    if (renderer) {
        SDL_SetRenderDrawColor(renderer, 255, 255, 255, 255);
        for (int code = ' '; code < GLYPHS; code++)
            SDLTest_DrawCharacter(renderer, code * GLYPH, 0, (Uint32)code);
        SDL_RenderPresent(renderer);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, sheet->w, sheet->h, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     sheet->pixels);
        SDLTest_CleanupTextDrawing();
        SDL_DestroyRenderer(renderer);
    }
    SDL_FreeSurface(sheet);
}

void free_captions(void) { glDeleteTextures(1, &font); }

static void draw_row(const char *text, int length, int top) {
    glColor4f(0.05f, 0.07f, 0.1f, 0.7f);
    glRecti(MARGIN - 4, top - 3, MARGIN + GLYPH * length + 4, top - 3 + LINE);
    glColor3f(1, 1, 1);
    glEnable(GL_TEXTURE_2D);
    glBegin(GL_QUADS);
    for (int i = 0; i < 4 * length; i++) {
        const int code = text[i / 4] >= ' ' && text[i / 4] <= '~' ? text[i / 4] : '?',
                  right = (i + 1) / 2 % 2, low = i / 2 % 2;
        glTexCoord2d((double)(code + right) / GLYPHS, low);
        glVertex2i(MARGIN + GLYPH * (i / 4 + right), top + GLYPH * low);
    }
    glEnd();
    glDisable(GL_TEXTURE_2D);
}

// Breaks it at spaces to fit. Returns where the next goes.
static int draw_text(const char *text, int width, int top) {
    const int room = SDL_max((width - 2 * MARGIN) / GLYPH, 8);
    for (int length; *text; text += length + (text[length] == ' '), top += LINE) {
        length = (int)strnlen(text, (size_t)room);
        for (int end = length; text[length] && end > room / 2 && text[length] != ' '; end--)
            length = text[end] == ' ' ? end : length;
        draw_row(text, length, top);
    }
    return top;
}

void draw_captions(const viewer *v) {
    static const char *const keys[] = {
        "Drag: orbit, or throw a body   Right drag: pan   Wheel: zoom   F: frame   Tab: walk",
        "WASD: walk   Shift: run   Space: jump   Ctrl: crouch   Hold click: carry   Tab: orbit",
        "P: pause   N: step   R: reset   C: colliders   K: contacts   F12: screenshot   H: help"};
    const km_world *world = v->show->stage.world;
    const int width = v->camera.width;
    km_profile profile = km_profile_default();
    char status[128];
    km_world_get_profile(world, &profile, NULL);
    (void)snprintf(
        status, sizeof(status), "%.2f s%s   %u of %u bodies awake   %.0f frames a second",
        (double)km_world_get_step_count(world) * km_world_get_time_step(world),
        v->paused ? ", paused" : "", profile.awake_bodies, profile.bodies, 1000 / v->frame_ms);
    if (!font)
        make_font();
    glOrtho(0, width, v->camera.height, 0, -1, 1);
    int top = draw_text(status, width, MARGIN);
    if (v->help)
        top = draw_text(keys[2], width, draw_text(keys[v->show->player != NULL], width, top));
    draw_text(v->message, width, top + LINE / 2);
    if (v->show->player)
        glRecti(width / 2 - 1, v->camera.height / 2 - 1, width / 2 + 2, v->camera.height / 2 + 2);
    glLoadIdentity();
}

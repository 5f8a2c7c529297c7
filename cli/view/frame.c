// Draws one frame: the sky, the scene, debug lines and the text overlay. It uses OpenGL 1.1, which
// every driver has and which needs no shaders.
#include "frame.h"

#include "../common/report.h"
#include "../picture/palette.h"
#include "../picture/png_writer.h"
#include "hud.h"

#include <stdlib.h>
#include <string.h>

// Fills the window with the sky's gradient, in horizontal bands.
static void draw_sky(const km_look *look, const pinhole *view) {
    enum { BANDS = 16 };
    glBegin(GL_QUAD_STRIP);
    for (int band = 0; band <= BANDS; band++) {
        vector color = sky_color(
            look, widen(ray_through(view, view->width / 2.0, view->height * (double)band / BANDS)
                            .direction));
        glColor3dv(&color.x);
        glVertex2d(-1, 1 - 2.0 * band / BANDS);
        glVertex2d(1, 1 - 2.0 * band / BANDS);
    }
    glEnd();
}

// Loads the projection and the camera's rotation. There is no translation, since everything is
// drawn relative to the eye.
static void load_camera(const viewer *v, const pinhole *view) {
    const km_bounds box = v->loaded->drawable.bounds;
    const double far =
        2 * (length_of(between(view->eye, box.min)) + length_of(between(box.min, box.max))) + 100;
    const double near = v->loaded->player ? 0.08 : v->camera.distance / 100,
                 half = near / (2 * view->focal_length);
    glMatrixMode(GL_PROJECTION);
    glFrustum(-half * view->width, half * view->width, -half * view->height, half * view->height,
              near, far);
    glMatrixMode(GL_MODELVIEW);
    const vector r = view->right, u = view->up, f = view->forward;
    glLoadMatrixd(
        (const double[16]){r.x, u.x, -f.x, 0, r.y, u.y, -f.y, 0, r.z, u.z, -f.z, 0, 0, 0, 0, 1});
}

static void add_light(GLenum light, vector towards, vector color) {
    glEnable(light);
    glLightfv(light, GL_POSITION,
              (const float[]){(float)towards.x, (float)towards.y, (float)towards.z, 0});
    glLightfv(light, GL_DIFFUSE,
              (const float[]){(float)color.x, (float)color.y, (float)color.z, 1});
}

static void draw_scene(const loaded_scene *loaded, const pinhole *view) {
    static const GLenum features[] = {GL_LIGHTING, GL_COLOR_MATERIAL, GL_NORMALIZE, GL_ALPHA_TEST,
                                      GL_POLYGON_OFFSET_FILL};
    const km_look *look = &loaded->drawable.look;
    const vector ambient = lerp(rgb_of(look->ambient_below), rgb_of(look->ambient_above), 0.7);
    glPushAttrib(GL_ENABLE_BIT);
    for (size_t i = 0; i < sizeof(features) / sizeof(features[0]); i++)
        glEnable(features[i]);
    glAlphaFunc(GL_GEQUAL, 0.5f);
    glPolygonOffset(1, 2);
    glLightModeli(GL_LIGHT_MODEL_TWO_SIDE, 1);
    glLightModelfv(GL_LIGHT_MODEL_AMBIENT,
                   (const float[]){(float)ambient.x + 0.1f, (float)ambient.y + 0.1f,
                                   (float)ambient.z + 0.1f, 1});
    add_light(GL_LIGHT0, widen(look->sun_direction), scaled(rgb_of(look->sun_color), 0.5));
    add_light(GL_LIGHT1, scaled(view->forward, -1), (vector){0.22, 0.22, 0.22});
    if (look->fog_end > look->fog_start && look->fog_end > 0) {
        glEnable(GL_FOG);
        glFogi(GL_FOG_MODE, GL_LINEAR);
        glFogf(GL_FOG_START, look->fog_start + (float)view->fog_offset);
        glFogf(GL_FOG_END, look->fog_end + (float)view->fog_offset);
        glFogfv(GL_FOG_COLOR, &look->fog_color.r);
    }
    draw_display_lists(&loaded->display_lists, &loaded->drawable, view->eye);
    glPopAttrib();
}

// Draws the twelve edges of the picked body's bounding box.
static void draw_picked(const loaded_scene *loaded, vector eye) {
    km_bounds box;
    if (km_body_get_bounds(loaded->sim.world, loaded->picked, &box, NULL) != KM_OK)
        return;
    glColor3f(1, 1, 1);
    glBegin(GL_LINES);
    for (int edge = 0; edge < 24; edge++)
        for (int end = 0, corner = edge % 8, axis = 1 << edge / 8; end < 2 && !(edge % 8 & axis);
             end++, corner |= axis)
            glVertex3d((corner & 1 ? box.max : box.min).x - eye.x,
                       (corner & 2 ? box.max : box.min).y - eye.y,
                       (corner & 4 ? box.max : box.min).z - eye.z);
    glEnd();
}

// Draws the colliders' outlines, and then contacts and joints with no depth test.
static void draw_overlay(const viewer *v, vector eye) {
    const loaded_scene *loaded = v->loaded;
    // Static outlines come from their display list. While walking, kinematic ones are left out,
    // since the player's own capsule would fill the view.
    const uint32_t left_out = KM_LINE_STATIC | (loaded->player ? KM_LINE_KINEMATIC : 0);
    draw_world_lines(loaded->sim.world, line_kinds(v->colliders, false) & ~left_out, eye);
    draw_picked(loaded, eye);
    if (v->colliders) {
        vector origin = between(eye, loaded->drawable.bounds.min);
        glPushMatrix();
        glTranslated(origin.x, origin.y, origin.z);
        glCallList(loaded->display_lists.static_lines);
        glPopMatrix();
    }
    glDisable(GL_DEPTH_TEST);
    draw_world_lines(loaded->sim.world, line_kinds(false, v->contacts), eye);
}

static void reset_matrices(void) {
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glMatrixMode(GL_MODELVIEW);
    glLoadIdentity();
}

void draw_frame(viewer *v) {
    SDL_GetWindowSize(v->window, &v->camera.width, &v->camera.height);
    const pinhole view = pinhole_of(&v->camera);
    glViewport(0, 0, view.width, view.height);
    glClear(GL_DEPTH_BUFFER_BIT);
    draw_sky(&v->loaded->drawable.look, &view);
    load_camera(v, &view);
    glEnable(GL_DEPTH_TEST);
    draw_scene(v->loaded, &view);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    draw_overlay(v, view.eye);
    reset_matrices();
    draw_hud(v);
    glDisable(GL_BLEND);
}

void save_screenshot(viewer *v) {
    const char *path = v->options->output_path ? v->options->output_path : "kinemesh.png";
    const size_t stride = 3 * (size_t)v->camera.width;
    image picture = {v->camera.width, v->camera.height, malloc(stride * v->camera.height), NULL};
    simulation *sim = &v->loaded->sim;
    v->wants_screenshot = false;
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    for (int y = 0; picture.pixels && y < picture.height; y++)
        glReadPixels(0, picture.height - 1 - y, picture.width, 1, GL_RGB, GL_UNSIGNED_BYTE,
                     picture.pixels + y * stride);
    const vector eye = pinhole_of(&v->camera).eye;
    if (picture.pixels ? write_png(sim, &picture, path) : fail(sim, "out of memory"))
        show_message(v, "Saved %s, from %.3f,%.3f,%.3f at step %llu.", path, eye.x, eye.y, eye.z,
                     (unsigned long long)km_world_get_step_count(sim->world));
    else
        show_message(v, "%s", sim->error.message);
    free(picture.pixels);
}

// Prepares a simulation for drawing: its lighting, its bounds, its colours and its state at --at.
#include "drawable.h"

#include "../common/drop.h"
#include "../common/playback.h"
#include "../common/report.h"
#include "../common/vectors.h"
#include "framing.h"
#include "image_decoder.h"

// A level's own lighting if it has a sky, and otherwise a default daylight with whatever sun and
// fog the file gives.
static km_look look_of(const km_file *file) {
    km_look look = {
        .sky = {{0.55f, 0.7f, 0.88f, 1}, {0.9f, 0.93f, 0.96f, 1}, {0.74f, 0.77f, 0.81f, 1}},
        .ambient_above = {0.42f, 0.46f, 0.53f, 1},
        .ambient_below = {0.22f, 0.21f, 0.2f, 1},
        .sun_direction = narrow(normalized((vector){-0.45, 0.8, 0.5})),
        .sun_color = {0.85f, 0.82f, 0.75f, 1}};
    const km_look *own = km_level_get_look(km_file_get_level(file));
    if (!own)
        return look;
    if (own->given & KM_LOOK_SKY)
        return *own;
    look.sun_direction =
        own->given & KM_LOOK_SUN_DIRECTION ? own->sun_direction : look.sun_direction;
    look.sun_color = own->given & KM_LOOK_SUN_COLOR ? own->sun_color : look.sun_color;
    look.fog_color = own->given & KM_LOOK_FOG_COLOR ? own->fog_color : look.sky[1];
    look.fog_start = own->fog_start;
    look.fog_end = own->fog_end;
    return look;
}

bool open_drawable(drawable_scene *drawable, simulation *sim) {
    const options *o = sim->options;
    *drawable = (drawable_scene){.sim = sim, .look = look_of(sim->file)};
    if (o->drop_count > 0 && !(drop_bodies(sim) && list_bodies(sim)))
        return false;
    // The bounds are taken before stepping, so that the camera does not follow what falls off the
    // edge.
    drawable->bounds = scene_extent(sim);
    drawable->framed = extent_to_frame(sim, drawable->bounds);
    if (km_paint_create(sim->file, decode_image, NULL, &drawable->paint, &sim->error) != KM_OK ||
        km_scene_prepare(sim->scene, (km_object){0}, &sim->error) != KM_OK)
        return fail(sim, sim->error.message);
    km_scene_set_cache_limit(sim->scene, SIZE_MAX);
    return run_to_start_time(sim) && report_scene_warnings(sim);
}

void close_drawable(drawable_scene *drawable) { km_paint_destroy(drawable->paint); }

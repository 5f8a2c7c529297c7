#include "picture.h"

// For a file that has no sky of its own, or no sun.
static km_look look_of(const km_file *file) {
    km_look look = {
        .sky = {{0.55f, 0.7f, 0.88f, 1}, {0.9f, 0.93f, 0.96f, 1}, {0.74f, 0.77f, 0.81f, 1}},
        .ambient_above = {0.42f, 0.46f, 0.53f, 1},
        .ambient_below = {0.22f, 0.21f, 0.2f, 1},
        .sun_direction = narrow(unit((vector){-0.45, 0.8, 0.5})),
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

bool open_subject(picture_subject *subject, stage *s) {
    const options *o = s->options;
    *subject = (picture_subject){.stage = s, .look = look_of(s->file)};
    if (o->drop_count > 0 && !(drop_bodies(s) && list_bodies(s)))
        return false;
    // Before the run, so that what falls off the edge is not followed down.
    subject->bounds = whole_extent(s);
    subject->framed = extent_to_frame(s, subject->bounds);
    if (km_paint_create(s->file, decode_image, NULL, &subject->paint, &s->error) != KM_OK ||
        km_scene_prepare(s->scene, (km_object){0}, &s->error) != KM_OK)
        return fail(s, s->error.message);
    km_scene_set_cache_limit(s->scene, SIZE_MAX);
    for (long long step = llround(o->start_time * o->rate); step > 0; step--)
        if (km_scene_step(s->scene, &s->error) != KM_OK)
            return fail(s, s->error.message);
    return take_warnings(s);
}

void close_subject(picture_subject *subject) { km_paint_destroy(subject->paint); }

vector sky_towards(const km_look *look, vector way) {
    return blend(rgb_of(look->sky[1]), rgb_of(look->sky[way.y > 0 ? 0 : 2]),
                 fmin(fabs(way.y) * 1.5, 1));
}

uint32_t line_kinds(bool colliders, bool contacts) {
    return (colliders ? KM_LINE_COLLIDERS : 0) | (contacts ? KM_LINE_CONTACT | KM_LINE_JOINT : 0);
}

km_color line_color(km_line_kind kind) {
    switch (kind) {
    case KM_LINE_STATIC:
        return (km_color){0.1f, 0.16f, 0.25f, 0.55f};
    case KM_LINE_KINEMATIC:
        return (km_color){1, 0.3f, 1, 1};
    case KM_LINE_AWAKE:
        return (km_color){0.2f, 1, 0.3f, 1};
    case KM_LINE_SLEEPING:
        return (km_color){0.2f, 0.55f, 1, 1};
    case KM_LINE_SENSOR:
        return (km_color){1, 0.9f, 0.1f, 1};
    case KM_LINE_CONTACT:
        return (km_color){1, 0.1f, 0.1f, 1};
    default:
        return (km_color){1, 1, 1, 1};
    }
}

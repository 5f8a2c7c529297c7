// What every verb starts from.
#include "cli.h"

#include <stdlib.h>

const char no_bodies_hint[] = "The scene has no bodies. Blender exports `physics` markup only with "
                              "Include > Custom Properties ticked; "
                              "--scenery makes every unmarked mesh solid.";

bool fail(stage *s, const char *message) {
    char text[sizeof(s->error.message)];
    (void)snprintf(text, sizeof(text), "%.300s: %.700s", s->options->path, message);
    (void)snprintf(s->error.message, sizeof(s->error.message), "%s", text);
    return false;
}

static bool check_strict(stage *s) {
    if (!s->options->strict || json_array_size(s->warnings) == 0)
        return true;
    return fail(s, "refused, since --strict allows no warnings");
}

static void note_warning(stage *s, const char *message) {
    print_message(s->options->path, "warning", message);
    json_array_append_new(s->warnings, json_string(message));
}

bool warn(stage *s, const char *message) {
    note_warning(s, message);
    return check_strict(s);
}

bool take_warnings(stage *s) {
    for (uint32_t i = 0; i < km_scene_get_warning_count(s->scene); i++)
        note_warning(s, km_scene_get_warning(s->scene, i));
    km_scene_clear_warnings(s->scene);
    return check_strict(s);
}

static km_status load(stage *s) {
    km_types *types = NULL;
    km_status status = km_types_create(NULL, &types, &s->error);
    km_file_def def = km_file_def_default();
    def.types = types;
    def.allow_outside_files = s->options->allow_outside_files;
    for (size_t i = 0; i < s->options->registration_count && status == KM_OK; i++) {
        const registration *r = &s->options->registrations[i];
        status = r->prefab ? km_types_load_prefab(types, r->name, r->path, &s->error)
                           : km_types_load_mesh(types, r->name, r->path, &def, &s->error);
    }
    if (status == KM_OK)
        status = km_file_load(s->options->path, &def, &s->file, &s->error);
    km_types_destroy(types);
    return status;
}

bool open_stage(stage *s) {
    km_world_def world = km_world_def_default();
    world.time_step = 1 / s->options->rate;
    world.sleep = !s->options->no_sleep;
    km_bodies_def bodies = km_bodies_def_default();
    bodies.scenery = s->options->scenery;

    s->warnings = json_array();
    uint32_t threads = s->options->threads < KM_MAX_THREADS ? s->options->threads : KM_MAX_THREADS;
    if (km_pool_create(NULL, threads, &s->pool, &s->error) != KM_OK || load(s) != KM_OK)
        return false;
    world.tasks = km_pool_get_tasks(s->pool);
    s->scene = km_file_get_scene(s->file);
    if (km_scene_set_tasks(s->scene, world.tasks, &s->error) != KM_OK ||
        km_world_create(&world, &s->world, &s->error) != KM_OK ||
        km_scene_add_bodies(s->scene, s->world, &bodies, &s->error) != KM_OK)
        return fail(s, s->error.message);
    return take_warnings(s) && list_bodies(s);
}

entry entry_of(const stage *s, km_object object, uint32_t instance) {
    km_object_def def = km_object_def_default();
    km_body_def about = km_body_def_default();
    km_body body = km_scene_get_body(s->scene, object, instance);
    km_scene_get_object(s->scene, object, &def, NULL);
    km_body_get_def(s->world, body, &about, NULL);
    return (entry){def.name, def.number + instance, def.instances || def.number > 0, body,
                   about.type};
}

// With no entries to fill, it only counts.
static size_t find_bodies(const stage *s, entry *entries) {
    size_t count = 0;
    for (km_object object = {0}; (object = km_scene_get_next_object(s->scene, object)).id;) {
        km_object_def def = km_object_def_default();
        km_scene_get_object(s->scene, object, &def, NULL);
        for (uint32_t i = 0; i < (def.instances ? def.instance_count : 1); i++) {
            if (km_scene_get_body(s->scene, object, i).id == 0)
                continue;
            if (entries)
                entries[count] = entry_of(s, object, i);
            count++;
        }
    }
    return count;
}

bool list_bodies(stage *s) {
    free(s->entries);
    s->entry_count = 0;
    s->entries = calloc(find_bodies(s, NULL) + 1, sizeof(entry));
    if (!s->entries)
        return fail(s, "out of memory");
    s->entry_count = find_bodies(s, s->entries);
    return true;
}

bool print_json(stage *s, json_t *report) {
    bool whole = json_object_set(report, "warnings", s->warnings) == 0;
    if (whole) {
        json_dumpf(report, stdout, JSON_STYLE);
        (void)putchar('\n');
    }
    json_decref(report);
    return whole || fail(s, "out of memory");
}

void close_stage(stage *s) {
    free(s->entries);
    json_decref(s->warnings);
    km_file_destroy(s->file);
    km_world_destroy(s->world);
    km_pool_destroy(s->pool);
}

// Loads a file as the flags ask, gives its objects bodies in a new world, and lists them by name.
#include "simulation.h"

#include "playback.h"
#include "report.h"

#include <math.h>
#include <stdlib.h>

// Registers the types and prefabs that the flags name, and loads the file with them.
static km_status load_file(simulation *sim) {
    km_types *types = NULL;
    km_status status = km_types_create(NULL, &types, &sim->error);
    km_file_def def = km_file_def_default();
    def.types = types;
    def.allow_outside_files = sim->options->allow_outside_files;
    for (size_t i = 0; i < sim->options->registration_count && status == KM_OK; i++) {
        const type_registration *r = &sim->options->registrations[i];
        status = r->prefab ? km_types_load_prefab(types, r->name, r->path, &sim->error)
                           : km_types_load_mesh(types, r->name, r->path, &def, &sim->error);
    }
    def.scale = sim->options->scale;
    if (status == KM_OK)
        status = km_file_load(sim->options->path, &def, &sim->file, &sim->error);
    km_types_destroy(types);
    return status;
}

// Applies --conventions, or without it notes the first name that it would change.
static km_status read_names(simulation *sim) {
    if (sim->options->conventions)
        return km_scene_apply_conventions(sim->scene, &sim->error);
    km_object_def def = km_object_def_default();
    const km_convention *found = NULL;
    for (km_object at = {0}; !found && (at = km_scene_get_next_object(sim->scene, at)).id;) {
        km_scene_get_object(sim->scene, at, &def, NULL);
        found = km_convention_of(def.name, true);
    }
    if (found)
        add_note(sim, json_sprintf("\"%s\" has %s's %s in its name. Add --conventions to read "
                                   "bodies from such names.",
                                   def.name, found->has_owner ? "Unreal" : "Godot", found->word));
    return KM_OK;
}

static km_vec3 gravity_of(const simulation *sim, km_vec3 otherwise) {
    const km_position given = sim->options->gravity;
    if (!isnan(given.x))
        return (km_vec3){(float)given.x, (float)given.y, (float)given.z};
    km_file_get_gravity(sim->file, &otherwise);
    return otherwise;
}

bool open_simulation(simulation *sim) {
    km_world_def world = km_world_def_default();
    world.time_step = 1 / sim->options->rate;
    world.sleep = !sim->options->no_sleep;
    km_bodies_def bodies = km_bodies_def_default();
    bodies.scenery = sim->options->scenery;

    sim->warnings = json_array();
    sim->warning_codes = json_array();
    sim->notes = json_array();
    uint32_t threads =
        sim->options->threads < KM_MAX_THREADS ? sim->options->threads : KM_MAX_THREADS;
    if (km_pool_create(NULL, threads, &sim->pool, &sim->error) != KM_OK || load_file(sim) != KM_OK)
        return false;
    world.tasks = km_pool_get_tasks(sim->pool);
    sim->scene = km_file_get_scene(sim->file);
    world.gravity = gravity_of(sim, world.gravity);
    if (read_names(sim) != KM_OK ||
        km_scene_set_tasks(sim->scene, world.tasks, &sim->error) != KM_OK ||
        km_world_create(&world, &sim->world, &sim->error) != KM_OK ||
        km_scene_add_bodies(sim->scene, sim->world, &bodies, &sim->error) != KM_OK)
        return fail(sim, sim->error.message);
    return report_scene_warnings(sim) && start_animations(sim) && list_bodies(sim);
}

named_body named_body_of(const simulation *sim, km_object object, uint32_t instance) {
    km_object_def def = km_object_def_default();
    km_body_def body_def = km_body_def_default();
    km_body body = km_scene_get_body(sim->scene, object, instance);
    km_scene_get_object(sim->scene, object, &def, NULL);
    km_body_get_def(sim->world, body, &body_def, NULL);
    return (named_body){def.name, def.number + instance, def.instances || def.number > 0, body,
                        body_def.type};
}

json_t *name_cell(const named_body *named) {
    return named->numbered ? json_sprintf("%s[%u]", named->name, (unsigned)named->instance)
                           : json_string(named->name);
}

const char *body_type_name(km_body_type type) {
    static const char *const names[] = {
        [KM_STATIC] = "static", [KM_KINEMATIC] = "kinematic", [KM_DYNAMIC] = "dynamic"};
    return names[type];
}

// Returns how many bodies the scene has, and fills `bodies` unless it is NULL.
static size_t find_bodies(const simulation *sim, named_body *bodies) {
    size_t count = 0;
    for (km_object object = {0}; (object = km_scene_get_next_object(sim->scene, object)).id;) {
        km_object_def def = km_object_def_default();
        km_scene_get_object(sim->scene, object, &def, NULL);
        for (uint32_t i = 0; i < (def.instances ? def.instance_count : 1); i++) {
            if (km_scene_get_body(sim->scene, object, i).id == 0)
                continue;
            if (bodies)
                bodies[count] = named_body_of(sim, object, i);
            count++;
        }
    }
    return count;
}

bool list_bodies(simulation *sim) {
    free(sim->bodies);
    sim->body_count = 0;
    sim->bodies = calloc(find_bodies(sim, NULL) + 1, sizeof(named_body));
    if (!sim->bodies)
        return fail(sim, "out of memory");
    sim->body_count = find_bodies(sim, sim->bodies);
    return true;
}

void close_simulation(simulation *sim) {
    free(sim->bodies);
    json_decref(sim->warnings);
    json_decref(sim->warning_codes);
    json_decref(sim->notes);
    km_file_destroy(sim->file);
    km_world_destroy(sim->world);
    km_pool_destroy(sim->pool);
}

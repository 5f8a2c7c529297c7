// `kinemesh inspect`: lists the bodies that a scene gets, with the reason for each collider.
#include "inspect.h"

#include "../common/json_values.h"
#include "../common/playback.h"
#include "../common/report.h"
#include "../common/text.h"

static json_t *colliders_json(const simulation *sim, km_body body) {
    json_t *list = json_array();
    for (km_collider collider = km_body_get_first_collider(sim->world, body); collider.id;
         collider = km_collider_get_next(sim->world, collider)) {
        km_collider_def def = km_collider_def_default(NULL);
        char why[256] = "";
        km_collider_get_def(sim->world, collider, &def, NULL);
        km_scene_explain_collider(sim->scene, collider, why, sizeof(why), NULL);
        json_array_append_new(list, json_pack("{ss ss}", "shape",
                                              km_shape_kind_name(km_shape_get_kind(def.shape)),
                                              "why", why));
    }
    return list;
}

// Transforms a point from a body's space to the world.
static km_position transform_point(km_pose pose, km_vec3 v) {
    double x = pose.rotation.x, y = pose.rotation.y, z = pose.rotation.z, w = pose.rotation.w;
    km_position t = {2 * (y * v.z - z * v.y), 2 * (z * v.x - x * v.z), 2 * (x * v.y - y * v.x)};
    return (km_position){pose.position.x + v.x + w * t.x + y * t.z - z * t.y,
                         pose.position.y + v.y + w * t.y + z * t.x - x * t.z,
                         pose.position.z + v.z + w * t.z + x * t.y - y * t.x};
}

static json_t *body_json(const simulation *sim, const named_body *named) {
    km_pose pose;
    km_mass mass;
    km_bounds bounds;
    km_body_get_pose(sim->world, named->body, &pose, NULL);
    km_body_get_mass(sim->world, named->body, &mass, NULL);
    km_body_get_bounds(sim->world, named->body, &bounds, NULL);
    return json_pack("{ss sI ss sf so so so so so so}", "name", named->name, "instance",
                     (json_int_t)named->instance, "type", body_type_name(named->type), "mass",
                     mass.mass, "position", position_json(pose.position), "quaternion",
                     quaternion_json(pose.rotation), "centerOfMass",
                     position_json(transform_point(pose, mass.center)), "inertia",
                     vector_json(mass.moments), "bounds", bounds_json(bounds), "colliders",
                     colliders_json(sim, named->body));
}

static bool report_as_json(simulation *sim) {
    json_t *bodies = json_array();
    for (size_t i = 0; i < sim->body_count; i++)
        if (json_array_append_new(bodies, body_json(sim, &sim->bodies[i])) != 0) {
            json_decref(bodies);
            return fail(sim, "out of memory");
        }
    km_bounds bounds;
    json_t *report = json_pack(
        "{sI so so}", "triangles", (json_int_t)km_scene_get_triangle_count(sim->scene), "bounds",
        km_scene_get_bounds(sim->scene, &bounds) ? bounds_json(bounds) : json_null(), "bodies",
        bodies);
    if (km_scene_get_next_animation(sim->scene, (km_animation){0}).id &&
        json_object_set_new(report, "animations", animations_json(sim)) != 0) {
        json_decref(report);
        return fail(sim, "out of memory");
    }
    return print_report(sim, report);
}

// Adds a table row for each of a body's colliders, with the body's own cells on the first.
static void add_rows(const simulation *sim, const named_body *named, json_t *rows) {
    km_pose pose;
    km_mass mass;
    km_body_get_pose(sim->world, named->body, &pose, NULL);
    km_body_get_mass(sim->world, named->body, &mass, NULL);
    json_t *colliders = colliders_json(sim, named->body);
    for (size_t i = 0; i < json_array_size(colliders); i++) {
        json_t *row =
            i > 0 ? json_pack("[ssss]", "", "", "", "")
                  : json_pack("[osoo]", name_cell(named), body_type_name(named->type),
                              named->type == KM_DYNAMIC ? json_sprintf("%.5g", mass.mass)
                                                        : json_string("-"),
                              vector_cell(pose.position.x, pose.position.y, pose.position.z));
        json_array_append(row, json_object_get(json_array_get(colliders, i), "shape"));
        json_array_append(row, json_object_get(json_array_get(colliders, i), "why"));
        json_array_append_new(rows, row);
    }
    json_decref(colliders);
}

static void print_animations(const simulation *sim) {
    json_t *animations = animations_json(sim),
           *rows = json_pack("[[ssss]]", "Animation", "Length (s)", "At its end", "State");
    for (size_t i = 0; i < json_array_size(animations); i++) {
        const json_t *item = json_array_get(animations, i);
        json_array_append_new(
            rows,
            json_pack("[Ooss]", json_object_get(item, "name"),
                      json_sprintf("%.3f", json_number_value(json_object_get(item, "duration"))),
                      json_is_true(json_object_get(item, "repeats")) ? "repeats" : "holds",
                      json_is_true(json_object_get(item, "playing")) ? "playing" : "stopped"));
    }
    if (json_array_size(animations) > 0) {
        (void)putchar('\n');
        print_table(rows);
    }
    json_decref(animations);
    json_decref(rows);
}

bool inspect_command(simulation *sim) {
    if (!run_to_start_time(sim))
        return false;
    if (sim->options->json)
        return report_as_json(sim);
    km_bounds b;
    printf("Triangles: %llu\n", (unsigned long long)km_scene_get_triangle_count(sim->scene));
    if (km_scene_get_bounds(sim->scene, &b))
        printf("Bounds:    (%.3f, %.3f, %.3f) to (%.3f, %.3f, %.3f)\n", b.min.x, b.min.y, b.min.z,
               b.max.x, b.max.y, b.max.z);
    printf("Bodies:    %zu\n", sim->body_count);
    print_animations(sim);
    if (sim->body_count == 0) {
        printf("\n%s\n", no_bodies_hint);
        return true;
    }
    json_t *rows =
        json_pack("[[ssssss]]", "Body", "Type", "Mass (kg)", "Position (m)", "Collider", "Why");
    for (size_t i = 0; i < sim->body_count; i++)
        add_rows(sim, &sim->bodies[i], rows);
    (void)putchar('\n');
    print_table(rows);
    json_decref(rows);
    return true;
}

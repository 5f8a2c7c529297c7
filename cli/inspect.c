#include "cli.h"

static const char *const type_names[] = {"static", "kinematic", "dynamic"};

static json_t *colliders_json(const stage *s, km_body body) {
    json_t *list = json_array();
    for (km_collider collider = km_body_get_first_collider(s->world, body); collider.id;
         collider = km_collider_get_next(s->world, collider)) {
        km_collider_def def = km_collider_def_default(NULL);
        char why[256] = "";
        km_collider_get_def(s->world, collider, &def, NULL);
        km_scene_explain_collider(s->scene, collider, why, sizeof(why), NULL);
        json_array_append_new(list, json_pack("{ss ss}", "shape",
                                              km_shape_kind_name(km_shape_get_kind(def.shape)),
                                              "why", why));
    }
    return list;
}

static km_position in_world(km_pose pose, km_vec3 v) {
    double x = pose.rotation.x, y = pose.rotation.y, z = pose.rotation.z, w = pose.rotation.w;
    km_position t = {2 * (y * v.z - z * v.y), 2 * (z * v.x - x * v.z), 2 * (x * v.y - y * v.x)};
    return (km_position){pose.position.x + v.x + w * t.x + y * t.z - z * t.y,
                         pose.position.y + v.y + w * t.y + z * t.x - x * t.z,
                         pose.position.z + v.z + w * t.z + x * t.y - y * t.x};
}

static json_t *body_json(const stage *s, const entry *e) {
    km_pose pose;
    km_mass mass;
    km_bounds bounds;
    km_body_get_pose(s->world, e->body, &pose, NULL);
    km_body_get_mass(s->world, e->body, &mass, NULL);
    km_body_get_bounds(s->world, e->body, &bounds, NULL);
    return json_pack(
        "{ss sI ss sf so so so so so so}", "name", e->name, "instance", (json_int_t)e->instance,
        "type", type_names[e->type], "mass", mass.mass, "position", position_json(pose.position),
        "quaternion", quaternion_json(pose.rotation), "centerOfMass",
        position_json(in_world(pose, mass.center)), "inertia", vector_json(mass.moments), "bounds",
        bounds_json(bounds), "colliders", colliders_json(s, e->body));
}

static bool report_as_json(stage *s) {
    json_t *bodies = json_array();
    for (size_t i = 0; i < s->entry_count; i++)
        if (json_array_append_new(bodies, body_json(s, &s->entries[i])) != 0) {
            json_decref(bodies);
            return fail(s, "out of memory");
        }
    km_bounds bounds;
    return print_json(
        s, json_pack("{sI so so}", "triangles", (json_int_t)km_scene_get_triangle_count(s->scene),
                     "bounds",
                     km_scene_get_bounds(s->scene, &bounds) ? bounds_json(bounds) : json_null(),
                     "bodies", bodies));
}

// A row for each collider, with the body's own cells on the first.
static void add_rows(const stage *s, const entry *e, json_t *rows) {
    km_pose pose;
    km_mass mass;
    km_body_get_pose(s->world, e->body, &pose, NULL);
    km_body_get_mass(s->world, e->body, &mass, NULL);
    json_t *colliders = colliders_json(s, e->body);
    for (size_t i = 0; i < json_array_size(colliders); i++) {
        json_t *row =
            i > 0 ? json_pack("[ssss]", "", "", "", "")
                  : json_pack("[osoo]", name_cell(e), type_names[e->type],
                              e->type == KM_DYNAMIC ? json_sprintf("%.5g", mass.mass)
                                                    : json_string("-"),
                              triple_cell(pose.position.x, pose.position.y, pose.position.z));
        json_array_append(row, json_object_get(json_array_get(colliders, i), "shape"));
        json_array_append(row, json_object_get(json_array_get(colliders, i), "why"));
        json_array_append_new(rows, row);
    }
    json_decref(colliders);
}

bool inspect(stage *s) {
    if (s->options->json)
        return report_as_json(s);
    km_bounds b;
    printf("Triangles: %llu\n", (unsigned long long)km_scene_get_triangle_count(s->scene));
    if (km_scene_get_bounds(s->scene, &b))
        printf("Bounds:    (%.3f, %.3f, %.3f) to (%.3f, %.3f, %.3f)\n", b.min.x, b.min.y, b.min.z,
               b.max.x, b.max.y, b.max.z);
    printf("Bodies:    %zu\n", s->entry_count);
    if (s->entry_count == 0) {
        printf("\n%s\n", no_bodies_hint);
        return true;
    }
    json_t *rows =
        json_pack("[[ssssss]]", "Body", "Type", "Mass (kg)", "Position (m)", "Collider", "Why");
    for (size_t i = 0; i < s->entry_count; i++)
        add_rows(s, &s->entries[i], rows);
    (void)putchar('\n');
    print_table(rows);
    json_decref(rows);
    return true;
}

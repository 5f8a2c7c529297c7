#include "io/export/export.h"

#include "base/check.h"
#include "base/handle.h"

json_t *km_export_share(km_exporter *e, json_t *object, const char *list, json_t *item) {
    km_writer *w = &e->tree.writer;
    char key[1024];
    size_t start = km_format(key, sizeof(key), "%s", list),
           length = json_dumpb(item, key + start, sizeof(key) - start, JSON_COMPACT);
    if (start + length >= sizeof(key))
        return json_integer(km_writer_add(w, object, list, item));
    key[start + length] = 0;
    if (json_object_get(e->written, key))
        json_decref(item);
    else
        km_writer_set(w, e->written, key, json_integer(km_writer_add(w, object, list, item)));
    return json_incref(json_object_get(e->written, key));
}

static json_t *section_of(km_writer *w, json_t *object, const char *key) {
    if (!json_is_object(json_object_get(object, key)))
        km_writer_set(w, object, key, json_object());
    return json_object_get(object, key);
}

static json_t *markup_of(km_writer *w, json_t *object) {
    return section_of(w, section_of(w, object, "extras"), "physics");
}

void km_export_markup(km_exporter *e, json_t *object, const char *key, double value, double usual) {
    if (value != usual)
        km_writer_set(&e->tree.writer, markup_of(&e->tree.writer, object), key, json_real(value));
}

// From a body's space to its node's, which may be scaled.
static affine to_node(const km_exporter *e, km_body body) {
    km_matrix offset;
    affine inverse = AFFINE_IDENTITY;
    if (km_scene_get_body_offset(e->tree.file->scene, body, &offset, NULL) == KM_OK) {
        affine stretch = affine_from_matrix(&offset);
        km_affine_inverse(&stretch, &inverse);
    }
    return inverse;
}

uint32_t km_export_node(km_exporter *e, km_body body, km_pose pose, json_t *extension) {
    km_writer *w = &e->tree.writer;
    affine from_body = to_node(e, body), placed = affine_of_pose(pose, DMAT3_IDENTITY),
           local = affine_mul(&from_body, &placed);
    km_matrix matrix = matrix_from_affine(&local);
    uint32_t node = km_writer_add(
        w, w->root, "nodes",
        extension ? json_pack("{s{so}}", "extensions", KM_KHR_BODIES, extension) : json_object());
    km_tree_writer_attach(&e->tree, node,
                          body.id ? e->nodes.items[handle_index(body.id)] - 1 : KM_NONE, &matrix);
    return node;
}

static void set_vector(km_writer *w, json_t *object, const char *key, vec3 v) {
    if (v3_length_sq(v) > 0)
        km_writer_set(w, object, key, json_pack("[fff]", v.x, v.y, v.z));
}

static json_t *motion_of(km_exporter *e, km_body body, const km_body_def *def) {
    km_writer *w = &e->tree.writer;
    km_mass mass;
    km_body_get_mass(e->world, body, &mass, NULL);
    affine from_body = to_node(e, body);
    dvec3 c = affine_apply(&from_body, d3_from(mass.center));
    quat q = mass.axes;
    json_t *motion =
        def->type != KM_DYNAMIC
            ? json_pack("{sb}", "isKinematic", 1)
            : json_pack("{sf s[fff] s[fff] s[ffff] sf}", "mass", mass.mass, "centerOfMass", c.x,
                        c.y, c.z, "inertiaDiagonal", mass.moments.x, mass.moments.y, mass.moments.z,
                        "inertiaOrientation", q.x, q.y, q.z, q.w, "gravityFactor",
                        def->gravity_scale);
    set_vector(w, motion, "linearVelocity",
               quat_unrotate(def->pose.rotation, def->velocity.linear));
    set_vector(w, motion, "angularVelocity",
               quat_unrotate(def->pose.rotation, def->velocity.angular));
    return motion;
}

// In KHR a collider is part of any body above it, so a still one that is under another needs
// motion.
static bool is_under_a_moving_body(const km_exporter *e, km_object object) {
    const km_scene *scene = e->tree.file->scene;
    km_object_def def = km_object_def_default();
    while (km_scene_get_object(scene, object, &def, NULL) == KM_OK && def.parent.id) {
        km_body_def above = km_body_def_default();
        object = def.parent;
        if (km_body_get_def(e->world, km_scene_get_body(scene, object, 0), &above, NULL) == KM_OK &&
            above.type != KM_STATIC)
            return true;
    }
    return false;
}

static void set_locks(km_writer *w, json_t *extension, const char *key, uint32_t axes) {
    if (axes & 7)
        km_writer_set(w, markup_of(w, extension), key,
                      json_pack("[bbb]", axes & 1, axes & 2, axes & 4));
}

static json_t *extension_of_body(km_exporter *e, km_body body, km_object object) {
    km_writer *w = &e->tree.writer;
    km_body_def def = km_body_def_default();
    km_collider_def first = km_collider_def_default(NULL);
    km_body_get_def(e->world, body, &def, NULL);
    json_t *extension = json_object();
    if (def.type != KM_STATIC || is_under_a_moving_body(e, object))
        km_writer_set(w, extension, "motion", motion_of(e, body, &def));
    if (def.type == KM_STATIC)
        km_writer_set(w, markup_of(w, extension), "type", json_string("static"));
    km_collider_get_def(e->world, km_body_get_first_collider(e->world, body), &first, NULL);
    km_export_markup(e, extension, "sensor", first.sensor, 0);
    km_export_markup(e, extension, "linearDamping", def.damping.linear, 0);
    km_export_markup(e, extension, "angularDamping", def.damping.angular, 0);
    km_export_markup(e, extension, "bullet", def.bullet, 0);
    set_locks(w, extension, "lockPosition", def.locks / KM_LOCK_X);
    set_locks(w, extension, "lockRotation", def.locks / KM_LOCK_TURN_X);
    return extension;
}

static bool has_bodies(km_tree_writer *tree, km_object object) {
    km_object_def def = km_object_def_default();
    km_scene_get_object(tree->file->scene, object, &def, NULL);
    for (uint32_t i = 0; i < maxu(def.instance_count, 1); i++)
        if (km_scene_get_body(tree->file->scene, object, i).id)
            return true;
    return false;
}

static bool add_body(km_tree_writer *tree, uint32_t node, km_object object, uint32_t instance) {
    km_exporter *e = (km_exporter *)tree;
    km_writer *w = &tree->writer;
    km_object_def def = km_object_def_default();
    km_body body = km_scene_get_body(tree->file->scene, object, instance);
    w->failed |= !KM_EXTEND(w->allocator, e->nodes, handle_index(body.id) + 1);
    if (body.id == 0 || w->failed)
        return false;
    e->nodes.items[handle_index(body.id)] = node + 1;
    json_t *extension = extension_of_body(e, body, object);
    km_scene_get_object(tree->file->scene, object, &def, NULL);
    if (def.number + instance > 0)
        km_writer_set(w, section_of(w, extension, "extras"), "instance",
                      json_integer(def.number + instance));
    km_writer_set(w, section_of(w, tree_node(tree, node), "extensions"), KM_KHR_BODIES, extension);
    for (km_collider c = km_body_get_first_collider(e->world, body); c.id;
         c = km_collider_get_next(e->world, c))
        km_export_collider(e, body, c);
    return false;
}

static bool is_physics_extension(const char *name) {
    return name && (strncmp(name, "OMI_physics_", 12) == 0 || strcmp(name, KM_KHR_BODIES) == 0 ||
                    strcmp(name, KM_KHR_SHAPES) == 0);
}

static void remove_keys(json_t *object, const char *section, bool (*unwanted)(const char *)) {
    json_t *fields = json_object_get(object, section);
    for (void *at = json_object_iter(fields), *next; at; at = next) {
        next = json_object_iter_next(fields, at);
        if (unwanted(json_object_iter_key(at)))
            json_object_del(fields, json_object_iter_key(at));
    }
    if (json_is_object(fields) && json_object_size(fields) == 0)
        json_object_del(object, section);
}

// What the source said of physics has been worked out, and must not be said twice.
static void forget_physics(km_writer *w) {
    static const char *const lists[] = {"nodes", "meshes", "extensionsUsed", "extensionsRequired"};
    remove_keys(w->root, "extensions", is_physics_extension);
    for (size_t k = 0; k < KM_COUNT_OF(lists); k++) {
        json_t *list = json_object_get(w->root, lists[k]);
        for (size_t i = json_array_size(list); i-- > 0;) {
            remove_keys(json_array_get(list, i), "extensions", is_physics_extension);
            remove_keys(json_array_get(list, i), "extras", km_is_physics_key);
            if (is_physics_extension(json_string_value(json_array_get(list, i))))
                json_array_remove(list, i);
        }
        if (json_array_size(list) == 0)
            json_object_del(w->root, lists[k]);
    }
}

static void declare(km_writer *w, const char *name, json_t *extension) {
    km_writer_add(w, w->root, "extensionsUsed", json_string(name));
    if (json_object_size(extension) > 0)
        km_writer_set(w, section_of(w, w->root, "extensions"), name, json_incref(extension));
    json_decref(extension);
}

km_status km_file_export(const km_file *file, const km_world *world, const char *path,
                         km_error *error) {
    KM_REQUIRE(file, "export: file", error);
    KM_REQUIRE(world, "export: world", error);
    KM_REQUIRE(path, "export: path", error);
    KM_TRY(km_gltf_warn_of_images(&file->gltf, file->scene, error));
    km_exporter e = {.tree = {.file = file, .splits = has_bodies, .visit = add_body},
                     .world = world,
                     .bodies = json_object(),
                     .shapes = json_object(),
                     .written = json_object()};
    km_tree_writer_begin(&e.tree);
    forget_physics(&e.tree.writer);
    km_tree_writer_add_objects(&e.tree);
    for (km_joint joint = {0}; (joint = km_world_get_next_joint(world, joint)).id;)
        km_export_joint(&e, joint);
    km_export_filters(&e);
    declare(&e.tree.writer, KM_KHR_BODIES, e.bodies);
    declare(&e.tree.writer, KM_KHR_SHAPES, e.shapes);
    json_decref(e.written);
    km_free(&file->allocator, e.nodes.items);
    km_free(&file->allocator, e.filters.items);
    return km_tree_writer_save(&e.tree, path, error);
}

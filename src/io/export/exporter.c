// The helpers that the parts of the KHR export share: interning, markup in extras, and nodes placed
// relative to bodies.
#include "io/export/exporter.h"

#include "base/handle.h"
#include "scene/graph/object_warnings.h"

void km_export_warn(km_exporter *e, km_body body, const char *loss) {
    km_scene *scene = e->tree.file->scene;
    const uint32_t index = handle_index(body.id);
    const bool is_bound = body.id != 0 && index < scene->body_bindings.count &&
                          scene->body_bindings.items[index].body.id == body.id;
    km_warnings_add(
        &scene->warnings, &scene->allocator, KM_WARNING_EXPORT_LOSS, "%s%s%s",
        is_bound ? km_label_of(scene_object(scene, scene->body_bindings.items[index].object)).text
                 : "",
        is_bound ? ": " : "", loss);
    e->tree.writer.failed |= scene->warnings.lost;
}

json_t *km_export_intern(km_exporter *e, json_t *object, const char *list, json_t *item) {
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

json_t *km_export_section(km_writer *w, json_t *object, const char *key) {
    if (!json_is_object(json_object_get(object, key)))
        km_writer_set(w, object, key, json_object());
    return json_object_get(object, key);
}

json_t *km_export_markup_of(km_writer *w, json_t *object) {
    return km_export_section(w, km_export_section(w, object, "extras"), "physics");
}

void km_export_set_markup(km_exporter *e, json_t *object, const char *key, double value,
                          double default_value) {
    if (value != default_value)
        km_writer_set(&e->tree.writer, km_export_markup_of(&e->tree.writer, object), key,
                      json_real(value));
}

affine km_export_body_to_node(const km_exporter *e, km_body body) {
    km_matrix offset;
    affine inverse = AFFINE_IDENTITY;
    if (km_scene_get_body_offset(e->tree.file->scene, body, &offset, NULL) == KM_OK) {
        affine stretch = affine_from_matrix(&offset);
        km_affine_inverse(&stretch, &inverse);
    }
    return inverse;
}

uint32_t km_export_child(km_exporter *e, uint32_t parent, affine local, json_t *extension) {
    km_writer *w = &e->tree.writer;
    km_matrix matrix = matrix_from_affine(&local);
    uint32_t node = km_writer_add(
        w, w->root, "nodes",
        extension ? json_pack("{s{so}}", "extensions", KM_KHR_BODIES, extension) : json_object());
    km_tree_writer_attach(&e->tree, node, parent, &matrix);
    return node;
}

uint32_t km_export_node(km_exporter *e, km_body body, km_pose pose, json_t *extension) {
    affine from_body = km_export_body_to_node(e, body),
           placed = affine_of_pose(pose, DMAT3_IDENTITY);
    return km_export_child(e, body.id ? e->nodes.items[handle_index(body.id)] - 1 : KM_NONE,
                           affine_mul(&from_body, &placed), extension);
}

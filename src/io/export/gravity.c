// Exports gravity. KHR has no gravity volumes, so a field is markup on a node in the field's own
// space, and the volume's triggers go under that.
#include "io/export/gravity.h"

#include "dynamics/objects/gravity_field.h"
#include "scene/markup/markup.h"

json_t *km_export_world_gravity(const km_exporter *e) {
    const dvec3 gravity = d3_from(km_world_get_gravity(e->world));
    const double strength = d3_length(gravity);
    if (d3_equals(gravity, d3_from(km_world_def_default().gravity)))
        return NULL;
    const dvec3 d = strength > 0 ? d3_normalize(gravity) : d3(0, -1, 0);
    return json_pack("{sf s[fff]}", "gravity", strength, "direction", d.x, d.y, d.z);
}

static json_t *markup_of(km_writer *w, const km_gravity_field *f) {
    json_t *options = json_pack(
        "{ss sf sf s[fff] s[fff] sf sf si sb sb}", "type", gravity_kind_name(f->kind), "strength",
        f->strength, "unitDistance", f->unit_distance, "direction", f->direction.x, f->direction.y,
        f->direction.z, "size", f->size.x, f->size.y, f->size.z, "radius", f->radius, "rounding",
        f->rounding, "priority", f->priority, "replace", f->replace, "stop", f->stop);
    for (uint32_t i = 0; f->kind == KM_GRAVITY_LINE && i < f->point_count; i++)
        for (int axis = 0; axis < 3; axis++)
            km_writer_add(w, options, "points", json_real(v3_at(f->points[i], axis)));
    return json_pack("{s{s{sb so}}}", "extras", "physics", "part", 1, "gravity", options);
}

void km_export_volume_node(km_exporter *e, km_body body, const km_collider_def *def,
                           json_t *extension) {
    const km_pose frame = {d3_from(def->gravity.offset), def->gravity.rotation};
    if (!gravity_fields_equal(&def->gravity, &e->gravity))
        e->gravity_node = km_export_node(e, body, frame, markup_of(&e->tree.writer, &def->gravity));
    e->gravity = def->gravity;
    const km_pose local = {pose_to_local(&frame, d3_from(def->offset)),
                           quat_mul(quat_inverse(frame.rotation), def->rotation)};
    km_export_child(e, e->gravity_node, affine_of_pose(local, DMAT3_IDENTITY), extension);
}

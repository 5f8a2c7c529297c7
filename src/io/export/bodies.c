// Exports bodies: each one's motion and markup go in a KHR_physics_rigid_bodies extension on its
// object's node.
#include "io/export/bodies.h"

#include "base/handle.h"
#include "io/export/colliders.h"

// Leaves out a zero vector, which is the default.
static void set_vector(km_writer *w, json_t *object, const char *key, vec3 v) {
    if (v3_length_sq(v) > 0)
        km_writer_set(w, object, key, json_pack("[fff]", v.x, v.y, v.z));
}

// The extension's `motion`, with its vectors in the node's space. Any body that is not dynamic is
// kinematic.
static json_t *motion_of(km_exporter *e, km_body body, const km_body_def *def) {
    km_writer *w = &e->tree.writer;
    km_mass mass;
    km_body_get_mass(e->world, body, &mass, NULL);
    affine from_body = km_export_body_to_node(e, body);
    dvec3 c = affine_apply(&from_body, d3_from(mass.center));
    // A mirrored node's axes are a rotation times -1, which reverses a velocity and not a spin.
    const bool mirrored = dmat3_determinant(from_body.linear) < 0;
    const quat turn = mirrored ? km_rotation_of_axes(from_body.linear) : QUAT_IDENTITY,
               q = quat_mul(turn, mass.axes),
               from_world = quat_mul(turn, quat_inverse(def->pose.rotation));
    json_t *motion =
        def->type != KM_DYNAMIC
            ? json_pack("{sb}", "isKinematic", 1)
            : json_pack("{sf s[fff] s[fff] s[ffff] sf}", "mass", mass.mass, "centerOfMass", c.x,
                        c.y, c.z, "inertiaDiagonal", mass.moments.x, mass.moments.y, mass.moments.z,
                        "inertiaOrientation", q.x, q.y, q.z, q.w, "gravityFactor",
                        def->gravity_scale);
    set_vector(w, motion, "linearVelocity",
               quat_rotate(from_world, v3_scale(def->velocity.linear, mirrored ? -1 : 1)));
    set_vector(w, motion, "angularVelocity", quat_rotate(from_world, def->velocity.angular));
    return motion;
}

// Whether an ancestor of the object has a body that is not static. In KHR a collider belongs to the
// nearest node above it that has `motion`, so a static body there needs a `motion` of its own.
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

// Writes the lowest three bits of `axes` as markup, if any is set.
static void set_locks(km_writer *w, json_t *extension, const char *key, uint32_t axes) {
    if (axes & 7)
        km_writer_set(w, km_export_markup_of(w, extension), key,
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
        km_writer_set(w, km_export_markup_of(w, extension), "type", json_string("static"));
    km_collider_get_def(e->world, km_body_get_first_collider(e->world, body), &first, NULL);
    km_export_set_markup(e, extension, "sensor", first.sensor, 0);
    km_export_set_markup(e, extension, "linearDamping", def.damping.linear, 0);
    km_export_set_markup(e, extension, "angularDamping", def.damping.angular, 0);
    km_export_set_markup(e, extension, "bullet", def.bullet, 0);
    set_locks(w, extension, "lockPosition", def.locks / KM_LOCK_X);
    set_locks(w, extension, "lockRotation", def.locks / KM_LOCK_TURN_X);
    return extension;
}

bool km_export_has_bodies(km_tree_writer *tree, km_object object) {
    km_object_def def = km_object_def_default();
    km_scene_get_object(tree->file->scene, object, &def, NULL);
    for (uint32_t i = 0; i < maxu(def.instance_count, 1); i++)
        if (km_scene_get_body(tree->file->scene, object, i).id)
            return true;
    return false;
}

bool km_export_body(km_tree_writer *tree, uint32_t node, km_object object, uint32_t instance) {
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
        km_writer_set(w, km_export_section(w, extension, "extras"), "instance",
                      json_integer(def.number + instance));
    km_writer_set(w, km_export_section(w, tree_node(tree, node), "extensions"), KM_KHR_BODIES,
                  extension);
    e->gravity = km_gravity_field_default();
    for (km_collider c = km_body_get_first_collider(e->world, body); c.id;
         c = km_collider_get_next(e->world, c))
        km_export_collider(e, body, c);
    return false;
}

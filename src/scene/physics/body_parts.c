// Fitting one body's colliders to the meshes at and under its object, and summing their mass
// properties.
//
// The meshes fall into parts, each with its own markup. The body's object is one part, and each
// object under it that is marked `part` is another.
#include "scene/physics/body_parts.h"

#include "base/hash.h"
#include "base/tuning.h"
#include "scene/fit/fit_surface.h"
#include "scene/graph/object_warnings.h"
#include "scene/graph/objects.h"
#include "scene/graph/posing.h"
#include "scene/graph/tessellate.h"
#include "scene/graph/tree_sharing.h"
#include "scene/physics/assets.h"
#include "scene/physics/gravity_volumes.h"

// A body whose colliders are being fitted.
typedef struct assembly {
    km_scene *scene;
    const km_markup *body_markup;
    uint32_t body_object;
    affine from_world; // into the body's space
    km_body_fit *body;
    km_error *error;

    // The part that is being fitted.
    uint32_t part_object;
    const km_markup *markup;
    km_collider_effects effects;
    km_gravity_field gravity; // in the body's space
    km_fit_request request;
    uint32_t mesh_count;
    bool has_stand_ins;      // one of them names its own shape
    uint32_t collision_only; // KM_OBJECT_COLLISION_ONLY if it is made of such meshes, else 0
} assembly;

// An instance of a mesh, with its transform into the body's space.
typedef struct mesh_instance {
    const km_object_record *object;
    uint32_t instance;
    const km_mesh_record *record;
    affine transform;
} mesh_instance;

typedef km_status mesh_visitor(assembly *a, const mesh_instance *mesh, void *context);

// An instance's transform into the body's space.
static affine in_body_space(const assembly *a, const km_object_record *object, uint32_t instance) {
    const affine drawn = instance_world_transform(object, instance);
    return affine_mul(&a->from_world, &drawn);
}

km_status km_split_object_axes(dmat3 axes, quat *rotation, dmat3 *stretch, km_error *error) {
    return km_split_rotation(axes, rotation, stretch)
               ? KM_OK
               : KM_INVALID(error, "its scale or rotation is zero or not a number");
}

// Visits a range of an object's instances, if its mesh is one that the current part is made of.
static km_status visit_instances(assembly *a, const km_object_record *object, uint32_t first,
                                 uint32_t end, mesh_visitor *visit, void *context) {
    if (!object_has_surface(a->scene, object) ||
        (object->own.flags & KM_OBJECT_COLLISION_ONLY) != a->collision_only)
        return KM_OK;
    for (uint32_t instance = first; instance < end; instance++) {
        mesh_instance mesh = {object, instance, &a->scene->meshes.items[object->mesh],
                              in_body_space(a, object, instance)};
        KM_TRY(visit(a, &mesh, context));
    }
    return KM_OK;
}

// Visits the meshes of the part at `top`, down to the next part or body. An instance has its mesh
// alone, since an instanced object's children are not repeated.
static km_status visit_meshes(assembly *a, uint32_t top, uint32_t instance, mesh_visitor *visit,
                              void *context) {
    const km_object_record *object = scene_object(a->scene, top);
    KM_TRY(visit_instances(a, object, instance, instance + 1, visit, context));
    bool descend = !object->instances && (a->markup->present || a->markup->part);
    for (uint32_t index = km_next_object(a->scene, top, top, descend); index != KM_NONE;
         index = km_next_object(a->scene, index, top, descend)) {
        object = scene_object(a->scene, index);
        descend = !object->markup.present && !object->markup.part && !object->bodies &&
                  !(object->own.flags & KM_OBJECT_NO_BODY);
        if (descend)
            KM_TRY(visit_instances(a, object, 0, object_instance_count(object), visit, context));
    }
    return KM_OK;
}

// A closed mesh has an inside unless the markup asks for its triangles. A fluid or a gravity volume
// needs one.
static void add_effects(const assembly *a, const km_fit *fit, km_collider_def *def) {
    def->surface_velocity = a->effects.surface_velocity;
    def->one_way = a->effects.one_way;
    def->fluid_density = a->effects.fluid_density;
    def->flow = a->effects.flow;
    if (a->gravity.kind != KM_GRAVITY_NONE)
        def->gravity = a->gravity;
    if (!shape_is_mesh(fit->shape))
        return;
    def->has_inside = fit->watertight && (a->markup->has_inside || a->markup->one_way ||
                                          (def->sensor && a->markup->collider == KM_MARKUP_AUTO));
    if ((def->fluid_density > 0 || def->gravity.kind != KM_GRAVITY_NONE) && !fit->watertight)
        km_warnings_add(&a->scene->warnings, &a->scene->allocator, KM_WARNING_INVALID_MARKUP,
                        "%s: physics.%s needs a volume, but the mesh is open. Close it, or set "
                        "physics.collider to \"convex\", or to \"plane\" for a sea",
                        km_label_of(scene_object(a->scene, a->part_object)).text,
                        def->fluid_density > 0 ? "fluid" : "gravity");
}

// Adds a collider for each shape of the fit to an instance of an object, and their mass. Takes over
// the fit's reference to its shape.
static km_status add_collider(assembly *a, const km_object_record *object, uint32_t instance,
                              const km_fit *fit, quat rotation, dvec3 offset) {
    uint32_t count = 1;
    for (const km_shape *shape = fit->shape->next_part; shape; shape = shape->next_part)
        count++;
    if (!KM_RESERVE_MORE(&a->scene->allocator, a->body->colliders, count)) {
        km_shape_release(fit->shape);
        return KM_NO_MEMORY(a->error, "colliders");
    }
    dmat3 rotation_matrix = km_dmat3_from_quat(rotation);
    km_collider_def def = km_collider_def_default(fit->shape);
    def.offset = v3_from(d3_add(offset, dmat3_apply(rotation_matrix, fit->offset)));
    def.rotation = quat_mul(rotation, fit->rotation);
    def.density = a->markup->density;
    def.material = a->markup->material;
    def.filter = a->markup->filter;
    def.sensor = markup_is_sensor(a->markup);
    add_effects(a, fit, &def);
    for (; def.shape; def.shape = km_shape_retain(def.shape->next_part))
        KM_PUSH(a->body->colliders) =
            (km_fitted_collider){def, fit->reason, a->body->source.fit_count, count};
    a->body->source.fit_count++;
    a->body->source.names_hash =
        (uint32_t)hash_bytes(hash_mix(a->body->source.names_hash + UINT64_C(1), instance),
                             object->name, strlen(object->name));
    if (fit->reason.kind == KM_REASON_DISTORTED)
        km_warnings_add(&a->scene->warnings, &a->scene->allocator, KM_WARNING_COLLIDER_CHANGED,
                        "%s: as it is scaled it is no %s, so it gets its hull",
                        km_label_of(scene_object(a->scene, a->part_object)).text,
                        km_shape_kind_name(fit->reason.nearest));
    // A sensor on a solid body has no mass.
    if (def.sensor && !markup_is_sensor(a->body_markup))
        return KM_OK;
    km_moments placed = km_moments_transformed(&fit->moments, rotation_matrix, offset);
    km_moments_add(&a->body->moments, &placed, a->markup->density);
    return KM_OK;
}

static km_status fit_mesh(assembly *a, const mesh_instance *mesh) {
    quat rotation;
    dmat3 stretch;
    KM_TRY(km_split_object_axes(mesh->transform.linear, &rotation, &stretch, a->error));
    km_fit fit;
    const km_soup *soup = km_posed_soup(a->scene, mesh->object);
    if (!soup)
        return KM_NO_MEMORY(a->error, "posing");
    km_fit_request request = a->request;
    request.convex = mesh->record->convex;
    if (mesh->object->markup.stand_in != KM_MARKUP_AUTO)
        request.collider = mesh->object->markup.stand_in;
    if (mesh->record->voxels)
        KM_TRY(km_fit_voxels(mesh->record->voxels, stretch, request, &fit, a->error));
    else if (mesh->object->deformer)
        KM_TRY(km_fit_afresh(&a->scene->allocator, soup, stretch, request, &fit, a->error));
    else
        KM_TRY(km_cached_fit(&a->scene->fits, &a->scene->allocator,
                             mesh_handle(a->scene, mesh->object->mesh).id, soup, stretch, request,
                             &fit, a->error));
    km_offer_collider_tree(a->scene, mesh->object->mesh, fit.shape);
    return add_collider(a, mesh->object, mesh->instance, &fit, rotation,
                        mesh->transform.translation);
}

// Fits one mesh. If it is one of several and cannot be used, the body loses only that mesh, with a
// warning. `context` is the name of the part's object.
static km_status fit_or_warn(assembly *a, const mesh_instance *mesh, void *context) {
    km_status status = fit_mesh(a, mesh);
    if (status != KM_INVALID_ARGUMENT || a->mesh_count == 1)
        return status;
    km_warnings_add(&a->scene->warnings, &a->scene->allocator, KM_WARNING_COLLIDER_SKIPPED,
                    "object \"%.200s\" is left out of the body of \"%.200s\": %s",
                    mesh->object->name, (const char *)context, a->error->message);
    return KM_OK;
}

static km_status count_mesh(assembly *a, const mesh_instance *mesh, void *context) {
    (void)context;
    a->mesh_count++;
    a->has_stand_ins |= mesh->object->markup.stand_in != KM_MARKUP_AUTO;
    return KM_OK;
}

static km_status merge_mesh(assembly *a, const mesh_instance *mesh, void *soup) {
    const km_soup *posed = km_posed_soup(a->scene, mesh->object);
    return posed ? km_soup_add_transformed(soup, &a->scene->allocator, posed, &mesh->transform,
                                           a->error)
                 : KM_NO_MEMORY(a->error, "posing");
}

// Fits the collider that the markup names round all of a part's meshes together.
static km_status fit_all_as_one(assembly *a, uint32_t object, uint32_t instance) {
    km_soup soup = {0};
    km_fit fit;
    km_status status = visit_meshes(a, object, instance, merge_mesh, &soup);
    if (status == KM_OK)
        status = km_fit_collider(&soup, a->request, &a->scene->allocator, &fit, a->error);
    km_soup_free(&soup, &a->scene->allocator);
    KM_TRY(status);
    return add_collider(a, scene_object(a->scene, object), instance, &fit, QUAT_IDENTITY,
                        DVEC3_ZERO);
}

// Gives an object that has no mesh the box or sphere that spans ±1 in its own space.
static km_status fit_empty(assembly *a, const km_object_record *object, uint32_t instance) {
    const affine transform = in_body_space(a, object, instance);
    const km_shape_kind kind = a->request.collider == KM_SHAPE_BOX ? KM_SHAPE_BOX : KM_SHAPE_SPHERE;
    const km_allocator *allocator = &a->scene->allocator;
    quat rotation;
    dmat3 stretch;
    KM_TRY(km_split_object_axes(transform.linear, &rotation, &stretch, a->error));
    km_soup soup = {0};
    km_fit fit;
    a->request.exact = true;
    const bool enough = kind == KM_SHAPE_BOX ? km_tessellate_box(&soup, allocator, v3_splat(2))
                                             : km_tessellate_capsule(&soup, allocator, 1, 1, 0);
    // No mesh has a handle so small, so the kind serves as the cache's key.
    const km_status status = enough ? km_cached_fit(&a->scene->fits, allocator, 1u + kind, &soup,
                                                    stretch, a->request, &fit, a->error)
                                    : KM_NO_MEMORY(a->error, "collider");
    km_soup_free(&soup, allocator);
    KM_TRY(status);
    fit.reason = (km_reason){KM_REASON_EMPTY, kind, 0};
    return add_collider(a, object, instance, &fit, rotation, transform.translation);
}

// What to fit to the current part. A surface that a dynamic body cannot have is replaced, with a
// warning.
static km_fit_request request_for(const assembly *a, uint32_t instance) {
    const km_markup *markup = a->markup;
    km_fit_request request = {markup->collider,
                              markup_type(a->body_markup) == KM_DYNAMIC,
                              markup->exact,
                              markup->margin,
                              a->scene->tasks.thread_count > 1 ? &a->scene->tasks : NULL,
                              false};
    if (request.dynamic && kind_is_surface((km_shape_kind)request.collider)) {
        bool decomposes = markup->exact && request.collider != KM_SHAPE_PLANE;
        if (instance == 0)
            km_warnings_add(
                &a->scene->warnings, &a->scene->allocator,
                decomposes ? KM_WARNING_COLLIDER_CHANGED : KM_WARNING_INVALID_MARKUP,
                "%s: physics.collider is \"%s\", which a dynamic body cannot have, so it is %s",
                km_label_of(scene_object(a->scene, a->part_object)).text,
                km_shape_kind_name((km_shape_kind)request.collider),
                decomposes ? "decomposed" : "ignored");
        request.collider = decomposes ? KM_MARKUP_DECOMPOSE : KM_MARKUP_AUTO;
    }
    request.exact &= kind_is_convex((km_shape_kind)request.collider);
    request.margin = request.collider == KM_MARKUP_DECOMPOSE ? markup->tolerance : markup->margin;
    return request;
}

// Finds the current part's gravity field. A sensor that has none takes the nearest one above it in
// its body, so that several shapes make one volume.
static void find_gravity(assembly *a, uint32_t instance) {
    const km_markup *markup = a->markup;
    uint32_t at = a->part_object;
    while (a->markup->sensor && markup->gravity.kind == KM_GRAVITY_NONE && at != a->body_object) {
        at = scene_object(a->scene, at)->parent;
        markup = at == a->body_object ? a->body_markup : &scene_object(a->scene, at)->markup;
    }
    const km_object_record *object = scene_object(a->scene, at);
    const affine transform = in_body_space(a, object, at == a->part_object ? instance : 0);
    a->gravity = km_place_gravity(a->scene, object, markup->gravity, &transform);
}

// An instanced object's children are not repeated, so they cannot stand in for it.
static void warn_of_lost_stand_ins(const assembly *a, const km_object_record *object) {
    for (uint32_t child = object->first_child; child != KM_NONE;
         child = scene_object(a->scene, child)->next)
        if (scene_object(a->scene, child)->own.flags & KM_OBJECT_COLLISION_ONLY)
            km_warnings_add(&a->scene->warnings, &a->scene->allocator, KM_WARNING_COLLIDER_SKIPPED,
                            "%s cannot stand in for \"%.200s\", which has instances. Name that "
                            "one's shape in physics.collider",
                            km_label_of(scene_object(a->scene, child)).text, object->name);
}

// Adds the colliders of one part. If it has any collision-only meshes, it is made of those alone.
static km_status fit_part(assembly *a, uint32_t object, uint32_t instance,
                          const km_markup *markup) {
    const uint32_t count_before = a->body->colliders.count;
    if (markup->collider == KM_MARKUP_NONE)
        return KM_OK;
    a->part_object = object;
    a->markup = markup;
    a->effects = km_markup_effects(
        markup, in_body_space(a, scene_object(a->scene, object), instance).linear);
    find_gravity(a, instance);
    a->request = request_for(a, instance);
    a->mesh_count = 0;
    a->has_stand_ins = false;
    a->collision_only = KM_OBJECT_COLLISION_ONLY;
    visit_meshes(a, object, instance, count_mesh, NULL);
    if (a->mesh_count == 0) {
        a->collision_only = 0;
        visit_meshes(a, object, instance, count_mesh, NULL);
    }
    if (a->mesh_count == 0 && km_is_empty_collider(a->scene, object, markup))
        return fit_empty(a, scene_object(a->scene, object), instance);
    if (a->mesh_count == 0)
        return KM_INVALID(a->error, "there are no triangles at or under it");
    if (a->mesh_count > 1 && !a->has_stand_ins &&
        (kind_is_convex((km_shape_kind)a->request.collider) ||
         a->request.collider == KM_MARKUP_DECOMPOSE))
        return fit_all_as_one(a, object, instance);
    KM_TRY(visit_meshes(a, object, instance, fit_or_warn, scene_object(a->scene, object)->name));
    return a->body->colliders.count > count_before
               ? KM_OK
               : KM_INVALID(a->error, "none of its meshes can be used");
}

// Adds the colliders of each instance of an object marked `part`, and warns of any that gives none.
static km_status fit_marked_part(assembly *a, uint32_t index) {
    const km_object_record *object = scene_object(a->scene, index);
    for (uint32_t instance = 0; instance < object_instance_count(object); instance++) {
        km_status status = fit_part(a, index, instance, &object->markup);
        if (status == KM_INVALID_ARGUMENT && a->mesh_count == 0 && object->markup.has_joints)
            continue; // it is there only to place a joint
        if (status == KM_INVALID_ARGUMENT)
            km_warnings_add(&a->scene->warnings, &a->scene->allocator, KM_WARNING_COLLIDER_SKIPPED,
                            "%s gives its body no collider: %s", km_label_of(object).text,
                            a->error->message);
        else
            KM_TRY(status);
    }
    return KM_OK;
}

// Adds the colliders of all the body's parts. A body that has other parts needs no mesh of its own.
static km_status fit_colliders(assembly *a, uint32_t top, uint32_t instance) {
    a->body_object = top;
    if (instance == 0 && scene_object(a->scene, top)->instances)
        warn_of_lost_stand_ins(a, scene_object(a->scene, top));
    km_status own = fit_part(a, top, instance, a->body_markup);
    if (own != KM_OK && (own != KM_INVALID_ARGUMENT || a->mesh_count > 0))
        return own;
    bool descend = !scene_object(a->scene, top)->instances &&
                   (a->body_markup->present || a->body_markup->part);
    for (uint32_t index = km_next_object(a->scene, top, top, descend); index != KM_NONE;
         index = km_next_object(a->scene, index, top, descend)) {
        const km_object_record *object = scene_object(a->scene, index);
        descend =
            !object->markup.present && !object->bodies && !(object->own.flags & KM_OBJECT_NO_BODY);
        if (descend && object->markup.part)
            KM_TRY(fit_marked_part(a, index));
    }
    return a->body->colliders.count > 0 ? KM_OK : own;
}

// Splits an instance's transform into its body's pose and a stretch, and sets up the body's space.
static km_status place_body(assembly *a, uint32_t object, uint32_t instance) {
    km_pose *pose = &a->body->pose;
    affine drawn = instance_world_transform(scene_object(a->scene, object), instance);
    pose->position = drawn.translation;
    KM_TRY(km_check_position(pose->position, "its position", a->error));
    KM_TRY(km_split_object_axes(drawn.linear, &pose->rotation, &a->body->source.stretch, a->error));
    affine to_world = affine_of_pose(*pose, DMAT3_IDENTITY);
    km_affine_inverse(&to_world, &a->from_world);
    return KM_OK;
}

static double sum_of_axes(dmat3 m) { return d3_length(m.x) + d3_length(m.y) + d3_length(m.z); }

bool km_stretches_agree(dmat3 a, dmat3 b) {
    return sum_of_axes(dmat3_add_scaled(a, b, -1)) <= KM_FIT_UNSCALED_TOLERANCE * sum_of_axes(a);
}

// Changes the body's space so that the meshes are fitted as if their object had another stretch.
static void restretch(assembly *a, dmat3 stretch) {
    affine change;
    if (km_stretches_agree(a->body->source.stretch, stretch) ||
        !km_affine_inverse(&(affine){a->body->source.stretch, DVEC3_ZERO}, &change))
        return;
    change.linear = dmat3_mul(stretch, change.linear);
    a->from_world = affine_mul(&change, &a->from_world);
    a->body->source.stretch = stretch;
}

km_status km_fit_body(km_scene *scene, uint32_t object, uint32_t instance, const km_markup *markup,
                      km_body_fit *fit, km_error *error) {
    assembly a = {.scene = scene, .body_markup = markup, .body = fit, .error = error};
    KM_TRY(place_body(&a, object, instance));
    return fit_colliders(&a, object, instance);
}

km_status km_fit_limb_body(km_scene *scene, uint32_t object, const km_markup *markup,
                           const km_fit *limb, km_body_fit *fit, km_error *error) {
    assembly a = {
        .scene = scene, .body_markup = markup, .markup = markup, .body = fit, .error = error};
    KM_TRY(place_body(&a, object, 0));
    km_shape_retain(limb->shape);
    return add_collider(&a, scene_object(scene, object), 0, limb, QUAT_IDENTITY, DVEC3_ZERO);
}

km_status km_fit_instance(km_scene *scene, uint32_t object, uint32_t instance,
                          const km_markup *markup, km_fit_source *source,
                          km_fitted_colliders *colliders, km_moments *moments, km_error *error) {
    km_body_fit fit = {0};
    const uint32_t warning_count = km_scene_get_warning_count(scene);
    assembly a = {.scene = scene, .body_markup = markup, .body = &fit, .error = error};
    KM_TRY(place_body(&a, object, instance));
    restretch(&a, source->stretch);
    km_status status = fit_colliders(&a, object, instance);
    km_warnings_truncate(&scene->warnings, warning_count);
    *source = fit.source;
    *colliders = fit.colliders;
    if (moments)
        *moments = fit.moments;
    return status;
}

void km_release_fitted_colliders(km_fitted_colliders *colliders, const km_allocator *allocator) {
    for (uint32_t i = 0; i < colliders->count; i++)
        km_shape_release(colliders->items[i].def.shape);
    km_free(allocator, colliders->items);
    *colliders = (km_fitted_colliders){0};
}

// Assembling one body: fitting colliders to the meshes at and under its object, and summing their
// mass properties.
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
#include "scene/physics/following.h"

// A body that is being put together.
typedef struct assembly {
    km_scene *scene;
    const km_markup *body_markup;
    uint32_t body_object;
    affine from_world; // into the body's space
    km_fitted_colliders colliders;
    km_fit_source source;
    km_moments moments;
    const km_fit *given_fit; // in place of the meshes; may be NULL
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

// Visits a range of an object's instances, if its mesh is one that the current part is made of.
static km_status visit_instances(assembly *a, const km_object_record *object, uint32_t first,
                                 uint32_t end, mesh_visitor *visit, void *context) {
    if (!object_has_surface(a->scene, object) ||
        (object->own.flags & KM_OBJECT_COLLISION_ONLY) != a->collision_only)
        return KM_OK;
    for (uint32_t instance = first; instance < end; instance++) {
        affine drawn = instance_world_transform(object, instance);
        mesh_instance mesh = {object, instance, &a->scene->meshes.items[object->mesh],
                              affine_mul(&a->from_world, &drawn)};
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
    if (!KM_RESERVE_MORE(&a->scene->allocator, a->colliders, count)) {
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
        KM_PUSH(a->colliders) = (km_fitted_collider){def, fit->reason, a->source.fit_count, count};
    a->source.fit_count++;
    a->source.names_hash = (uint32_t)hash_bytes(
        hash_mix(a->source.names_hash + UINT64_C(1), instance), object->name, strlen(object->name));
    if (fit->reason.kind == KM_REASON_DISTORTED)
        km_warnings_add(&a->scene->warnings, &a->scene->allocator, KM_WARNING_COLLIDER_CHANGED,
                        "%s: as it is scaled it is no %s, so it gets its hull",
                        km_label_of(scene_object(a->scene, a->part_object)).text,
                        km_shape_kind_name(fit->reason.nearest));
    // A sensor on a solid body has no mass.
    if (def.sensor && !markup_is_sensor(a->body_markup))
        return KM_OK;
    km_moments placed = km_moments_transformed(&fit->moments, rotation_matrix, offset);
    km_moments_add(&a->moments, &placed, a->markup->density);
    return KM_OK;
}

static km_status fit_mesh(assembly *a, const mesh_instance *mesh) {
    quat rotation;
    dmat3 stretch;
    if (!km_split_rotation(mesh->transform.linear, &rotation, &stretch))
        return KM_INVALID(a->error, "its scale or rotation is zero or not a number");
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
    const affine drawn = instance_world_transform(object, instance),
                 transform = affine_mul(&a->from_world, &drawn);
    const km_shape_kind kind = (km_shape_kind)a->request.collider;
    const km_allocator *allocator = &a->scene->allocator;
    quat rotation;
    dmat3 stretch;
    if (!km_split_rotation(transform.linear, &rotation, &stretch))
        return KM_INVALID(a->error, "its scale or rotation is zero or not a number");
    km_soup soup = {0};
    km_fit fit;
    a->request.exact = true;
    // No mesh has a handle so small, so the kind serves as the cache's key.
    const km_status status =
        (kind == KM_SHAPE_BOX ? km_tessellate_box(&soup, allocator, v3_splat(2))
                              : km_tessellate_capsule(&soup, allocator, 1, 1, 0))
            ? km_cached_fit(&a->scene->fits, allocator, 1u + kind, &soup, stretch, a->request, &fit,
                            a->error)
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

static bool lengths_agree(double a, double b) {
    return fabs(a - b) <= KM_FIT_UNSCALED_TOLERANCE * maxd(a, b);
}

// Takes a gravity field from its object's space to the body's. A stretch that would take its source
// out of round or out of square is averaged, with a warning.
static void place_gravity(assembly *a, const km_object_record *object, uint32_t instance) {
    const affine drawn = instance_world_transform(object, instance),
                 transform = affine_mul(&a->from_world, &drawn);
    km_gravity_field *f = &a->gravity;
    dmat3 stretch = DMAT3_IDENTITY;
    km_split_rotation(transform.linear, &f->rotation, &stretch);
    const dvec3 scale = {d3_length(stretch.x), d3_length(stretch.y), d3_length(stretch.z)};
    const bool is_solid = f->kind == KM_GRAVITY_SHAPED;
    if ((f->radius > 0 && !lengths_agree(scale.x, scale.z)) ||
        (is_solid && f->rounding > 0 &&
         !(lengths_agree(scale.x, scale.y) && lengths_agree(scale.x, scale.z))) ||
        ((is_solid || f->radius > 0) && fabs(stretch.y.x) + fabs(stretch.z.x) + fabs(stretch.z.y) >
                                            KM_FIT_UNSCALED_TOLERANCE * d3_length(scale)))
        km_warnings_add(
            &a->scene->warnings, &a->scene->allocator, KM_WARNING_COLLIDER_CHANGED,
            "%s: its scale would distort the source of physics.gravity, so that keeps its shape",
            km_label_of(object).text);
    f->offset = v3_from(transform.translation);
    f->direction = v3_normalize_or(v3_from(dmat3_apply(stretch, d3_from(f->direction))), VEC3_ZERO);
    f->size = v3_mul(f->size, v3_from(scale));
    f->radius *= (float)((scale.x + scale.z) / 2);
    f->rounding *= (float)((scale.x + scale.y + scale.z) / 3);
    for (uint32_t i = 0; i < f->point_count; i++)
        f->points[i] = v3_from(dmat3_apply(stretch, d3_from(f->points[i])));
    if (f->kind != KM_GRAVITY_LINE || f->point_count > 0)
        return;
    km_warnings_add(&a->scene->warnings, &a->scene->allocator, KM_WARNING_INVALID_MARKUP,
                    "%s: physics.gravity is a line with no points, so it pulls towards its origin",
                    km_label_of(object).text);
    f->kind = KM_GRAVITY_POINT;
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
    a->gravity = markup->gravity;
    if (a->gravity.kind != KM_GRAVITY_NONE)
        place_gravity(a, scene_object(a->scene, at), at == a->part_object ? instance : 0);
}

// Adds the colliders of one part. If it has any collision-only meshes, it is made of those alone.
static km_status fit_part(assembly *a, uint32_t object, uint32_t instance,
                          const km_markup *markup) {
    const uint32_t count_before = a->colliders.count;
    if (markup->collider == KM_MARKUP_NONE)
        return KM_OK;
    a->part_object = object;
    a->markup = markup;
    a->effects = km_markup_effects(
        markup,
        dmat3_mul(a->from_world.linear,
                  instance_world_transform(scene_object(a->scene, object), instance).linear));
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
    return a->colliders.count > count_before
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
    return a->colliders.count > 0 ? KM_OK : own;
}

// Gives a dynamic body the mass properties of its meshes, with the markup's own over them. A
// kinematic limb gets them too, since it may go limp.
static km_status set_mass(const assembly *a, const km_body_binding *binding,
                          const km_body_def *def) {
    const km_markup *markup = a->body_markup;
    km_mass mass;
    if (def->type != KM_DYNAMIC && (!a->given_fit || def->type == KM_STATIC))
        return KM_OK;
    KM_TRY(km_body_get_mass(a->scene->world, binding->body, &mass, a->error));
    if (a->moments.mass > 0) {
        double total = markup->mass > 0 ? markup->mass : a->moments.mass;
        km_moments scaled = {0};
        km_moments_add(&scaled, &a->moments,
                       clampd(total, KM_MIN_MASS, KM_MAX_MASS) / a->moments.mass);
        mass = km_moments_to_mass(&scaled);
    }
    if (markup->center.x != KM_MARKUP_UNSET)
        mass.center = v3_from(dmat3_apply(binding->stretch, d3_from(markup->center)));
    if (markup->inertia.x != KM_MARKUP_UNSET) {
        mass.moments = markup->inertia;
        mass.axes = dmat3_determinant(binding->stretch) < 0
                        ? quat_mul(km_rotation_of_axes(binding->stretch), markup->inertia_axes)
                        : markup->inertia_axes;
    }
    // Overlapping or self-crossing meshes can add up to no real solid; the body then keeps the mass
    // that its colliders give it.
    const km_status status = km_body_set_mass(a->scene->world, binding->body, &mass, NULL);
    if (status != KM_OK)
        return status == KM_OUT_OF_MEMORY ? KM_NO_MEMORY(a->error, "body: mass") : KM_OK;
    return km_body_set_velocity(a->scene->world, binding->body, def->velocity, a->error);
}

void km_record_explanation(km_scene *scene, km_collider collider,
                           const km_fitted_collider *fitted) {
    scene->explanations.items[handle_index(collider.id)] = (km_explanation){
        collider, fitted->reason, fitted->fit_number, fitted->fit_size, fitted->def.shape->hash};
}

// Records a new body's binding, and the reason for each of its colliders.
static km_status bind_body(const assembly *a, km_body_binding binding) {
    km_scene *scene = a->scene;
    km_collider collider = km_body_get_first_collider(scene->world, binding.body);
    for (uint32_t i = 0; i < a->colliders.count;
         i++, collider = km_collider_get_next(scene->world, collider)) {
        if (!KM_EXTEND(&scene->allocator, scene->explanations, handle_index(collider.id) + 1))
            return KM_NO_MEMORY(a->error, "body");
        km_record_explanation(scene, collider, &a->colliders.items[i]);
    }
    uint32_t index = handle_index(binding.body.id);
    if (!KM_EXTEND(&scene->allocator, scene->body_bindings, index + 1) ||
        !KM_RESERVE(&scene->allocator, scene->dirty_bindings, scene->body_bindings.count))
        return KM_NO_MEMORY(a->error, "body");
    KM_ASSERT(binding.instance < object_instance_count(scene_object(scene, binding.object)));
    binding.listed = scene->body_bindings.items[index].listed;
    scene->body_bindings.items[index] = binding;
    scene_object(scene, binding.object)->bodies[binding.instance] = binding.body;
    scene->body_count++;
    return KM_OK;
}

// Splits an instance's transform into its body's pose and a stretch, and sets up the body's space.
static km_status place_body(assembly *a, uint32_t object, uint32_t instance, km_pose *pose) {
    affine drawn = instance_world_transform(scene_object(a->scene, object), instance);
    pose->position = drawn.translation;
    KM_TRY(km_check_position(pose->position, "its position", a->error));
    if (!km_split_rotation(drawn.linear, &pose->rotation, &a->source.stretch))
        return KM_INVALID(a->error, "its scale or rotation is zero or not a number");
    affine to_world = affine_of_pose(*pose, DMAT3_IDENTITY);
    km_affine_inverse(&to_world, &a->from_world);
    return KM_OK;
}

static km_status create_body(const assembly *a, km_body_def def, km_body *body) {
    km_collider_def *colliders =
        KM_ALLOCATE(&a->scene->allocator, km_collider_def, a->colliders.count);
    if (!colliders)
        return KM_NO_MEMORY(a->error, "colliders");
    for (uint32_t i = 0; i < a->colliders.count; i++)
        colliders[i] = a->colliders.items[i].def;
    def.colliders = colliders;
    def.collider_count = a->colliders.count;
    km_status status = km_body_create(a->scene->world, &def, body, a->error);
    km_free(&a->scene->allocator, colliders);
    return status;
}

static km_status add_given_collider(assembly *a, const km_object_record *object) {
    a->markup = a->body_markup;
    km_shape_retain(a->given_fit->shape);
    return add_collider(a, object, 0, a->given_fit, QUAT_IDENTITY, DVEC3_ZERO);
}

// Keeps a kinematic body from colliding with the dynamic body that carries it, which it would
// otherwise push along without end.
static km_status spare_carrier(const assembly *a, const km_body_binding *binding) {
    const km_body carrier = km_carrier_of(a->scene, binding->object);
    return carrier.id
               ? km_body_set_pair_collides(a->scene->world, binding->body, carrier, false, a->error)
               : KM_OK;
}

// Fits the colliders, and then creates and binds the body. The caller releases the colliders.
static km_status assemble(assembly *a, km_body_binding binding) {
    const km_object_record *object = scene_object(a->scene, binding.object);
    const km_markup *markup = a->body_markup;
    km_body_def def = km_body_def_default();
    KM_TRY(place_body(a, binding.object, binding.instance, &def.pose));
    KM_TRY(a->given_fit ? add_given_collider(a, object)
                        : fit_colliders(a, binding.object, binding.instance));
    binding.stretch = a->source.stretch;
    binding.source = a->source;

    def.type = markup_type(markup);
    def.velocity = markup->velocity;
    if (markup->local_velocity)
        def.velocity = km_velocity_in_world(
            def.velocity, instance_world_transform(object, binding.instance).linear);
    def.mass = markup->mass;
    def.damping = markup->damping;
    def.gravity_scale = markup->gravity_scale;
    def.locks = markup->position_locks * KM_LOCK_X | markup->rotation_locks * KM_LOCK_TURN_X;
    def.bullet = markup->bullet;
    def.user = object->user;
    KM_TRY(create_body(a, def, &binding.body));
    km_status status = set_mass(a, &binding, &def);
    if (status == KM_OK && def.type == KM_KINEMATIC)
        status = spare_carrier(a, &binding);
    if (status == KM_OK)
        status = bind_body(a, binding);
    if (status != KM_OK)
        km_body_destroy(a->scene->world, binding.body, NULL);
    return status;
}

km_status km_make_body(km_scene *scene, uint32_t object, uint32_t instance, const km_markup *markup,
                       km_error *error) {
    assembly a = {.scene = scene, .body_markup = markup, .error = error};
    km_status status = assemble(&a, (km_body_binding){.object = object, .instance = instance});
    km_release_fitted_colliders(&a.colliders, &scene->allocator);
    return status;
}

km_status km_make_body_from_fit(km_scene *scene, uint32_t object, const km_markup *markup,
                                const km_fit *fit, km_error *error) {
    assembly a = {.scene = scene, .body_markup = markup, .given_fit = fit, .error = error};
    km_status status = assemble(&a, (km_body_binding){.object = object});
    km_release_fitted_colliders(&a.colliders, &scene->allocator);
    return status;
}

static double sum_of_axes(dmat3 m) { return d3_length(m.x) + d3_length(m.y) + d3_length(m.z); }

bool km_stretches_agree(dmat3 a, dmat3 b) {
    return sum_of_axes(dmat3_add_scaled(a, b, -1)) <= KM_FIT_UNSCALED_TOLERANCE * sum_of_axes(a);
}

// Changes the body's space so that the meshes are fitted as if their object had another stretch.
static void restretch(assembly *a, dmat3 stretch) {
    affine change;
    if (km_stretches_agree(a->source.stretch, stretch) ||
        !km_affine_inverse(&(affine){a->source.stretch, DVEC3_ZERO}, &change))
        return;
    change.linear = dmat3_mul(stretch, change.linear);
    a->from_world = affine_mul(&change, &a->from_world);
    a->source.stretch = stretch;
}

km_status km_fit_instance(km_scene *scene, uint32_t object, uint32_t instance,
                          const km_markup *markup, km_fit_source *source,
                          km_fitted_colliders *colliders, km_moments *moments, km_error *error) {
    km_pose pose;
    const uint32_t warning_count = km_scene_get_warning_count(scene);
    assembly a = {.scene = scene, .body_markup = markup, .error = error};
    KM_TRY(place_body(&a, object, instance, &pose));
    restretch(&a, source->stretch);
    km_status status = fit_colliders(&a, object, instance);
    km_warnings_truncate(&scene->warnings, warning_count);
    *source = a.source;
    *colliders = a.colliders;
    if (moments)
        *moments = a.moments;
    return status;
}

void km_release_fitted_colliders(km_fitted_colliders *colliders, const km_allocator *allocator) {
    for (uint32_t i = 0; i < colliders->count; i++)
        km_shape_release(colliders->items[i].def.shape);
    km_free(allocator, colliders->items);
    *colliders = (km_fitted_colliders){0};
}

km_status km_set_fitted_mass(km_scene *scene, const km_body_binding *binding,
                             const km_markup *markup, const km_moments *moments, km_error *error) {
    km_body_def def = km_body_def_default();
    KM_TRY(km_body_get_def(scene->world, binding->body, &def, error));
    const assembly a = {.scene = scene, .body_markup = markup, .moments = *moments, .error = error};
    return set_mass(&a, binding, &def);
}

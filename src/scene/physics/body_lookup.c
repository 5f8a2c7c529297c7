// Finds a body from its object or the reverse, and says why a collider has its shape.
#include "scene/physics/body_lookup.h"

#include "scene/fit/explain.h"
#include "scene/graph/objects.h"
#include "scene/graph/playing_pose.h"
#include "scene/ragdoll/anatomy.h"

bool km_belongs_to_ancestor(const km_scene *scene, const km_object_record *object) {
    for (; object->parent != KM_ROOT; object = scene_object(scene, object->parent)) {
        const km_object_record *parent = scene_object(scene, object->parent);
        if (parent->markup.present || parent->markup.part || parent->owns_children)
            return !parent->instances;
    }
    return false;
}

bool km_is_marked_as_body(const km_scene *scene, const km_object_record *object) {
    return object->markup.present ||
           (object->markup.part && !km_belongs_to_ancestor(scene, object));
}

bool km_scene_was_skipped(const km_scene *scene, km_object handle) {
    uint32_t index;
    return km_find_object(scene, handle, &index, NULL) == KM_OK &&
           scene_object(scene, index)->skipped;
}

km_body km_body_of_instance(const km_scene *scene, uint32_t index, uint32_t instance) {
    const km_object_record *object = scene_object(scene, index);
    if (object->bodies)
        return object->bodies[instance];
    while (!(object->own.flags & KM_ATTRIBUTE_BODY) && object->parent != KM_ROOT)
        object = scene_object(scene, object->parent);
    bool owns = object->own.flags & KM_ATTRIBUTE_BODY && object->bodies && !object->instances;
    return owns ? object->bodies[0] : (km_body){0};
}

km_body km_scene_get_body(const km_scene *scene, km_object handle, uint32_t instance) {
    uint32_t index;
    if (km_find_object(scene, handle, &index, NULL) != KM_OK)
        return (km_body){0};
    const km_object_record *object = scene_object(scene, index);
    bool exists = object->bodies && instance < object_instance_count(object) &&
                  km_body_exists(scene->world, object->bodies[instance]);
    return exists ? object->bodies[instance] : (km_body){0};
}

km_object km_scene_get_body_object(const km_scene *scene, km_body body, uint32_t *instance) {
    const km_body_binding *binding = scene ? scene_body_binding(scene, body) : NULL;
    if (instance)
        *instance = binding ? binding->instance : 0;
    return binding ? object_handle(scene, binding->object) : (km_object){0};
}

km_status km_scene_get_body_offset(const km_scene *scene, km_body body, km_matrix *offset,
                                   km_error *error) {
    KM_REQUIRE(scene, "scene", error);
    KM_REQUIRE(offset, "body: the place for the offset", error);
    const km_body_binding *binding = scene_body_binding(scene, body);
    if (!binding)
        return KM_FAIL(error, KM_INVALID_HANDLE, "body: this scene did not make it");
    *offset = matrix_from_affine(&(affine){binding->stretch, DVEC3_ZERO});
    return KM_OK;
}

// NULL unless the body is a ragdoll's limb.
static const km_limb *limb_of_body(const km_scene *scene, km_body body) {
    const km_body_binding *binding = scene_body_binding(scene, body);
    const km_playing_pose *playing = binding ? scene_object(scene, binding->object)->playing : NULL;
    if (!playing || !playing->ragdoll)
        return NULL;
    const km_limb *limb =
        &playing->ragdoll->limbs.items[playing->ragdoll->bones.items[playing->bone].limb];
    return limb->bone == playing->bone ? limb : NULL;
}

km_status km_scene_explain_collider(const km_scene *scene, km_collider collider, char *text,
                                    size_t size, km_error *error) {
    KM_REQUIRE(scene, "scene", error);
    KM_REQUIRE(text && size > 0, "collider: the place for the text", error);
    uint32_t index = handle_index(collider.id);
    km_collider_def def = km_collider_def_default(NULL);
    if (scene->body_count == 0 || !scene_made_collider(scene, collider))
        return KM_FAIL(error, KM_INVALID_HANDLE, "collider: this scene did not make it");
    KM_TRY(km_collider_get_def(scene->world, collider, &def, error));
    const km_reason reason = scene->explanations.items[index].reason;
    const km_limb *limb = limb_of_body(scene, km_collider_get_body(scene->world, collider));
    if (limb)
        km_explain_limb(limb, def.shape, reason.kind == KM_REASON_ASKED, text, size);
    else
        km_explain(reason, def.shape, text, size);
    return KM_OK;
}

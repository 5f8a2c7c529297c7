// Binds each skinned node's object to the objects of its skin's joints.
#include "io/gltf/skins.h"

#include "base/check.h"
#include "io/gltf/fields.h"
#include "io/gltf/optional.h"
#include "kinemesh/skin.h"

typedef struct reader {
    km_gltf *gltf;
    km_scene *scene;
    const km_object *objects;
    // The last skin read, which the next node often shares.
    uint32_t skin;
    KM_ARRAY(km_object) bones;
    KM_ARRAY(km_matrix) inverse_binds; // empty if it has none
    km_error *error;
} reader;

static km_status read_joints(reader *r, const json_t *skin) {
    json_t *joints, *node;
    KM_TRY(km_gltf_list(skin, "joints", &joints, r->error));
    KM_TRY(km_check_range((double)json_array_size(joints), 1, KM_MAX_BONES,
                          "the number of its joints", r->error));
    if (!KM_RESERVE(r->gltf->allocator, r->bones, json_array_size(joints)))
        return KM_NO_MEMORY(r->error, "joints");
    for (size_t i = 0; i < json_array_size(joints); i++) {
        uint64_t index;
        KM_TRY_IN(km_gltf_integer(json_array_get(joints, i), "it", UINT32_MAX, &index, r->error),
                  r->error, "joint %zu", i);
        KM_TRY_IN(km_gltf_item(r->gltf, "nodes", (uint32_t)index, &node, r->error), r->error,
                  "joint %zu", i);
        if (r->objects[index].id == 0)
            return KM_BAD(r->error, "joint %zu, node %u, is not in the scene", i, (uint32_t)index);
        KM_PUSH(r->bones) = r->objects[index];
    }
    return KM_OK;
}

static km_status copy_inverse_binds(reader *r, km_accessor_data matrices) {
    if (matrices.count < r->bones.count)
        return KM_BAD(r->error, "there are %u for %u joints", matrices.count, r->bones.count);
    if (!KM_EXTEND(r->gltf->allocator, r->inverse_binds, r->bones.count))
        return KM_NO_MEMORY(r->error, "matrices");
    for (size_t i = 0; i < 16 * (size_t)r->bones.count; i++)
        r->inverse_binds.items[i / 16].m[i % 16] = matrices.floats[i];
    return KM_OK;
}

static km_status read_inverse_binds(reader *r, uint32_t accessor) {
    km_accessor_data matrices = {0};
    km_status status = km_gltf_read_floats(r->gltf, accessor, 16, &matrices, r->error);
    if (status == KM_OK)
        status = copy_inverse_binds(r, matrices);
    km_free(r->gltf->allocator, matrices.floats);
    return status;
}

static km_status read_skin(reader *r, uint32_t index) {
    json_t *skin;
    uint32_t accessor = KM_NONE;
    r->skin = KM_NONE;
    r->bones.count = r->inverse_binds.count = 0;
    KM_TRY(km_gltf_item(r->gltf, "skins", index, &skin, r->error));
    KM_TRY(read_joints(r, skin));
    KM_TRY(km_gltf_index(skin, "inverseBindMatrices", false, &accessor, r->error));
    if (accessor != KM_NONE)
        KM_TRY_IN(read_inverse_binds(r, accessor), r->error, "inverseBindMatrices");
    r->skin = index;
    return KM_OK;
}

static km_status skin_object(reader *r, const json_t *node, km_object object) {
    uint32_t index = 0;
    KM_TRY(km_gltf_index(node, "skin", true, &index, r->error));
    if (index != r->skin)
        KM_TRY_IN(read_skin(r, index), r->error, "skin %u", index);
    km_skin_def def = km_skin_def_default(r->bones.items, r->bones.count);
    def.inverse_binds = r->inverse_binds.count > 0 ? r->inverse_binds.items : NULL;
    return km_scene_set_skin(r->scene, object, &def, r->error);
}

static bool has_triangles(const km_scene *scene, km_object object) {
    km_object_def def = km_object_def_default();
    km_geometry geometry = km_geometry_default();
    return km_scene_get_object(scene, object, &def, NULL) == KM_OK &&
           km_scene_get_mesh(scene, def.mesh, &geometry, NULL) == KM_OK && geometry.index_count > 0;
}

km_status km_gltf_read_skins(km_gltf *gltf, km_scene *scene, const km_object *objects,
                             km_error *error) {
    km_error cause;
    reader r = {.gltf = gltf, .scene = scene, .objects = objects, .skin = KM_NONE, .error = &cause};
    const json_t *nodes = json_object_get(gltf->root, "nodes");
    km_status status = KM_OK, last = KM_OK;
    for (size_t i = 0; i < json_array_size(nodes) && status == KM_OK && last != KM_LIMIT_PASSED;
         i++) {
        const json_t *node = json_array_get(nodes, i);
        const char *name = json_string_value(json_object_get(node, "name"));
        if (json_object_get(node, "skin") && has_triangles(scene, objects[i]) &&
            (last = skin_object(&r, node, objects[i])) != KM_OK)
            status = km_warn_of_optional(scene, KM_WARNING_INVALID_SKIN, &cause,
                                         "the skin of node %zu \"%.100s\"", i, name ? name : "");
    }
    km_free(gltf->allocator, r.bones.items);
    km_free(gltf->allocator, r.inverse_binds.items);
    return status == KM_OK ? KM_OK : KM_NO_MEMORY(error, "skins");
}

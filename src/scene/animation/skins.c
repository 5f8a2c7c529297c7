// The API for an object's skin, morph weights and own vertices, which its deformer holds.
#include "scene/animation/skins.h"

#include "scene/graph/meshes.h"
#include "scene/graph/object_warnings.h"
#include "scene/graph/objects.h"
#include "scene/graph/posing.h"

static km_status find_drawing_object(const km_scene *scene, km_object handle, uint32_t *index,
                                     km_error *error) {
    KM_TRY(km_find_object(scene, handle, index, error));
    const km_object_record *object = scene_object(scene, *index);
    if (object->mesh == KM_NONE || scene->meshes.items[object->mesh].voxels)
        return KM_INVALID(error, "%s: it has no mesh of triangles", km_label_of(object).text);
    return KM_OK;
}

static km_status name_object(const km_scene *scene, uint32_t index, km_status status,
                             km_error *error) {
    if (status != KM_OK)
        km_add_context(error, "%s", km_label_of(scene_object(scene, index)).text);
    return status;
}

static bool is_in_range(const km_matrix *matrix) {
    for (int i = 0; i < 15; i++)
        if (i % 4 != 3 && !(fabs(matrix->m[i]) <= KM_MAX_POSITION))
            return false;
    return true;
}

static km_status check_skin(const km_scene *scene, const km_object_record *object,
                            const km_skin_def *def, km_error *error) {
    const km_skin_weights *weights = &scene->meshes.items[object->mesh].skin;
    if (object->instances)
        return KM_INVALID(error, "skin: it has instances");
    if (weights->starts.count == 0)
        return KM_INVALID(error, "skin: its mesh has no skin weights");
    KM_TRY(km_check_range(def->bone_count, 1, KM_MAX_BONES, "skin: bone_count", error));
    if (scene->bone_count + maxu(def->bone_count, weights->bone_boxes.count) > KM_SCENE_MAX_BONES)
        return KM_FAIL(error, KM_LIMIT_PASSED, "skin: a scene's limit is %d bones",
                       KM_SCENE_MAX_BONES);
    for (uint32_t i = 0, bone; def->bones && i < def->bone_count; i++)
        KM_TRY_IN(km_find_object(scene, def->bones[i], &bone, error), error, "skin: bones[%u]", i);
    return KM_OK;
}

// Warns of the first fault of each kind.
static void warn_of_faults(km_scene *scene, const km_object_record *object,
                           const km_skin_def *def) {
    const km_skin_weights *weights = &scene->meshes.items[object->mesh].skin;
    const km_label label = km_label_of(object);
    if (weights->first_unweighted != KM_NONE)
        km_warnings_add(&scene->warnings, &scene->allocator, KM_WARNING_INVALID_SKIN,
                        "%s: the skin weights of vertex %u sum to 0, so it follows the first joint",
                        label.text, weights->first_unweighted);
    if (weights->bone_boxes.count > def->bone_count)
        km_warnings_add(
            &scene->warnings, &scene->allocator, KM_WARNING_INVALID_SKIN,
            "%s: joint %u is out of range, since its skin has %u; the first is used instead",
            label.text, weights->bone_boxes.count - 1, def->bone_count);
    for (uint32_t i = 0; def->bones && def->inverse_binds && i < def->bone_count; i++) {
        affine inverse_bind = affine_from_matrix(&def->inverse_binds[i]), bind;
        if (is_in_range(&def->inverse_binds[i]) && km_affine_inverse(&inverse_bind, &bind))
            continue;
        km_warnings_add(
            &scene->warnings, &scene->allocator, KM_WARNING_INVALID_SKIN,
            "%s: its skin's inverse bind matrix for joint %u, \"%.200s\", is singular or "
            "not a number, so that joint's vertices collapse",
            label.text, i, scene_object(scene, handle_index(def->bones[i].id))->name);
        break;
    }
}

static void install_skin(km_scene *scene, km_deformer *deformer, const km_skin_def *def,
                         km_bone *bones, uint32_t matrix_count) {
    km_remove_skin(scene, deformer);
    for (uint32_t i = 0; bones && i < def->bone_count; i++) {
        bones[i] =
            (km_bone){.object = handle_index(def->bones[i].id), .inverse_bind = AFFINE_IDENTITY};
        if (def->inverse_binds)
            bones[i].inverse_bind = is_in_range(&def->inverse_binds[i])
                                        ? affine_from_matrix(&def->inverse_binds[i])
                                        : (affine){.translation = DVEC3_ZERO};
    }
    deformer->bones = bones;
    deformer->bone_count = def->bone_count;
    while (deformer->matrices.count < matrix_count)
        KM_PUSH(deformer->matrices) = bone_matrix_of(&AFFINE_IDENTITY);
    km_link_skin(scene, deformer);
    km_mark_deformer_stale(scene, deformer);
}

static km_status set_skin(km_scene *scene, uint32_t index, const km_skin_def *given,
                          km_error *error) {
    const km_object_record *object = scene_object(scene, index);
    km_skin_def def = km_skin_def_default(NULL, 0);
    KM_TRY(km_read_def(&def, given, "skin", error));
    KM_TRY(check_skin(scene, object, &def, error));

    const uint32_t warning_count = km_scene_get_warning_count(scene),
                   matrix_count = maxu(def.bone_count,
                                       scene->meshes.items[object->mesh].skin.bone_boxes.count);
    warn_of_faults(scene, object, &def);
    km_bone *bones = def.bones ? KM_ALLOCATE(&scene->allocator, km_bone, def.bone_count) : NULL;
    km_deformer *deformer =
        scene->warnings.lost || (def.bones && !bones) ? NULL : km_get_deformer(scene, index);
    if (!deformer || !KM_RESERVE(&scene->allocator, deformer->matrices, matrix_count)) {
        km_free(&scene->allocator, bones);
        km_warnings_truncate(&scene->warnings, warning_count);
        return KM_NO_MEMORY(error, "skin");
    }
    install_skin(scene, deformer, &def, bones, matrix_count);
    return KM_OK;
}

km_status km_scene_set_skin(km_scene *scene, km_object handle, const km_skin_def *def,
                            km_error *error) {
    uint32_t index;
    KM_TRY(find_drawing_object(scene, handle, &index, error));
    if (def)
        return name_object(scene, index, set_skin(scene, index, def, error), error);
    km_deformer *deformer = scene_object(scene, index)->deformer;
    if (deformer) {
        km_remove_skin(scene, deformer);
        km_mark_deformer_stale(scene, deformer);
    }
    return KM_OK;
}

static km_status set_bone_matrices(km_scene *scene, km_deformer *deformer,
                                   const km_matrix *matrices, uint32_t count, km_error *error) {
    if (!deformer || deformer->bone_count == 0 || deformer->bones)
        return KM_INVALID(error, "bone matrices need a skin that has no bone objects");
    if (count != deformer->bone_count)
        return KM_INVALID(error, "there are %u matrices for %u bones", count, deformer->bone_count);
    KM_REQUIRE(matrices, "matrices", error);
    for (uint32_t i = 0; i < count; i++)
        if (!is_in_range(&matrices[i]))
            return KM_INVALID(error, "matrices[%u] has a part that is not a number within ±%g", i,
                              KM_MAX_POSITION);
    for (uint32_t i = 0; i < count; i++) {
        const affine matrix = affine_from_matrix(&matrices[i]);
        deformer->matrices.items[i] = bone_matrix_of(&matrix);
    }
    km_mark_deformer_stale(scene, deformer);
    return KM_OK;
}

km_status km_scene_set_bone_matrices(km_scene *scene, km_object handle, const km_matrix *matrices,
                                     uint32_t count, km_error *error) {
    uint32_t index;
    KM_TRY(find_drawing_object(scene, handle, &index, error));
    return name_object(
        scene, index,
        set_bone_matrices(scene, scene_object(scene, index)->deformer, matrices, count, error),
        error);
}

static km_status set_morph_weights(km_scene *scene, uint32_t index, const float *weights,
                                   uint32_t count, km_error *error) {
    const uint32_t target_count = object_morph_count(scene, scene_object(scene, index));
    if (count > target_count)
        return KM_INVALID(error, "there are %u weights for %u morph targets", count, target_count);
    if (count == 0)
        return KM_OK;
    KM_REQUIRE(weights, "weights", error);
    for (uint32_t i = 0; i < count; i++)
        KM_TRY(km_check_range(weights[i], -KM_MAX_COEFFICIENT, KM_MAX_COEFFICIENT, "a morph weight",
                              error));
    km_deformer *deformer = km_get_deformer(scene, index);
    if (!deformer)
        return KM_NO_MEMORY(error, "morph weights");
    memcpy(deformer->morph_weights.items, weights, count * sizeof(float));
    km_mark_deformer_stale(scene, deformer);
    return KM_OK;
}

km_status km_scene_set_morph_weights(km_scene *scene, km_object handle, const float *weights,
                                     uint32_t count, km_error *error) {
    uint32_t index;
    KM_TRY(find_drawing_object(scene, handle, &index, error));
    return name_object(scene, index, set_morph_weights(scene, index, weights, count, error), error);
}

uint32_t km_scene_get_morph_weights(const km_scene *scene, km_object handle, float *weights,
                                    uint32_t room) {
    uint32_t index;
    if (km_find_object(scene, handle, &index, NULL) != KM_OK)
        return 0;
    const km_object_record *object = scene_object(scene, index);
    const uint32_t count = object_morph_count(scene, object);
    for (uint32_t i = 0; weights && i < minu(count, room); i++)
        weights[i] = object->deformer
                         ? object->deformer->morph_weights.items[i]
                         : scene->meshes.items[object->mesh].morph_targets.items[i].weight;
    return count;
}

// `given` is scratch space, which the caller frees.
static km_status set_vertices(km_scene *scene, uint32_t index, const km_geometry *vertices,
                              km_soup *given, km_error *error) {
    const km_mesh_record *mesh = &scene->meshes.items[scene_object(scene, index)->mesh];
    KM_TRY(km_soup_add_vertices(given, &scene->allocator, vertices, error));
    if (given->vertices.count != mesh->given_vertex_count)
        return KM_INVALID(error, "there are %u vertices for a mesh of %u", given->vertices.count,
                          mesh->given_vertex_count);
    km_deformer *deformer = km_get_deformer(scene, index);
    if (!deformer)
        return KM_NO_MEMORY(error, "vertices");
    given->vertices.count = mesh->soup.vertices.count;
    for (uint32_t i = 0; i < given->vertices.count; i++)
        given->vertices.items[i] = given->vertices.items[given_vertex(mesh, i)];
    KM_SWAP(given->vertices, deformer->own_vertices);
    km_mark_deformer_stale(scene, deformer);
    return KM_OK;
}

km_status km_scene_set_vertices(km_scene *scene, km_object handle, const km_geometry *vertices,
                                km_error *error) {
    uint32_t index;
    km_soup given = {0};
    KM_TRY(find_drawing_object(scene, handle, &index, error));
    const km_status status = set_vertices(scene, index, vertices, &given, error);
    km_soup_free(&given, &scene->allocator);
    return name_object(scene, index, status, error);
}

bool km_scene_is_deformed(const km_scene *scene, km_object handle) {
    uint32_t index;
    return km_find_object(scene, handle, &index, NULL) == KM_OK &&
           scene_object(scene, index)->deformer;
}

km_status km_scene_get_posed_mesh(const km_scene *scene, km_object handle, km_geometry *given,
                                  km_error *error) {
    uint32_t index;
    KM_TRY(find_drawing_object(scene, handle, &index, error));
    const km_soup *soup = km_posed_soup(scene, scene_object(scene, index));
    if (!soup)
        return name_object(scene, index, KM_NO_MEMORY(error, "posing"), error);
    km_geometry geometry = km_soup_geometry(soup);
    return km_write_def(&geometry, given, "geometry", error);
}

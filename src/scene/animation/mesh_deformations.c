// Reads a mesh's skin weights and morph targets, keeping only what is not zero.
#include "kinemesh/skin.h"
#include "scene/graph/meshes.h"

static km_status find_undrawn_mesh(km_scene *scene, km_mesh handle, uint32_t vertex_count,
                                   km_mesh_record **mesh, km_error *error) {
    uint32_t index;
    KM_TRY(km_find_mesh(scene, handle, &index, error));
    *mesh = &scene->meshes.items[index];
    if ((*mesh)->user_count > 0)
        return KM_INVALID(error, "mesh: an object draws it already");
    if ((*mesh)->voxels)
        return KM_INVALID(error, "mesh: it is a block map");
    if (vertex_count != (*mesh)->given_vertex_count)
        return KM_INVALID(error, "mesh: vertex_count is %u, but its parts have %u", vertex_count,
                          (*mesh)->given_vertex_count);
    return KM_OK;
}

static bool counts(float weight) { return weight > 0 && weight <= KM_MAX_QUANTITY; }

// Appends one vertex's influences. One that has none follows the first bone.
static void add_influences(km_skin_weights *skin, const uint16_t *bones, const float *weights,
                           uint32_t count, uint32_t given_vertex) {
    float sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += counts(weights[i]) ? weights[i] : 0;
    for (uint32_t i = 0; i < count; i++)
        if (counts(weights[i]))
            KM_PUSH(skin->influences) = (km_influence){bones[i], weights[i] / sum};
    if (sum == 0) {
        KM_PUSH(skin->influences) = (km_influence){0, 1};
        skin->first_unweighted = minu(skin->first_unweighted, given_vertex);
    }
    KM_PUSH(skin->starts) = skin->influences.count;
}

static bool box_bones(km_skin_weights *skin, const km_soup *soup, const km_allocator *allocator) {
    uint32_t bone_count = 0;
    for (uint32_t i = 0; i < skin->influences.count; i++)
        bone_count = maxu(bone_count, skin->influences.items[i].bone + 1);
    if (!KM_RESERVE(allocator, skin->bone_boxes, bone_count))
        return false;
    while (skin->bone_boxes.count < bone_count)
        KM_PUSH(skin->bone_boxes) = AABB_EMPTY;
    for (uint32_t vertex = 0; vertex < soup->vertices.count; vertex++)
        for (uint32_t i = skin->starts.items[vertex]; i < skin->starts.items[vertex + 1]; i++) {
            aabb *box = &skin->bone_boxes.items[skin->influences.items[i].bone];
            if (vertex_is_in_range(soup->vertices.items[vertex]))
                *box = aabb_include(*box, soup->vertices.items[vertex]);
        }
    return true;
}

static bool read_skin_weights(km_skin_weights *skin, const km_mesh_record *mesh,
                              const uint16_t *bones, const float *weights, uint32_t influences,
                              const km_allocator *allocator) {
    if (!KM_RESERVE(allocator, skin->starts, mesh->soup.vertices.count + 1))
        return false;
    KM_PUSH(skin->starts) = 0;
    for (uint32_t vertex = 0; vertex < mesh->soup.vertices.count; vertex++) {
        const size_t given = given_vertex(mesh, vertex);
        if (!KM_RESERVE_MORE(allocator, skin->influences, influences))
            return false;
        add_influences(skin, bones + given * influences, weights + given * influences, influences,
                       (uint32_t)given);
    }
    return box_bones(skin, &mesh->soup, allocator);
}

km_status km_scene_set_skin_weights(km_scene *scene, km_mesh handle, const uint16_t *bones,
                                    const float *weights, uint32_t influences,
                                    uint32_t vertex_count, km_error *error) {
    km_mesh_record *mesh;
    KM_TRY(find_undrawn_mesh(scene, handle, vertex_count, &mesh, error));
    KM_REQUIRE(bones, "mesh: bones", error);
    KM_REQUIRE(weights, "mesh: weights", error);
    KM_TRY(km_check_range(influences, 1, KM_MAX_VERTEX_INFLUENCES, "mesh: influences", error));
    km_skin_weights skin = {.first_unweighted = KM_NONE};
    const bool enough =
        read_skin_weights(&skin, mesh, bones, weights, influences, &scene->allocator);
    if (enough)
        KM_SWAP(skin, mesh->skin);
    km_free_skin_weights(&skin, &scene->allocator);
    return enough ? KM_OK : KM_NO_MEMORY(error, "mesh: skin weights");
}

static bool is_zero(vec3 v) { return v.x == 0 && v.y == 0 && v.z == 0; }

km_status km_scene_add_morph_target(km_scene *scene, km_mesh handle, const km_vec3 *offsets,
                                    uint32_t vertex_count, float weight, km_error *error) {
    km_mesh_record *mesh;
    KM_TRY(find_undrawn_mesh(scene, handle, vertex_count, &mesh, error));
    KM_TRY(km_check_range(weight, -KM_MAX_COEFFICIENT, KM_MAX_COEFFICIENT, "mesh: a morph weight",
                          error));
    if (mesh->morph_targets.count == KM_MAX_MORPH_TARGETS)
        return KM_FAIL(error, KM_LIMIT_PASSED, "mesh: the limit is %d morph targets",
                       KM_MAX_MORPH_TARGETS);
    km_morph_target target = {.weight = weight};
    uint32_t count = 0;
    for (uint32_t i = 0; offsets && i < mesh->soup.vertices.count; i++) {
        const vec3 offset = offsets[given_vertex(mesh, i)];
        if (!vertex_is_in_range(offset))
            return KM_INVALID(error,
                              "mesh: the offset of vertex %u is not a number, or is too long",
                              given_vertex(mesh, i));
        count += !is_zero(offset);
        target.reach = v3_max(target.reach, v3_abs(offset));
    }
    if (!KM_RESERVE_MORE(&scene->allocator, mesh->morph_targets, 1) ||
        !(target.offsets = KM_ALLOCATE(&scene->allocator, km_morph_offset, count)))
        return KM_NO_MEMORY(error, "mesh: morph target");
    for (uint32_t i = 0; offsets && target.count < count; i++)
        if (!is_zero(offsets[given_vertex(mesh, i)]))
            target.offsets[target.count++] = (km_morph_offset){i, offsets[given_vertex(mesh, i)]};
    KM_PUSH(mesh->morph_targets) = target;
    return KM_OK;
}

// Sharing triangle trees. Twins are linked in a ring, and all of a ring have the same lender. A
// tree is its lender's, or else is freed by the last twin to let go of it.
#include "scene/graph/tree_sharing.h"

#include "base/tuning.h"
#include "geometry/bvh/triangle_tree.h"
#include "scene/graph/meshes.h"
#include "scene/graph/tree_cache.h"

static km_mesh_record *mesh_at(km_mesh_place place) {
    return &place.scene->meshes.items[place.index];
}

// The next of a ring, which for a mesh with no twin is itself.
static km_mesh_place next_place(km_mesh_place place) {
    return mesh_at(place)->twin.scene ? mesh_at(place)->twin : place;
}

static const km_mesh_record *next_twin(const km_mesh_record *mesh) {
    return mesh->twin.scene ? mesh_at(mesh->twin) : mesh;
}

km_triangle_tree *km_find_shared_tree(const km_mesh_record *mesh) {
    if (mesh->lender)
        return mesh->lender->mesh.tree;
    for (const km_mesh_record *twin = next_twin(mesh); twin != mesh; twin = next_twin(twin))
        if (twin->tree)
            return twin->tree;
    return NULL;
}

bool km_tree_has_other_holder(const km_mesh_record *mesh, const km_triangle_tree *tree) {
    for (const km_mesh_record *twin = next_twin(mesh); twin != mesh; twin = next_twin(twin))
        if (twin->tree == tree)
            return true;
    return mesh->lender != NULL;
}

static void lend_to_ring(km_mesh_place first, km_shape *lender) {
    km_mesh_place place = first;
    do {
        km_drop_mesh_tree(place.scene, mesh_at(place));
        km_shape *old = mesh_at(place)->lender;
        mesh_at(place)->lender = km_shape_retain(lender);
        km_shape_release(old);
        place = next_place(place);
    } while (mesh_at(place) != mesh_at(first));
}

static bool coincide(vec3 a, vec3 b, float tolerance) {
    return v3_largest(v3_abs(v3_sub(a, b))) <= tolerance;
}

static uint32_t count_triangles_with_area(const km_soup *soup) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < soup->triangles.count; i++) {
        vec3 corners[3];
        soup_corners(soup, i, corners);
        count += !coincide(triangle_area_vector(corners), VEC3_ZERO, 0);
    }
    return count;
}

// Whether welding has left each of the soup's triangles in the tree, as it was.
static bool has_same_triangles(const km_triangle_tree *tree, const km_soup *soup, float tolerance) {
    for (uint32_t leaf = 0; leaf < tree->cluster_count; leaf++) {
        const km_cluster *cluster = tree_cluster(tree, tree->leaves[leaf]);
        for (uint32_t i = 0; i < cluster->count; i++) {
            const km_tree_triangle triangle = cluster_triangle(cluster, i);
            vec3 corners[3];
            if (triangle.source >= soup->triangles.count)
                return false;
            soup_corners(soup, triangle.source, corners);
            for (int k = 0; k < 3; k++)
                if (!coincide(corners[k], triangle.corners[k], tolerance))
                    return false;
        }
    }
    return tree->triangle_count == count_triangles_with_area(soup);
}

void km_offer_collider_tree(km_scene *scene, uint32_t index, km_shape *shape) {
    km_mesh_record *mesh = &scene->meshes.items[index];
    if (shape->kind != KM_SHAPE_MESH || shape->mesh.scale != 1 || mesh->lender ||
        mesh->last_offered == shape->hash)
        return;
    mesh->last_offered = shape->hash;
    if (has_same_triangles(shape->mesh.tree, &mesh->soup, KM_SHARED_TREE_TOLERANCE * mesh->radius))
        lend_to_ring((km_mesh_place){scene, index}, shape);
}

void km_stop_sharing_tree(km_scene *scene, uint32_t index) {
    km_mesh_record *mesh = &scene->meshes.items[index];
    KM_ASSERT(!mesh->tree);
    km_mesh_place before = {scene, index};
    while (mesh_at(next_place(before)) != mesh)
        before = next_place(before);
    km_mesh_record *previous = mesh_at(before);
    previous->twin = next_twin(mesh) == previous ? (km_mesh_place){0} : mesh->twin;
    mesh->twin = (km_mesh_place){0};
    km_shape_release(mesh->lender);
    mesh->lender = NULL;
}

static bool soups_are_equal(const km_soup *a, const km_soup *b) {
    return a->vertices.count == b->vertices.count && a->triangles.count == b->triangles.count &&
           (a->triangles.count == 0 ||
            (memcmp(a->vertices.items, b->vertices.items, a->vertices.count * sizeof(vec3)) == 0 &&
             memcmp(a->triangles.items, b->triangles.items,
                    a->triangles.count * sizeof(km_triangle_indices)) == 0));
}

static bool are_twins(const km_mesh_record *a, const km_mesh_record *b) {
    const km_mesh_record *twin = next_twin(a);
    while (twin != a && twin != b)
        twin = next_twin(twin);
    return twin == b;
}

km_status km_scene_share_tree(km_scene *scene, km_mesh mesh, km_scene *other, km_mesh other_mesh,
                              km_error *error) {
    km_mesh_place a = {scene, 0}, b = {other, 0};
    KM_TRY(km_find_mesh(scene, mesh, &a.index, error));
    KM_TRY(km_find_mesh(other, other_mesh, &b.index, error));
    if (scene == other || memcmp(&scene->allocator, &other->allocator, sizeof(km_allocator)) != 0)
        return KM_INVALID(error,
                          "mesh: the other must be in another scene, with the same allocator");
    if (!soups_are_equal(&mesh_at(a)->soup, &mesh_at(b)->soup))
        return KM_INVALID(error, "mesh: the other has different triangles");
    if (are_twins(mesh_at(a), mesh_at(b)))
        return KM_OK;
    if (mesh_at(a)->lender)
        KM_SWAP(a, b);
    lend_to_ring(a, mesh_at(b)->lender);
    const km_mesh_place after_a = next_place(a);
    mesh_at(a)->twin = next_place(b);
    mesh_at(b)->twin = after_a;
    return KM_OK;
}

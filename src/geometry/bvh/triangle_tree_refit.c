// Refits a triangle BVH from the bottom up. Its shape stays, which suits a skin: triangles that are
// neighbours in one pose are neighbours in all.
#include "geometry/bvh/triangle_tree_refit.h"

#include "base/hot.h"
#include "geometry/bvh/triangle_tree_build.h"
#include "geometry/bvh/triangle_tree_validate.h"

#define NO_BOX ((km_quad_aabb){quad_splat(FLT_MAX), quad_splat(-FLT_MAX)})

KM_INLINE km_quad_aabb box_union(km_quad_aabb a, km_quad_aabb b) {
    return (km_quad_aabb){quad_min(a.min, b.min), quad_max(a.max, b.max)};
}

static km_quad_aabb refit_cluster(km_cluster *cluster, const km_soup *soup) {
    vec3 *vertices = (vec3 *)cluster_vertices(cluster);
    const uint32_t *sources = cluster_sources(cluster), leaf_count = leaves_for(cluster->count);
    km_item_range leaves[KM_NODE_WIDTH];
    km_quad_aabb whole = NO_BOX;
    for (uint32_t leaf = 0, i = 0; leaf < leaf_count; leaf++) {
        km_quad_aabb box = NO_BOX;
        for (const uint32_t end = minu(i + KM_LEAF_SIZE, cluster->count); i < end; i++) {
            const uint32_t *indices = soup->triangles.items[sources[i]].index;
            KM_UNROLL
            for (int k = 0; k < 3; k++) {
                const vec3 corner = soup->vertices.items[indices[k]];
                vertices[cluster->corners[i][k]] = corner;
                box = box_union(box, (km_quad_aabb){quad_of(corner), quad_of(corner)});
            }
        }
        leaves[leaf].box = box;
        whole = box_union(whole, box);
    }
    cluster->boxes = km_quantize_boxes(quad_aabb_to_aabb(whole), leaves, leaf_count);
    return whole;
}

static km_quad_aabb refit_node(km_triangle_tree *tree, uint32_t index, const km_soup *soup) {
    km_triangle_node *node = &tree->nodes[index];
    km_item_range children[KM_NODE_WIDTH];
    km_quad_aabb whole = NO_BOX;
    uint32_t count = 0;
    for (; node->boxes.used >> count & 1; count++) {
        const uint32_t child = node->child[count];
        children[count].box = tree_is_leaf(child)
                                  ? refit_cluster((km_cluster *)tree_cluster(tree, child), soup)
                                  : refit_node(tree, child, soup);
        whole = box_union(whole, children[count].box);
    }
    node->boxes = km_quantize_boxes(quad_aabb_to_aabb(whole), children, count);
    return whole;
}

void km_triangle_tree_refit(km_triangle_tree *tree, const km_soup *soup) {
    if (tree->triangle_count > 0)
        tree->bounds = quad_aabb_to_aabb(refit_node(tree, 0, soup));
    KM_VALIDATE(km_validate_triangle_tree(tree, soup));
}

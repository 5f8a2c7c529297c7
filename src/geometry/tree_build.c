#include "geometry/tree.h"

enum {
    MAX_BINS = 16,
    // Below this depth ranges are simply halved, which bounds the depth whatever the input.
    MAX_BINNED_DEPTH = 24
};

typedef struct extent {
    quad min, max;
} extent;

typedef struct range {
    extent box;
    uint32_t first, count;
} range;

typedef struct bin {
    extent box;
    uint32_t count;
} bin;

// Maps twice an item's centre to a bin on each axis.
typedef struct binning {
    quad origin, scale;
    int count;
} binning;

typedef struct split {
    float cost;
    int axis, first_right_bin;
} split;

typedef struct builder {
    km_tree_node *nodes;
    km_tree_item *items;
    uint32_t node_count, leaf_size;
} builder;

static extent extent_empty(void) { return (extent){quad_splat(FLT_MAX), quad_splat(-FLT_MAX)}; }

static extent extent_of(const km_tree_item *item) {
    return (extent){quad_load(item), quad_load((const char *)item + sizeof(quad))};
}

static extent extent_union(extent a, extent b) {
    return (extent){quad_min(a.min, b.min), quad_max(a.max, b.max)};
}

static aabb extent_box(extent e) {
    float min[4], max[4];
    quad_store(min, e.min);
    quad_store(max, e.max);
    return (aabb){{min[0], min[1], min[2]}, {max[0], max[1], max[2]}};
}

static float extent_area(extent e) {
    float size[4];
    quad_store(size, quad_sub(e.max, e.min));
    return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
}

static range range_of(const km_tree_item *items, uint32_t first, uint32_t count) {
    extent box = extent_empty();
    for (uint32_t i = first; i < first + count; i++)
        box = extent_union(box, extent_of(&items[i]));
    return (range){box, first, count};
}

static binning choose_binning(const km_tree_item *items, uint32_t count) {
    extent centers = extent_empty();
    for (uint32_t i = 0; i < count; i++) {
        extent box = extent_of(&items[i]);
        quad center = quad_add(box.min, box.max);
        centers = extent_union(centers, (extent){center, center});
    }
    int bins = (int)minu(4 + count / 16, MAX_BINS);
    float span = (float)bins * 0.999f;
    quad size = quad_max(quad_sub(centers.max, centers.min), quad_splat(1e-20f));
    return (binning){centers.min, quad_div(quad_set(span, span, span, 0), size), bins};
}

KM_INLINE void find_bins(const binning *grid, extent box, int32_t bins[4]) {
    quad_truncate(bins, quad_mul(quad_sub(quad_add(box.min, box.max), grid->origin), grid->scale));
}

// A leaf costs the same however full it is.
static float cost_of(const builder *b, bin side) {
    uint32_t leaves = b->leaf_size == 1 ? side.count : (side.count + 3) / 4;
    return extent_area(side.box) * (float)leaves;
}

static bin bin_union(bin a, bin b) { return (bin){extent_union(a.box, b.box), a.count + b.count}; }

static void sweep_axis(const builder *b, const bin *bins, int bin_count, int axis, split *best) {
    bin right[MAX_BINS];
    right[bin_count - 1] = bins[bin_count - 1];
    for (int i = bin_count - 2; i > 0; i--)
        right[i] = bin_union(right[i + 1], bins[i]);

    bin left = bins[0];
    for (int i = 1; i < bin_count && right[i].count > 0; i++) {
        float cost = cost_of(b, left) + cost_of(b, right[i]);
        if (cost < best->cost)
            *best = (split){cost, axis, i};
        left = bin_union(left, bins[i]);
    }
}

// False if all the centres coincide.
static bool split_by_area(const builder *b, range whole, range halves[2]) {
    km_tree_item *items = b->items + whole.first;
    binning grid = choose_binning(items, whole.count);
    bin bins[3][MAX_BINS];
    for (int i = 0; i < grid.count; i++)
        bins[0][i] = bins[1][i] = bins[2][i] = (bin){extent_empty(), 0};
    for (uint32_t i = 0; i < whole.count; i++) {
        bin one = {extent_of(&items[i]), 1};
        int32_t at[4];
        find_bins(&grid, one.box, at);
        for (int axis = 0; axis < 3; axis++)
            bins[axis][at[axis]] = bin_union(bins[axis][at[axis]], one);
    }

    split best = {FLT_MAX, -1, 0};
    for (int axis = 0; axis < 3; axis++)
        sweep_axis(b, bins[axis], grid.count, axis, &best);
    if (best.axis < 0)
        return false;

    // Swapping every item costs less than a branch that is wrong half the time.
    uint32_t left_count = 0;
    for (uint32_t i = 0; i < whole.count; i++) {
        km_tree_item item = items[i];
        int32_t at[4];
        find_bins(&grid, extent_of(&item), at);
        items[i] = items[left_count];
        items[left_count] = item;
        left_count += at[best.axis] < best.first_right_bin;
    }
    halves[0] = (range){extent_empty(), whole.first, left_count};
    halves[1] = (range){extent_empty(), whole.first + left_count, whole.count - left_count};
    for (int i = 0; i < grid.count; i++) {
        range *half = &halves[i >= best.first_right_bin];
        half->box = extent_union(half->box, bins[best.axis][i].box);
    }
    return true;
}

static void split_range(const builder *b, range whole, int depth, range halves[2]) {
    if (whole.count > 2 && depth < MAX_BINNED_DEPTH && split_by_area(b, whole, halves))
        return;
    uint32_t half = whole.count / 2;
    halves[0] = range_of(b->items, whole.first, half);
    halves[1] = range_of(b->items, whole.first + half, whole.count - half);
}

// The part that gains most from being split, or -1 when all fit in leaves.
static int part_to_split(const builder *b, const range *parts, int count) {
    int best = -1;
    float most = -1;
    for (int i = 0; i < count; i++) {
        float cost = (extent_area(parts[i].box) + 1e-20f) * (float)parts[i].count;
        if (parts[i].count > b->leaf_size && cost > most) {
            best = i;
            most = cost;
        }
    }
    return best;
}

static uint32_t build_node(builder *b, range whole, uint32_t parent, int depth) {
    range parts[4] = {whole};
    int count = 1;
    for (; count < 4; count++) {
        int chosen = part_to_split(b, parts, count);
        if (chosen < 0)
            break;
        range halves[2];
        split_range(b, parts[chosen], depth, halves);
        parts[chosen] = halves[0];
        parts[count] = halves[1];
    }

    uint32_t index = b->node_count++;
    km_tree_node *node = &b->nodes[index];
    km_tree_clear_node(node, parent);
    for (; node->count < (uint32_t)count; node->count++) {
        range part = parts[node->count];
        tree_set_box(node, node->count, extent_box(part.box));
        node->child[node->count] = part.count <= b->leaf_size
                                       ? tree_leaf(part.first, part.count)
                                       : build_node(b, part, index, depth + 1);
    }
    return index;
}

void km_tree_clear_node(km_tree_node *node, uint32_t parent) {
    *node = (km_tree_node){.child = {KM_NONE, KM_NONE, KM_NONE, KM_NONE}, .parent = parent};
    for (uint32_t slot = 0; slot < 4; slot++)
        tree_set_box(node, slot, (aabb){v3_splat(INFINITY), v3_splat(-INFINITY)});
}

uint32_t km_tree_build(km_tree_node *nodes, km_tree_item *items, uint32_t count,
                       uint32_t leaf_size) {
    builder b = {nodes, items, 0, leaf_size};
    if (count > 0)
        build_node(&b, range_of(items, 0, count), KM_NONE, 0);
    return b.node_count;
}

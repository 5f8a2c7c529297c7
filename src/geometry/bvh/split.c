// Binned SAH splits (Wald 2007) on a sample of the items, and median splits for a cluster's leaves.
#include "geometry/bvh/split.h"

#include "base/hot.h"
#include "base/tuning.h"

typedef struct bin {
    km_quad_aabb box;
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

static km_quad_aabb quad_aabb_empty(void) {
    return (km_quad_aabb){quad_splat(FLT_MAX), quad_splat(-FLT_MAX)};
}

static km_quad_aabb item_box(const km_tree_item *item) {
    return (km_quad_aabb){quad_load(item), quad_load((const char *)item + sizeof(quad))};
}

static km_quad_aabb quad_aabb_union(km_quad_aabb a, km_quad_aabb b) {
    return (km_quad_aabb){quad_min(a.min, b.min), quad_max(a.max, b.max)};
}

static float quad_aabb_area(km_quad_aabb e) {
    float size[4];
    quad_store(size, quad_sub(e.max, e.min));
    return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
}

km_item_range km_item_range_of(const km_tree_item *items, uint32_t first, uint32_t count) {
    km_quad_aabb box = quad_aabb_empty();
    for (uint32_t i = first; i < first + count; i++)
        box = quad_aabb_union(box, item_box(&items[i]));
    return (km_item_range){box, first, count};
}

static binning choose_binning(const km_tree_item *items, uint32_t count, uint32_t stride) {
    km_quad_aabb centers = quad_aabb_empty();
    for (uint32_t i = 0; i < count; i += stride) {
        km_quad_aabb box = item_box(&items[i]);
        quad center = quad_add(box.min, box.max);
        centers = quad_aabb_union(centers, (km_quad_aabb){center, center});
    }
    int bins = (int)minu(KM_SAH_MIN_BINS + count / KM_SAH_ITEMS_PER_BIN, KM_SAH_MAX_BINS);
    float span = (float)bins * 0.999f; // keeps the furthest centre inside the last bin
    quad size = quad_max(quad_sub(centers.max, centers.min), quad_splat(1e-20f));
    return (binning){centers.min, quad_div(quad_set(span, span, span, 0), size), bins};
}

KM_INLINE quad bin_coordinates(const binning *grid, km_quad_aabb box) {
    return quad_mul(quad_sub(quad_add(box.min, box.max), grid->origin), grid->scale);
}

// The cost of one side of a split: its area times its leaves, since a leaf costs the same however
// full it is.
static float sah_cost(bin side, int leaf_bits) {
    return quad_aabb_area(side.box) * (float)((side.count + (1u << leaf_bits) - 1) >> leaf_bits);
}

static bin bin_union(bin a, bin b) {
    return (bin){quad_aabb_union(a.box, b.box), a.count + b.count};
}

// Tries a split between each two bins of an axis, and updates `best`.
static void sweep_axis(const bin *bins, int bin_count, int axis, int leaf_bits, split *best) {
    bin right[KM_SAH_MAX_BINS];
    right[bin_count - 1] = bins[bin_count - 1];
    for (int i = bin_count - 2; i > 0; i--)
        right[i] = bin_union(right[i + 1], bins[i]);

    bin left = bins[0];
    for (int i = 1; i < bin_count && right[i].count > 0; i++) {
        float cost = sah_cost(left, leaf_bits) + sah_cost(right[i], leaf_bits);
        if (cost < best->cost)
            *best = (split){cost, axis, i};
        left = bin_union(left, bins[i]);
    }
}

// Partitions a range at its cheapest split. False if the sampled items' centres all coincide.
static bool split_by_sah(km_tree_item *all, km_item_range whole, int leaf_bits,
                         km_item_range halves[2]) {
    km_tree_item *items = all + whole.first;
    const uint32_t stride = (uint32_t)sqrtf((float)whole.count / KM_SAH_SAMPLE_SIZE) | 1;
    binning grid = choose_binning(items, whole.count, stride);
    bin bins[3][KM_SAH_MAX_BINS];
    for (int i = 0; i < grid.count; i++)
        bins[0][i] = bins[1][i] = bins[2][i] = (bin){quad_aabb_empty(), 0};
    for (uint32_t i = 0; i < whole.count; i += stride) {
        bin item_bin = {item_box(&items[i]), stride};
        int32_t at[4];
        quad_truncate(at, bin_coordinates(&grid, item_bin.box));
        for (int axis = 0; axis < 3; axis++)
            bins[axis][at[axis]] = bin_union(bins[axis][at[axis]], item_bin);
    }

    split best = {FLT_MAX, -1, 0};
    for (int axis = 0; axis < 3; axis++)
        sweep_axis(bins[axis], grid.count, axis, leaf_bits, &best);
    if (best.axis < 0)
        return false;

    // Swapping every item costs less than a branch that is wrong half the time.
    uint32_t left_count = 0;
    for (uint32_t i = 0; i < whole.count; i++) {
        km_tree_item item = items[i];
        quad coordinates = bin_coordinates(&grid, item_box(&item));
        items[i] = items[left_count];
        items[left_count] = item;
        left_count += quad_bits(quad_less(coordinates, quad_splat((float)best.first_right_bin))) >>
                          best.axis &
                      1;
    }
    if (stride > 1) {
        halves[0] = km_item_range_of(all, whole.first, left_count);
        halves[1] = km_item_range_of(all, whole.first + left_count, whole.count - left_count);
        return true;
    }
    halves[0] = (km_item_range){quad_aabb_empty(), whole.first, left_count};
    halves[1] =
        (km_item_range){quad_aabb_empty(), whole.first + left_count, whole.count - left_count};
    for (int i = 0; i < grid.count; i++) {
        km_item_range *half = &halves[i >= best.first_right_bin];
        half->box = quad_aabb_union(half->box, bins[best.axis][i].box);
    }
    return true;
}

void km_split_range(km_tree_item *items, km_item_range whole, uint32_t leaf_size, int depth,
                    km_item_range halves[2]) {
    KM_ASSERT(whole.count >= 2);
    if (whole.count > 2 && depth < KM_SAH_MAX_DEPTH &&
        split_by_sah(items, whole, first_lane(leaf_size), halves))
        return;
    uint32_t half = whole.count / 2;
    halves[0] = km_item_range_of(items, whole.first, half);
    halves[1] = km_item_range_of(items, whole.first + half, whole.count - half);
}

// Sorts at most KM_CLUSTER_SIZE items along an axis. It ranks them by counting, which has no branch
// to mispredict.
static void sort_by_center(km_tree_item *items, uint32_t count, int axis, aabb box) {
    km_tree_item old[KM_CLUSTER_SIZE];
    int32_t keys[KM_CLUSTER_SIZE];
    float low = 2 * v3_at(box.min, axis),
          scale = 0x1p19f / maxf(v3_at(aabb_size(box), axis), 1e-20f);
    for (uint32_t i = 0; i < KM_CLUSTER_SIZE; i++)
        keys[i] = INT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        old[i] = items[i];
        float center = v3_at(old[i].min, axis) + v3_at(old[i].max, axis);
        keys[i] = (int32_t)((center - low) * scale) * KM_CLUSTER_SIZE + (int32_t)i;
    }
    for (uint32_t i = 0; i < count; i++) {
        int32_t rank = 0;
        for (uint32_t other = 0; other < KM_CLUSTER_SIZE; other++)
            rank += keys[other] < keys[i];
        items[rank] = old[i];
    }
}

void km_split_into_leaves(km_tree_item *items, km_item_range whole, km_item_range *leaves) {
    KM_ASSERT(whole.count <= KM_CLUSTER_SIZE);
    if (whole.count <= KM_LEAF_SIZE) {
        leaves[0] = whole;
        return;
    }
    aabb box = quad_aabb_to_aabb(whole.box);
    sort_by_center(items + whole.first, whole.count, v3_largest_axis(aabb_size(box)), box);
    uint32_t left_leaves = leaves_for(whole.count) / 2, left = left_leaves * KM_LEAF_SIZE;
    km_split_into_leaves(items, km_item_range_of(items, whole.first, left), leaves);
    km_split_into_leaves(items, km_item_range_of(items, whole.first + left, whole.count - left),
                         leaves + left_leaves);
}

int km_range_to_split(const km_item_range *ranges, int count, uint32_t leaf_size,
                      uint32_t max_count) {
    int best = -1;
    float highest = -1;
    for (int i = 0; i < count; i++) {
        float cost = (quad_aabb_area(ranges[i].box) + 1e-20f) * (float)ranges[i].count;
        if (ranges[i].count > leaf_size && ranges[i].count <= max_count && cost > highest) {
            best = i;
            highest = cost;
        }
    }
    return best;
}

// Builds a triangle BVH a slice at a time. Large nodes wait on a stack between their splits, and
// small ones are built whole.
#include "geometry/bvh/triangle_tree_job.h"

#include "base/tuning.h"
#include "geometry/bvh/subtree_builder.h"
#include "geometry/bvh/triangle_tree_validate.h"

// A node of a subtree that a job has begun: it is being split, or its children are being built.
typedef struct open_partition {
    km_partition partition;
    uint32_t node;
    int next_slot; // -1 while it is being split
} open_partition;

struct km_tree_job {
    km_soup soup; // a copy of the caller's, whose arrays it borrows
    km_subtree_builder root;
    uint32_t listed, item_count; // the triangles looked at, and those of them that are usable
    km_subtrees subtrees;
    int built, copied; // how many subtrees are
    KM_ARRAY(open_partition) stack;
    km_triangle_tree *tree;
    km_subtree_start at;
    bool failed;
};

km_tree_job *km_tree_job_create(const km_soup *soup, const km_allocator *allocator) {
    km_tree_job *job = KM_NEW(allocator, km_tree_job);
    if (!job)
        return NULL;
    job->soup = *soup;
    job->root = (km_subtree_builder){&job->soup, allocator,
                                     KM_ALLOCATE(allocator, km_tree_item, soup->triangles.count),
                                     .for_refitting = false};
    job->subtrees = km_subtrees_over(&job->root, 0);
    job->at = KM_FIRST_SUBTREE;
    job->failed = !job->root.items;
    return job;
}

void km_tree_job_destroy(km_tree_job *job) {
    if (!job)
        return;
    const km_allocator *allocator = job->root.allocator;
    km_free_subtrees(&job->subtrees);
    km_free(allocator, job->root.items);
    km_free(allocator, job->stack.items);
    km_free(allocator, job->tree);
    km_free(allocator, job);
}

// Each of these does one piece of a job, and returns its cost in passes over an item.

static uint32_t list_some(km_tree_job *job) {
    const uint32_t total = job->soup.triangles.count, first = job->listed;
    job->listed = minu(first + KM_TREE_JOB_PIECE, total);
    job->item_count = km_list_usable_triangles(&job->root, first, job->listed, job->item_count);
    if (job->listed < total)
        return KM_TREE_JOB_PIECE;
    job->subtrees = km_subtrees_over(&job->root, job->item_count);
    return total;
}

static uint32_t push_node(km_tree_job *job, uint32_t node, km_item_range range, int depth) {
    job->failed |= !KM_RESERVE_MORE(job->root.allocator, job->stack, 1);
    if (!job->failed)
        KM_PUSH(job->stack) = (open_partition){km_partition_of(range, depth), node, -1};
    return 0;
}

static uint32_t begin_subtree(km_tree_job *job) {
    const km_item_range range = job->subtrees.root.parts[job->built];
    if (range.count > KM_TREE_JOB_PIECE) {
        job->failed = !km_reserve_subtree(&job->subtrees.builders[job->built], range);
        return push_node(job, 0, range, 1);
    }
    km_build_subtrees(&job->subtrees, (uint32_t)job->built, (uint32_t)job->built + 1);
    job->built++;
    return range.count * KM_TREE_JOB_PASSES;
}

static uint32_t continue_subtree(km_tree_job *job) {
    km_subtree_builder *b = &job->subtrees.builders[job->built];
    open_partition *top = &job->stack.items[job->stack.count - 1];
    const km_partition *p = &top->partition;
    if (top->next_slot < 0) {
        const uint32_t split = km_split_next_part(b, &top->partition);
        if (split == 0) {
            job->failed = !km_open_tree_node(b, top->node, p);
            top->next_slot = 0;
        }
        return split;
    }
    if (top->next_slot == p->count) {
        job->built += --job->stack.count == 0;
        return 0;
    }
    const int slot = top->next_slot++;
    if (p->parts[slot].count > KM_TREE_JOB_PIECE)
        return push_node(job, b->nodes.items[top->node].child[slot], p->parts[slot], p->depth + 1);
    job->failed = !km_build_tree_child(b, top->node, p, slot);
    return p->parts[slot].count * KM_TREE_JOB_PASSES;
}

static uint32_t pack_some(km_tree_job *job) {
    if (!job->tree) {
        km_free(job->root.allocator, job->root.items);
        job->root.items = NULL;
        job->tree = km_allocate_tree(&job->subtrees, job->root.allocator);
        job->failed = !job->tree;
        return 0;
    }
    job->at = km_copy_subtree(job->tree, &job->subtrees, job->copied, job->at);
    return job->subtrees.root.parts[job->copied++].count;
}

static uint32_t do_piece(km_tree_job *job) {
    if (job->listed < job->soup.triangles.count)
        return list_some(job);
    if (job->stack.count > 0)
        return continue_subtree(job);
    const uint32_t split =
        job->built == 0 ? km_split_next_part(&job->root, &job->subtrees.root) : 0;
    if (split > 0)
        return split;
    return job->built < job->subtrees.root.count ? begin_subtree(job) : pack_some(job);
}

bool km_tree_job_continue(km_tree_job *job, int64_t *work, km_triangle_tree **tree) {
    *tree = NULL;
    while (!job->failed && !(job->tree && job->copied == job->subtrees.root.count)) {
        if (*work <= 0)
            return false;
        *work -= do_piece(job) / KM_TREE_JOB_PASSES;
    }
    if (!job->failed) {
        KM_VALIDATE(km_validate_triangle_tree(job->tree, &job->soup));
        *tree = job->tree;
        job->tree = NULL;
    }
    return true;
}

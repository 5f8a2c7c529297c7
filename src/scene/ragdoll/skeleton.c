// Chooses a ragdoll's limbs by the area of skin that each bone carries.
//
// Area tells a finger from a forearm where a count of vertices does not, since faces and hands have
// the finest triangles. Bones are taken from the tips inwards, and one that carries too little is
// merged into its parent.
#include "scene/ragdoll/skeleton.h"

#include "base/sort.h"
#include "base/tuning.h"
#include "scene/graph/object_warnings.h"
#include "scene/graph/posing.h"

static km_skeleton_bone *bone_of_object(const km_skeleton *s, uint32_t object) {
    const uint64_t *found = km_table_find(&s->bone_of_object, object);
    return found ? &s->bones.items[*found] : NULL;
}

km_skeleton_bone *km_influencing_bone(const km_skeleton *s, const km_deformer *skin,
                                      km_influence influence) {
    const uint32_t object =
        skin->bones[influence.bone < skin->bone_count ? influence.bone : 0].object;
    return object == KM_NONE ? NULL : bone_of_object(s, object);
}

// Lists the skins, down to any other ragdoll, and a key for each of their bones that sorts parents
// first. False if there is no memory.
static bool find_skins(km_skeleton *s, uint32_t top, km_keys *keys) {
    const km_scene *scene = s->scene;
    bool descend;
    for (uint32_t at = top; at != KM_NONE; at = km_next_object(scene, at, top, descend)) {
        const km_deformer *skin = scene_object(scene, at)->deformer;
        descend = at == top || !scene_object(scene, at)->markup.ragdoll;
        if (!descend || !skin || !skin->bones)
            continue;
        if (!KM_RESERVE_MORE(&scene->allocator, s->skins, 1) ||
            !KM_RESERVE_MORE(&scene->allocator, *keys, skin->bone_count))
            return false;
        KM_PUSH(s->skins) = at;
        for (const km_bone *bone = skin->bones; bone < skin->bones + skin->bone_count; bone++)
            if (bone->object != KM_NONE)
                KM_PUSH(*keys) = key_of(scene_object(scene, bone->object)->depth, bone->object);
    }
    return true;
}

static void add_bone(km_skeleton *s, uint32_t object) {
    const km_skeleton_bone *parent = NULL;
    for (uint32_t at = scene_object(s->scene, object)->parent; at != KM_ROOT && !parent;
         at = scene_object(s->scene, at)->parent)
        parent = bone_of_object(s, at);
    km_table_set(&s->bone_of_object, object, s->bones.count);
    KM_PUSH(s->bones) =
        (km_skeleton_bone){.object = object,
                           .parent = parent ? (uint32_t)(parent - s->bones.items) : KM_NONE,
                           .heaviest_child = KM_NONE,
                           .limb = KM_NONE};
}

static bool find_bones(km_skeleton *s, uint32_t top) {
    const km_allocator *allocator = &s->scene->allocator;
    km_keys keys = {0};
    const bool enough = find_skins(s, top, &keys) && KM_RESERVE(allocator, s->bones, keys.count) &&
                        km_table_reserve(&s->bone_of_object, allocator, keys.count);
    km_sort_keys(keys.items, keys.count);
    for (uint32_t i = 0; enough && i < keys.count; i++)
        if (i == 0 || keys.items[i] != keys.items[i - 1])
            add_bone(s, key_low(keys.items[i]));
    km_free(allocator, keys.items);
    return enough;
}

// Shares a third of each triangle's area among the bones of each of its corners.
static bool weigh_skin(km_skeleton *s, const km_object_record *object) {
    const km_deformer *skin = object->deformer;
    const km_skin_weights *weights = &deformer_mesh(s->scene, skin)->skin;
    const km_soup *soup = km_posed_soup(s->scene, object);
    for (uint32_t i = 0; i < skin->bone_count; i++) {
        km_skeleton_bone *bone = km_influencing_bone(s, skin, (km_influence){i, 1});
        if (bone && !bone->bound)
            bone->bound = &skin->bones[i];
    }
    for (uint32_t triangle = 0; soup && triangle < soup->triangles.count; triangle++) {
        vec3 corners[3];
        soup_corners(soup, triangle, corners);
        const double area =
            d3_length(d3_cross(
                dmat3_apply(object->world.linear, d3_from(v3_sub(corners[1], corners[0]))),
                dmat3_apply(object->world.linear, d3_from(v3_sub(corners[2], corners[0]))))) /
            2;
        for (int k = 0; k < 3 && area < KM_MAX_QUANTITY; k++) {
            const uint32_t *starts =
                &weights->starts.items[soup->triangles.items[triangle].index[k]];
            for (uint32_t i = starts[0]; i < starts[1]; i++) {
                km_skeleton_bone *bone = km_influencing_bone(s, skin, weights->influences.items[i]);
                if (bone)
                    bone->area += area / 3 * weights->influences.items[i].weight;
            }
        }
    }
    return soup != NULL;
}

// A bone's own markup keeps it or, with no collider, merges it.
static bool deserves_limb(const km_skeleton *s, const km_skeleton_bone *bone, double least_area) {
    const km_object_record *object = scene_object(s->scene, bone->object);
    quat rotation;
    dmat3 stretch;
    if (object->instances || !km_split_rotation(object->world.linear, &rotation, &stretch))
        return false;
    if (object->markup.present && !object->markup.ragdoll)
        return bone->carried > 0 && object->markup.collider != KM_MARKUP_NONE;
    return bone->carried >= least_area;
}

// Skin that is above every limb would be left behind. So a top bone that carries a little becomes
// a limb, in place of the first one on the heaviest way down.
static void promote(km_skeleton *s, km_skeleton_bone *top) {
    top->is_limb = true;
    for (uint32_t at = top->heaviest_child; at != KM_NONE; at = s->bones.items[at].heaviest_child) {
        km_skeleton_bone *bone = &s->bones.items[at];
        if (bone->is_limb && !scene_object(s->scene, bone->object)->markup.present) {
            bone->is_limb = false;
            top->carried += bone->carried;
            return;
        }
    }
}

static void merge_small_bones(km_skeleton *s, double total_area) {
    for (uint32_t i = s->bones.count; i-- > 0;) {
        km_skeleton_bone *bone = &s->bones.items[i];
        bone->carried += bone->area;
        bone->below += bone->area;
        bone->is_limb = deserves_limb(s, bone, KM_LIMB_MIN_SHARE * total_area);
        if (bone->parent == KM_NONE)
            continue;
        km_skeleton_bone *parent = &s->bones.items[bone->parent];
        parent->carried += bone->is_limb ? 0 : bone->carried;
        parent->below += bone->below;
        if (parent->heaviest_child == KM_NONE ||
            bone->below >= s->bones.items[parent->heaviest_child].below)
            parent->heaviest_child = i;
    }
    // The descent passes the bones that only carry others, such as one on the floor.
    for (uint32_t i = 0; i < s->bones.count; i++)
        for (km_skeleton_bone *bone = &s->bones.items[i];
             s->bones.items[i].parent == KM_NONE && !bone->is_limb && bone->carried > 0;
             bone = &s->bones.items[bone->heaviest_child]) {
            const km_skeleton_bone *child =
                bone->heaviest_child == KM_NONE ? NULL : &s->bones.items[bone->heaviest_child];
            if (child && bone->area == 0 && !child->is_limb && child->carried >= bone->carried)
                continue;
            if (deserves_limb(s, bone, 0))
                promote(s, bone);
            break;
        }
}

static bool has_limb_above(const km_skeleton *s, const km_skeleton_bone *bone) {
    while (bone->parent != KM_NONE) {
        bone = &s->bones.items[bone->parent];
        if (bone->is_limb)
            return true;
    }
    return false;
}

// The top limb that has the most under it. Any other top limb is jointed to it.
static km_skeleton_bone *find_root(const km_skeleton *s) {
    km_skeleton_bone *root = NULL;
    for (km_skeleton_bone *bone = s->bones.items; bone < s->bones.items + s->bones.count; bone++)
        if (bone->is_limb && (!root || bone->below > root->below) && !has_limb_above(s, bone))
            root = bone;
    return root;
}

// Adds a bone to the ragdoll, if it is a limb or is under one.
static void list_bone(km_skeleton *s, km_skeleton_bone *bone, double total_area,
                      km_ragdoll *ragdoll) {
    const uint32_t above = bone->parent == KM_NONE ? KM_NONE : s->bones.items[bone->parent].limb;
    bone->limb = bone->is_limb ? ragdoll->limbs.count : above;
    if (bone->limb == KM_NONE)
        return;
    const km_object_record *object = scene_object(s->scene, bone->object);
    if (bone->is_limb) {
        km_limb_plan *plan = &KM_PUSH(s->limbs);
        *plan = (km_limb_plan){.bone = bone, .pose.position = object->world.translation};
        km_split_rotation(object->world.linear, &plan->pose.rotation, &plan->stretch);
        const uint32_t fallback = ragdoll->limbs.count == 0 ? KM_NONE : 0;
        KM_PUSH(ragdoll->limbs) = (km_limb){.bone = ragdoll->bones.count,
                                            .parent = above == KM_NONE ? fallback : above,
                                            .is_top = above == KM_NONE,
                                            .share = (float)(bone->carried / total_area),
                                            .strength = 1};
    } else {
        ragdoll->limbs.items[above].merged_count++;
    }
    KM_PUSH(ragdoll->bones) =
        (km_ragdoll_bone){object_handle(s->scene, bone->object), bone->limb, AFFINE_IDENTITY};
}

static km_status list_bones(km_skeleton *s, double total_area, km_ragdoll *ragdoll,
                            km_error *error) {
    const km_allocator *allocator = &s->scene->allocator;
    uint32_t limb_count = 0;
    for (uint32_t i = 0; i < s->bones.count; i++) {
        const km_object_record *object = scene_object(s->scene, s->bones.items[i].object);
        limb_count += s->bones.items[i].is_limb;
        if (s->bones.items[i].is_limb && object->bodies)
            return KM_INVALID(error, "its bone, %s, has a body already", km_label_of(object).text);
    }
    if (limb_count > KM_MAX_LIMBS)
        return KM_INVALID(error, "its ragdoll would pass the limit of %d limbs", KM_MAX_LIMBS);
    km_skeleton_bone *root = find_root(s);
    if (!root)
        return KM_INVALID(error, "the scale or rotation of its bones is zero or not a number");
    if (!KM_RESERVE(allocator, ragdoll->bones, s->bones.count) ||
        !KM_RESERVE(allocator, ragdoll->limbs, limb_count) ||
        !KM_RESERVE(allocator, s->limbs, limb_count))
        return KM_NO_MEMORY(error, "ragdoll");
    list_bone(s, root, total_area, ragdoll);
    for (km_skeleton_bone *bone = s->bones.items; bone < s->bones.items + s->bones.count; bone++)
        if (bone != root)
            list_bone(s, bone, total_area, ragdoll);
    return KM_OK;
}

km_status km_choose_limbs(km_skeleton *s, uint32_t top, km_ragdoll *ragdoll, km_error *error) {
    bool enough = find_bones(s, top);
    for (uint32_t i = 0; enough && i < s->skins.count; i++)
        enough = weigh_skin(s, scene_object(s->scene, s->skins.items[i]));
    if (!enough)
        return KM_NO_MEMORY(error, "ragdoll");
    double total_area = 0;
    for (uint32_t i = 0; i < s->bones.count; i++)
        total_area += s->bones.items[i].area;
    if (!(total_area > 0))
        return KM_INVALID(
            error, "physics.ragdoll needs a skin with triangles at or under it, and there is none");
    merge_small_bones(s, total_area);
    return list_bones(s, total_area, ragdoll, error);
}

void km_free_skeleton(km_skeleton *s) {
    for (uint32_t i = 0; i < s->limbs.count; i++)
        km_free(&s->scene->allocator, s->limbs.items[i].points.items);
    void *blocks[] = {s->skins.items, s->bones.items, s->bone_of_object.items, s->limbs.items};
    for (size_t i = 0; i < KM_COUNT_OF(blocks); i++)
        km_free(&s->scene->allocator, blocks[i]);
}

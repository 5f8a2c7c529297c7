// Arms, legs and wings come in pairs, and spines, necks and tails do not. In a paired chain the
// elbow or knee is between the two longest bones that follow each other. It bends on the way that
// it is bent in the bind pose, as riggers leave it for their solvers.
#include "scene/ragdoll/anatomy.h"

#include "base/text.h"
#include "base/tuning.h"
#include "scene/graph/playing_pose.h"

typedef struct anatomy {
    const km_skeleton *skeleton;
    km_limb *limbs;
    uint32_t count;
    struct {
        uint32_t child_count;
        uint32_t next; // its heaviest child limb, or KM_NONE
        float length;  // metres along its axis
        float reach;   // the sum of those, from it down its chain
        bool is_paired;
    } links[KM_MAX_LIMBS];
} anatomy;

static const km_limb_plan *plan_of(const anatomy *a, uint32_t limb) {
    return &a->skeleton->limbs.items[limb];
}

static const affine *world_of(const anatomy *a, const km_skeleton_bone *bone) {
    return &scene_object(a->skeleton->scene, bone->object)->world;
}

static vec3 origin_in_limb(const anatomy *a, const km_skeleton_bone *bone, uint32_t limb) {
    return v3_from(pose_to_local(&plan_of(a, limb)->pose, world_of(a, bone)->translation));
}

// A limb points at the bone that it leads on to, or if it branches or ends, through its own middle.
static void find_axis(anatomy *a, uint32_t limb) {
    const km_limb_plan *plan = plan_of(a, limb);
    const uint32_t next = a->links[limb].next;
    vec3 tip = v3_scale(plan->center, 2);
    if (a->links[limb].child_count <= 1 && plan->bone->heaviest_child != KM_NONE) {
        const vec3 origin =
            origin_in_limb(a,
                           next == KM_NONE ? &a->skeleton->bones.items[plan->bone->heaviest_child]
                                           : plan_of(a, next)->bone,
                           limb);
        tip = v3_length(origin) > KM_LIMB_MIN_AXIS_FRACTION * v3_length(tip) ? origin : tip;
    }
    a->limbs[limb].axis = v3_normalize_or(tip, v3(0, 1, 0));
    a->links[limb].length = v3_length(tip);
    a->links[limb].reach = a->links[limb].length + (next == KM_NONE ? 0 : a->links[next].reach);
}

// The bind pose counts only if it has the limb where it is, as it does not with made-up matrices.
static void find_rest(const anatomy *a, uint32_t limb) {
    const km_limb_plan *own = plan_of(a, limb), *parent = plan_of(a, a->limbs[limb].parent);
    quat rotation = own->pose.rotation, bound;
    affine bind;
    if (own->bone->bound->deformer == parent->bone->bound->deformer &&
        km_affine_inverse(&own->bone->bound->inverse_bind, &bind)) {
        affine rest = affine_mul(world_of(a, parent->bone), &parent->bone->bound->inverse_bind);
        rest = affine_mul(&rest, &bind);
        if (d3_length(d3_sub(rest.translation, own->pose.position)) <
                KM_BIND_POSE_TOLERANCE *
                    (a->links[limb].length +
                     d3_length(d3_sub(parent->pose.position, own->pose.position))) &&
            km_rotation_under(rest.linear, own->stretch, &bound))
            rotation = bound;
    }
    a->limbs[limb].rest = quat_mul(quat_inverse(parent->pose.rotation), rotation);
}

static bool are_alike(double x, double y) {
    return fabs(x - y) <= KM_TWIN_LIMB_TOLERANCE * maxd(x, y);
}

static bool has_twin(const anatomy *a, uint32_t limb) {
    for (uint32_t other = 1; other < a->count; other++)
        if (other != limb && a->limbs[other].parent == a->limbs[limb].parent &&
            are_alike(plan_of(a, other)->bone->below, plan_of(a, limb)->bone->below) &&
            are_alike(a->links[other].reach, a->links[limb].reach))
            return true;
    return false;
}

// A direction of the mesh's own space, in a limb's space.
static vec3 from_bind_space(const anatomy *a, uint32_t limb, dvec3 direction) {
    const km_limb_plan *plan = plan_of(a, limb);
    return v3_from(d3_normalize(dmat3_apply(
        plan->stretch, dmat3_apply(plan->bone->bound->inverse_bind.linear, direction))));
}

// Whether a paired chain points down in the bind pose, and ends at the bottom of the mesh.
static bool is_leg(const anatomy *a, uint32_t first) {
    const aabb mesh =
        deformer_mesh(a->skeleton->scene, plan_of(a, first)->bone->bound->deformer)->bounds;
    float lowest = FLT_MAX, downness = 0;
    for (uint32_t limb = first; limb != KM_NONE; limb = a->links[limb].next) {
        const km_limb_plan *plan = plan_of(a, limb);
        const affine to_limb =
            affine_mul(&(affine){plan->stretch, DVEC3_ZERO}, &plan->bone->bound->inverse_bind);
        affine to_mesh;
        if (!km_affine_inverse(&to_limb, &to_mesh))
            return false;
        for (uint32_t i = 0; i < plan->points.count; i++)
            lowest = minf(lowest, (float)affine_apply(&to_mesh, d3_from(plan->points.items[i])).y);
        downness += a->links[limb].length *
                    v3_dot(a->limbs[limb].axis, from_bind_space(a, limb, d3(0, -1, 0)));
    }
    return downness > a->links[first].reach / 2 &&
           lowest < mesh.min.y + KM_FOOT_HEIGHT_FRACTION * aabb_size(mesh).y;
}

// glTF has a model stand on -Y and face +Z, so a straight knee bends to -Z and an elbow to +Z.
static void make_hinge(const anatomy *a, uint32_t index, bool in_leg, bool stands) {
    km_limb *limb = &a->limbs[index];
    const vec3 before = quat_unrotate(limb->rest, a->limbs[limb->parent].axis),
               bend = v3_cross(before, limb->axis);
    const vec3 facing = v3_cross(limb->axis, from_bind_space(a, index, d3(0, 0, in_leg ? -1 : 1)));
    if (v3_length(bend) > KM_MIN_REST_BEND_SINE) {
        limb->role = KM_ROLE_BENT_HINGE;
        limb->bend_axis = v3_normalize_or(bend, VEC3_ZERO);
        limb->rest_bend = v3_length(km_rotation_vector_of(
            quat_normalize((quat){bend.x, bend.y, bend.z, 1 + v3_dot(before, limb->axis)})));
    } else if (stands && v3_length(facing) > 0.5f) {
        limb->role = KM_ROLE_FACING_HINGE;
        limb->bend_axis = v3_normalize_or(facing, VEC3_ZERO);
    } else {
        limb->role = KM_ROLE_LOOSE_MIDDLE;
    }
}

static void assign_paired_chain(const anatomy *a, uint32_t first, bool stands) {
    uint32_t upper = first;
    float longest = 0;
    for (uint32_t limb = first; a->links[limb].next != KM_NONE; limb = a->links[limb].next) {
        const float shorter = minf(a->links[limb].length, a->links[a->links[limb].next].length);
        upper = shorter > KM_LATER_HINGE_HANDICAP * longest ? limb : upper;
        longest = maxf(longest, shorter);
    }
    const bool in_leg = is_leg(a, first);
    for (uint32_t limb = first; limb != upper; limb = a->links[limb].next)
        a->limbs[limb].role = KM_ROLE_TRUNK;
    a->limbs[upper].role = in_leg ? KM_ROLE_HIP : KM_ROLE_SHOULDER;
    if (a->links[upper].next != KM_NONE)
        make_hinge(a, a->links[upper].next, in_leg, stands);
}

static void link_limbs(anatomy *a) {
    for (uint32_t limb = 0; limb < a->count; limb++)
        a->links[limb].next = KM_NONE;
    for (uint32_t limb = a->count; limb-- > 0;) {
        find_axis(a, limb);
        if (limb == 0)
            break;
        uint32_t *next = &a->links[a->limbs[limb].parent].next;
        a->links[a->limbs[limb].parent].child_count++;
        if (*next == KM_NONE || plan_of(a, limb)->bone->below >= plan_of(a, *next)->bone->below)
            *next = limb;
    }
}

void km_assign_roles(const km_skeleton *skeleton, km_ragdoll *ragdoll) {
    anatomy a = {
        .skeleton = skeleton, .limbs = ragdoll->limbs.items, .count = ragdoll->limbs.count};
    bool starts_pair[KM_MAX_LIMBS] = {false}, stands = false;
    link_limbs(&a);
    for (uint32_t limb = 1; limb < a.count; limb++) {
        const bool in_pair = a.links[a.limbs[limb].parent].is_paired;
        find_rest(&a, limb);
        starts_pair[limb] = !in_pair && has_twin(&a, limb);
        a.links[limb].is_paired = in_pair || starts_pair[limb];
        a.limbs[limb].role =
            a.links[limb].is_paired ? KM_ROLE_WRIST_OR_ANKLE : KM_ROLE_NECK_OR_TAIL;
        stands = stands || (starts_pair[limb] && is_leg(&a, limb));
    }
    for (uint32_t limb = 1; limb < a.count; limb++) {
        if (!starts_pair[limb])
            continue;
        assign_paired_chain(&a, limb, stands);
        for (uint32_t above = a.limbs[limb].parent; above != 0; above = a.limbs[above].parent)
            a.limbs[above].role = KM_ROLE_TRUNK;
    }
}

static const struct {
    float swing, twist; // degrees
    const char *reason;
} roles[] = {
    [KM_ROLE_ROOT] = {0, 0, "It is the root"},
    [KM_ROLE_TRUNK] = {25, 20, "It leads to paired limbs, as a spine or collar does"},
    [KM_ROLE_NECK_OR_TAIL] = {40, 30, "It has no twin, as a neck or tail has none"},
    [KM_ROLE_SHOULDER] = {95, 50, "It starts one of a pair, as a shoulder does"},
    [KM_ROLE_HIP] = {70, 25, "It starts one of a pair that reach the ground, as a hip does"},
    [KM_ROLE_BENT_HINGE] =
        {0, 0, "It is an elbow or knee, hinged the way that it is bent in the bind pose"},
    [KM_ROLE_FACING_HINGE] = {0, 0,
                              "It is a straight elbow or knee, hinged for a model that faces +Z"},
    [KM_ROLE_LOOSE_MIDDLE] = {70, 15,
                              "It is an elbow or knee, but nothing says which way it bends"},
    [KM_ROLE_WRIST_OR_ANKLE] = {35, 15, "It is past an elbow or knee, as a wrist or ankle is"}};

km_cone_limits km_limits_of_role(km_limb_role role) {
    const float degree = (float)KM_PI / 180;
    return (km_cone_limits){roles[role].swing * degree, roles[role].twist * degree};
}

void km_explain_limb(const km_limb *limb, const km_shape *shape, bool shape_was_asked, char *text,
                     size_t size) {
    char merged[48] = "", limits[48] = "";
    if (limb->merged_count > 0)
        km_format(merged, sizeof(merged), ", with %u smaller merged in", limb->merged_count);
    if (roles[limb->role].swing > 0)
        km_format(limits, sizeof(limits), ", so it swings %g° and twists %g°",
                  roles[limb->role].swing, roles[limb->role].twist);
    km_format(text, size, "The bone carries %.2g%% of the skin%s. %s %s%s. %s%s.",
              100.0 * limb->share, merged, shape_was_asked ? "The markup asks for a" : "A",
              km_shape_kind_name(shape->kind), shape_was_asked ? "" : " fits that closest",
              roles[limb->role].reason, limits);
}

// Shares a skin's posed vertices among its limbs, and encloses each limb's in a primitive.
#include "scene/ragdoll/limb_shapes.h"

#include "base/tuning.h"
#include "scene/graph/meshes.h"
#include "scene/graph/posing.h"

// One skinned object, as it is posed.
typedef struct posed_skin {
    km_skeleton *skeleton;
    const km_object_record *object;
    const km_skin_weights *weights;
    const km_soup *soup;
    bool failed; // for want of memory
} posed_skin;

static uint32_t limb_of(const posed_skin *skin, uint32_t influence) {
    const km_skeleton_bone *bone = km_influencing_bone(skin->skeleton, skin->object->deformer,
                                                       skin->weights->influences.items[influence]);
    return bone ? bone->limb : KM_NONE;
}

// The limb with the most weight on a vertex, or KM_NONE.
static uint32_t owner_of(const posed_skin *skin, uint32_t vertex) {
    const uint32_t first = skin->weights->starts.items[vertex],
                   count = skin->weights->starts.items[vertex + 1] - first;
    uint32_t limbs[KM_MAX_VERTEX_INFLUENCES], owner = KM_NONE;
    float most = 0;
    for (uint32_t i = 0; i < count; i++) {
        float sum = 0;
        limbs[i] = limb_of(skin, first + i);
        for (uint32_t k = 0; k <= i; k++)
            sum += limbs[k] == limbs[i] ? skin->weights->influences.items[first + k].weight : 0;
        owner = sum > most ? limbs[i] : owner;
        most = maxf(most, sum);
    }
    return owner;
}

static void add_point(posed_skin *skin, uint32_t limb, vec3 point) {
    if (limb == KM_NONE || !vertex_is_in_range(point))
        return;
    km_limb_plan *plan = &skin->skeleton->limbs.items[limb];
    skin->failed |= !KM_RESERVE_MORE(&skin->skeleton->scene->allocator, plan->points, 1);
    if (!skin->failed)
        KM_PUSH(plan->points) =
            v3_from(pose_to_local(&plan->pose, affine_apply(&skin->object->world, d3_from(point))));
}

// Two limbs meet at the middle of an edge between them, which matters on a coarse mesh.
static void add_borders(posed_skin *skin, const uint32_t *owners) {
    const vec3 *vertices = skin->soup->vertices.items;
    for (uint32_t triangle = 0; triangle < skin->soup->triangles.count; triangle++)
        for (int k = 0; k < 3; k++) {
            const uint32_t *indices = skin->soup->triangles.items[triangle].index,
                           from = indices[k], to = indices[(k + 1) % 3];
            if (owners[from] == owners[to])
                continue;
            add_point(skin, owners[from], v3_lerp(vertices[from], vertices[to], 0.5f));
            add_point(skin, owners[to], v3_lerp(vertices[from], vertices[to], 0.5f));
        }
}

static void add_owned_vertices(posed_skin *skin) {
    const km_allocator *allocator = &skin->skeleton->scene->allocator;
    uint32_t *owners = KM_ALLOCATE(allocator, uint32_t, skin->soup->vertices.count);
    skin->failed |= !owners;
    for (uint32_t vertex = 0; owners && vertex < skin->soup->vertices.count; vertex++)
        add_point(skin, owners[vertex] = owner_of(skin, vertex),
                  skin->soup->vertices.items[vertex]);
    if (owners)
        add_borders(skin, owners);
    km_free(allocator, owners);
}

// Gives the limbs that own no vertex all those that they have any weight on.
static void add_shared_vertices(posed_skin *skin, const bool is_bare[KM_MAX_LIMBS]) {
    for (uint32_t vertex = 0; vertex < skin->soup->vertices.count; vertex++)
        for (uint32_t i = skin->weights->starts.items[vertex];
             i < skin->weights->starts.items[vertex + 1]; i++)
            if (limb_of(skin, i) != KM_NONE && is_bare[limb_of(skin, i)])
                add_point(skin, limb_of(skin, i), skin->soup->vertices.items[vertex]);
}

static posed_skin skin_at(km_skeleton *skeleton, uint32_t index) {
    const km_object_record *object = scene_object(skeleton->scene, skeleton->skins.items[index]);
    const km_soup *soup = km_posed_soup(skeleton->scene, object);
    KM_ASSERT(soup); // choosing the limbs has posed it
    return (posed_skin){skeleton, object, &deformer_mesh(skeleton->scene, object->deformer)->skin,
                        soup, false};
}

bool km_share_out_skin(km_skeleton *skeleton) {
    bool is_bare[KM_MAX_LIMBS] = {false}, any_is_bare = false, failed = false;
    for (uint32_t i = 0; i < skeleton->skins.count; i++) {
        posed_skin skin = skin_at(skeleton, i);
        add_owned_vertices(&skin);
        failed |= skin.failed;
    }
    for (uint32_t i = 0; i < skeleton->limbs.count; i++)
        any_is_bare |= is_bare[i] = skeleton->limbs.items[i].points.count == 0;
    for (uint32_t i = 0; i < skeleton->skins.count && any_is_bare; i++) {
        posed_skin skin = skin_at(skeleton, i);
        add_shared_vertices(&skin, is_bare);
        failed |= skin.failed;
    }
    for (km_limb_plan *limb = skeleton->limbs.items;
         limb < skeleton->limbs.items + skeleton->limbs.count; limb++)
        limb->center = limb->points.count > 0
                           ? aabb_center(aabb_of_points(limb->points.items, limb->points.count))
                           : VEC3_ZERO;
    return !failed;
}

// Replaces the fit's shape with a primitive round the points, if that is smaller by its handicap.
static km_status try_primitive(const km_limb_plan *limb, const km_shape *hull, km_shape_kind kind,
                               const km_allocator *allocator, km_fit *fit, km_error *error) {
    const km_primitive primitive =
        km_enclose(kind, hull, (km_points){limb->points.items, limb->points.count}, false);
    km_shape *shape;
    KM_TRY(km_primitive_shape(&primitive, allocator, &shape, error));
    if (!fit->shape || shape->moments.mass * KM_LIMB_SHAPE_HANDICAP < fit->shape->moments.mass) {
        km_shape *const worse = fit->shape;
        fit->shape = shape;
        shape = worse;
        fit->offset = primitive.center;
        fit->rotation = km_quat_from_dmat3(primitive.axes);
    }
    km_shape_release(shape);
    return KM_OK;
}

km_status km_fit_limb(const km_limb_plan *limb, uint32_t collider, const km_allocator *allocator,
                      km_fit *fit, km_error *error) {
    static const km_shape_kind kinds[] = {KM_SHAPE_CAPSULE, KM_SHAPE_SPHERE, KM_SHAPE_BOX};
    km_geometry points = km_geometry_default();
    points.positions = limb->points.items;
    points.vertex_count = limb->points.count;
    km_shape *hull;
    KM_TRY(km_shape_create_hull(allocator, &points, &hull, error));
    *fit = (km_fit){.rotation = QUAT_IDENTITY, .moments = hull->moments};
    km_status status = KM_OK;
    if (collider == KM_SHAPE_HULL)
        fit->shape = km_shape_retain(hull);
    else if (kind_is_convex_primitive((km_shape_kind)collider))
        status = try_primitive(limb, hull, (km_shape_kind)collider, allocator, fit, error);
    else
        for (size_t i = 0; i < KM_COUNT_OF(kinds) && status == KM_OK; i++)
            status = try_primitive(limb, hull, kinds[i], allocator, fit, error);
    km_shape_release(hull);
    if (status != KM_OK) {
        km_shape_release(fit->shape);
        fit->shape = NULL;
    }
    return status;
}

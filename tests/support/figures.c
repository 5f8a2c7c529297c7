// Builds a figure's bones and skin from a table. Each capsule's near end is partly its parent's.
#include "figures.h"

typedef struct bone_row {
    const char *name, *twin; // the name on the right, if the bone is on the left
    int parent;              // a row
    vec3 origin, tip;
    float radius; // 0 for a bone with no skin
} bone_row;

static const bone_row biped[] = {
    {"root", NULL, -1, {0, 0, 0}, {0, 0.1f, 0}, 0},
    {"hips", NULL, 0, {0, 0.95f, 0}, {0, 1.05f, 0}, 0.13f},
    {"spine", NULL, 1, {0, 1.08f, 0}, {0, 1.2f, 0}, 0.12f},
    {"chest", NULL, 2, {0, 1.25f, 0}, {0, 1.4f, 0}, 0.14f},
    {"head", NULL, 3, {0, 1.58f, 0}, {0, 1.7f, 0}, 0.1f},
    {"left collar", "right collar", 3, {0.04f, 1.47f, 0}, {0.16f, 1.47f, 0}, 0.02f},
    {"left arm", "right arm", 5, {0.2f, 1.47f, 0}, {0.46f, 1.47f, 0}, 0.05f},
    {"left forearm", "right forearm", 6, {0.48f, 1.47f, 0}, {0.73f, 1.47f, 0}, 0.04f},
    {"left hand", "right hand", 7, {0.76f, 1.47f, 0}, {0.85f, 1.47f, 0}, 0.045f},
    {"left finger", "right finger", 8, {0.88f, 1.47f, 0}, {0.95f, 1.47f, 0}, 0.01f},
    {"left thumb", "right thumb", 8, {0.8f, 1.47f, 0.04f}, {0.84f, 1.47f, 0.08f}, 0.01f},
    {"left thigh", "right thigh", 1, {0.1f, 0.9f, 0}, {0.1f, 0.52f, 0}, 0.075f},
    {"left shin", "right shin", 11, {0.1f, 0.5f, 0}, {0.1f, 0.12f, 0}, 0.05f},
    {"left foot", "right foot", 12, {0.1f, 0.05f, 0}, {0.1f, 0.05f, 0.17f}, 0.045f}};

static const bone_row quadruped[] = {
    {"hips", NULL, -1, {0, 0.7f, -0.4f}, {0, 0.7f, -0.15f}, 0.16f},
    {"spine", NULL, 0, {0, 0.7f, -0.1f}, {0, 0.7f, 0.1f}, 0.16f},
    {"chest", NULL, 1, {0, 0.7f, 0.15f}, {0, 0.7f, 0.35f}, 0.17f},
    {"neck", NULL, 2, {0, 0.8f, 0.45f}, {0, 0.95f, 0.6f}, 0.08f},
    {"head", NULL, 3, {0, 1, 0.65f}, {0, 0.95f, 0.85f}, 0.08f},
    {"left ear", "right ear", 4, {0.05f, 1.07f, 0.65f}, {0.07f, 1.13f, 0.65f}, 0.015f},
    {"tail", NULL, 0, {0, 0.75f, -0.55f}, {0, 0.7f, -0.85f}, 0.04f},
    {"tail tip", NULL, 6, {0, 0.7f, -0.87f}, {0, 0.6f, -1.2f}, 0.035f},
    {"left arm", "right arm", 2, {0.13f, 0.62f, 0.35f}, {0.13f, 0.36f, 0.27f}, 0.055f},
    {"left forearm", "right forearm", 8, {0.13f, 0.34f, 0.27f}, {0.13f, 0.04f, 0.35f}, 0.04f},
    {"left thigh", "right thigh", 0, {0.13f, 0.62f, -0.42f}, {0.13f, 0.38f, -0.3f}, 0.07f},
    {"left shin", "right shin", 10, {0.13f, 0.36f, -0.3f}, {0.13f, 0.04f, -0.45f}, 0.04f}};

typedef struct skin_data {
    model *mesh;
    uint16_t bones[MODEL_CAPACITY][2];
    float weights[MODEL_CAPACITY][2];
} skin_data;

static void add_capsule(skin_data *skin, vec3 origin, vec3 tip, float radius, uint16_t bone,
                        uint16_t parent) {
    static model joined;
    const vec3 along = v3_sub(tip, origin);
    mat3 axes = {.y = v3_normalize_or(along, VEC3_ZERO)};
    v3_basis(axes.y, &axes.z, &axes.x);
    if (!skin->mesh) {
        skin->mesh = &joined;
        joined.vertex_count = joined.index_count = 0;
    }
    const uint32_t first = joined.vertex_count;
    model_joined(&joined, model_moved(model_capsule(radius, v3_length(along), 8, 4),
                                      v3_lerp(origin, tip, 0.5f), km_quat_from_mat3(axes)));
    for (uint32_t i = first; i < joined.vertex_count; i++) {
        const float shared = v3_dot(v3_sub(joined.vertices[i], origin), axes.y) < 0 ? 0.3f : 0;
        memcpy(skin->bones[i], (uint16_t[]){bone, parent}, sizeof(skin->bones[i]));
        memcpy(skin->weights[i], (float[]){1 - shared, shared}, sizeof(skin->weights[i]));
    }
}

figure add_figure(stage s, figure_spec wanted) {
    static skin_data skin;
    const bone_row *rows = wanted.kind == BIPED ? biped : quadruped;
    const size_t count = wanted.kind == BIPED ? KM_COUNT_OF(biped) : KM_COUNT_OF(quadruped);
    uint16_t index_of[KM_COUNT_OF(biped)][2];
    figure f = {.armature = add_prop(s, wanted.armature)};
    skin.mesh = NULL;
    for (size_t i = 0; i < 2 * count; i++) {
        const bone_row *row = &rows[i / 2];
        const size_t side = i % 2;
        if (side == 1 && !row->twin) {
            index_of[i / 2][1] = index_of[i / 2][0];
            continue;
        }
        const vec3 mirror = v3(side == 1 ? -1 : 1, 1, 1), origin = v3_mul(row->origin, mirror);
        const bool is_top = row->parent < 0;
        const uint16_t own = index_of[i / 2][side] = (uint16_t)f.bone_count++,
                       parent = is_top ? own : index_of[row->parent][side];
        f.names[own] = side == 1 ? row->twin : row->name;
        f.bones[own] = add_prop(
            s, (prop){.name = f.names[own],
                      .parent = is_top ? f.armature : f.bones[parent],
                      .physics = wanted.bone && strcmp(wanted.bone, f.names[own]) == 0
                                     ? wanted.bone_physics
                                     : NULL,
                      .at = d3_from(
                          is_top ? origin
                                 : v3_sub(origin, v3_mul(rows[row->parent].origin, mirror)))});
        f.inverse_binds[own] = matrix_of((prop){.at = d3_from(v3_neg(origin))});
        if (row->radius > 0)
            add_capsule(&skin, origin, v3_mul(row->tip, mirror), row->radius, own,
                        !is_top && rows[row->parent].radius > 0 ? parent : own);
    }
    const km_mesh mesh = add_mesh(s, skin.mesh);
    OK(km_scene_set_skin_weights(s.scene, mesh, skin.bones[0], skin.weights[0], 2,
                                 skin.mesh->vertex_count, &error));
    f.skin = add_prop(s, (prop){.name = "skin", .parent = f.armature, .mesh = mesh});
    km_skin_def def = km_skin_def_default(f.bones, f.bone_count);
    def.inverse_binds = f.inverse_binds;
    OK(km_scene_set_skin(s.scene, f.skin, &def, &error));
    return f;
}

km_object bone_named(const figure *f, const char *name) {
    for (uint32_t i = 0; i < f->bone_count; i++)
        if (strcmp(f->names[i], name) == 0)
            return f->bones[i];
    fail_msg("there is no bone %s", name);
    return (km_object){0};
}

void turn_bone(stage s, km_object bone, quat rotation) {
    km_trs trs;
    OK(km_scene_get_trs(s.scene, bone, &trs, &error));
    trs.rotation = rotation;
    OK(km_scene_set_trs(s.scene, bone, trs, &error));
}

void pose_at_random(stage s, const figure *f, float most) {
    for (uint32_t i = 0; i < f->bone_count; i++)
        turn_bone(s, f->bones[i], km_quat_from_rotation_vector(random_vector(most)));
}

km_animation add_swing(stage s, km_object bone, vec3 axis, double degrees) {
    const quat keys[] = {QUAT_IDENTITY, turn(axis, degrees), QUAT_IDENTITY};
    km_animation animation;
    OK(km_scene_add_animation(s.scene, "swing", &animation, &error));
    km_channel_def def = km_channel_def_default(bone, KM_CHANNEL_ROTATION);
    def.times = (const float[]){0, 0.5f, 1};
    def.key_count = 3;
    def.values = (const float *)keys;
    def.value_count = 12;
    OK(km_animation_add_channel(s.scene, animation, &def, &error));
    return animation;
}

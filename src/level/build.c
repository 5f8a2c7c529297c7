// Building a level into a scene: an object for each placement, with markup that gives the solid
// ones their bodies.
#include "base/tuning.h"
#include "level/level.h"
#include "scene/graph/attributes.h"
#include "scene/graph/joint_bindings.h"
#include "scene/graph/object_warnings.h"
#include "scene/graph/objects.h"
#include "scene/graph/shared_meshes.h"
#include "scene/graph/tessellate.h"
#include "scene/markup/extras.h"
#include "scene/physics/bodies.h"

typedef struct builder {
    km_level *level;
    km_scene *scene;
    km_mesh *meshes; // by type, and then the collision boxes' cube; each zero until it is needed
    km_mesh own[2];  // the block map's and the terrain's, which a failure removes
    km_error *error;
} builder;

// Gives the scene's mesh for a placement, adding it if need be. Leaves `mesh` alone if it has none.
static km_status find_mesh(builder *b, const km_placement_record *record, km_mesh *mesh) {
    km_type_kind kind = record->placement.kind;
    if (kind == KM_TYPE_VOXELS || kind == KM_TYPE_TERRAIN) {
        km_mesh_def def = km_mesh_def_default(&b->level->terrain.mesh, kind == KM_TYPE_TERRAIN);
        def.voxels = kind == KM_TYPE_VOXELS ? b->level->voxels : NULL;
        KM_TRY(km_scene_add_mesh(b->scene, &def, mesh, b->error));
        b->own[kind == KM_TYPE_TERRAIN] = *mesh;
    } else if (record->type != KM_NONE && b->level->types[record->type]->def.mesh) {
        if (b->meshes[record->type].id == 0)
            KM_TRY(km_scene_share_mesh(b->scene, &b->level->types[record->type]->soup,
                                       &b->meshes[record->type], b->error));
        *mesh = b->meshes[record->type];
    }
    return KM_OK;
}

// Adds a collision-only child, so that a placement collides as its box and not as its mesh.
static km_status add_collision_box(builder *b, const km_placement *placement) {
    km_mesh *cube = &b->meshes[b->level->type_count];
    if (cube->id == 0) {
        km_soup soup = {0};
        km_status status = km_tessellate_box(&soup, &b->scene->allocator, v3_splat(1))
                               ? km_scene_share_mesh(b->scene, &soup, cube, b->error)
                               : KM_NO_MEMORY(b->error, "box");
        km_soup_free(&soup, &b->scene->allocator);
        KM_TRY(status);
    }
    dvec3 size = d3_sub(placement->box.max, placement->box.min);
    size = d3(maxd(size.x, KM_LEVEL_MIN_BOX_SIZE), maxd(size.y, KM_LEVEL_MIN_BOX_SIZE),
              maxd(size.z, KM_LEVEL_MIN_BOX_SIZE));
    uint32_t markup_flags =
        scene_object(b->scene, handle_index(placement->object.id))->markup.flags;
    km_object_def def = km_object_def_default();
    def.name = placement->type;
    def.number = placement->number;
    def.parent = placement->object;
    def.transform =
        matrix_from_affine(&(affine){dmat3_diagonal(size), bounds_center(placement->box)});
    def.mesh = *cube;
    def.flags =
        KM_OBJECT_COLLISION_ONLY | (markup_flags & KM_OBJECT_NO_COLLIDER ? 0u : KM_OBJECT_COLLIDER);
    return km_scene_add_object(b->scene, &def, NULL, b->error);
}

// Removes the bodies and the markup at and under an object.
static void strip_markup(km_scene *scene, uint32_t top) {
    for (uint32_t at = top; at != KM_NONE; at = km_next_object(scene, at, top, true)) {
        km_object_record *object = scene_object(scene, at);
        km_destroy_bodies(scene, object);
        object->markup = km_markup_default();
        km_set_marked_joints(scene, at, &(km_markup_lists){0});
        km_set_markup_attributes(&object->own, &object->markup);
        km_propagate_attributes(scene, at);
    }
}

// Gives a placement's object the markup and flags that its properties and solidity ask for.
static km_status apply_solidity(builder *b, const km_placement *placement) {
    km_scene *scene = b->scene;
    uint32_t index = handle_index(placement->object.id);
    km_solidity solidity = placement->solidity;
    if (solidity == KM_SOLIDITY_NONE || solidity == KM_SOLIDITY_OF_PARENT)
        strip_markup(scene, index);
    if (solidity == KM_SOLIDITY_OF_PARENT || placement->kind == KM_TYPE_LOOSE_PREFAB ||
        placement->kind == KM_TYPE_LIGHT)
        return KM_OK;

    km_object_record *object = scene_object(scene, index);
    km_markup_lists lists = {0};
    object->markup.has_joints = false;
    km_read_extras(&object->markup, placement->extras, &lists, &scene->allocator);
    km_warn_of_faults(scene, object, &lists.faults);
    const bool has_room = km_reserve_joint_bindings(scene, lists.joints.count);
    if (has_room && object->markup.has_joints)
        km_set_marked_joints(scene, index, &lists);
    km_free_markup_lists(&lists, &scene->allocator);
    if (!has_room)
        return KM_NO_MEMORY(b->error, "joint");
    object->markup.present |= solidity != KM_SOLIDITY_NONE && solidity != KM_SOLIDITY_AS_MADE;
    if (solidity == KM_SOLIDITY_TRIANGLES || placement->kind == KM_TYPE_TERRAIN)
        object->markup.collider =
            solidity == KM_SOLIDITY_TRIANGLES ? KM_SHAPE_MESH : KM_SHAPE_HEIGHTFIELD;
    object->own.flags = merge_object_flags(object->own.flags, object->markup.flags);
    if (solidity == KM_SOLIDITY_NONE || solidity == KM_SOLIDITY_BOX)
        object->own.flags = merge_object_flags(object->own.flags, KM_OBJECT_NO_COLLIDER);
    km_set_markup_attributes(&object->own, &object->markup);
    km_propagate_attributes(scene, index);
    return solidity == KM_SOLIDITY_BOX ? add_collision_box(b, placement) : KM_OK;
}

// Moves the object that a callback has made to its placement. It keeps its own scale, under the
// level's.
static km_status place_custom_object(km_scene *scene, km_object made, km_object parent,
                                     const km_placement *placement, km_error *error) {
    uint32_t index;
    KM_TRY(km_find_object(scene, made, &index, error));
    km_object_record *object = scene_object(scene, index);
    affine transform = placement_transform(placement);
    dmat3 stretch = object->local.linear;
    km_split_rotation(object->local.linear, &(quat){0}, &stretch);
    transform.linear = dmat3_mul(transform.linear, stretch);
    object->number = placement->number;
    km_matrix matrix = matrix_from_affine(&transform);
    KM_TRY(km_scene_set_transform(scene, made, &matrix, error));
    return km_scene_set_parent(scene, made, parent, error);
}

// Has a custom type's callback make its object. Any failure but a lack of memory is only a warning.
static km_status make_custom_object(const builder *b, const km_type_def *type,
                                    km_placement *placement, km_object parent) {
    km_error fault = {KM_OK, "it gave no reason"};
    km_object made = {0};
    km_status status =
        type->make ? type->make(type->user, b->scene, placement, &made, &fault) : KM_OK;
    if (status == KM_OK && made.id != 0)
        status = place_custom_object(b->scene, made, parent, placement, &fault);
    if (status == KM_OK) {
        placement->object = made;
        return KM_OK;
    }
    km_scene_remove_object(b->scene, made, NULL);
    if (status == KM_OUT_OF_MEMORY)
        return KM_NO_MEMORY(b->error, "its callback");
    km_warnings_add(&b->scene->warnings, &b->scene->allocator, KM_WARNING_OBJECT_SKIPPED,
                    "type \"%.100s\", instance %u, is skipped, since its callback failed: %.400s",
                    placement->type, placement->number, fault.message);
    return KM_OK;
}

static km_status make_object(builder *b, km_placement_record *record) {
    km_placement *placement = &record->placement;
    km_object_def def = km_object_def_default();
    if (placement->parent != KM_NO_PARENT)
        def.parent = b->level->placements.items[placement->parent].placement.object;
    if (placement->kind == KM_TYPE_CUSTOM) {
        KM_TRY(make_custom_object(b, &b->level->types[record->type]->def, placement, def.parent));
    } else if (placement->kind != KM_TYPE_UNKNOWN) {
        affine transform = placement_transform(placement);
        def.name = placement->type;
        def.number = placement->number;
        def.transform = matrix_from_affine(&transform);
        KM_TRY(find_mesh(b, record, &def.mesh));
        KM_TRY(km_scene_add_object(b->scene, &def, &placement->object, b->error));
    }
    return placement->object.id != 0 ? apply_solidity(b, placement) : KM_OK;
}

// Passes the level's warnings on to the scene, and makes the object of each placement.
static km_status make_objects(builder *b) {
    km_scene *scene = b->scene;
    const char *warning;
    for (uint32_t i = 0; (warning = km_level_get_warning(b->level, i)); i++)
        km_warnings_add(&scene->warnings, &scene->allocator, km_level_get_warning_code(b->level, i),
                        "%s", warning);
    for (uint32_t i = 0; i < b->level->placements.count; i++)
        KM_TRY(make_object(b, &b->level->placements.items[i]));
    return scene->warnings.lost ? KM_NO_MEMORY(b->error, "warnings") : KM_OK;
}

// Clears each placement's object, after removing it from `remove_from` unless that is NULL.
static void forget_objects(km_level *level, km_scene *remove_from) {
    for (uint32_t i = 0; i < level->placements.count; i++) {
        km_object *object = &level->placements.items[i].placement.object;
        if (remove_from)
            km_scene_remove_object(remove_from, *object, NULL);
        *object = (km_object){0};
    }
}

km_status km_level_build(km_level *level, km_scene *scene, km_error *error) {
    KM_REQUIRE(level, "level", error);
    KM_REQUIRE(scene, "scene", error);
    builder b = {.level = level, .scene = scene, .error = error};
    b.meshes = km_allocate_zeroed(&scene->allocator, level->type_count + 1, sizeof(km_mesh));
    if (!b.meshes)
        return KM_NO_MEMORY(error, "level");
    uint32_t warning_count = km_scene_get_warning_count(scene);
    forget_objects(level, NULL);
    km_status status = make_objects(&b);
    km_free(&scene->allocator, b.meshes);
    if (status == KM_OK)
        return KM_OK;
    forget_objects(level, scene);
    for (size_t i = 0; i < KM_COUNT_OF(b.own); i++)
        km_scene_remove_mesh(scene, b.own[i], NULL);
    km_warnings_truncate(&scene->warnings, warning_count);
    km_add_context(error, "level");
    return status;
}

km_status km_level_spawn(const km_types *types, const km_spawn_def *def, km_scene *scene,
                         km_object *object, km_error *error) {
    km_level *level;
    KM_TRY(km_level_read_one(types, def, &level, error));
    km_status status = km_level_build(level, scene, error);
    if (status == KM_OK && object)
        *object = km_level_get_placement(level, 0)->object;
    km_level_destroy(level);
    return status;
}

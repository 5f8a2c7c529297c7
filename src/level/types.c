// The registry of object types and prefabs: the built-in types, and copying in the user's.
#include "level/types.h"

#include "base/check.h"
#include "base/tuning.h"
#include "scene/graph/tessellate.h"

#define WHITE {.name = "color", .kind = KM_PROPERTY_COLOR, .numbers = {1, 1, 1, 1}}
#define NUMBER(key, value)                                              \
    {                                                                   \
        .name = (key), .kind = KM_PROPERTY_NUMBER, .numbers = { value } \
    }
#define FLAG(key, value)                                              \
    {                                                                 \
        .name = (key), .kind = KM_PROPERTY_BOOL, .numbers = { value } \
    }

static const km_property shape_defaults[] = {WHITE, NUMBER("tile", -1), FLAG("solid", true)};
static const km_property mesh_defaults[] = {WHITE, NUMBER("tile", -1), FLAG("solid", false),
                                            FLAG("meshCollision", false)};
static const km_property light_defaults[] = {WHITE,
                                             NUMBER("radius", 5),
                                             NUMBER("intensity", 1),
                                             NUMBER("cone", 0),
                                             NUMBER("softness", 0.2),
                                             FLAG("shadows", false),
                                             FLAG("lensFlare", false)};

void km_type_release(km_type *type) {
    if (!type || atomic_fetch_sub(&type->references, 1) > 1)
        return;
    km_soup_free(&type->soup, &type->arena.allocator);
    km_arena_free(type->arena);
}

// Copies a definition's default properties into the type, over those that every mesh type has.
static void copy_defaults(km_type *type, const km_type_def *def) {
    uint32_t count = def->mesh ? KM_COUNT_OF(mesh_defaults) : 0;
    km_property *all =
        KM_ARENA_ALLOCATE(&type->arena, km_property, (size_t)count + def->default_count);
    if (!all)
        return;
    memcpy(all, mesh_defaults, count * sizeof(km_property));
    for (uint32_t i = 0; i < def->default_count; i++) {
        km_property given = def->defaults[i];
        uint32_t at = 0;
        while (at < count && strcmp(all[at].name, given.name) != 0)
            at++;
        count += at == count;
        given.name = km_arena_copy_text(&type->arena, given.name);
        given.string = given.kind == KM_PROPERTY_STRING
                           ? km_arena_copy_text(&type->arena, given.string ? given.string : "")
                           : NULL;
        given.value =
            given.kind == KM_PROPERTY_VALUE ? km_value_copy(&type->arena, given.value) : NULL;
        all[at] = given;
    }
    type->def.defaults = all;
    type->def.default_count = count;
}

// Gives the type its triangles: a built-in shape's, or a copy of `mesh` if there is one.
static km_status make_mesh(km_type *type, const km_geometry *mesh, km_error *error) {
    const km_allocator *allocator = &type->arena.allocator;
    bool enough = true;
    if (type->def.kind == KM_TYPE_BOX) {
        enough = km_tessellate_box(&type->soup, allocator, v3_splat(1));
    } else if (type->def.kind == KM_TYPE_SPHERE) {
        enough = km_tessellate_capsule(&type->soup, allocator, 0.5f, 0.5f, 0);
    } else if (type->def.kind == KM_TYPE_CYLINDER) {
        enough =
            km_tessellate_frustum(&type->soup, allocator, 0.5f, 0.5f, 1, KM_LEVEL_CYLINDER_SIDES);
    } else if (mesh) {
        KM_TRY(km_soup_add(&type->soup, allocator, mesh, error));
        enough = km_soup_drop_unused_vertices(&type->soup, allocator, NULL);
        KM_TRY(km_soup_check_values(&type->soup, error));
        if (type->soup.triangles.count == 0)
            return KM_INVALID(error, "mesh has no triangles");
        aabb bounds = km_soup_bounds(&type->soup);
        type->def.box = (km_bounds){d3_from(bounds.min), d3_from(bounds.max)};
    }
    type->geometry = km_soup_geometry(&type->soup);
    type->def.mesh = type->soup.triangles.count > 0 ? &type->geometry : NULL;
    return enough ? KM_OK : KM_NO_MEMORY(error, "mesh");
}

// Adds a copy of a definition, in place of any type of that name. `objects` is a prefab's, or NULL.
static km_status register_type(km_types *types, const km_type_def *def, const km_value *objects,
                               km_error *error) {
    km_arena arena = {.allocator = types->allocator};
    km_type *type = KM_ARENA_ALLOCATE(&arena, km_type, 1);
    if (!type)
        return KM_NO_MEMORY(error, "type");
    type->arena = arena;
    atomic_init(&type->references, 1);
    type->def = *def;
    type->def.name = km_arena_copy_text(&type->arena, def->name);
    type->def.icon = km_arena_copy_text(&type->arena, def->icon ? def->icon : "");
    type->objects = km_value_copy(&type->arena, objects);
    copy_defaults(type, def);
    km_status status = make_mesh(type, def->mesh, error);

    uint32_t at = 0;
    while (at < types->all.count && strcmp(types->all.items[at]->def.name, def->name) != 0)
        at++;
    if (status == KM_OK &&
        (type->arena.failed || !KM_EXTEND(&types->allocator, types->all, at + 1)))
        status = KM_NO_MEMORY(error, "adding it");
    km_type_release(status == KM_OK ? types->all.items[at] : type);
    if (status == KM_OK)
        types->all.items[at] = type;
    else
        km_add_context(error, "type \"%.200s\"", def->name);
    return status;
}

static km_status check_type(const km_type_def *def, km_error *error) {
    if (def->make && def->mesh)
        return KM_INVALID(error, "it has both a callback and a mesh");
    if (def->default_count > 0)
        KM_REQUIRE(def->defaults, "defaults", error);
    for (uint32_t i = 0; i < def->default_count; i++)
        if (!def->defaults[i].name || (uint32_t)def->defaults[i].kind > KM_PROPERTY_VALUE)
            return KM_INVALID(error, "defaults[%u] needs a name and a kind", i);
    KM_TRY(km_check_position(def->box.min, "box", error));
    return km_check_position(def->box.max, "box", error);
}

km_status km_types_add(km_types *types, const km_type_def *given, km_error *error) {
    km_type_def def = km_type_def_default(NULL);
    KM_REQUIRE(types, "types", error);
    KM_TRY(km_read_def(&def, given, "type", error));
    KM_REQUIRE(def.name, "type: name", error);
    if (check_type(&def, error) != KM_OK) {
        km_add_context(error, "type \"%.200s\"", def.name);
        return KM_INVALID_ARGUMENT;
    }
    def.kind = def.mesh ? KM_TYPE_MESH : KM_TYPE_CUSTOM;
    return register_type(types, &def, NULL, error);
}

km_type_kind km_prefab_kind(const km_value *prefab) {
    // The format is JavaScript's, so any truthy value counts.
    const km_value *flag = km_value_field(prefab, "attached");
    bool attached = value_is(flag, KM_VALUE_ARRAY) || value_is(flag, KM_VALUE_OBJECT) ||
                    (value_is(flag, KM_VALUE_STRING) && flag->string[0]) ||
                    ((value_is(flag, KM_VALUE_BOOL) || value_is(flag, KM_VALUE_NUMBER)) &&
                     fabs(flag->number) > 0);
    return attached ? KM_TYPE_ATTACHED_PREFAB : KM_TYPE_LOOSE_PREFAB;
}

km_status km_types_add_prefab(km_types *types, const char *name, const km_value *prefab,
                              km_error *error) {
    KM_REQUIRE(types, "types", error);
    KM_REQUIRE(name, "prefab: name", error);
    if (!value_is(prefab, KM_VALUE_OBJECT))
        return KM_INVALID(error, "prefab \"%.200s\": it must be an object, as a level is", name);
    km_type_def def = km_type_def_default(name);
    def.kind = km_prefab_kind(prefab);
    return register_type(types, &def, km_value_field(prefab, "objects"), error);
}

km_status km_types_create(const km_allocator *given, km_types **types, km_error *error) {
    static const char *const names[] = {"Box", "Sphere", "Cylinder", "Light"};
    static const km_type_kind kinds[] = {KM_TYPE_BOX, KM_TYPE_SPHERE, KM_TYPE_CYLINDER,
                                         KM_TYPE_LIGHT};
    km_allocator allocator;
    KM_REQUIRE(types, "types: the place for the result", error);
    KM_TRY(km_choose_allocator(given, &allocator, error));
    km_types *made = KM_NEW(&allocator, km_types);
    if (!made)
        return KM_NO_MEMORY(error, "types");
    made->allocator = allocator;
    km_style_blocks((km_block_style){0}, made->blocks);
    for (size_t i = 0; i < KM_COUNT_OF(names); i++) {
        km_type_def def = km_type_def_default(names[i]);
        bool light = kinds[i] == KM_TYPE_LIGHT;
        def.kind = kinds[i];
        def.defaults = light ? light_defaults : shape_defaults;
        def.default_count = light ? KM_COUNT_OF(light_defaults) : KM_COUNT_OF(shape_defaults);
        def.box = light ? (km_bounds){DVEC3_ZERO, DVEC3_ZERO} : def.box;
        if (register_type(made, &def, NULL, error) != KM_OK) {
            km_types_destroy(made);
            return KM_OUT_OF_MEMORY;
        }
    }
    *types = made;
    return KM_OK;
}

void km_types_destroy(km_types *types) {
    if (!types)
        return;
    const km_allocator allocator = types->allocator;
    for (uint32_t i = 0; i < types->all.count; i++)
        km_type_release(types->all.items[i]);
    km_free(&allocator, (void *)types->all.items);
    km_free(&allocator, types);
}

km_status km_types_set_block_style(km_types *types, km_block_style style, km_error *error) {
    KM_REQUIRE(types, "types", error);
    KM_TRY(km_check_block_style(style, error));
    types->sheet_columns = style.sheet_columns;
    types->sheet_rows = style.sheet_rows;
    km_style_blocks(style, types->blocks);
    return KM_OK;
}

static void get_stored_block(void *types, uint32_t number, km_block_type *type) {
    *type = ((const km_types *)types)->blocks[number];
}

km_block_style km_block_style_of(const km_types *types) {
    return (km_block_style){types->sheet_columns, types->sheet_rows, get_stored_block,
                            (void *)types};
}

uint32_t km_types_get_count(const km_types *types) { return types ? types->all.count : 0; }

km_status km_types_get(const km_types *types, uint32_t index, km_type_def *def, km_error *error) {
    if (index >= km_types_get_count(types))
        return KM_INVALID(error, "types: there is no type %u; it has %u", index,
                          km_types_get_count(types));
    return km_write_def(&types->all.items[index]->def, def, "type", error);
}

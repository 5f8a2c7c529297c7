// Levels are read here, and JavaScript makes the objects. Addresses go out through `io` as numbers.
#include "glue.h"

#include <string.h>

static double *put_address(double *at, const void *address) {
    *at = (double)(uintptr_t)address;
    return at + 1;
}

static double *put_color(double *at, km_color color) {
    return put_vector(at, (km_vec3){color.r, color.g, color.b});
}

EXPORT km_types *typesCreate(uint32_t columns, uint32_t rows, double *table) {
    km_types *types = NULL;
    if (km_types_create(NULL, &types, &error) == KM_OK)
        km_types_set_block_style(types, block_style_of(columns, rows, table), NULL);
    return types;
}

EXPORT void typesDestroy(km_types *types) { km_types_destroy(types); }

// Each default is a list of its kind and then its numbers, text or value. In: the type's box.
EXPORT km_status typesAdd(km_types *types, const char *name, const km_value *defaults,
                          bool is_mesh) {
    km_type_def def = km_type_def_default(name);
    km_property *properties = scratch(defaults->count, sizeof(km_property));
    if (!properties)
        return error.status;
    for (uint32_t i = 0; i < defaults->count; i++) {
        const km_value *field = &defaults->items[i], *first = &field->items[1];
        properties[i] = (km_property){
            field->key, (km_property_kind)field->items[0].number, {0}, first->string, first};
        for (uint32_t k = 1; k < field->count; k++)
            properties[i].numbers[k - 1] = field->items[k].number;
    }
    // Only a mesh's box matters here, so one triangle that spans it will do.
    const km_vec3 corners[3] = {vector_at(io), vector_at(io + 3), vector_at(io)};
    km_geometry mesh = geometry_of(&corners[0].x, 3, NULL, 0);
    def.mesh = is_mesh ? &mesh : NULL;
    def.box = (km_bounds){position_at(io), position_at(io + 3)};
    def.defaults = properties;
    def.default_count = defaults->count;
    return km_types_add(types, &def, &error);
}

EXPORT km_status typesAddPrefab(km_types *types, const char *name, const km_value *prefab) {
    return km_types_add_prefab(types, name, prefab, &error);
}

// Returns its name, or NULL after the last. Out: its kind, its defaults and their number.
EXPORT const char *typesGet(const km_types *types, uint32_t index) {
    km_type_def def = km_type_def_default(NULL);
    km_types_get(types, index, &def, NULL);
    io[0] = def.kind;
    *put_address(io + 1, def.defaults) = def.default_count;
    return def.name;
}

// Returns its name. Out: its kind, four numbers, its text, its value, and whether that is from
// `extras`.
EXPORT const char *propertyRead(const km_property *properties, uint32_t index,
                                const km_value *extras) {
    const km_property *property = &properties[index];
    io[0] = property->kind;
    memcpy(io + 1, property->numbers, sizeof(property->numbers));
    *put_address(put_address(io + 5, property->string), property->value) =
        extras && property->value >= extras->items &&
        property->value < extras->items + extras->count;
    return property->name;
}

EXPORT km_level *levelRead(const km_types *types, const km_value *document) {
    km_level *level = NULL;
    km_level_read(types, document, &level, &error);
    return level;
}

EXPORT void levelDestroy(km_level *level) { km_level_destroy(level); }
EXPORT const char *levelWarning(const km_level *level, uint32_t index) {
    return km_level_get_warning(level, index);
}
EXPORT km_shape *levelVoxels(const km_level *level) {
    return km_shape_retain(km_level_get_voxels(level));
}

// Returns its type, or NULL after the last. Out: the rest, in the order of its struct.
EXPORT const char *levelPlacement(const km_level *level, uint32_t index) {
    const km_placement *p = km_level_get_placement(level, index);
    if (!p)
        return NULL;
    double *at = put_position(io, (km_position){p->kind, p->number, p->parent});
    at = put_address(put_vector(put_pose(at, p->pose), p->scale), p->properties);
    *at++ = p->property_count;
    *at++ = p->declared_count;
    at = put_address(at, p->extras);
    *at++ = p->solidity;
    put_position(put_position(at, p->box.min), p->box.max);
    return p->type;
}

// Out: its positions, indices and colours, and then how many vertices and indices there are.
EXPORT void levelTerrain(const km_level *level) {
    const km_terrain *terrain = km_level_get_terrain(level);
    double *at =
        put_address(put_address(put_address(io, terrain->mesh.positions), terrain->mesh.indices),
                    terrain->colors);
    at[0] = terrain->mesh.vertex_count;
    at[1] = terrain->mesh.index_count;
}

// Out: its fields in order, with colours as three numbers.
EXPORT void levelLook(const km_level *level) {
    const km_look *look = km_level_get_look(level);
    double *at = io;
    *at++ = look->given;
    for (int i = 0; i < 3; i++)
        at = put_color(at, look->sky[i]);
    at = put_color(put_color(at, look->ambient_above), look->ambient_below);
    at = put_color(put_vector(at, look->sun_direction), look->sun_color);
    *at++ = look->fog_start;
    *at++ = look->fog_end;
    at = put_color(at, look->fog_color);
    *at++ = look->shadows;
    *at++ = look->lens_flare;
    for (int i = 0; i < 6; i++) {
        put_address(at + i, look->sky_box[i]);
        put_address(at + 6 + i, look->environment[i]);
    }
}

// Checks materials, and makes the copy of a surface whose triangles have their own.
#include "geometry/shapes/materials.h"

#include "base/check.h"

enum { MAX_MATERIALS = UINT8_MAX + 1 };

km_status km_check_material(const km_material *m, km_error *error) {
    KM_TRY(km_check_range(m->friction, 0, KM_MAX_COEFFICIENT, "friction", error));
    KM_TRY(km_check_range(m->restitution, 0, KM_MAX_COEFFICIENT, "restitution", error));
    KM_TRY(km_check_range(m->static_friction, 0, KM_MAX_COEFFICIENT, "static_friction", error));
    KM_TRY(km_check_range(m->friction_combine, 0, KM_COMBINE_AVERAGE, "friction_combine", error));
    KM_TRY(km_check_range(m->restitution_combine, 0, KM_COMBINE_AVERAGE, "restitution_combine",
                          error));
    return km_check_range(m->rolling_resistance, 0, KM_MAX_COEFFICIENT, "rolling_resistance",
                          error);
}

uint32_t km_material_of_patch(const km_shape *shape, uint32_t index) {
    if (!shape->materials)
        return 0;
    return material_of_triangle(
        shape, shape_is_mesh(shape) ? tree_triangle_at(shape->mesh.tree, index).source : index);
}

static km_status check_def(const km_triangle_materials *def, km_error *error) {
    KM_TRY(
        km_check_range(def->material_count, 1, MAX_MATERIALS, "materials: material_count", error));
    KM_REQUIRE(def->materials, "materials: materials", error);
    if (def->index_count > 0)
        KM_REQUIRE(def->indices, "materials: indices", error);
    for (uint32_t i = 0; i < def->material_count; i++)
        if (km_check_material(&def->materials[i], error) != KM_OK) {
            km_add_context(error, "materials[%u]", i);
            return KM_INVALID_ARGUMENT;
        }
    for (uint32_t i = 0; i < def->index_count; i++)
        if (def->indices[i] >= def->material_count)
            return KM_INVALID(error,
                              "materials: triangle %u has material %u, but there are only %u", i,
                              (unsigned)def->indices[i], def->material_count);
    return KM_OK;
}

// NULL if there is no memory.
static km_material_table *make_table(const km_allocator *allocator,
                                     const km_triangle_materials *def) {
    const size_t materials_size = def->material_count * sizeof(km_material);
    km_material_table *table =
        km_allocate_zeroed(allocator, 1, sizeof(*table) + materials_size + def->index_count);
    if (!table)
        return NULL;
    uint8_t *indices = (uint8_t *)(table->materials + def->material_count);
    memcpy(table->materials, def->materials, materials_size);
    if (def->index_count > 0)
        memcpy(indices, def->indices, def->index_count);
    table->indices = indices;
    table->index_count = def->index_count;
    table->material_count = def->material_count;
    return table;
}

km_status km_shape_create_with_materials(km_shape *original, const km_triangle_materials *given,
                                         km_shape **shape, km_error *error) {
    km_triangle_materials def = km_triangle_materials_default();
    KM_REQUIRE(original, "materials: original", error);
    KM_TRY(km_read_def(&def, given, "materials", error));
    if (km_shape_get_triangle_count(original) == 0)
        return KM_INVALID(error, "materials: original is a %s; it must be a mesh or a heightfield",
                          km_shape_kind_name(original->kind));
    KM_TRY(check_def(&def, error));
    KM_TRY(km_shape_begin(&original->allocator, original->kind, shape, error));
    km_shape *copy = *shape;
    memcpy(copy, original, offsetof(km_shape, original));
    copy->original = km_shape_retain(original->original ? original->original : original);
    copy->materials = make_table(&copy->allocator, &def);
    if (!copy->materials)
        return km_shape_finish(KM_NO_MEMORY(error, "materials"), shape, error);
    copy->hash = hash_bytes(original->hash, copy->materials->materials,
                            def.material_count * sizeof(km_material) + def.index_count);
    return KM_OK;
}

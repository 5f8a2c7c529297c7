// Translating physics materials and collision filters. Each filter becomes a collision group of its
// own, after the default group, which is that of colliders with no filter.
//
// Two colliders meet if each is in a system that the other allows. One that names no systems is in
// all of them.
#include "rig/materials.h"

#include "base/hash.h"
#include "base/table.h"

enum { MAX_FILTERS = 31 }; // the bits of a group mask, less the default group's

// The systems of the filters that have groups.
typedef struct system_index {
    km_table groups; // by a system's key: the groups in it, under the last `visit` that reached it
    uint32_t sizes[MAX_FILTERS + 1]; // how many systems each group is in
    uint64_t visit;
} system_index;

static uint64_t key_of_system(const km_value *system) {
    const char *name = value_is(system, KM_VALUE_STRING) ? system->string : "";
    return hash_bytes(hash_mix(1, strlen(name)), name, strlen(name)) | 1;
}

// False if there is no memory.
static bool index_systems(system_index *index, const km_value *filters,
                          const km_allocator *allocator) {
    for (uint32_t group = 1; group <= MAX_FILTERS; group++) {
        const km_value *systems =
            km_value_field(km_value_item(filters, group - 1), "collisionSystems");
        for (uint32_t i = 0; i < value_count(systems, KM_VALUE_ARRAY); i++) {
            if (!km_table_reserve(&index->groups, allocator, 1))
                return false;
            const uint64_t key = key_of_system(&systems->items[i]),
                           *found = km_table_find(&index->groups, key), groups = found ? *found : 0;
            index->sizes[group] += !(groups >> group & 1);
            km_table_set(&index->groups, key, groups | 1u << group);
        }
    }
    return true;
}

// The groups that a list of systems lets through: those with a system that is `listed`, or else
// with one that is not. An empty list lets all through.
static uint32_t groups_allowed(system_index *index, const km_value *systems, bool listed) {
    uint32_t counts[MAX_FILTERS + 1] = {0}, mask = 0;
    if (value_count(systems, KM_VALUE_ARRAY) == 0)
        return UINT32_MAX;
    index->visit++;
    for (uint32_t i = 0; i < systems->count; i++) {
        uint64_t *groups = km_table_find(&index->groups, key_of_system(&systems->items[i]));
        if (!groups || *groups >> 32 == index->visit)
            continue;
        *groups = index->visit << 32 | (uint32_t)*groups;
        for (uint32_t group = 0; group <= MAX_FILTERS; group++)
            counts[group] += *groups >> group & 1;
    }
    for (uint32_t group = 0; group <= MAX_FILTERS; group++) {
        const uint32_t size = index->sizes[group],
                       allowed = listed ? counts[group] : size - counts[group];
        mask |= (uint32_t)(size == 0 || allowed > 0) << group;
    }
    return mask;
}

void km_rig_read_filters(km_rig_reader *r) {
    const km_value *filters = km_rig_list(r, r->dialect.bodies, "collisionFilters");
    const uint32_t count = value_count(filters, KM_VALUE_ARRAY);
    km_arena *arena = &r->rig->arena;
    system_index index = {.visit = 0};
    r->filter_masks = KM_ARENA_ALLOCATE(arena, uint32_t, count);
    arena->failed |= !index_systems(&index, filters, &arena->allocator);
    for (uint32_t i = 0; i < count && !arena->failed; i++) {
        const km_value *filter = &filters->items[i];
        km_rig_check_fields(r, filter, "collisionFilter",
                            "collisionSystems collideWithSystems notCollideWithSystems ");
        r->filter_masks[i] =
            groups_allowed(&index, km_value_field(filter, "collideWithSystems"), true) &
            groups_allowed(&index, km_value_field(filter, "notCollideWithSystems"), false);
    }
    km_free(&arena->allocator, index.groups.items);
}

static void read_filter(km_rig_reader *r, const km_value *collider, km_markup_builder *part) {
    const km_value *filters = km_rig_list(r, r->dialect.bodies, "collisionFilters");
    uint32_t index =
        km_rig_index(r, collider, "collisionFilter", value_count(filters, KM_VALUE_ARRAY));
    if (index == KM_NONE)
        return;
    if (index >= MAX_FILTERS)
        km_rig_warn(r, KM_WARNING_COLLIDER_CHANGED,
                    "collisionFilter is %u, and only %d fit, so others take it for unfiltered",
                    index, MAX_FILTERS);
    km_markup_add(part, km_value_number("collisionGroups", index < MAX_FILTERS ? 2u << index : 1));
    km_markup_add(part, km_value_number("collidesWith", r->filter_masks[index]));
}

void km_rig_read_material_and_filter(km_rig_reader *r, const km_value *collider,
                                     km_markup_builder *part) {
    static const char *const kept[] = {"restitution", "frictionCombine", "restitutionCombine"};
    const km_value *material = km_rig_item(r, collider, "physicsMaterial",
                                           km_rig_list(r, r->dialect.bodies, "physicsMaterials"));
    read_filter(r, collider, part);
    if (!material)
        return;
    km_rig_check_fields(
        r, material, "physicsMaterial",
        "staticFriction dynamicFriction restitution frictionCombine restitutionCombine ");
    const double sliding = km_rig_amount(r, material, "dynamicFriction", 0.6),
                 resting = km_rig_amount(r, material, "staticFriction", 0.6);
    if (resting < sliding && km_value_field(material, "staticFriction"))
        km_rig_warn(r, KM_WARNING_COLLIDER_CHANGED,
                    "staticFriction is less than dynamicFriction, so it is raised to that");
    km_markup_add(part, km_value_number("friction", sliding));
    km_markup_add(part, km_value_number("staticFriction", resting));
    if (!r->dialect.khronos) {
        km_markup_add(part, km_value_string("frictionCombine", "average"));
        km_markup_add(part, km_value_string("restitutionCombine", "average"));
    }
    for (size_t i = 0; i < KM_COUNT_OF(kept); i++)
        km_markup_add_as(part, kept[i], km_value_field(material, kept[i]));
}

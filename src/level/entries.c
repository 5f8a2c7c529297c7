// Decoding each object of a level: its type, transform and properties, and how solid it is.
#include "level/entries.h"

#include "base/hash.h"
#include "level/fields.h"
#include "scene/markup/extras.h"
#include "scene/markup/markup.h"

// The slot that holds this name, or the free one where it belongs.
static km_type_name **find_slot(const km_catalog *catalog, const char *text) {
    uint64_t hash = 0;
    for (const char *c = text; *c; c++)
        hash = hash_mix(hash, (unsigned char)*c);
    size_t slot = hash_slot(hash, catalog->capacity);
    while (catalog->table[slot] && strcmp(catalog->table[slot]->text, text) != 0)
        slot = (slot + 1) & (catalog->capacity - 1);
    return &catalog->table[slot];
}

// Makes room for one more name. False if there is no memory.
static bool grow_table(km_catalog *catalog) {
    if (2 * catalog->count < catalog->capacity)
        return true;
    km_type_name **old = catalog->table;
    size_t old_capacity = catalog->capacity, capacity = hash_table_size(2 * catalog->count);
    km_type_name **table =
        (km_type_name **)km_arena_allocate(&catalog->scratch, capacity, sizeof(km_type_name *));
    if (!table)
        return false;
    catalog->table = table;
    catalog->capacity = capacity;
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i])
            *find_slot(catalog, old[i]->text) = old[i];
    return true;
}

// Finds a name, or adds it with this meaning; the first meaning that it is given stays. NULL if
// there is no memory.
static km_type_name *intern(km_catalog *catalog, const char *text, km_type_kind kind, uint32_t type,
                            const km_value *objects) {
    if (!grow_table(catalog))
        return NULL;
    km_type_name **slot = find_slot(catalog, text);
    if (*slot)
        return *slot;
    *slot = KM_ARENA_ALLOCATE(&catalog->scratch, km_type_name, 1);
    if (*slot)
        **slot = (km_type_name){
            km_arena_copy_text(&catalog->level->arena, text), kind, type, 0, objects, {NULL, 0}};
    catalog->count++;
    return *slot;
}

void km_open_catalog(km_catalog *catalog, km_level *level) {
    *catalog = (km_catalog){.level = level, .scratch.allocator = level->arena.allocator};
    for (uint32_t i = 0; i < level->type_count; i++)
        intern(catalog, level->types[i]->def.name, level->types[i]->def.kind, i,
               level->types[i]->objects);
    for (uint32_t i = 0; i < value_count(level->prefabs, KM_VALUE_OBJECT); i++) {
        const km_value *prefab = &level->prefabs->items[i];
        if (prefab->key && value_is(prefab, KM_VALUE_OBJECT))
            intern(catalog, prefab->key, km_prefab_kind(prefab), KM_NONE,
                   km_value_field(prefab, "objects"));
        else if (prefab->key)
            km_warnings_add(&level->warnings, &level->arena.allocator, KM_WARNING_INVALID_VALUE,
                            "prefabs.%.100s is not an object, so it is ignored", prefab->key);
    }
}

static quat rotation_about(int axis, double degrees) {
    double sine, cosine;
    km_sincos(clampd(degrees - 360 * floor(degrees / 360 + 0.5), -180, 180) * (KM_PI / 360), &sine,
              &cosine);
    vec3 v = v3_axis(axis, (float)sine);
    return (quat){v.x, v.y, v.z, (float)cosine};
}

// Warns of keys that look like misspellings. Editors add keys of their own, so a key counts only if
// it begins like one that is missing.
static void warn_of_misspelt_keys(const km_section *section) {
    static const char *const keys[] = {"pos", "rotation", "scale", "properties"};
    for (uint32_t i = 0; i < value_count(section->object, KM_VALUE_OBJECT); i++) {
        const char *given = section->object->items[i].key;
        for (size_t k = 0; given && k < KM_COUNT_OF(keys); k++)
            if (strncmp(given, keys[k], 3) == 0 && !km_value_field(section->object, keys[k]))
                km_warnings_add(&section->level->warnings, &section->level->arena.allocator,
                                KM_WARNING_UNKNOWN_FIELD,
                                "%s%.80s is ignored; it may be meant for %s", section->path, given,
                                keys[k]);
    }
}

static void read_transform(const km_section *section, km_placement *placement) {
    warn_of_misspelt_keys(section);
    dvec3 degrees = DVEC3_ZERO, scale = {1, 1, 1};
    km_read_vector(section, "pos", &placement->pose.position);
    km_read_vector(section, "rotation", &degrees);
    km_read_vector(section, "scale", &scale);
    placement->pose.rotation = quat_normalize(
        quat_mul(quat_mul(rotation_about(1, degrees.y), rotation_about(0, degrees.x)),
                 rotation_about(2, degrees.z)));
    placement->scale = v3_from(scale);
}

// A property that the type has no default for, whose kind comes from its value.
static km_property undeclared_property(const km_value *value) {
    km_property property = {.name = value->key};
    for (property.kind = KM_PROPERTY_BOOL; property.kind <= KM_PROPERTY_STRING; property.kind++)
        if (km_decode_property(&property, value))
            return property;
    return (km_property){.name = value->key, .kind = KM_PROPERTY_VALUE, .value = value};
}

// Gives a placement its type's defaults with the object's values over them, and then its undeclared
// properties.
static void read_properties(const km_section *object, const km_type_def *def,
                            km_placement *placement) {
    km_arena *arena = &object->level->arena;
    km_section own;
    placement->properties = def->defaults;
    placement->property_count = placement->declared_count = def->default_count;
    if (!km_open_section(object, "properties", &own))
        return;
    own.object = placement->extras = km_value_copy(arena, own.object);
    uint32_t own_count = value_count(own.object, KM_VALUE_OBJECT), count = def->default_count;
    km_property *all = KM_ARENA_ALLOCATE(arena, km_property, (size_t)count + own_count);
    if (!all)
        return;
    for (uint32_t i = 0; i < def->default_count; i++) {
        all[i] = def->defaults[i];
        km_read_property(&own, &all[i]);
    }
    for (uint32_t i = 0; i < own_count; i++)
        if (own.object->items[i].key && !km_placement_get(placement, own.object->items[i].key))
            all[count++] = undeclared_property(&own.object->items[i]);
    placement->properties = all;
    placement->property_count = count;
}

// Whether the placement has a boolean property of this name and value.
static bool flag_equals(const km_placement *placement, const char *name, bool truth) {
    const km_property *property = km_placement_get(placement, name);
    return property && property->kind == KM_PROPERTY_BOOL && (property->numbers[0] != 0) == truth;
}

// How a placement collides, from its kind, its `solid` and `meshCollision` properties, and its
// markup.
static km_solidity solidity_of(km_level *level, const km_placement *placement) {
    // The scene reports faults in the markup, when it reads it.
    km_markup markup = km_markup_default();
    km_markup_lists lists = {0};
    km_read_extras(&markup, placement->extras, &lists, &level->arena.allocator);
    km_free_markup_lists(&lists, &level->arena.allocator);
    bool solid = flag_equals(placement, "solid", true),
         names_collider = markup.collider != KM_MARKUP_AUTO;
    const km_value *own = km_value_field(placement->extras, "solid");
    bool says_not_solid = value_is(own, KM_VALUE_BOOL) && own->number == 0;

    switch (placement->kind) {
    case KM_TYPE_UNKNOWN:
    case KM_TYPE_LIGHT:
    case KM_TYPE_LOOSE_PREFAB:
        return KM_SOLIDITY_AS_MADE;
    case KM_TYPE_CUSTOM:
        if (!solid && !markup.present && !flag_equals(placement, "solid", false))
            return KM_SOLIDITY_AS_MADE;
        break;
    case KM_TYPE_MESH:
        if (!names_collider && flag_equals(placement, "meshCollision", true) &&
            (markup.present || !says_not_solid))
            return markup_type(&markup) == KM_DYNAMIC ? KM_SOLIDITY_AS_DRAWN
                                                      : KM_SOLIDITY_TRIANGLES;
        if (!names_collider && solid)
            return KM_SOLIDITY_BOX;
        break;
    case KM_TYPE_ATTACHED_PREFAB:
        if ((solid || markup.present) && (!names_collider || markup.collider == KM_SHAPE_BOX))
            return KM_SOLIDITY_BOX;
        break;
    default:
        break;
    }
    return solid || markup.present ? KM_SOLIDITY_AS_DRAWN : KM_SOLIDITY_NONE;
}

// Decodes one object. False if it has no type name, or there is no memory.
static bool decode_entry(km_catalog *catalog, const km_section *section, km_entry *entry) {
    km_level *level = catalog->level;
    const km_value *type = km_value_field(section->object, "type");
    if (!value_is(type, KM_VALUE_STRING)) {
        km_warn_of_field_as(section, KM_WARNING_OBJECT_SKIPPED, "type", "the name of a type",
                            "the object is skipped");
        return false;
    }
    km_type_name *name = intern(catalog, type->string, KM_TYPE_UNKNOWN, KM_NONE, NULL);
    if (!name)
        return false;
    if (name->kind == KM_TYPE_UNKNOWN)
        km_warn_of_field_as(section, KM_WARNING_UNKNOWN_TYPE, "type", "a registered type or prefab",
                            "nothing is made for it");
    const km_type_def def =
        name->type == KM_NONE ? km_type_def_default(NULL) : level->types[name->type]->def;
    *entry = (km_entry){name, {.type = name->text, .kind = name->kind, .box = def.box}};
    read_transform(section, &entry->placement);
    read_properties(section, &def, &entry->placement);
    entry->placement.solidity = solidity_of(level, &entry->placement);
    return true;
}

km_entry_list km_decode_entries(km_catalog *catalog, const km_value *objects, const char *prefab) {
    km_level *level = catalog->level;
    uint32_t count = value_count(objects, KM_VALUE_ARRAY);
    km_entry_list list = {KM_ARENA_ALLOCATE(&catalog->scratch, km_entry, count), 0};
    char owner[128] = "";
    if (prefab)
        km_format(owner, sizeof(owner), "prefab \"%.100s\": ", prefab);
    if (objects && !value_is(objects, KM_VALUE_ARRAY))
        km_warnings_add(&level->warnings, &level->arena.allocator, KM_WARNING_INVALID_VALUE,
                        "%sobjects is not a list, so there are none", owner);
    for (uint32_t i = 0; list.items && i < count; i++) {
        km_section section = {level, &objects->items[i], ""};
        km_format(section.path, sizeof(section.path), "%sobjects[%u].", owner, i);
        if (value_is(section.object, KM_VALUE_OBJECT))
            list.count += decode_entry(catalog, &section, &list.items[list.count]);
        else
            km_warnings_add(&level->warnings, &level->arena.allocator, KM_WARNING_OBJECT_SKIPPED,
                            "%sobjects[%u] is not an object, so it is skipped", owner, i);
    }
    return list;
}

// Walks an object's custom properties, and hands each key to the reader of its field.
#include "scene/markup/extras.h"

#include "scene/markup/fields.h"
#include "scene/markup/joints.h"

// Reads one option of `gravity`. Any option makes a volume, which is directional by default.
static void read_gravity_option(km_markup_reader *r, const char *option, const km_value *value) {
    char key[96];
    while (is_space(*option))
        option++;
    km_format(key, sizeof(key), "gravity.%s", option);
    if (r->markup->gravity.kind == KM_GRAVITY_NONE && !km_lenient_equals(option, "type"))
        r->markup->gravity.kind = KM_GRAVITY_DIRECTIONAL;
    if (!km_read_listed_field(r, key, value))
        warn_of_unknown_field(r, key);
}

static void read_gravity(km_markup_reader *r, const km_value *value) {
    const km_value *options = km_lenient_object(value, &r->arena);
    if (!options) {
        warn_of_wrong_field(r, "gravity", value, "an object such as {\"type\": \"point\"}");
        return;
    }
    for (uint32_t i = 0; i < value_count(options, KM_VALUE_OBJECT); i++)
        read_gravity_option(r, options->items[i].key ? options->items[i].key : "",
                            &options->items[i]);
}

static void keep_joint_option(km_markup_reader *r, const char *option, km_value value) {
    value.key = option;
    if (KM_RESERVE_MORE(&r->arena.allocator, r->joint_options, 1))
        KM_PUSH(r->joint_options) = value;
    else
        r->arena.failed = true;
}

static void read_field(km_markup_reader *r, const char *key, const km_value *value) {
    if (km_lenient_equals(key, "joint"))
        r->joints = value;
    else if (km_lenient_after_prefix(key, "joint"))
        keep_joint_option(r, km_lenient_after_prefix(key, "joint"), *value);
    else if (km_lenient_equals(key, "gravity"))
        read_gravity(r, value);
    else if (km_lenient_after_prefix(key, "gravity"))
        read_gravity_option(r, km_lenient_after_prefix(key, "gravity"), value);
    else if (!km_read_listed_field(r, key, value))
        warn_of_unknown_field(r, key);
}

// Reads the fields of an object, or with a prefix those whose keys have it. Returns whether there
// were any.
static bool read_fields(km_markup_reader *r, const km_value *object, const char *prefix) {
    bool found = false;
    for (uint32_t i = 0; i < value_count(object, KM_VALUE_OBJECT); i++) {
        const km_value *value = &object->items[i];
        const char *key = prefix ? km_lenient_after_prefix(value->key, prefix) : value->key;
        if (prefix && !key)
            continue;
        found = true;
        read_field(r, key, value);
    }
    return found;
}

static void read_physics(km_markup_reader *r, const km_value *physics) {
    const km_value *object = km_lenient_object(physics, &r->arena);
    char given[KM_LENIENT_TEXT];
    if (object) {
        read_fields(r, object, NULL);
        r->markup->present = !r->markup->part;
        return;
    }
    km_lenient_describe(physics, given, sizeof(given));
    km_warnings_add(&r->lists->faults, &r->arena.allocator, KM_WARNING_INVALID_MARKUP,
                    "physics is %s; it must be an object such as {\"mass\": 1}, so it is ignored",
                    given);
}

static void finish_reading(km_markup_reader *r) {
    km_read_joints(r);
    km_free(&r->arena.allocator, r->joint_options.items);
    r->lists->faults.lost |= r->arena.failed;
    km_arena_free(r->arena);
}

void km_read_physics(km_markup *markup, const km_value *physics, km_markup_lists *lists,
                     const km_allocator *allocator) {
    km_markup_reader r = {.markup = markup, .lists = lists, .arena.allocator = *allocator};
    read_physics(&r, physics);
    finish_reading(&r);
}

static void warn_of_wrong_flag(km_markup_reader *r, const char *key, const km_value *value,
                               const char *advice) {
    char given[KM_LENIENT_TEXT];
    km_lenient_describe(value, given, sizeof(given));
    km_warnings_add(&r->lists->faults, &r->arena.allocator, KM_WARNING_INVALID_FLAG, "%s is %s; %s",
                    key, given, advice);
}

static void read_collision_only(km_markup_reader *r, const km_value *value) {
    uint32_t shape = KM_MARKUP_NONE;
    bool truth = km_read_collider_name(value, &shape) && shape < KM_MARKUP_DECOMPOSE &&
                 kind_is_convex((km_shape_kind)shape);
    if (truth)
        r->markup->stand_in = shape;
    else if (!km_lenient_bool(value, &truth))
        warn_of_wrong_flag(r, "collisionOnly", value,
                           "it must be true or false, or a convex collider's name, so it is "
                           "ignored");
    r->markup->flags |= truth ? KM_OBJECT_COLLISION_ONLY : 0u;
}

// Reads a custom property other than `physics`, if it is one of the three flags for queries.
static void read_beside_physics(km_markup_reader *r, const km_value *value) {
    bool truth;
    if (km_lenient_equals(value->key, "collider")) {
        if (km_lenient_bool(value, &truth)) {
            r->markup->flags &= KM_OBJECT_BOUNDS_ONLY | KM_OBJECT_COLLISION_ONLY;
            r->markup->flags |= truth ? KM_OBJECT_COLLIDER : KM_OBJECT_NO_COLLIDER;
        } else {
            warn_of_wrong_flag(r, "collider", value,
                               "beside physics it must be true or false, so it is ignored. A "
                               "shape goes in physics.collider");
        }
    } else if (km_lenient_equals(value->key, "collisionOnly")) {
        read_collision_only(r, value);
    } else if (km_lenient_equals(value->key, "raycastBoundsOnly")) {
        if (value->kind == KM_VALUE_BOOL && value->number != 0)
            r->markup->flags |= KM_OBJECT_BOUNDS_ONLY;
        else if (!km_lenient_bool(value, &truth) || truth)
            warn_of_wrong_flag(r, "raycastBoundsOnly", value,
                               "only true itself counts, so it is ignored");
    }
}

void km_read_extras(km_markup *markup, const km_value *extras, km_markup_lists *lists,
                    const km_allocator *allocator) {
    km_markup_reader r = {.markup = markup, .lists = lists, .arena.allocator = *allocator};
    const uint32_t count = value_count(extras, KM_VALUE_OBJECT);
    for (uint32_t i = 0; i < count; i++)
        if (km_lenient_equals(extras->items[i].key, "physics"))
            read_physics(&r, &extras->items[i]);
        else
            read_beside_physics(&r, &extras->items[i]);
    if (count > 0)
        markup->present = (read_fields(&r, extras, "physics") || markup->present) && !markup->part;
    finish_reading(&r);
}

// Translating OMI_physics_gravity. A source that a km_gravity_field cannot hold gets the nearest
// that it can, with a warning.
#include "rig/gravity.h"

#include "dynamics/world.h"
#include "rig/implicit_shapes.h"
#include "scene/markup/markup.h"

// False, with a warning, if the extension has no strength that can be used.
static bool read_strength(km_rig_reader *r, const km_value *extension, double *strength) {
    if (km_value_to_number(km_value_field(extension, "gravity"), strength) &&
        fabs(*strength) <= KM_MAX_GRAVITY)
        return true;
    km_rig_warn(r, KM_WARNING_INVALID_VALUE,
                KM_OMI_GRAVITY
                ".gravity is not a number within %g of 0, so the extension is ignored",
                KM_MAX_GRAVITY);
    return false;
}

void km_rig_read_world_gravity(km_rig_reader *r) {
    const km_value *extension = extension_of(r->document, KM_OMI_GRAVITY),
                   *given = km_value_field(extension, "direction");
    double strength, d[3] = {0, -1, 0};
    if (!extension || !read_strength(r, extension, &strength))
        return;
    km_rig_check_fields(r, extension, KM_OMI_GRAVITY, "gravity direction ");
    const bool is_vector = !given || km_value_to_numbers(given, 3, d);
    const double length = d3_length(d3(d[0], d[1], d[2]));
    const bool is_direction = is_vector && length > 0 && isfinite(length);
    if (!is_direction)
        km_rig_warn_of_value(r, KM_OMI_GRAVITY ".direction", given, "is no direction");
    r->rig->gravity = v3_from(is_direction ? d3_scale(d3(d[0], d[1], d[2]), strength / length)
                                           : d3(0, -strength, 0));
    r->rig->has_gravity = true;
}

// A line that has too many points keeps its ends, and points evenly spaced in its list between.
static void add_points(km_rig_reader *r, const km_value *points, km_markup_builder *body) {
    const uint32_t count = value_count(points, KM_VALUE_ARRAY) / 3, most = KM_MAX_GRAVITY_POINTS;
    if (count <= most) {
        km_markup_add_as(body, "gravity.points", points);
        return;
    }
    km_rig_warn(r, KM_WARNING_COLLIDER_CHANGED,
                "its gravity's line has %u points, so only %u of them are kept", count, most);
    km_value *kept = KM_ARENA_ALLOCATE(&r->rig->arena, km_value, 3 * most);
    if (!kept)
        return;
    for (uint64_t i = 0; i < most; i++)
        memcpy(&kept[3 * i], &points->items[3 * (i * (count - 1) / (most - 1))], 3 * sizeof(*kept));
    km_markup_add(body, km_value_array("gravity.points", kept, 3 * most));
}

// A sphere, capsule or cylinder is an upright segment, grown by a ball or a disc.
static void add_source_shape(km_rig_reader *r, const km_value *options, km_markup_builder *body) {
    const km_value *shape =
        km_rig_item(r, options, "shape", km_rig_list(r, r->dialect.shapes, "shapes"));
    const km_implicit_shape f = km_value_field(km_rig_dimensions_of(shape), "mesh")
                                    ? (km_implicit_shape){0}
                                    : km_rig_read_implicit_shape(r, shape);
    km_value *size = KM_ARENA_ALLOCATE(&r->rig->arena, km_value, 3);
    if (!f.collider)
        km_rig_warn(r, KM_WARNING_COLLIDER_CHANGED,
                    "its gravity's shape is no box, sphere, capsule or cylinder, so it pulls "
                    "towards its origin");
    if (f.bottom != f.top)
        km_rig_warn(r, KM_WARNING_COLLIDER_CHANGED,
                    "its gravity's shape tapers, so it gets its mean radius");
    if (!size)
        return;
    for (int axis = 0; axis < 3; axis++)
        size[axis] = km_value_number(NULL, v3_at(v3_add(f.size, v3(0, f.height, 0)), axis));
    km_markup_add(body, km_value_array("gravity.size", size, 3));
    km_markup_add(body, km_value_number(f.round_ends ? "gravity.rounding" : "gravity.radius",
                                        (f.bottom + f.top) / 2));
}

void km_rig_read_gravity_volume(km_rig_reader *r, const km_value *extension,
                                km_markup_builder *body) {
    km_gravity_kind kind = KM_GRAVITY_SHAPED;
    double strength;
    while (kind != KM_GRAVITY_NONE && !field_is(extension, "type", gravity_kind_name(kind)))
        kind--;
    if (kind == KM_GRAVITY_NONE)
        km_rig_warn(r, KM_WARNING_INVALID_VALUE,
                    KM_OMI_GRAVITY ".type is not directional, point, disc, torus, line or shaped, "
                                   "so the extension is ignored");
    if (kind == KM_GRAVITY_NONE || !read_strength(r, extension, &strength))
        return;
    const km_value *options = km_value_field(extension, gravity_kind_name(kind));
    km_rig_check_fields(
        r, extension, KM_OMI_GRAVITY,
        "type gravity priority replace stop directional point disc torus line shaped ");
    km_rig_check_fields(r, options, gravity_kind_name(kind),
                        "direction unitDistance radius points shape ");
    km_markup_add(body, km_value_string("gravity.type", gravity_kind_name(kind)));
    km_markup_add(body, km_value_number("gravity.strength", strength));
    km_markup_add_as(body, "gravity.priority", km_value_field(extension, "priority"));
    km_markup_add_as(body, "gravity.replace", km_value_field(extension, "replace"));
    km_markup_add_as(body, "gravity.stop", km_value_field(extension, "stop"));
    km_markup_add_as(body, "gravity.direction", km_value_field(options, "direction"));
    km_markup_add_as(body, "gravity.unitDistance", km_value_field(options, "unitDistance"));
    if (kind == KM_GRAVITY_DISC || kind == KM_GRAVITY_TORUS)
        km_markup_add(body,
                      km_value_number("gravity.radius", km_rig_amount(r, options, "radius", 1)));
    if (kind == KM_GRAVITY_LINE)
        add_points(r, km_value_field(options, "points"), body);
    if (kind == KM_GRAVITY_SHAPED)
        add_source_shape(r, options, body);
}

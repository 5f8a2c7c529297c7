// The dimensions of implicit shapes, and each dialect's defaults for them.
#include "rig/implicit_shapes.h"

#include "base/dmath.h"
#include "base/tuning.h"

const km_value *km_rig_dimensions_of(const km_value *shape) {
    const km_value *type = km_value_field(shape, "type"),
                   *own =
                       value_is(type, KM_VALUE_STRING) ? km_value_field(shape, type->string) : NULL;
    return own ? own : shape;
}

// Reads a capsule or a cylinder, either of which may taper.
static km_implicit_shape read_round_shape(km_rig_reader *r, const km_value *numbers, bool capsule) {
    const bool khronos = r->dialect.khronos;
    double radius = km_rig_number(r, numbers, "radius", khronos ? 0.25 : 0.5);
    km_implicit_shape f = {.bottom = (float)km_rig_number(r, numbers, "radiusBottom", radius),
                           .top = (float)km_rig_number(r, numbers, "radiusTop", radius),
                           .round_ends = capsule};
    // An OMI capsule that has one radius, or no object for its dimensions, is of the older form,
    // whose height includes its ends.
    bool includes_ends =
        !capsule || km_value_field(numbers, "radius") || km_value_field(numbers, "type");
    double omi_height = includes_ends ? 2 : 1;
    f.height = (float)km_rig_number(r, numbers, "height", khronos ? 0.5 : omi_height);
    if (capsule && includes_ends && !khronos)
        f.height = maxf(f.height - 2 * f.top, 0);
    if (f.bottom == f.top)
        f.collider = capsule ? "capsule" : "cylinder";
    else
        f.collider = !capsule && f.bottom * f.top == 0 ? "cone" : "convex";
    return f;
}

km_implicit_shape km_rig_read_implicit_shape(km_rig_reader *r, const km_value *shape) {
    const km_value *type = km_value_field(shape, "type");
    const char *kind = value_is(type, KM_VALUE_STRING) ? type->string : "";
    const km_value *numbers = km_rig_dimensions_of(shape), *given = km_value_field(numbers, "size");
    double size[3] = {1, 1, 1};
    km_rig_check_fields(r, numbers, "shape",
                        "type size radius radiusBottom radiusTop height sizeX sizeZ doubleSided ");
    if (strcmp(kind, "box") == 0 && (!given || km_value_to_numbers(given, 3, size)))
        return (km_implicit_shape){.collider = "box",
                                   .size = v3_from(d3(size[0], size[1], size[2]))};
    if (strcmp(kind, "sphere") == 0) {
        float radius = (float)km_rig_number(r, numbers, "radius", 0.5);
        return (km_implicit_shape){"sphere", VEC3_ZERO, radius, radius, 0, true};
    }
    if (strcmp(kind, "capsule") == 0 || strcmp(kind, "cylinder") == 0)
        return read_round_shape(r, numbers, kind[1] == 'a');
    if (strcmp(kind, "plane") != 0)
        return (km_implicit_shape){0};
    bool infinite = !km_value_field(numbers, "sizeX") && !km_value_field(numbers, "sizeZ") &&
                    !field_is_true(numbers, "doubleSided");
    return (km_implicit_shape){
        .collider = infinite ? "plane" : "mesh",
        .size = v3_from(d3(km_rig_number(r, numbers, "sizeX", KM_RIG_PLANE_SIZE), 0,
                           km_rig_number(r, numbers, "sizeZ", KM_RIG_PLANE_SIZE)))};
}

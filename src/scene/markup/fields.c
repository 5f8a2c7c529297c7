// One table gives each field's key, type and range. A wrong value is a warning, and leaves the
// field as it was.
#include "scene/markup/fields.h"

#include "base/check.h"
#include "dynamics/world.h"

typedef enum field_kind {
    NUMBER,
    FLAG,
    VECTOR,
    ROTATION,
    MASK,
    AXES,
    TYPE,
    COLLIDER,
    COMBINE,
    INTEGER,
    POINTS,
    GRAVITY
} field_kind;

typedef struct field {
    const char *key;
    field_kind kind;
    size_t offset;   // in km_markup
    float low, high; // of a number; 0 is allowed too unless `positive`
    bool positive;
} field;

#define AT(member) offsetof(km_markup, member)

static const field fields[] = {
    {"mass", NUMBER, AT(mass), KM_MIN_MASS, KM_MAX_MASS, false},
    {"type", TYPE, AT(type), 0, 0, false},
    {"density", NUMBER, AT(density), KM_MIN_MASS, KM_MAX_MASS, true},
    {"collider", COLLIDER, AT(collider), 0, 0, false},
    {"margin", NUMBER, AT(margin), 0, KM_MAX_SIZE, false},
    {"tolerance", NUMBER, AT(tolerance), 0, KM_MAX_SIZE, false},
    {"exact", FLAG, AT(exact), 0, 0, false},
    {"part", FLAG, AT(part), 0, 0, false},
    {"centerOfMass", VECTOR, AT(center), -KM_MAX_SIZE, KM_MAX_SIZE, false},
    {"inertia", VECTOR, AT(inertia), 1e-20f, KM_MAX_QUANTITY, true},
    {"inertiaOrientation", ROTATION, AT(inertia_axes), -2, 2, false},
    {"staticFriction", NUMBER, AT(material.static_friction), 0, KM_MAX_COEFFICIENT, false},
    {"frictionCombine", COMBINE, AT(material.friction_combine), 0, 0, false},
    {"restitutionCombine", COMBINE, AT(material.restitution_combine), 0, 0, false},
    {"friction", NUMBER, AT(material.friction), 0, KM_MAX_COEFFICIENT, false},
    {"restitution", NUMBER, AT(material.restitution), 0, KM_MAX_COEFFICIENT, false},
    {"rollingResistance", NUMBER, AT(material.rolling_resistance), 0, KM_MAX_COEFFICIENT, false},
    {"collisionGroups", MASK, AT(filter.groups), 0, 0, false},
    {"collidesWith", MASK, AT(filter.collides_with), 0, 0, false},
    {"sensor", FLAG, AT(sensor), 0, 0, false},
    {"bullet", FLAG, AT(bullet), 0, 0, false},
    {"velocity", VECTOR, AT(velocity.linear), -KM_MAX_QUANTITY, KM_MAX_QUANTITY, false},
    {"angularVelocity", VECTOR, AT(velocity.angular), -KM_MAX_QUANTITY, KM_MAX_QUANTITY, false},
    {"localVelocity", FLAG, AT(local_velocity), 0, 0, false},
    {"linearDamping", NUMBER, AT(damping.linear), 0, KM_MAX_COEFFICIENT, false},
    {"angularDamping", NUMBER, AT(damping.angular), 0, KM_MAX_COEFFICIENT, false},
    {"gravityScale", NUMBER, AT(gravity_scale), -KM_MAX_COEFFICIENT, KM_MAX_COEFFICIENT, false},
    {"lockPosition", AXES, AT(position_locks), 0, 0, false},
    {"lockRotation", AXES, AT(rotation_locks), 0, 0, false},
    {"ragdoll", FLAG, AT(ragdoll), 0, 0, false},
    {"surfaceVelocity", VECTOR, AT(surface_velocity), -KM_MAX_SPEED, KM_MAX_SPEED, false},
    {"oneWay", FLAG, AT(one_way), 0, 0, false},
    {"oneWayTop", VECTOR, AT(one_way_top), -KM_MAX_SIZE, KM_MAX_SIZE, false},
    {"hasInside", FLAG, AT(has_inside), 0, 0, false},
    {"fluid", NUMBER, AT(fluid), KM_MIN_MASS, KM_MAX_MASS, false},
    {"flow", VECTOR, AT(flow), -KM_MAX_SPEED, KM_MAX_SPEED, false},
    {"gravity.type", GRAVITY, AT(gravity.kind), 0, 0, false},
    {"gravity.strength", NUMBER, AT(gravity.strength), -KM_MAX_GRAVITY, KM_MAX_GRAVITY, false},
    {"gravity.unitDistance", NUMBER, AT(gravity.unit_distance), 0, KM_MAX_SIZE, false},
    {"gravity.direction", VECTOR, AT(gravity.direction), -KM_MAX_SIZE, KM_MAX_SIZE, false},
    {"gravity.size", VECTOR, AT(gravity.size), 0, KM_MAX_SIZE, false},
    {"gravity.radius", NUMBER, AT(gravity.radius), 0, KM_MAX_SIZE, false},
    {"gravity.rounding", NUMBER, AT(gravity.rounding), 0, KM_MAX_SIZE, false},
    {"gravity.points", POINTS, AT(gravity.points), -KM_MAX_SIZE, KM_MAX_SIZE, false},
    {"gravity.priority", INTEGER, AT(gravity.priority), 0, 0, false},
    {"gravity.replace", FLAG, AT(gravity.replace), 0, 0, false},
    {"gravity.stop", FLAG, AT(gravity.stop), 0, 0, false},
};

_Static_assert(KM_COUNT_OF(fields) <= 64, "each field has a bit in `given`");

// A field of POINTS, as a km_gravity_field lays it out.
typedef struct point_list {
    float numbers[3 * KM_MAX_GRAVITY_POINTS];
    uint32_t count;
} point_list;

_Static_assert(AT(gravity.point_count) == AT(gravity.points) + offsetof(point_list, count),
               "the count follows the points");

static size_t size_of(field_kind kind) {
    if (kind == FLAG)
        return sizeof(bool);
    if (kind == ROTATION)
        return sizeof(quat);
    if (kind == POINTS)
        return sizeof(point_list);
    return kind == VECTOR ? sizeof(vec3) : sizeof(uint32_t);
}

void km_lay_markup_over(km_markup *markup, const km_markup *over) {
    for (size_t i = 0; i < KM_COUNT_OF(fields); i++)
        if (over->given >> i & 1)
            memcpy((char *)markup + fields[i].offset, (const char *)over + fields[i].offset,
                   size_of(fields[i].kind));
    markup->given |= over->given;
    // A type of gravity that was only implied replaces no other.
    if (markup->gravity.kind == KM_GRAVITY_NONE)
        markup->gravity.kind = over->gravity.kind;
}

static bool read_number(const field *f, const km_value *value, float *result) {
    double number;
    if (!km_lenient_number(value, &number) ||
        !((number >= f->low && number <= f->high) || (number == 0 && !f->positive)))
        return false;
    *result = (float)number;
    return true;
}

static bool read_vector(const field *f, const km_value *value, km_arena *arena, float *result) {
    const km_value *list = km_lenient_list(value, arena);
    const uint32_t count = f->kind == ROTATION ? 4 : 3;
    float numbers[4] = {0};
    for (uint32_t i = 0; i < count; i++)
        if (value_count(list, KM_VALUE_ARRAY) != count ||
            !read_number(f, &list->items[i], &numbers[i]))
            return false;
    if (f->kind == ROTATION &&
        km_check_rotation(&(quat){numbers[0], numbers[1], numbers[2], numbers[3]}, "", NULL) !=
            KM_OK)
        return false;
    memcpy(result, numbers, count * sizeof(float));
    return true;
}

static bool read_points(const field *f, const km_value *value, km_arena *arena, void *result) {
    const km_value *list = km_lenient_list(value, arena);
    const uint32_t count = value_count(list, KM_VALUE_ARRAY);
    point_list points = {.count = count / 3};
    if (count % 3 != 0 || points.count < 2 || points.count > KM_MAX_GRAVITY_POINTS)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!read_number(f, &list->items[i], &points.numbers[i]))
            return false;
    memcpy(result, &points, sizeof(points));
    return true;
}

static bool read_integer(const km_value *value, int32_t *result) {
    double number;
    if (!km_lenient_number(value, &number) || !(fabs(number) <= INT32_MAX) ||
        number != floor(number))
        return false;
    *result = (int32_t)number;
    return true;
}

// Reads 32 group bits. Blender's and JavaScript's integers are signed, so -1 is all groups.
static bool read_mask(const km_value *value, uint32_t *result) {
    double number;
    if (!km_lenient_number(value, &number) || !(number >= INT32_MIN && number <= UINT32_MAX) ||
        number != floor(number))
        return false;
    *result = (uint32_t)(int64_t)number;
    return true;
}

static bool read_axis_letters(const char *text, uint32_t *result) {
    uint32_t axes = 0;
    for (; *text; text++) {
        char letter = to_lower(*text);
        if (letter >= 'x' && letter <= 'z')
            axes |= 1u << (letter - 'x');
        else if (!is_space(letter) && letter != ',')
            return false;
    }
    *result = axes;
    return true;
}

// Reads a set of axes as bits: one flag for all three, letters such as "xz", or a flag for each.
static bool read_axes(const km_value *value, km_arena *arena, uint32_t *result) {
    bool flag;
    if (km_lenient_bool(value, &flag)) {
        *result = flag ? 7 : 0;
        return true;
    }
    if (value->kind == KM_VALUE_STRING && value->string && read_axis_letters(value->string, result))
        return true;
    const km_value *list = km_lenient_list(value, arena);
    uint32_t axes = 0;
    for (uint32_t i = 0; i < 3; i++) {
        if (value_count(list, KM_VALUE_ARRAY) != 3 || !km_lenient_bool(&list->items[i], &flag))
            return false;
        axes |= (uint32_t)flag << i;
    }
    *result = axes;
    return true;
}

// The keyword for a value of an enumerated field; NULL for a value that has none.
static const char *keyword_of(field_kind kind, uint32_t number) {
    static const char *const types[] = {"static", "kinematic", "dynamic"};
    static const char *const combines[] = {"default", "multiply", "maximum", "minimum", "average"};
    if (kind == TYPE)
        return number < KM_COUNT_OF(types) ? types[number] : NULL;
    if (kind == COMBINE)
        return number < KM_COUNT_OF(combines) ? combines[number] : NULL;
    if (kind == GRAVITY)
        return number == KM_GRAVITY_NONE ? NULL : gravity_kind_name((km_gravity_kind)number);
    if (number >= KM_MARKUP_DECOMPOSE)
        return number == KM_MARKUP_NONE ? "none" : "decompose";
    return number == KM_SHAPE_VOXELS ? NULL : km_shape_kind_name((km_shape_kind)number);
}

static bool read_keyword(field_kind kind, const km_value *value, uint32_t *result) {
    for (uint32_t i = 0; i <= KM_MARKUP_NONE && value->kind == KM_VALUE_STRING; i++)
        if (keyword_of(kind, i) && km_lenient_equals(value->string, keyword_of(kind, i))) {
            *result = i;
            return true;
        }
    return false;
}

bool km_read_collider_name(const km_value *value, uint32_t *collider) {
    return read_keyword(COLLIDER, value, collider);
}

static bool read_value(const field *f, const km_value *value, km_arena *arena, void *result) {
    switch (f->kind) {
    case NUMBER:
        return read_number(f, value, result);
    case FLAG:
        return km_lenient_bool(value, result);
    case VECTOR:
    case ROTATION:
        return read_vector(f, value, arena, result);
    case MASK:
        return read_mask(value, result);
    case INTEGER:
        return read_integer(value, result);
    case POINTS:
        return read_points(f, value, arena, result);
    case AXES:
        return read_axes(value, arena, result);
    default:
        return read_keyword(f->kind, value, result);
    }
}

static void warn_of_wrong_value(km_markup_reader *r, const field *f, const km_value *value) {
    static const char *const wanted[] = {
        [NUMBER] = "",
        [FLAG] = "true or false",
        [VECTOR] = "three numbers, each ",
        [ROTATION] = "a quaternion: four numbers, each ",
        [COMBINE] = "default, multiply, maximum, minimum or average",
        [MASK] = "a whole number of 32 bits",
        [INTEGER] = "a whole number",
        [POINTS] = "the x, y and z of 2 to 8 points in one list, each ",
        [GRAVITY] = "directional, point, disc, torus, line or shaped",
        [AXES] = "true, false, or axes such as \"xz\"",
        [TYPE] = "static, kinematic or dynamic",
        [COLLIDER] = ("box, sphere, capsule, cylinder, cone, convex, decompose, mesh, heightfield, "
                      "plane or none")};
    char text[160];
    km_format(text, sizeof(text), "%s%sa number from %g to %g", wanted[f->kind],
              f->low > 0 && !f->positive ? "0 or " : "", f->low, f->high);
    warn_of_wrong_field(r, f->key, value, f->high > 0 ? text : wanted[f->kind]);
}

bool km_read_listed_field(km_markup_reader *r, const char *key, const km_value *value) {
    for (size_t i = 0; i < KM_COUNT_OF(fields); i++) {
        if (!km_lenient_equals(key, fields[i].key))
            continue;
        if (read_value(&fields[i], value, &r->arena, (char *)r->markup + fields[i].offset))
            r->markup->given |= UINT64_C(1) << i;
        else
            warn_of_wrong_value(r, &fields[i], value);
        return true;
    }
    return false;
}

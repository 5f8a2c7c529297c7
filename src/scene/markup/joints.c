// Reading a joint's options, which are those of JavaScript's Joint. Nested objects and dotted keys
// are alike: each value is found by its path, such as "axes.turnX.motor.speed".
#include "scene/markup/joints.h"

#include "base/check.h"

// In these, a number that was not given is NaN.
typedef struct spring_options {
    float stiffness, damping, frequency, damping_ratio;
} spring_options;

typedef struct axis_options {
    float min, max;
    spring_options spring;
    float max_force, speed, position;
    spring_options motor_spring;
} axis_options;

enum { MAIN_AXIS = KM_AXIS_COUNT, MAX_PATH = 128 };

typedef struct joint_options {
    uint32_t kind;         // a km_joint_kind, or KM_NONE
    const km_value *named; // what `type` was, if it was given
    axis_options axes[KM_AXIS_COUNT + 1];
    uint32_t motors; // a bit for each of those that has one
    float break_force, break_torque, collide;
    float anchor[3], anchor_b[3], axis[3], quaternion[4];
    km_joint_place place;
} joint_options;

typedef struct option {
    const char *key;
    size_t offset;
    uint32_t count; // of its numbers; 0 for a flag
    float low;
} option;

#define OF(type, member) offsetof(type, member)

static const option spring_table[] = {{"stiffness", OF(spring_options, stiffness), 1, 0},
                                      {"damping", OF(spring_options, damping), 1, 0},
                                      {"frequency", OF(spring_options, frequency), 1, 0},
                                      {"dampingRatio", OF(spring_options, damping_ratio), 1, 0},
                                      {0}},
                    limit_table[] = {{"min", OF(axis_options, min), 1, -FLT_MAX},
                                     {"max", OF(axis_options, max), 1, -FLT_MAX},
                                     {0}},
                    motor_table[] = {{"maxForce", OF(axis_options, max_force), 1, 0},
                                     {"speed", OF(axis_options, speed), 1, -FLT_MAX},
                                     {"position", OF(axis_options, position), 1, -FLT_MAX},
                                     {0}},
                    joint_table[] = {{"breakForce", OF(joint_options, break_force), 1, 0},
                                     {"breakTorque", OF(joint_options, break_torque), 1, 0},
                                     {"collide", OF(joint_options, collide), 0, 0},
                                     {"anchor", OF(joint_options, anchor), 3, -FLT_MAX},
                                     {"anchorB", OF(joint_options, anchor_b), 3, -FLT_MAX},
                                     {"axis", OF(joint_options, axis), 3, -FLT_MAX},
                                     {"quaternion", OF(joint_options, quaternion), 4, -FLT_MAX},
                                     {0}};

static const struct {
    const char *name;
    km_axis main_axis; // that `min`, `max`, `spring` and `motor` mean
} kinds[] = {[KM_JOINT_FIXED] = {"fixed", KM_AXIS_DISTANCE},
             [KM_JOINT_BALL] = {"ball", KM_AXIS_SWING},
             [KM_JOINT_HINGE] = {"hinge", KM_AXIS_TURN_X},
             [KM_JOINT_SLIDER] = {"slider", KM_AXIS_X},
             [KM_JOINT_DISTANCE] = {"distance", KM_AXIS_DISTANCE},
             [KM_JOINT_SPRING] = {"spring", KM_AXIS_DISTANCE},
             [KM_JOINT_SIX_AXIS] = {"sixAxis", KM_AXIS_X},
             [KM_JOINT_TARGET] = {"target", KM_AXIS_DISTANCE}};

static const char *const axis_names[KM_AXIS_COUNT] = {"x",     "y",     "z",        "turnX",
                                                      "turnY", "turnZ", "distance", "swing"};

// A value that is no object, with the path that leads to it from `physics`.
typedef struct leaf {
    km_markup_reader *reader;
    const char *path;
    const km_value *value;
} leaf;

static bool read_numbers(leaf l, const option *o, float *result) {
    double numbers[4] = {0}, size = 0;
    bool flag = false;
    if (o->count == 0 && km_lenient_bool(l.value, &flag)) {
        *result = flag;
        return true;
    }
    if (o->count == 0 ||
        !(o->count == 1 ? km_lenient_number(l.value, numbers)
                        : km_lenient_numbers(l.value, &l.reader->arena, o->count, numbers)))
        return false;
    for (uint32_t i = 0; i < o->count; i++) {
        numbers[i] = isnan(numbers[i]) ? NAN : clampd(numbers[i], -FLT_MAX, FLT_MAX);
        size += fabs(numbers[i]);
    }
    const bool is_direction = o->count == 4 || o->offset == OF(joint_options, axis);
    if (!(numbers[0] >= o->low && size >= 0) ||
        (o->count > 1 && (size > KM_MAX_POSITION || (is_direction && size < 1e-6))))
        return false;
    for (uint32_t i = 0; i < o->count; i++)
        result[i] = (float)numbers[i];
    return true;
}

// Reads the leaf into the member of `options` that the table has for `key`. False if it has none.
static bool read_option(leaf l, const char *key, const option *table, void *options) {
    static const char *const wanted[] = {"true or false", "a number", "a number, 0 or more",
                                         "three numbers", "a quaternion: four numbers"};
    while (table->key && !km_lenient_equals(key, table->key))
        table++;
    if (table->key && !read_numbers(l, table, (float *)((char *)options + table->offset)))
        warn_of_wrong_field(l.reader, l.path, l.value,
                            wanted[table->count + (table->count == 1 && table->low == 0)]);
    return table->key != NULL;
}

static bool read_axis_option(leaf l, const char *key, joint_options *options, uint32_t index) {
    axis_options *axis = &options->axes[index];
    const char *of_motor = km_lenient_after_prefix(key, "motor");
    if (!of_motor)
        return read_option(l, key, limit_table, axis) ||
               read_option(l, km_lenient_after_prefix(key, "spring"), spring_table, &axis->spring);
    const bool known = read_option(l, of_motor, motor_table, axis) ||
                       read_option(l, km_lenient_after_prefix(of_motor, "spring"), spring_table,
                                   &axis->motor_spring);
    options->motors |= (uint32_t)known << index;
    return known;
}

static void read_other_end(leaf l, km_joint_place *place) {
    if (value_is(l.value, KM_VALUE_STRING) && strlen(l.value->string) < sizeof(place->to))
        memcpy(place->to, l.value->string, strlen(l.value->string) + 1);
    else
        warn_of_wrong_field(l.reader, l.path, l.value, "an object's name, of under 256 bytes");
}

static void read_leaf(leaf l, joint_options *options) {
    const char *key = km_lenient_after_prefix(l.path, "joint"),
               *of_axes = km_lenient_after_prefix(key, "axes");
    bool known = true;
    if (km_lenient_equals(key, "type"))
        options->named = l.value;
    else if (km_lenient_equals(key, "to"))
        read_other_end(l, &options->place);
    else
        known = read_option(l, key, joint_table, options) ||
                read_axis_option(l, key, options, MAIN_AXIS);
    for (uint32_t i = 0; of_axes && !known && i < KM_AXIS_COUNT; i++)
        known = read_axis_option(l, km_lenient_after_prefix(of_axes, axis_names[i]), options, i);
    if (!known)
        warn_of_unknown_field(l.reader, l.path);
}

// Whether a value says that there is nothing, as null does in JSON and None in Python.
static bool is_nothing(const km_value *value) {
    return value->kind == KM_VALUE_NULL ||
           (value->kind == KM_VALUE_STRING &&
            (!km_lenient_opening(value) || km_lenient_equals(value->string, "null") ||
             km_lenient_equals(value->string, "none")));
}

// Reads an object of x, y and z, with or without w, as the list of them. False if it is no such
// thing, as `axes` is not.
static bool read_components(km_markup_reader *r, const char *path, const km_value *object,
                            joint_options *options) {
    static const char *const names[] = {"x", "y", "z", "w"};
    km_value items[KM_COUNT_OF(names)] = {0};
    double number;
    if (object->count < 3 || object->count > KM_COUNT_OF(names))
        return false;
    for (uint32_t i = 0; i < object->count; i++) {
        const km_value *component = km_value_field(object, names[i]);
        if (!component || !km_lenient_number(component, &number))
            return false;
        items[i] = *component;
    }
    read_leaf((leaf){r, path,
                     &(km_value){.kind = KM_VALUE_ARRAY, .count = object->count, .items = items}},
              options);
    return true;
}

// Reads each leaf under an object. Every level lengthens the path, which bounds the recursion.
static void read_fields(km_markup_reader *r, const char *path, const km_value *object,
                        joint_options *options) {
    for (uint32_t i = 0; i < value_count(object, KM_VALUE_OBJECT); i++) {
        const km_value *field = &object->items[i];
        char longer[MAX_PATH];
        km_format(longer, sizeof(longer), "%s.%s", path, field->key ? field->key : "");
        const bool nests = strlen(longer) + 1 < sizeof(longer) &&
                           !km_lenient_equals(field->key, "to") &&
                           (field->kind == KM_VALUE_OBJECT || km_lenient_opening(field) == '{');
        const km_value *inner = nests ? km_lenient_object(field, &r->arena) : NULL;
        if (inner && !read_components(r, longer, inner, options))
            read_fields(r, longer, inner, options);
        else if (!inner && !is_nothing(field))
            read_leaf((leaf){r, longer, field}, options);
    }
}

static float given_or(float number, float otherwise) { return isnan(number) ? otherwise : number; }

static km_spring spring_of(spring_options given, km_spring otherwise) {
    if (!isnan(given.frequency))
        return km_spring_at(given.frequency, given_or(given.damping_ratio, 1));
    if (!isnan(given.stiffness) || !isnan(given.damping))
        return (km_spring){given_or(given.stiffness, 0), given_or(given.damping, 0), false};
    return otherwise;
}

static void apply_axis(const axis_options *given, bool has_motor, km_joint_axis *axis) {
    axis->min = given_or(given->min, axis->min);
    axis->max = given_or(given->max, axis->max);
    axis->spring = spring_of(given->spring, axis->spring);
    if (!has_motor)
        return;
    km_motor motor =
        isnan(given->position) ? km_motor_at_speed(0) : km_motor_to_position(given->position);
    motor.max_force = given_or(given->max_force, motor.max_force);
    motor.speed = given_or(given->speed, 0);
    motor.spring = spring_of(given->motor_spring, motor.spring);
    axis->motor = motor;
}

static quat frame_rotation(const joint_options *options) {
    const float *q = options->quaternion, *axis = options->axis;
    if (isnan(axis[0]))
        return isnan(q[0]) ? QUAT_IDENTITY : quat_normalize((quat){q[0], q[1], q[2], q[3]});
    mat3 axes = {.x = v3_normalize_or(v3(axis[0], axis[1], axis[2]), v3(1, 0, 0))};
    v3_basis(axes.x, &axes.y, &axes.z);
    return km_quat_from_mat3(axes);
}

static dvec3 point_or(const float given[3], dvec3 otherwise) {
    return isnan(given[0]) ? otherwise : d3(given[0], given[1], given[2]);
}

static km_marked_joint joint_of(joint_options *options) {
    const km_joint_kind kind = (km_joint_kind)options->kind;
    const bool has_length = kind == KM_JOINT_DISTANCE || kind == KM_JOINT_SPRING;
    km_joint_def def = km_joint_def_default(kind, (km_body){0}, (km_body){0}, DVEC3_ZERO);
    axis_options *main_axis = &options->axes[MAIN_AXIS];
    if (has_length && isnan(main_axis->min) && !isnan(main_axis->max))
        main_axis->min = 0; // a rope
    apply_axis(main_axis, options->motors >> MAIN_AXIS & 1, &def.axes[kinds[kind].main_axis]);
    for (uint32_t i = 0; i < KM_AXIS_COUNT; i++)
        apply_axis(&options->axes[i], options->motors >> i & 1, &def.axes[i]);
    def.break_force = given_or(options->break_force, def.break_force);
    def.break_torque = given_or(options->break_torque, def.break_torque);
    def.collide = given_or(options->collide, def.collide) != 0;

    def.frames[0] = (km_pose){point_or(options->anchor, DVEC3_ZERO), frame_rotation(options)};
    def.frames[1] =
        (km_pose){point_or(options->anchor_b, has_length ? DVEC3_ZERO : def.frames[0].position),
                  def.frames[0].rotation};
    options->place.starts_at_other = has_length && isnan(options->anchor[0]);
    return (km_marked_joint){def, options->place};
}

static void read_joint(km_markup_reader *r, const km_value *value) {
    static const km_value missing = {.kind = KM_VALUE_NULL};
    joint_options options;
    memset(&options, 0xFF, sizeof(options)); // NaN for each number, and KM_NONE for the kind
    options.motors = 0;
    options.place = (km_joint_place){.marked = true};
    const km_value *object = km_lenient_object(value, &r->arena);
    options.named = object ? &missing : value;
    read_fields(r, "joint", object, &options);
    read_fields(r, "joint",
                &(km_value){.kind = KM_VALUE_OBJECT,
                            .count = r->joint_options.count,
                            .items = r->joint_options.items},
                &options);
    for (uint32_t i = 0; i < KM_COUNT_OF(kinds) && options.named->kind == KM_VALUE_STRING; i++)
        if (km_lenient_equals(options.named->string, kinds[i].name))
            options.kind = i;
    if (options.kind == KM_NONE)
        warn_of_wrong_field(r, options.named == value ? "joint" : "joint.type", options.named,
                            "fixed, ball, hinge, slider, distance, spring, sixAxis or target");
    else if (KM_RESERVE_MORE(&r->arena.allocator, r->lists->joints, 1))
        KM_PUSH(r->lists->joints) = joint_of(&options);
    else
        r->arena.failed = true;
}

void km_read_joints(km_markup_reader *r) {
    static const km_value no_options = {.kind = KM_VALUE_OBJECT};
    if (!r->joints && r->joint_options.count == 0)
        return;
    const km_value *joints = r->joints ? r->joints : &no_options;
    const char opening = km_lenient_opening(joints);
    const km_value *list = joints->kind == KM_VALUE_ARRAY || opening == '[' || opening == '('
                               ? km_lenient_list(joints, &r->arena)
                               : NULL;
    r->markup->has_joints = true;
    r->lists->joints.count = 0;
    for (uint32_t i = 0; i < value_count(list, KM_VALUE_ARRAY); i++)
        read_joint(r, &list->items[i]);
    if (!list && !is_nothing(joints))
        read_joint(r, joints);
}

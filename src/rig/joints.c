// Translating a joint's limits and drives, which KHR and OMI give in the same way, into the axes of
// a six-axis joint.
#include "rig/joints.h"

// A field's list of axis numbers, as a bit for each.
static uint32_t axes_of(km_rig_reader *r, const km_value *limit, const char *key) {
    const km_value *list = km_value_field(limit, key);
    uint32_t axes = 0;
    if (list && !value_is(list, KM_VALUE_ARRAY))
        km_rig_warn_of_value(r, key, list, "is no list");
    for (uint32_t i = 0; i < value_count(list, KM_VALUE_ARRAY); i++) {
        double axis = -1;
        km_value_to_number(&list->items[i], &axis);
        if (axis == 0 || axis == 1 || axis == 2)
            axes |= 1u << (uint32_t)axis;
        else
            km_rig_warn_of_value(r, key, &list->items[i], "is not 0, 1 or 2");
    }
    return axes;
}

// In OMI a negative stiffness is infinite. Godot writes its solver's softness there, a fraction
// with no unit, for joints that are rigid.
static bool means_rigid(const km_rig_reader *r, double stiffness) {
    const km_value *generator = km_value_field(km_value_field(r->document, "asset"), "generator");
    return stiffness < 0 ||
           (!r->dialect.khronos && stiffness <= 1 && value_is(generator, KM_VALUE_STRING) &&
            strncmp(generator->string, "Godot", 5) == 0);
}

// An export keeps a spring that is per unit mass in
// `extras`.
static km_spring read_limit_spring(km_rig_reader *r, const km_value *limit) {
    const km_value *per_mass = km_value_field(km_value_field(limit, "extras"), "perMass"),
                   *spring = per_mass ? per_mass : limit;
    const double stiffness = r->dialect.khronos ? km_rig_amount(r, spring, "stiffness", FLT_MAX)
                                                : km_rig_number(r, spring, "stiffness", FLT_MAX);
    return (km_spring){means_rigid(r, stiffness) ? FLT_MAX : (float)stiffness,
                       (float)km_rig_amount(r, spring, "damping", 0), per_mass != NULL};
}

// An export keeps a limit on acceleration in `extras`, with the part of the force that is not that.
static km_motor read_motor(km_rig_reader *r, const km_value *drive) {
    const km_value *most = km_value_field(km_value_field(drive, "extras"), "most");
    const bool per_mass = field_is(drive, "mode", "acceleration");
    km_rig_check_fields(r, drive, "drive",
                        "type mode axis maxForce positionTarget velocityTarget stiffness damping ");
    if (km_value_field(drive, "mode") && !per_mass && !field_is(drive, "mode", "force"))
        km_rig_warn_of_value(r, "mode", km_value_field(drive, "mode"),
                             "is not force or acceleration");
    return (km_motor){.max_force =
                          (float)km_rig_amount(r, most ? most : drive, "maxForce", FLT_MAX),
                      .max_acceleration = (float)km_rig_amount(r, most, "maxAcceleration", 0),
                      .speed = (float)km_rig_number(r, drive, "velocityTarget", 0),
                      .position = (float)km_rig_number(r, drive, "positionTarget", 0),
                      .spring = {(float)km_rig_amount(r, drive, "stiffness", 0),
                                 (float)km_rig_amount(r, drive, "damping", 0), per_mass}};
}

static float sum_of(float a, float b) { return (float)mind((double)a + b, FLT_MAX); }

static float weighted_mean(double a, double a_weight, double b, double b_weight) {
    return a_weight + b_weight > 0 ? (float)((a * a_weight + b * b_weight) / (a_weight + b_weight))
                                   : 0;
}

static bool is_idle(km_motor motor) {
    return motor.max_force + motor.max_acceleration == 0 ||
           motor.spring.stiffness + motor.spring.damping == 0;
}

// Adds a drive to an axis. Forces are linear in position and speed, so two drives of one mode are
// exactly one drive, until either reaches its limit.
static void add_motor(km_rig_reader *r, km_motor *motor, km_motor more) {
    const km_spring a = motor->spring, b = more.spring;
    if (is_idle(*motor)) {
        *motor = more;
        return;
    }
    if (is_idle(more))
        return;
    if (a.per_mass != b.per_mass) {
        km_rig_warn(r, KM_WARNING_JOINT_CHANGED,
                    "two drives on one axis differ in mode, so the second is left out");
        return;
    }
    if (minf(motor->max_force, more.max_force) < FLT_MAX)
        km_rig_warn(r, KM_WARNING_JOINT_CHANGED,
                    "two drives are on one axis, so they share the sum of their maxForce");
    *motor =
        (km_motor){sum_of(motor->max_force, more.max_force),
                   sum_of(motor->max_acceleration, more.max_acceleration),
                   weighted_mean(motor->speed, a.damping, more.speed, b.damping),
                   weighted_mean(motor->position, a.stiffness, more.position, b.stiffness),
                   {sum_of(a.stiffness, b.stiffness), sum_of(a.damping, b.damping), a.per_mass}};
}

// Limits an axis. If it is limited already, it gets the intersection of the two ranges, with a
// warning.
static void set_limit(km_rig_reader *r, km_joint_axis *axis, km_joint_axis limit) {
    if (axis->min > -FLT_MAX || axis->max < FLT_MAX) {
        km_rig_warn(r, KM_WARNING_JOINT_CHANGED,
                    "its joint limits one thing twice, so it gets what both allow");
        limit.min = maxf(limit.min, axis->min);
        limit.max = minf(limit.max, axis->max);
    }
    limit.motor = axis->motor;
    *axis = limit;
}

// Reads the linear or the angular half of a limit. On several axes it limits a distance or a swing,
// unless its maximum is 0, which locks each of them. One with a `drive` in its `extras` is an
// export's stand-in for a motor on those.
static void read_limit(km_rig_reader *r, const km_value *given, bool angular, km_joint_def *def) {
    uint32_t axes = axes_of(r, given, angular ? "angularAxes" : "linearAxes");
    km_axis first = angular ? KM_AXIS_TURN_X : KM_AXIS_X;
    km_joint_axis limit = def->axes[first];
    const km_value *drive = km_value_field(km_value_field(given, "extras"), "drive");
    const km_axis whole = angular ? KM_AXIS_SWING : KM_AXIS_DISTANCE;
    uint32_t *whole_axes = angular ? &def->swing_axes : &def->distance_axes;
    if (axes == 0)
        return;
    if (drive) {
        add_motor(r, &def->axes[whole].motor, read_motor(r, drive));
        *whole_axes = axes;
        return;
    }
    limit.min = (float)km_rig_number(r, given, "min", -FLT_MAX);
    limit.max = (float)km_rig_number(r, given, "max", FLT_MAX);
    limit.spring = read_limit_spring(r, given);
    bool several = axes & (axes - 1);
    if (several)
        limit.min = maxf(limit.min, 0);
    if (several && limit.max > 0) {
        set_limit(r, &def->axes[whole], limit);
        *whole_axes = axes;
        return;
    }
    for (uint32_t axis = 0; axis < 3; axis++)
        if (axes >> axis & 1)
            set_limit(r, &def->axes[first + axis], limit);
}

static void read_drive(km_rig_reader *r, const km_value *drive, km_joint_def *def) {
    bool angular = field_is(drive, "type", "angular");
    uint32_t axis = km_rig_index(r, drive, "axis", 3);
    if (axis == KM_NONE || !(angular || field_is(drive, "type", "linear"))) {
        km_rig_warn(r, KM_WARNING_JOINT_CHANGED,
                    "a drive of its joint lacks a type or an axis, so it is left out");
        return;
    }
    add_motor(r, &def->axes[angular ? KM_AXIS_TURN_X + axis : axis].motor, read_motor(r, drive));
}

// The limits and drives that a joint names. KHR's older drafts have other names for the index and
// the list.
static const km_value *settings_of(km_rig_reader *r, const km_value *joint) {
    const bool old = km_value_field(joint, "jointLimits");
    return km_rig_item(
        r, joint, old ? "jointLimits" : "joint",
        km_rig_list(r, r->dialect.joints, old ? "physicsJointLimits" : "physicsJoints"));
}

void km_rig_read_joint(km_rig_reader *r, const km_value *joint, km_rig_node *node) {
    if (km_value_field(joint, "nodeA") || km_value_field(joint, "constraints")) {
        km_rig_warn(r, KM_WARNING_JOINT_SKIPPED,
                    "%s is of the old form with nodeA, nodeB and constraints, so it is left out; "
                    "export the file again",
                    r->dialect.joints);
        return;
    }
    const km_value *settings = settings_of(r, joint);
    km_rig_check_fields(r, joint, "joint", "joint jointLimits connectedNode enableCollision ");
    km_rig_check_fields(r, settings, "physicsJoint", "limits drives ");
    const km_value *limits = km_value_field(settings, "limits"),
                   *drives = km_value_field(settings, "drives");
    node->connected_node = km_rig_index(r, joint, "connectedNode", r->rig->node_count);
    if (!settings || node->connected_node == KM_NONE) {
        km_rig_warn(r, KM_WARNING_JOINT_SKIPPED,
                    "its joint needs both `joint` and `connectedNode`, so it is left out");
        return;
    }
    km_joint_def *def = KM_ARENA_ALLOCATE(&r->rig->arena, km_joint_def, 1);
    if (!def)
        return;
    *def = km_joint_def_default(KM_JOINT_SIX_AXIS, (km_body){0}, (km_body){0}, DVEC3_ZERO);
    def->collide = field_is_true(joint, "enableCollision");
    def->break_force =
        (float)km_rig_number(r, km_value_field(joint, "extras"), "breakForce", FLT_MAX);
    def->break_torque =
        (float)km_rig_number(r, km_value_field(joint, "extras"), "breakTorque", FLT_MAX);
    for (uint32_t i = 0; i < value_count(limits, KM_VALUE_ARRAY); i++) {
        km_rig_check_fields(r, &limits->items[i], "limit",
                            "linearAxes angularAxes min max stiffness damping ");
        read_limit(r, &limits->items[i], false, def);
        read_limit(r, &limits->items[i], true, def);
    }
    for (uint32_t i = 0; i < value_count(drives, KM_VALUE_ARRAY); i++)
        read_drive(r, &drives->items[i], def);
    node->joint = def;
}

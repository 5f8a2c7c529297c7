// Exports joints: each becomes two nodes, one for each joint frame, and a KHR description of its
// limits and drives.
#include "io/export/joints.h"

#include "dynamics/records/joint.h"

// Sets a number, unless it is unbounded or has the default value.
static void set_unless(km_writer *w, json_t *object, const char *key, float value,
                       float default_value) {
    if (fabsf(value) < FLT_MAX && value != default_value)
        km_writer_set(w, object, key, json_real(value));
}

// A joint that is being written.
typedef struct joint_writer {
    km_exporter *e;
    km_writer *w;
    const km_joint_def *def;
    json_t *settings;
    float mass, inertia; // about what it moves
} joint_writer;

static float inertia_on(const joint_writer *j, km_axis axis) {
    return axis_is_angular(axis) ? j->inertia : j->mass;
}

// A limit that names an axis, or those of the distance or the swing, and has no range yet.
static json_t *new_limit(const joint_writer *j, km_axis axis) {
    const uint32_t multi_axis_masks[2] = {j->def->distance_axes, j->def->swing_axes};
    uint32_t axes =
        axis < KM_AXIS_DISTANCE ? 1u << axis % 3 : multi_axis_masks[axis - KM_AXIS_DISTANCE];
    json_t *limit = json_object();
    for (int k = 0; k < 3; k++)
        if (axes >> k & 1)
            km_writer_add(j->w, limit, axis_is_angular(axis) ? "angularAxes" : "linearAxes",
                          json_integer(k));
    return limit;
}

static void set_spring(km_writer *w, json_t *object, km_spring spring, float scale) {
    if (spring.stiffness < FLT_MAX)
        set_unless(w, object, "stiffness", spring.stiffness * scale, FLT_MAX);
    if (spring.damping < FLT_MAX)
        set_unless(w, object, "damping", spring.damping * scale, 0);
}

// Writes an axis's limit, if it has one. A KHR limit's spring cannot be per unit mass, so such a
// spring is multiplied by the joint's mass or inertia, and kept as it is in `extras`.
static void add_limit(const joint_writer *j, km_axis axis) {
    km_writer *w = j->w;
    const km_joint_axis *range = &j->def->axes[axis];
    if (range->min <= -FLT_MAX && range->max >= FLT_MAX)
        return;
    json_t *limit = new_limit(j, axis);
    set_unless(w, limit, "min", range->min, FLT_MAX);
    set_unless(w, limit, "max", range->max, FLT_MAX);
    set_spring(w, limit, range->spring, range->spring.per_mass ? inertia_on(j, axis) : 1);
    if (range->spring.per_mass)
        set_spring(w, km_export_section(w, km_export_section(w, limit, "extras"), "perMass"),
                   range->spring, 1);
    km_writer_add(w, j->settings, "limits", limit);
}

// A motor as a KHR drive with no type or axis. A limit on acceleration is written as a force, and
// kept as it is in `extras`.
static json_t *new_drive(const joint_writer *j, km_axis axis) {
    km_writer *w = j->w;
    const km_motor motor = j->def->axes[axis].motor;
    json_t *drive = json_pack(
        "{ss sf sf sf sf}", "mode", motor.spring.per_mass ? "acceleration" : "force",
        "positionTarget", motor.position, "velocityTarget", motor.speed, "stiffness",
        minf(motor.spring.stiffness, FLT_MAX), "damping", minf(motor.spring.damping, FLT_MAX));
    set_unless(w, drive, "maxForce", motor.max_force + motor.max_acceleration * inertia_on(j, axis),
               FLT_MAX);
    if (motor.max_acceleration > 0)
        km_writer_set(w, drive, "extras",
                      json_pack("{s{sf sf}}", "most", "maxForce", minf(motor.max_force, FLT_MAX),
                                "maxAcceleration", motor.max_acceleration));
    return drive;
}

// KHR has no drive on a distance or a swing, so that goes in the `extras` of a limit. A motor that
// only holds a position is the same as a soft limit at it; any other's limit has no range.
static void add_drive_as_limit(const joint_writer *j, km_axis axis) {
    const km_motor motor = j->def->axes[axis].motor;
    json_t *limit = new_limit(j, axis);
    if (motor.spring.stiffness > 0 && motor.speed == 0 && motor.max_force >= FLT_MAX &&
        motor.position >= 0) {
        set_unless(j->w, limit, "min", motor.position, FLT_MAX);
        set_unless(j->w, limit, "max", motor.position, FLT_MAX);
        set_spring(j->w, limit, motor.spring, motor.spring.per_mass ? inertia_on(j, axis) : 1);
    } else {
        km_export_warn(j->e, j->def->bodies[j->def->bodies[1].id != 0],
                       "glTF has no drive for a joint's distance or swing, so other engines will "
                       "ignore that motor");
    }
    km_writer_set(j->w, limit, "extras", json_pack("{so}", "drive", new_drive(j, axis)));
    km_writer_add(j->w, j->settings, "limits", limit);
}

// Writes an axis's motor, if it has one.
static void add_drive(const joint_writer *j, km_axis axis) {
    const km_motor motor = j->def->axes[axis].motor;
    if (motor.max_force + motor.max_acceleration == 0)
        return;
    if (axis >= KM_AXIS_DISTANCE) {
        add_drive_as_limit(j, axis);
        return;
    }
    json_t *drive = new_drive(j, axis);
    km_writer_set(j->w, drive, "type", json_string(axis_is_angular(axis) ? "angular" : "linear"));
    km_writer_set(j->w, drive, "axis", json_integer(axis % 3));
    km_writer_add(j->w, j->settings, "drives", drive);
}

// The reduced mass of a pair, in which 0 is infinite.
static float reduced(float a, float b) { return a > 0 && b > 0 ? 1 / (1 / a + 1 / b) : a + b; }

static void write_joint(km_exporter *e, const km_joint_def *def) {
    km_writer *w = &e->tree.writer;
    km_mass masses[2] = {0};
    for (int side = 0; side < 2; side++)
        km_body_get_mass(e->world, def->bodies[side], &masses[side], NULL);
    const joint_writer j = {e,
                            w,
                            def,
                            json_object(),
                            reduced(masses[0].mass, masses[1].mass),
                            reduced(masses[0].moments.y, masses[1].moments.y)};
    json_t *extras = json_object();
    for (km_axis axis = KM_AXIS_X; axis < KM_AXIS_COUNT; axis++) {
        add_limit(&j, axis);
        add_drive(&j, axis);
    }
    set_unless(w, extras, "breakForce", def->break_force, FLT_MAX);
    set_unless(w, extras, "breakTorque", def->break_torque, FLT_MAX);
    json_int_t other = km_export_node(e, def->bodies[1], def->frames[1], NULL);
    km_export_node(e, def->bodies[0], def->frames[0],
                   json_pack("{s{sI so sb so}}", "joint", "connectedNode", other, "joint",
                             km_export_intern(e, e->bodies, "physicsJoints", j.settings),
                             "enableCollision", def->collide, "extras", extras));
}

void km_export_joint(km_exporter *e, km_joint handle) {
    km_joint_def def = {.size = sizeof(def)};
    km_joint_state state = km_joint_state_default();
    km_joint_get_def(e->world, handle, &def, NULL);
    km_joint_get_state(e->world, handle, &state, NULL);
    const bool has_a = is_exported(e, def.bodies[0]), has_b = is_exported(e, def.bodies[1]);
    if (state.broken)
        return;
    if (has_a && has_b)
        write_joint(e, &def);
    else
        km_export_warn(e, def.bodies[has_b],
                       "a joint to a body that is not in the scene is left out");
}

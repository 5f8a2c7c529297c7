// Translating a body's `motion`. In KHR a mass or moment of inertia of 0 is infinite; in OMI it is
// to be computed.
#include "rig/motion.h"

#include "base/tuning.h"

#define MOTION_FIELDS                                                                      \
    "mass centerOfMass inertiaDiagonal inertiaOrientation linearVelocity angularVelocity " \
    "gravityFactor "

// Translates the principal moments. In KHR, three infinite ones lock rotation, and fewer become
// very large.
static void read_inertia(km_rig_reader *r, const km_value *motion, const double given[3],
                         km_markup_builder *body) {
    double largest = maxd(maxd(given[0], given[1]), given[2]);
    km_value *moments = KM_ARENA_ALLOCATE(&r->rig->arena, km_value, 3);
    if (largest == 0 && r->dialect.khronos)
        km_markup_add(body, km_value_number("lockRotation", 1));
    if (largest == 0 || !moments || (!r->dialect.khronos && given[0] * given[1] * given[2] == 0))
        return;
    for (int i = 0; i < 3; i++)
        moments[i] =
            km_value_number(NULL, given[i] == 0 ? KM_RIG_INFINITE_INERTIA * largest : given[i]);
    km_markup_add(body, km_value_array("inertia", moments, 3));
    km_markup_add_as(body, "inertiaOrientation", km_value_field(motion, "inertiaOrientation"));
}

// The markup's word for the body's type. OMI's older drafts have more words than its three.
static const char *type_of(km_rig_reader *r, const km_value *motion) {
    if (r->dialect.khronos)
        return field_is_true(motion, "isKinematic") ? "kinematic" : "dynamic";
    if (field_is(motion, "type", "dynamic") || field_is(motion, "type", "rigid") ||
        field_is(motion, "type", "vehicle"))
        return "dynamic";
    if (field_is(motion, "type", "kinematic") || field_is(motion, "type", "character"))
        return "kinematic";
    if (!field_is(motion, "type", "static"))
        km_rig_warn(r, KM_WARNING_INVALID_VALUE,
                    "motion.type is not static, kinematic or dynamic, so it stays still");
    return "static";
}

void km_rig_read_motion(km_rig_reader *r, const km_value *motion, km_markup_builder *body) {
    static const km_value origin[3] = {
        {.kind = KM_VALUE_NUMBER}, {.kind = KM_VALUE_NUMBER}, {.kind = KM_VALUE_NUMBER}};
    const bool khronos = r->dialect.khronos;
    const km_value *diagonal = km_value_field(motion, "inertiaDiagonal");
    double inertia[3] = {0}, mass = km_rig_number(r, motion, "mass", khronos ? -FLT_MAX : 1);
    const char *type = type_of(r, motion);
    km_rig_check_fields(r, motion, "motion",
                        khronos ? "isKinematic " MOTION_FIELDS : "type " MOTION_FIELDS);
    if (r->animated[r->node] && strcmp(type, "dynamic") == 0)
        km_rig_warn(r, KM_WARNING_UNSUPPORTED,
                    "an animation moves it, but its motion is dynamic, so the simulation wins");
    km_markup_add(body, km_value_string("type", type));
    if (km_value_to_numbers(diagonal, 3, inertia))
        read_inertia(r, motion, inertia, body);
    else
        km_markup_add_as(body, "inertia", diagonal);

    if (mass == 0 && khronos && inertia[0] + inertia[1] + inertia[2] == 0)
        km_markup_add(body, km_value_string("type", "kinematic"));
    else if (mass == 0 && khronos)
        km_markup_add(body, km_value_number("lockPosition", 1));
    else if (mass > -FLT_MAX)
        km_markup_add(body, km_value_number("mass", mass));
    if (!khronos)
        km_markup_add(body, km_value_array("centerOfMass", origin, 3));
    km_markup_add_as(body, "centerOfMass", km_value_field(motion, "centerOfMass"));
    km_markup_add_as(body, "velocity", km_value_field(motion, "linearVelocity"));
    km_markup_add_as(body, "angularVelocity", km_value_field(motion, "angularVelocity"));
    km_markup_add_as(body, "gravityScale", km_value_field(motion, "gravityFactor"));
    km_markup_add(body, km_value_number("localVelocity", khronos));
}

// Sums the lift and drag on each of a body's colliders, from the volume that it displaces.
#include "dynamics/step/buoyancy.h"

#include "collision/distance/convex.h"
#include "dynamics/step/fluid_planes.h"
#include "geometry/shapes/volume.h"

// A body moves along the world's three axes, and turns about its three principal ones.
enum { COORDINATES = 6 };

typedef struct load_sum {
    const km_body_record *body;
    float dt, gravity;
    vec3 up;
    km_velocity units[COORDINATES]; // the velocity of each coordinate at a rate of 1
    km_velocity load;               // force and torque
    // For each coordinate: its drag times dt, and its stiffness times dt², which are both inertias.
    float damping[COORDINATES], stiffness[COORDINATES];
    float displaced;      // kg
    km_velocity momentum; // of the displaced fluid, as mass times velocity at the body's centre
} load_sum;

// One collider in one fluid, in the collider's axes.
typedef struct immersion {
    const km_shape *shape;
    quat rotation;
    vec3 arm; // from the body's centre to the shape's
    vec3 up;
    km_submersion part;
    float mass;            // of the displaced fluid
    float drag, spin_drag; // per second
    float wave_drag;       // N s/m for each m² of the waterplane
    float lift_gradient;   // N/m for each m² of the waterplane
} immersion;

static km_velocity to_shape(const immersion *i, km_velocity v) {
    const vec3 angular = quat_unrotate(i->rotation, v.angular);
    return (km_velocity){v3_add(quat_unrotate(i->rotation, v.linear), v3_cross(angular, i->arm)),
                         angular};
}

static float power_of(km_velocity load, km_velocity v) {
    return v3_dot(load.linear, v.linear) + v3_dot(load.angular, v.angular);
}

static void add_scaled(km_velocity *sum, km_velocity more, float scale) {
    sum->linear = v3_add_scaled(sum->linear, more.linear, scale);
    sum->angular = v3_add_scaled(sum->angular, more.angular, scale);
}

// The force and torque that oppose a velocity, given 1 N s/m on each m² of the waterplane.
static km_velocity waterplane_response(const immersion *i, km_velocity v) {
    const km_area_moments *m = &i->part.waterplane;
    const float heave = v3_dot(v.linear, i->up);
    const vec3 tilt = v3_cross(i->up, v.angular);
    return (km_velocity){
        v3_scale(i->up, m->area * heave + v3_dot(m->first, tilt)),
        v3_cross(v3_add_scaled(mat3_apply(&m->second, tilt), m->first, heave), i->up)};
}

// The force and torque of drag that oppose a velocity. The displaced fluid is given the whole
// shape's spread about its own centre.
static km_velocity drag_response(const immersion *i, km_velocity v) {
    const km_moments *m = &i->shape->moments;
    const dmat3 spread =
        dmat3_add_scaled(m->second, dmat3_outer(d3_from(i->shape->center)), -m->mass);
    const dvec3 spin = d3_from(v.angular),
                momentum = d3_sub(d3_scale(spin, spread.x.x + spread.y.y + spread.z.z),
                                  dmat3_apply(spread, spin));
    const vec3 center = v3_scale(i->part.first, 1 / i->part.volume),
               force = v3_scale(v3_add(v.linear, v3_cross(v.angular, center)), i->mass * i->drag);
    km_velocity sum = {force,
                       v3_add(v3_cross(center, force),
                              v3_from(d3_scale(momentum, i->mass * i->spin_drag / m->mass)))};
    add_scaled(&sum, waterplane_response(i, v), i->wave_drag);
    return sum;
}

// A force that is held through a step lags by half of it, which the wave drag makes up for too.
static void set_rates(immersion *i, const load_sum *sum, float density, km_velocity v) {
    const float viscous = KM_FLUID_VISCOUS_DRAG * sqrtf(sum->gravity / i->shape->outer_radius);
    const float area = km_silhouette_area(i->shape, v3_normalize_or(v.linear, i->up));
    const float draught = i->part.volume / maxf(i->part.waterplane.area, FLT_MIN);
    i->mass = density * i->part.volume;
    i->drag =
        viscous + KM_FLUID_DRAG / 2 * v3_length(v.linear) * area / (float)i->shape->moments.mass;
    i->spin_drag = viscous + KM_FLUID_SPIN_DRAG * v3_length(v.angular);
    i->lift_gradient = density * sum->gravity;
    i->wave_drag = i->lift_gradient * sum->dt / 2 +
                   2 * KM_FLUID_WAVE_DAMPING * density *
                       sqrtf(sum->gravity * minf(draught, 2 * i->shape->outer_radius));
}

// The stiffness is the waterplane's, or if more that of losing all lift in a rise of its own
// height.
static void add_inertias(load_sum *sum, const immersion *i) {
    const km_convex convex = convex_of(i->shape, MAT3_IDENTITY, VEC3_ZERO);
    const float height =
        v3_dot(v3_sub(convex_support(&convex, i->up), convex_support(&convex, v3_neg(i->up))),
               i->up) +
        2 * convex.convex_radius;
    const float lift = i->mass * sum->gravity;
    const vec3 lever = v3_add_scaled(i->arm, i->part.first, 1 / i->part.volume);
    for (int k = 0; k < COORDINATES; k++) {
        const km_velocity unit = to_shape(i, sum->units[k]);
        const float section = i->lift_gradient * power_of(waterplane_response(i, unit), unit),
                    secant = lift / height * squaref(v3_dot(unit.linear, i->up)),
                    righting = lift * v3_length(v3_cross(unit.angular, lever));
        sum->damping[k] += sum->dt * power_of(drag_response(i, unit), unit);
        sum->stiffness[k] += squaref(sum->dt) * (maxf(section, secant) + righting);
    }
}

static void immerse(load_sum *sum, const km_world *world, uint32_t own, uint32_t fluid) {
    const km_posed_shape *posed = &world_proxy(world, own)->posed;
    const dvec3 center = pose_compose(posed->pose, posed->shape->center, QUAT_IDENTITY).position;
    km_fluid_planes planes;
    if (!km_find_fluid_planes(&world_proxy(world, fluid)->posed, center, posed->shape->outer_radius,
                              sum->up, &planes))
        return;
    const km_body_record *body = sum->body,
                         *vessel = world_body(world, world_collider(world, fluid)->body);
    immersion i = {.shape = posed->shape, .rotation = posed->pose.rotation};
    for (uint32_t k = 0; k < planes.count; k++)
        planes.items[k].normal = quat_unrotate(i.rotation, planes.items[k].normal);
    i.part = km_submerge(i.shape, planes.items, planes.count);
    if (!(i.part.volume > FLT_EPSILON * i.shape->moments.mass))
        return;
    i.arm = quat_unrotate(i.rotation, d3_between(body->center, center));
    i.up = quat_unrotate(i.rotation, sum->up);

    const km_collider_effects effects = world_effects(world, fluid);
    const km_velocity current = {v3_add(body_velocity_at(vessel, body->center), effects.flow),
                                 vessel->velocity.angular};
    km_velocity relative = body->velocity;
    add_scaled(&relative, current, -1);
    relative = to_shape(&i, relative);
    set_rates(&i, sum, effects.fluid_density, relative);

    km_velocity load = {v3_scale(i.up, i.mass * sum->gravity),
                        v3_scale(v3_cross(i.part.first, i.up), i.lift_gradient)};
    add_scaled(&load, drag_response(&i, relative), -1);
    load.angular = v3_add(load.angular, v3_cross(i.arm, load.linear));
    add_scaled(
        &sum->load,
        (km_velocity){quat_rotate(i.rotation, load.linear), quat_rotate(i.rotation, load.angular)},
        1);
    add_scaled(&sum->momentum, current, i.mass);
    sum->displaced += i.mass;
    add_inertias(sum, &i);
}

static void begin_sum(load_sum *sum, const km_world *world, const km_body_record *body) {
    const vec3 gravity = v3_scale(gravity_at_body(world, body), body->gravity_scale);
    *sum = (load_sum){.body = body,
                      .dt = (float)world->time_step,
                      .gravity = v3_length(gravity),
                      .up = v3_normalize_or(v3_neg(gravity), v3(0, 1, 0))};
    for (int axis = 0; axis < 3; axis++) {
        sum->units[axis].linear = v3_axis(axis, 1);
        sum->units[3 + axis].angular =
            quat_rotate(quat_mul(body->rotation, body->mass.axes), v3_axis(axis, 1));
    }
}

// The inertia that is added moves with the fluid, so it is also a drag.
static km_fluid_load finish_sum(load_sum *sum) {
    const km_mass *mass = &sum->body->mass;
    km_velocity relative = sum->body->velocity;
    add_scaled(&relative, sum->momentum, -1 / sum->displaced);
    float inertias[COORDINATES];
    for (int k = 0; k < COORDINATES; k++) {
        const float own = k < 3 ? mass->mass : v3_at(mass->moments, k - 3);
        inertias[k] = maxf(KM_FLUID_INERTIA_MARGIN * (sum->damping[k] + sum->stiffness[k]), own);
        add_scaled(&sum->load, sum->units[k],
                   -maxf(inertias[k] - own - sum->damping[k], 0) / sum->dt *
                       power_of(sum->units[k], relative));
    }
    return (km_fluid_load){
        sum->load.linear, sum->load.angular,
        v3(mass->mass / inertias[0], mass->mass / inertias[1], mass->mass / inertias[2]),
        v3(inertias[3], inertias[4], inertias[5])};
}

bool km_fluid_load_on(const km_world *world, const km_body_record *body, km_fluid_load *load) {
    load_sum sum = {.body = NULL};
    KM_EACH_CONTACT_EDGE (edge, world, body) {
        const km_contact *contact = world_contact(world, edge_contact(edge));
        const uint32_t other = contact->colliders[1 - edge_side(edge)];
        if (!contact->overlapping || body->is_player ||
            !(world_collider(world, other)->features & KM_COLLIDER_FLUID))
            continue;
        if (!sum.body)
            begin_sum(&sum, world, body);
        immerse(&sum, world, contact->colliders[edge_side(edge)], other);
    }
    if (!sum.body || !(sum.displaced > FLT_MIN))
        return false;
    *load = finish_sum(&sum);
    return true;
}

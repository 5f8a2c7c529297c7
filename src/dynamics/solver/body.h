// An awake body as the solver sees it. A fixed body here is a static or kinematic one: the solver
// never writes to it, so any number of threads may read it.
#ifndef KM_DYNAMICS_SOLVER_BODY_H
#define KM_DYNAMICS_SOLVER_BODY_H

#include "dynamics/records/body.h"

// A linear and an angular quantity of one body. The angular part is scaled by the square root of
// the inertia, so that a row needs one vector for each body both to read its velocity and to change
// it.
typedef struct km_body_vector {
    vec3 linear;
    float dynamic; // in a velocity: 1 for a dynamic body, else 0
    vec3 angular;
    float tension; // in a velocity: what the joints that close loops hand to the direct solve
} km_body_vector;

// The vertex of a jointed body, until a forest is built. One that is kept numbers no bodies.
#define KM_UNNUMBERED_VERTEX (KM_NONE - 1)

typedef struct km_solver_body {
    km_body_vector velocity;
    km_body_vector displacement; // so far this step; for a fixed body, set only after solving
    km_body_vector external;     // the velocity that gravity and forces add in a substep
    km_body_vector warm_start;   // the velocity that impulses added in the last substep
    struct {
        vec3 angular;
        float linear;
    } inverse_mass[3];  // km_inverse_mass, a column at a time
    uint32_t colors[3]; // a bit for each colour in use: dynamic contacts, fixed ones, constraints
    uint32_t joint_vertex; // in the joint forest; KM_NONE unless it is dynamic and jointed
} km_solver_body;

// How finely a body's step is divided.
typedef struct km_body_schedule {
    vec3 swing;   // a spinner's rotation vector by mid-step, less its twist
    float demand; // the substeps that it asks for
    // After solving: the most metres that its load would compress a contact at KM_SUBSTEPS.
    float compression;
    float depth;              // after solving: the metres of its deepest overlap
    float mass, outer_radius; // 0 unless it is dynamic
    float energy;             // joules at the start: kinetic, and its credit
    float power;              // joules that gravity then adds in a usual substep
    uint32_t manifold_count;
    uint32_t spinner; // its index among the spinners
    bool driven;      // a force, or a restitution above 1, does work on it
    bool spins;       // it is to be a spinner
    bool struck;      // a much heavier body is about to strike it
    bool hits;        // it will meet something that it is not yet touching
    bool placed;      // it starts out between contacts that have borne nothing yet
} km_body_schedule;

// A body's index in the solver. KM_NONE, for a body that is not awake, wraps round to 0.
static inline uint32_t solver_index_of(uint32_t awake_index) { return awake_index + 1; }

static inline void solver_body_init(km_solver_body *body, const km_inverse_mass *inverse_mass,
                                    vec3 linear, vec3 scaled_angular, bool dynamic) {
    const km_body_vector zero = {.dynamic = 0};
    body->velocity = (km_body_vector){linear, dynamic ? 1.0f : 0.0f, scaled_angular, 0};
    body->displacement = body->external = zero;
    body->warm_start = dynamic ? zero : body->velocity;
    body->inverse_mass[0].angular = inverse_mass->angular.x;
    body->inverse_mass[1].angular = inverse_mass->angular.y;
    body->inverse_mass[2].angular = inverse_mass->angular.z;
    for (int axis = 0; axis < 3; axis++)
        body->inverse_mass[axis].linear = v3_at(inverse_mass->linear, axis);
    body->colors[0] = body->colors[1] = body->colors[2] = 0;
    body->joint_vertex = KM_NONE;
}

static inline vec3 solver_body_unscale(const km_solver_body *body, vec3 scaled) {
    mat3 angular = {body->inverse_mass[0].angular, body->inverse_mass[1].angular,
                    body->inverse_mass[2].angular};
    return mat3_apply(&angular, scaled);
}

static inline vec3 solver_inverse_mass(const km_solver_body *body) {
    return v3(body->inverse_mass[0].linear, body->inverse_mass[1].linear,
              body->inverse_mass[2].linear);
}

static inline bool solver_body_is_jointed(const km_solver_body *body) {
    return body->joint_vertex != KM_NONE;
}

static inline bool solver_body_in_contact(const km_solver_body *body) {
    return (body->colors[0] | body->colors[1] | body->colors[2]) != 0 ||
           solver_body_is_jointed(body);
}

#endif

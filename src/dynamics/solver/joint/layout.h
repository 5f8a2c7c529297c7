// The joint solver's memory, in which a node and its child keep one lane for a whole step. A target
// that is four lanes wide makes two node_lanes from each batch.
//
// Six numbers are a linear and then a scaled angular vector. A row's speed is that of the child
// relative to the parent, and its impulse acts on the child.
#ifndef KM_DYNAMICS_SOLVER_JOINT_LAYOUT_H
#define KM_DYNAMICS_SOLVER_JOINT_LAYOUT_H

#include "base/simd/lanes.h"
#include "dynamics/solver/solver.h"

// What a node needs of a body.
typedef struct side_lanes {
    lanes3 axes[3]; // as in km_solver_body's `inverse_mass`
    lanes3 shift;   // so far this step
    lanes4 turn;
    lanes diagonal[6]; // its mobility when free
    // The velocity that the nodes eliminated so far leave it, and its mobility with them: an
    // inverse mass matrix, as a lower triangle by rows.
    lanes velocity[6], mobility[21];
} side_lanes;

// What the nodes that have been substituted give a body.
typedef struct load_lanes {
    lanes impulse[6]; // beyond what it had already
    lanes tension;    // their geometric stiffness against its turning, times the substep
} load_lanes;

typedef struct body_lanes {
    side_lanes side;
    load_lanes load;
    lanes velocity[6], dynamic;
    lanes trial[6];                  // the velocity that a trial impulse on the loops adds
    lanes tension_scale[3];          // times tension, gives h² K over each principal moment
    lanes stiffness, last_stiffness; // the tension allowed for, now and in the last substep
    lanes last_spin[3];              // of its added inertia
    lanes spin_change[3];            // the angular velocity that geometric stiffness has added
    // Its km_solver_body to read, and those to write: `nowhere` for a fixed body or an unused lane.
    void *sources[KM_LANES], *targets[KM_LANES], *turns[KM_LANES];
    km_solver_body nowhere;
} body_lanes;

// Where one side of each lane's node is.
typedef struct body_links {
    char *at[KM_LANES]; // each points at its lane of a body_lanes
    uint32_t count;
    bool aligned; // each is in its own lane of one body_lanes
} body_links;

// The two bodies of a node that closes a loop.
typedef struct loop_lanes {
    side_lanes sides[2];
    // The km_solver_body to read, and that to write: `nowhere` for an unused lane.
    void *bodies[2][KM_LANES], *targets[2][KM_LANES], *turns[2][KM_LANES];
    km_solver_body nowhere;
    body_links ends[2];
    const uint8_t *islands; // see km_node_batch
} loop_lanes;

typedef struct wrench_lanes {
    lanes3 force, torque;
} wrench_lanes;

typedef struct joint_lanes {
    lanes3 arms[2], gap; // as in km_joint_frames, at the start of the step
    lanes sign;          // see joint_sign
    lanes levers[2];     // metres from each side's centre to where the force turns with it
    lanes size;
    wrench_lanes impulse, last, total; // of this pass, of the last substep, and of the step
    lanes4 rotations[2];
    lanes angles[3]; // see km_axis_state
    void *records[KM_LANES];
} joint_lanes;

// A row's equation is speed + compliance × impulse = target. A bounded row's impulse stays between
// two bounds, and at either of them the row is inactive and its equation is dropped.
typedef struct joint_row {
    lanes3 direction, angular[2]; // its Jacobian; an angular row's `direction` moves no centre
    lanes position;               // for an equality row, its error
    lanes residual;               // what the equation still lacks
    lanes inverse_pivot;
    lanes own_inverse_mass; // with both bodies free
    union {
        struct {
            lanes response[6]; // the velocity that a unit impulse takes from the parent
            lanes trial;       // its residual under a trial impulse on the loops
        };
        struct { // in a loop
            lanes target, compliance, impulse;
            lanes weight; // its preconditioner; 0 if it takes no part in conjugate gradients
            lanes direction, effect, correction; // of those
        } loop;
    };
    lanes start_error; // how far it was broken at the start of the step
    union {
        lanes rest; // where an equality row holds its axis
        struct {
            lanes min, max;
        } limit;
        struct {
            lanes speed, position, max_impulse;
        } motor;
    };
    // The rest is for bounded rows.
    lanes stiffness, damping;
    lanes impulse, lower, upper;
    lanes inverse_mass;      // with the node's equality rows holding
    lanes kept, last, total; // impulses: of this pass, of the last substep, and of the step
} joint_row;

// It is followed in memory by its joints, its rows and its matrix.
typedef struct node_lanes {
    const km_node_batch *batch;
    joint_lanes *joints;
    joint_row *rows;
    lanes *matrix; // J M⁻¹ Jᵀ and the compliances, as a lower triangle by rows
    uint32_t count, row_count, equality_count;
    body_links parents;
    lanes3 applied[3]; // the impulse that its bodies have: linear, and each side's angular
    union {
        body_lanes child;
        loop_lanes loop;
    };
} node_lanes;

// A node of several joints has a larger matrix than they would have apart, but fewer bodies.
_Static_assert(sizeof(node_lanes) >= sizeof(lanes) * KM_NODE_ROWS * KM_NODE_ROWS / 4,
               "memory is reserved as if each joint had a batch to itself");

typedef enum joint_pass_kind {
    SUBSTEP_PASS,
    RELAX_PASS,     // takes back the speed that closing errors has left
    PROJECTION_PASS // closes errors by moving the bodies, and leaves their velocities alone
} joint_pass_kind;

// One pass over a packet.
typedef struct joint_pass {
    km_solver_region *region;
    joint_pass_kind kind;
    float elapsed;            // seconds of the step
    bool first;               // of the step
    uint32_t loop_iterations; // see km_joint_packet
    uint32_t iteration;
    bool unsettled; // an active set or a tension has turned out wrong
    bool torn;      // a joint is open beyond its tolerance
    // For each island, while its loops are being tightened: a sum, and a factor.
    float sums[KM_BATCH_SIZE], factors[KM_BATCH_SIZE];
} joint_pass;

KM_INLINE size_t node_bytes(uint32_t joint_count, uint32_t row_count) {
    return sizeof(node_lanes) + joint_count * sizeof(joint_lanes) + row_count * sizeof(joint_row) +
           row_count * (row_count + 1) / 2 * sizeof(lanes);
}

static size_t node_batch_bytes(uint32_t joint_count, uint32_t row_count) {
    return KM_BATCH_SIZE / KM_LANES * node_bytes(joint_count, row_count);
}

KM_INLINE node_lanes *node_at(const km_solver_region *region, const km_node_batch *batch,
                              uint32_t lane) {
    return (node_lanes *)((char *)region->solver->joint_lanes.items + batch->offset +
                          lane / KM_LANES * node_bytes(batch->joint_count, batch->row_count));
}

KM_INLINE lanes *matrix_row(const node_lanes *n, uint32_t row) {
    return n->matrix + row * (row + 1) / 2;
}

// The vector of the solver's bodies that a pass works on. Projection borrows one that is done with.
KM_INLINE size_t pass_vector(const joint_pass *pass) {
    return pass->kind == PROJECTION_PASS ? offsetof(km_solver_body, warm_start)
                                         : offsetof(km_solver_body, velocity);
}

// Returns linked bodies across lanes, from byte `first` up to `end` of a body_lanes. They are
// gathered into `copy` unless they are aligned.
static body_lanes *open_bodies(const body_links *links, body_lanes *copy, size_t first,
                               size_t end) {
    if (links->aligned)
        return (body_lanes *)links->at[0];
    for (size_t at = first; at < end; at += sizeof(lanes)) {
        KM_UNROLL
        for (size_t lane = 0; lane < KM_LANES; lane++)
            memcpy((char *)copy + at + lane * sizeof(float), links->at[lane] + at, sizeof(float));
    }
    return copy;
}

// Writes back what was changed in a copy.
static void close_bodies(const body_links *links, const body_lanes *copy, size_t first,
                         size_t end) {
    for (size_t lane = 0; lane < links->count && !links->aligned; lane++) {
        char *body = links->at[lane];
        for (size_t at = first; at < end; at += sizeof(lanes))
            memcpy(body + at, (const char *)copy + at + lane * sizeof(float), sizeof(float));
    }
}

// The arguments `first` and `end` of those two, for one member.
#define BYTES_OF(member)          \
    offsetof(body_lanes, member), \
        offsetof(body_lanes, member) + sizeof(((body_lanes *)NULL)->member)

typedef void node_visitor(node_lanes *n, joint_pass *pass);

KM_INLINE void each_node(joint_pass *pass, uint32_t first, uint32_t end, node_visitor *visit) {
    const km_node_batch *batches = pass->region->forest->batches.items;
    for (const km_node_batch *batch = batches + first; batch < batches + end; batch++)
        for (uint32_t lane = 0; lane < batch->count; lane += KM_LANES)
            visit(node_at(pass->region, batch, lane), pass);
}

KM_INLINE void each_node_backwards(joint_pass *pass, uint32_t first, uint32_t end,
                                   node_visitor *visit) {
    for (; end > first; end--)
        each_node(pass, end - 1, end, visit);
}

#endif

// Packs a batch's joints into lanes and warm-starts them, and stores their impulses afterwards.
#ifndef KM_DYNAMICS_SOLVER_JOINT_PREPARE_H
#define KM_DYNAMICS_SOLVER_JOINT_PREPARE_H

#include "dynamics/solver/joint/loops.h"

// The nodes of a batch that one node_lanes holds.
typedef struct node_source {
    km_solver_region *region;
    const km_joint_forest *forest;
    const uint32_t *nodes, *children;
} node_source;

KM_INLINE const km_joint_node *source_node(const node_source *from, uint32_t lane) {
    return &from->forest->nodes.items[from->nodes[lane]];
}

KM_INLINE const km_joint_vertex *source_vertex(const node_source *from, uint32_t lane, int side) {
    return &from->forest->vertices.items[source_node(from, lane)->vertices[side]];
}

KM_INLINE size_t offset_of_axis(km_axis axis) {
    return offsetof(km_joint_record, axes) + (size_t)axis * sizeof(km_joint_axis);
}

KM_INLINE size_t offset_of_state(km_axis axis) {
    return offsetof(km_joint_record, states) + (size_t)axis * sizeof(km_axis_state);
}

KM_INLINE size_t offset_of_impulse(km_row_label label) {
    return offset_of_state(label.axis) + (label.kind == KM_MOTOR_ROW
                                              ? offsetof(km_axis_state, motor_impulse)
                                              : offsetof(km_axis_state, limit_impulse));
}

static void link_child(node_lanes *n, const node_source *from) {
    body_lanes *body = &n->child;
    for (uint32_t lane = 0; lane < KM_LANES; lane++) {
        const km_joint_vertex *vertex = &from->forest->vertices.items[from->children[lane]];
        const bool writes = lane < n->count && !vertex->fixed;
        body->sources[lane] = &from->region->bodies[vertex->body];
        body->targets[lane] = writes ? body->sources[lane] : &body->nowhere;
        body->turns[lane] =
            writes ? &from->region->solver->turns.items[vertex->body] : (void *)&body->nowhere;
    }
    begin_body(body, from->region->substep);
}

static void link_side(body_links *links, uint32_t count, const node_source *from, int side) {
    const uint32_t first = source_vertex(from, 0, side)->slot;
    const km_node_batch *batches = from->forest->batches.items;
    links->count = count;
    // An unused lane may write only to another.
    links->aligned =
        first % KM_LANES == 0 &&
        minu(batches[first / KM_BATCH_SIZE].count - first % KM_BATCH_SIZE, KM_LANES) == count;
    for (uint32_t lane = 0; lane < KM_LANES; lane++) {
        const uint32_t slot = source_vertex(from, lane, side)->slot;
        node_lanes *holder =
            node_at(from->region, &batches[slot / KM_BATCH_SIZE], slot % KM_BATCH_SIZE);
        links->at[lane] = (char *)&holder->child + slot % KM_LANES * sizeof(float);
        links->aligned &= lane >= count || slot == first + lane;
    }
}

static void link_loop(node_lanes *n, const node_source *from) {
    loop_lanes *loop = &n->loop;
    for (int side = 0; side < 2; side++) {
        for (uint32_t lane = 0; lane < KM_LANES; lane++) {
            const uint32_t body = source_vertex(from, lane, side)->body;
            loop->bodies[side][lane] = &from->region->bodies[body];
            loop->targets[side][lane] = lane < n->count ? loop->bodies[side][lane] : &loop->nowhere;
            loop->turns[side][lane] = &from->region->solver->turns.items[body];
        }
        begin_side(&loop->sides[side], loop->bodies[side], offsetof(km_solver_body, inverse_mass));
    }
}

// A force along a distance turns with the line between the anchors. Any other turns with A, which
// it pushes at B's anchor.
static void set_levers(joint_lanes *joint, km_axis_masks masks) {
    lanes3 arms[2];
    find_arms(arms, joint->arms, holds_distance(masks) ? lanes3_zero() : joint->gap,
              is_reversed(joint));
    for (int side = 0; side < 2; side++)
        joint->levers[side] = lanes_sqrt(lanes3_dot(arms[side], arms[side]));
}

static void load_joint(node_lanes *n, const node_source *from, uint32_t index) {
    joint_lanes *joint = &n->joints[index];
    void *entries[KM_LANES];
    float signs[KM_LANES];
    for (uint32_t lane = 0; lane < KM_LANES; lane++) {
        km_joint_entry *entry = region_joint(from->region, source_node(from, lane)->joints[index]);
        entries[lane] = entry;
        joint->records[lane] = entry->joint;
        signs[lane] = joint_sign(from->forest, source_node(from, lane), index);
    }
    memcpy(&joint->sign, signs, sizeof(signs));
    joint->gap = lanes_gather(entries, offsetof(km_joint_entry, frames.gap)).xyz;
    joint->size = lanes_gather(entries, offsetof(km_joint_entry, size) - sizeof(vec3)).w;
    for (size_t end = 0; end < 2; end++)
        joint->arms[end] =
            lanes_gather(entries, offsetof(km_joint_entry, frames.arms) + end * sizeof(vec3)).xyz;
    set_levers(joint, n->batch->masks[index]);

    const lanes scale = lanes_mul(joint->sign, lanes_splat(region_substep_scale(from->region)));
    joint->impulse = (wrench_lanes){
        lanes3_scale(lanes_gather(joint->records, offsetof(km_joint_record, impulse)).xyz, scale),
        lanes3_scale(lanes_gather(joint->records, offsetof(km_joint_record, angular_impulse)).xyz,
                     scale)};
    joint->total = (wrench_lanes){lanes3_zero(), lanes3_zero()};
    if (!needs_frames(n->batch, index))
        return;
    for (size_t end = 0; end < 2; end++)
        joint->rotations[end] =
            lanes_gather(entries, offsetof(km_joint_entry, frames.rotations) + end * sizeof(quat));
    for (int k = 0; k < 3; k++)
        joint->angles[k] =
            lanes_gather(joint->records, offset_of_state((km_axis)(KM_AXIS_TURN_X + k))).xyz.z;
}

// Sets each bounded row's `inverse_mass` to that between the node's two composite bodies.
static void weigh_node(node_lanes *n, const node_source *from) {
    side_lanes composites[2];
    node_sides sides = {&composites[0], &composites[1]};
    lanes3 centers[2];
    for (uint32_t side = 0; side < 2; side++) {
        void *given[KM_LANES];
        for (uint32_t lane = 0; lane < KM_LANES; lane++)
            given[lane] =
                &from->region->solver->composites.sides.items[2 * from->nodes[lane] + side];
        begin_side(&composites[side], given, offsetof(km_node_side, inverse_mass));
        memset(composites[side].velocity, 0, sizeof(composites[side].velocity));
        centers[side] = lanes_gather(given, offsetof(km_node_side, center)).xyz;
    }
    make_rows(n, sides, centers);
    assemble(n, sides, NULL);
    eliminate_equalities(n, &(joint_pass){.kind = RELAX_PASS}, 0, FLT_EPSILON, NULL);
    for (uint32_t i = n->equality_count; i < n->row_count; i++)
        n->rows[i].inverse_mass = lanes_max(
            matrix_row(n, i)[i], lanes_mul(n->rows[i].own_inverse_mass, lanes_splat(FLT_EPSILON)));
}

static void load_bounded_row(node_lanes *n, uint32_t i, const km_solver_region *region) {
    const km_row_label label = n->batch->rows[i];
    const km_axis_masks masks = n->batch->masks[label.joint];
    void *const *records = n->joints[label.joint].records;
    joint_row *row = &n->rows[i];
    row->kept = row->last = row->total = lanes_zero();
    if (label.kind == KM_SWAY_ROW)
        return;
    const lanes mass = n->batch->weighed ? lanes_inverse_or_zero(row->inverse_mass) : lanes_zero();
    const bool is_motor = label.kind == KM_MOTOR_ROW;
    const size_t axis = offset_of_axis(label.axis), motor = axis + offsetof(km_joint_axis, motor);
    const lanes4 given = lanes_gather(records, is_motor ? motor + offsetof(km_motor, speed) : axis);
    if (is_motor) {
        const lanes3 strength = lanes_gather(records, motor).xyz;
        row->motor.speed = given.xyz.x;
        row->motor.position = given.xyz.y;
        row->motor.max_impulse =
            lanes_mul(lanes_add_mul(strength.x, strength.y, mass), lanes_splat(region->substep));
    } else {
        row->limit.min = given.xyz.x;
        row->limit.max = given.xyz.y;
    }
    const uint32_t per_mass = is_motor ? masks.motors_per_mass : masks.limits_per_mass;
    const lanes unit = per_mass >> label.axis & 1 ? mass : lanes_splat(1);
    row->stiffness = lanes_mul(given.xyz.z, unit);
    row->damping =
        lanes_select(lanes_less(given.w, lanes_splat(FLT_MAX)), lanes_mul(given.w, unit), given.w);
    row->kept = lanes_mul(lanes_gather(records, offset_of_impulse(label)).xyz.x,
                          lanes_splat(region_substep_scale(region)));
}

// Sets up a node_lanes, and its child unless it closes a loop.
static void load_node(km_solver_region *region, const km_node_batch *batch, uint32_t lane,
                      bool is_loop) {
    const node_source from = {region, region->forest, batch->nodes + lane, batch->children + lane};
    node_lanes *n = node_at(region, batch, lane);
    n->batch = batch;
    n->joints = (joint_lanes *)(n + 1);
    n->rows = (joint_row *)(n->joints + batch->joint_count);
    n->matrix = (lanes *)(n->rows + batch->row_count);
    n->count = minu(batch->count - lane, KM_LANES);
    n->row_count = batch->row_count;
    n->equality_count = batch->equality_count;
    memset(n->applied, 0, sizeof(n->applied));
    if (is_loop)
        link_loop(n, &from);
    else
        link_child(n, &from);
    if (!is_loop && batch->joint_count > 0)
        link_side(&n->parents, n->count, &from, KM_PARENT);
    for (uint32_t joint = 0; joint < batch->joint_count; joint++)
        load_joint(n, &from, joint);
    for (uint32_t i = batch->pin_count; i < batch->equality_count; i++)
        n->rows[i].rest = lanes_gather(n->joints[batch->rows[i].joint].records,
                                       offset_of_axis(batch->rows[i].axis))
                              .xyz.x;
    if (batch->weighed)
        weigh_node(n, &from);
    for (uint32_t i = batch->equality_count; i < batch->row_count; i++)
        load_bounded_row(n, i, region);
}

// Links a loop to its bodies in the trees, which only conjugate gradients need.
static void link_loop_ends(const joint_pass *pass, uint32_t index) {
    const km_joint_forest *forest = pass->region->forest;
    const km_node_batch *batch = &forest->batches.items[index];
    for (uint32_t lane = 0; lane < batch->count; lane += KM_LANES) {
        const node_source from = {pass->region, forest, batch->nodes + lane, NULL};
        node_lanes *n = node_at(pass->region, batch, lane);
        n->loop.islands = batch->islands + lane;
        for (int side = 0; side < 2; side++)
            link_side(&n->loop.ends[side], n->count, &from, side);
    }
}

// Applies the joints' impulses of the last step.
static void apply_last_impulses(node_lanes *n, node_sides sides, load_lanes *const loads[2]) {
    lanes3 torques[2] = {lanes3_zero(), lanes3_zero()}, arms[2];
    for (const joint_lanes *joint = n->joints; joint < n->joints + n->batch->joint_count; joint++) {
        find_arms(arms, joint->arms, joint->gap, is_reversed(joint));
        for (int side = 0; side < 2; side++)
            torques[side] = lanes3_add(lanes3_add(torques[side], joint->impulse.torque),
                                       lanes3_cross(arms[side], joint->impulse.force));
    }
    replace_applied(
        n, (lanes3[]){scale_by_axes(sides[0], torques[0]), scale_by_axes(sides[1], torques[1])},
        loads);
}

static void warm_start_branch(node_lanes *n, joint_pass *pass) {
    (void)pass;
    body_lanes axes, load;
    const side_lanes *parent =
        &open_bodies(&n->parents, &axes, 0, offsetof(side_lanes, shift))->side;
    apply_last_impulses(
        n, (node_sides){parent, &n->child.side},
        (load_lanes *const[]){&open_bodies(&n->parents, &load, BYTES_OF(load))->load,
                              &n->child.load});
    close_bodies(&n->parents, &load, BYTES_OF(load));
}

static void warm_start_loop(node_lanes *n, joint_pass *pass) {
    (void)pass;
    loop_lanes *loop = &n->loop;
    load_lanes loads[2];
    memset(loads, 0, sizeof(loads));
    apply_last_impulses(n, (node_sides){&loop->sides[0], &loop->sides[1]},
                        (load_lanes *const[]){&loads[0], &loads[1]});
    for (int side = 0; side < 2; side++)
        loads[side].tension = gather_six(loop->sides[side].velocity, loop->bodies[side],
                                         offsetof(km_solver_body, warm_start));
    push_loop(loop, loads, offsetof(km_solver_body, warm_start));
}

static void warm_start_body(node_lanes *n, joint_pass *pass) {
    (void)pass;
    const body_lanes *body = &n->child;
    lanes warm[6];
    gather_six(warm, body->sources, offsetof(km_solver_body, warm_start));
    for (int k = 0; k < 6; k++)
        warm[k] = lanes_add_mul(warm[k], body->side.diagonal[k], body->load.impulse[k]);
    scatter_six(warm, lanes_zero(), body->targets, offsetof(km_solver_body, warm_start));
}

static void store_in_records(const node_lanes *n, const joint_lanes *joint, size_t offset,
                             lanes value) {
    float values[KM_LANES];
    lanes_store(values, value);
    for (uint32_t lane = 0; lane < n->count; lane++)
        memcpy((char *)joint->records[lane] + offset, &values[lane], sizeof(float));
}

// Between steps, a joint's impulses are those of a KM_SUBSTEPS-th of a step.
static void store_node(node_lanes *n, joint_pass *pass) {
    const lanes scale = lanes_splat((float)pass->region->substep_count / KM_SUBSTEPS);
    for (uint32_t index = 0; index < n->batch->joint_count; index++) {
        const joint_lanes *joint = &n->joints[index];
        const lanes to_impulse = lanes_mul(joint->sign, scale),
                    to_force = lanes_div(joint->sign, lanes_splat(pass->region->time_step));
        const lanes3 results[4] = {lanes3_scale(joint->last.force, to_impulse),
                                   lanes3_scale(joint->last.torque, to_impulse),
                                   lanes3_scale(joint->total.force, to_force),
                                   lanes3_scale(joint->total.torque, to_force)};
        lanes columns[12];
        km_joint_record nowhere;
        void *targets[KM_LANES];
        memcpy(columns, results, sizeof(columns));
        for (size_t i = 6; i < 12; i++)
            columns[i] = lanes_clamp_abs(columns[i], lanes_splat(KM_MAX_QUANTITY / 2));
        for (uint32_t lane = 0; lane < KM_LANES; lane++)
            targets[lane] = lane < n->count ? joint->records[lane] : &nowhere;
        for (size_t i = 0; i < 12; i += 4)
            lanes_store_columns(columns + i, targets,
                                offsetof(km_joint_record, impulse) + i * sizeof(float));
        const km_axis hinge = hinge_axis(n->batch->masks[index]);
        if (hinge != KM_AXIS_COUNT)
            store_in_records(n, joint, offset_of_state(hinge) + offsetof(km_axis_state, angle),
                             joint->angles[hinge - KM_AXIS_TURN_X]);
    }
}

// Stores the last substep's impulses of a node's limits and motors.
static void store_bounded_rows(node_lanes *n, joint_pass *pass) {
    const lanes scale = lanes_splat((float)pass->region->substep_count / KM_SUBSTEPS);
    for (uint32_t i = n->equality_count; i < n->row_count; i++) {
        const km_row_label label = n->batch->rows[i];
        if (label.kind != KM_SWAY_ROW)
            store_in_records(n, &n->joints[label.joint], offset_of_impulse(label),
                             lanes_mul(n->rows[i].last, scale));
    }
}

#endif

// Hands the awake joints to the solver, and afterwards breaks those that it overloaded.
#include "dynamics/step/joints.h"

#include "base/hot.h"
#include "base/prefetch.h"
#include "dynamics/objects/joint.h"
#include "dynamics/objects/joint_frames.h"

// Joint lists are chains through large records, so they are prefetched a link at a time.
KM_INLINE void prefetch_joints(const km_world *world, uint32_t at) {
    if (at + 12 >= world->awake.count)
        return;
    prefetch(&world_body(world, world->awake.items[at + 12])->first_joint);
    prefetch(world_body(world, world->awake.items[at + 12]));
    const uint32_t later = world_body(world, world->awake.items[at + 8])->first_joint,
                   sooner = world_body(world, world->awake.items[at + 4])->first_joint;
    if (later != KM_NONE)
        prefetch(world_joint(world, edge_joint(later)));
    const uint32_t second = sooner == KM_NONE
                                ? KM_NONE
                                : world_joint(world, edge_joint(sooner))->next[edge_side(sooner)];
    if (second != KM_NONE)
        prefetch(world_joint(world, edge_joint(second)));
}

// Each joint is listed by the first of its bodies that is dynamic.
static void list_joints(km_world *world) {
    for (uint32_t i = 0; i < world->awake.count; i++) {
        const km_body_record *body = world_body(world, world->awake.items[i]);
        prefetch_joints(world, i);
        KM_EACH_JOINT_EDGE (edge, world, body) {
            km_joint_record *joint = world_joint(world, edge_joint(edge));
            const km_body_record *other = jointed_body(world, edge);
            if (body->type != KM_DYNAMIC || joint->idle ||
                (edge_side(edge) == 1 && other && other->type == KM_DYNAMIC))
                continue;
            const uint32_t own = solver_index_of(i),
                           far = other ? solver_index_of(other->awake_index) : 0;

            km_solver_add_joint(&world->solver, joint, edge_side(edge) ? far : own,
                                edge_side(edge) ? own : far);
        }
    }
}

static void measure_joints(void *context, uint32_t first, uint32_t end) {
    const km_world *world = context;
    for (uint32_t i = first; i < end; i++) {
        km_joint_entry *entry = &world->solver.joints.items[i];
        if (i + 4 < end)
            prefetch_bytes(entry[4].joint, offsetof(km_joint_record, user));
        entry->frames = km_get_joint_frames(world, entry->joint);
        entry->size = km_joint_size(world, entry->joint);
    }
}

void km_add_joints(km_world *world) {
    if (world->joints.count == 0)
        return;
    list_joints(world);
    km_parallel_for(world->workers, world->solver.joints.count, KM_GRAIN_LOAD_BODIES,
                    measure_joints, world);
}

static void break_joint(km_world *world, km_joint_record *joint) {
    km_event event = {
        .kind = KM_JOINT_BREAK,
        .bodies = {body_handle(world, joint->bodies[0]), body_handle(world, joint->bodies[1])},
        .normal = v3_normalize_or(joint->force, VEC3_ZERO),
        .impulse = v3_length(joint->force) * (float)world->time_step,
        .joint = joint_handle(world, (uint32_t)(joint - world->joints.items))};
    int side = joint->bodies[1] != KM_NONE;
    event.point = pose_compose(body_pose(world_body(world, joint->bodies[side])),
                               v3_from(joint->frames[side].position), QUAT_IDENTITY)
                      .position;
    KM_PUSH(world->events) = event;
    joint->broken = joint->idle = true;
    km_wake_joint(world, joint, !joint->collide);
}

static void finish_joint(km_world *world, const km_joint_entry *entry) {
    km_joint_record *joint = entry->joint;
    for (int end = 0; end < 2 && joint->running; end++)
        if (!entry->link.fixed[end])
            world_body(world, joint->bodies[end])->sleep_time = 0;
    if (v3_length(joint->force) > joint->break_force ||
        v3_length(joint->torque) > joint->break_torque)
        break_joint(world, joint);
}

void km_finish_joints(km_world *world) {
    for (uint32_t i = 0; i < world->solver.joints.count; i++)
        if (world->solver.joints.items[i].watched)
            finish_joint(world, &world->solver.joints.items[i]);
}

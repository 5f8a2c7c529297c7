// Every input is checked, but some of them together still overflow a float: a crumb between two
// planets, say. The bodies that this reaches are stopped where they are for a step, and all that
// the solver remembers of them is forgotten, so that no NaN outlives the step that made it.
#include "dynamics/world.h"

static float size_of(const km_row *row) {
    return v3_length_sq(row->linear) + v3_length_sq(row->angular);
}

static bool is_sound(const km_solver_body *row) {
    return size_of(&row->velocity) + size_of(&row->motion) <= FLT_MAX;
}

static void forget_tie(km_tie *tie) {
    tie->applied = tie->total = (km_wrench){.force = VEC3_ZERO};
    if (!tie->joint) {
        memset(tie->rows, 0, sizeof(tie->rows));
        memset(tie->wheel->impulses, 0, sizeof(tie->wheel->impulses));
        return;
    }
    for (km_axis_memory *m = tie->joint->memory; m < tie->joint->memory + KM_AXIS_COUNT; m++)
        *m = (km_axis_memory){.angle = fabsf(m->angle) <= KM_MAX_SIZE ? m->angle : 0};
}

static void stop(km_world *world, const km_body_record *body, km_solver_body *row) {
    km_response response = {VEC3_ZERO, MAT3_IDENTITY};
    solver_body_init(row, &response, VEC3_ZERO, VEC3_ZERO, body->type == KM_DYNAMIC);
    KM_EACH_LINK (link, world, body)
        KM_EACH_MANIFOLD (index, world, world_contact(world, link_contact(link)))
            manifold_clear_impulses(world_manifold(world, index));
}

void km_contain_overflow(km_world *world) {
    km_solver *solver = &world->solver;
    uint32_t first = 0;
    while (first < solver->bodies.count && is_sound(&solver->bodies.items[first]))
        first++;
    if (first == solver->bodies.count)
        return;
    for (uint32_t i = 0; i < solver->ties.count; i++) {
        km_tie *tie = &solver->ties.items[i];
        if (!is_sound(tie->bodies[0]) || !is_sound(tie->bodies[1]))
            forget_tie(tie);
    }
    for (uint32_t i = 0; i < world->awake.count; i++)
        if (!is_sound(&solver->bodies.items[solver_row_of(i)]))
            stop(world, world_body(world, world->awake.items[i]),
                 &solver->bodies.items[solver_row_of(i)]);
}

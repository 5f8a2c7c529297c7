// Glue for naming conventions, and for checking a scene.
#include "glue.h"

bool glue_name_convention(const char *name, bool has_mesh, convention_record *record) {
    const km_convention *convention = km_convention_of(name, has_mesh);
    if (convention)
        *record = (convention_record){number_of_address(convention->extras), convention->has_owner};
    return convention != NULL;
}

const char *glue_convention_owner(const char *name, const char *parent, uint32_t attempt) {
    static char owner[256];
    return km_convention_get_owner(name, parent, attempt, owner, sizeof(owner)) ? owner : NULL;
}

km_problems *glue_scene_check(km_scene *scene, const scalar_record *seconds) {
    km_problems *problems = NULL;
    km_scene_check(scene, seconds->value, &problems, &error);
    return problems;
}

bool glue_problem_read(const km_problems *problems, const km_scene *scene, const km_world *world,
                       uint32_t index, problem_record *record) {
    const km_problem *problem = km_problems_get(problems, index);
    if (!problem)
        return false;
    const slot object = object_slot(scene, problem->object);
    *record = (problem_record){problem->kind, slot_of(km_body_get_user(world, problem->body)),
                               object, problem->instance + traits[object].batch_id,
                               number_of_address(problem->message)};
    return true;
}

void glue_problems_destroy(km_problems *problems) { km_problems_destroy(problems); }

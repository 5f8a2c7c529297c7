// `kinemesh check`: says what will go wrong in a scene, and what to change.
#include "check.h"

#include "../common/report.h"
#include "../common/text.h"

static named_body subject_of(const simulation *sim, const km_problem *problem) {
    return named_body_of(sim, problem->object, problem->instance);
}

static bool report_as_json(simulation *sim, const km_problems *problems) {
    json_t *list = json_array();
    const km_problem *problem;
    for (uint32_t i = 0; list && (problem = km_problems_get(problems, i)); i++) {
        const named_body named = subject_of(sim, problem);
        if (json_array_append_new(
                list, json_pack("{ss ss sI ss}", "kind", km_problem_kind_name(problem->kind),
                                "name", named.name, "instance", (json_int_t)named.instance,
                                "message", problem->message)) != 0) {
            json_decref(list);
            list = NULL;
        }
    }
    return print_report(sim, json_pack("{so}", "problems", list));
}

static void print_problems(const simulation *sim, const km_problems *problems) {
    const km_problem *problem;
    for (uint32_t i = 0; (problem = km_problems_get(problems, i)); i++) {
        const named_body named = subject_of(sim, problem);
        json_t *name = problem->body.id ? name_cell(&named) : json_string("The scene");
        print_text(stdout, name ? json_string_value(name) : "");
        printf(" (%s): ", km_problem_kind_name(problem->kind));
        print_text(stdout, problem->message);
        (void)putchar('\n');
        json_decref(name);
    }
    if (!km_problems_get(problems, 0))
        printf("No problem shows in %g s.\n", sim->options->seconds);
}

bool check_command(simulation *sim) {
    km_problems *problems = NULL;
    if (sim->body_count == 0 && !warn(sim, KM_WARNING_NO_BODIES, no_bodies_hint))
        return false;
    if (km_scene_check(sim->scene, sim->options->seconds, &problems, &sim->error) != KM_OK)
        return fail(sim, sim->error.message);
    bool done = !sim->options->json || report_as_json(sim, problems);
    if (!sim->options->json)
        print_problems(sim, problems);
    if (done && sim->options->strict && km_problems_get(problems, 0))
        done = fail(sim, "refused, since --strict allows no problems");
    km_problems_destroy(problems);
    return done;
}

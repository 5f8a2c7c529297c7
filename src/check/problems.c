// The list of problems that a check gives, and how their messages name bodies.
#include "check/checker.h"

km_body_name km_name_of_body(const km_checker *c, uint32_t body) {
    const km_body_binding *binding = scene_body_binding(c->scene, body_handle(c->world, body));
    km_body_name name = {"a body made by hand"};
    if (!binding)
        return name;
    const km_object_record *object = scene_object(c->scene, binding->object);
    km_format(name.text, sizeof(name.text),
              object->instances || object->number ? "\"%.100s\" number %u" : "\"%.100s\"",
              object->name, object->number + binding->instance);
    return name;
}

void km_report(km_checker *c, km_problem_kind kind, uint32_t body, const char *format, ...) {
    km_problems *problems = c->problems;
    if (body != KM_NONE && c->bodies[body].reported >> kind & 1)
        return;
    if (body != KM_NONE)
        c->bodies[body].reported |= 1u << kind;
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    km_format_list(text, sizeof(text), format, arguments);
    va_end(arguments);

    km_problem problem = {.kind = kind,
                          .body = body_handle(c->world, body),
                          .message = km_arena_copy_text(&problems->arena, text)};
    problem.object = km_scene_get_body_object(c->scene, problem.body, &problem.instance);
    if (KM_RESERVE_MORE(&problems->arena.allocator, problems->list, 1))
        KM_PUSH(problems->list) = problem;
    else
        problems->arena.failed = true;
}

void km_problems_destroy(km_problems *problems) {
    if (!problems)
        return;
    const km_arena arena = problems->arena;
    km_free(&arena.allocator, problems->list.items);
    km_free(&arena.allocator, problems);
    km_arena_free(arena);
}

const km_problem *km_problems_get(const km_problems *problems, uint32_t index) {
    return problems && index < problems->list.count ? &problems->list.items[index] : NULL;
}

const char *km_problem_kind_name(km_problem_kind kind) {
    static const char *const names[] = {"overlap",  "falls",     "filled",
                                        "restless", "stretched", "units"};
    return (size_t)kind < KM_COUNT_OF(names) ? names[kind] : "unknown";
}

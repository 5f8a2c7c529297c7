// Running a scene to find what will go wrong in it, and what to change. docs/troubleshooting.md
// gives the rule for each kind of problem.
#ifndef KINEMESH_CHECK_H
#define KINEMESH_CHECK_H

#include "scene.h"

typedef struct km_problems km_problems;

// Later versions may add kinds at the end.
typedef enum km_problem_kind {
    KM_PROBLEM_OVERLAP,   // the body starts inside something
    KM_PROBLEM_FALLS,     // it leaves the scene
    KM_PROBLEM_FILLED,    // its hull fills a hollow that something is in, or falls into
    KM_PROBLEM_RESTLESS,  // it will never sleep
    KM_PROBLEM_STRETCHED, // a joint on it is pulled open
    KM_PROBLEM_UNITS      // the scene is not in metres; this one has no body
} km_problem_kind;

typedef struct km_problem {
    km_problem_kind kind;
    km_body body;
    km_object object; // zero for a body that the scene did not make
    uint32_t instance;
    const char *message; // UTF-8; says what to change
} km_problem;

// Steps the scene for `seconds`, from 0 to 1e7, and then puts it and its world back as they were,
// as restoring a snapshot does. Its bodies must have been made. The caller destroys the result.
KM_API km_status km_scene_check(km_scene *scene, double seconds, km_problems **problems,
                                km_error *error);
// Accepts NULL.
KM_API void km_problems_destroy(km_problems *problems);

// NULL after the last. A body has at most one of each kind. The list owns what it gives.
KM_API const km_problem *km_problems_get(const km_problems *problems, uint32_t index);

// "overlap", "falls", "filled", "restless", "stretched" or "units"; "unknown" for any other number.
KM_API const char *km_problem_kind_name(km_problem_kind kind);

#endif

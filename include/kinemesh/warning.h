// The codes that warnings carry beside their text, so that a program can act on one without reading
// it. A code's number and name never change. Later versions may add codes at the end.
#ifndef KINEMESH_WARNING_H
#define KINEMESH_WARNING_H

#include "base.h"

#define KM_WARNING_LIST(X)                                                                         \
    /* There is no such warning: the index is past the last. */                                    \
    X(KM_WARNING_NONE, "NONE")                                                                     \
    /* `physics`, or a field in it, has a wrong value and is ignored. */                           \
    X(KM_WARNING_INVALID_MARKUP, "INVALID_MARKUP")                                                 \
    /* A key in `physics` or in a level's object is not known, and is ignored. */                  \
    X(KM_WARNING_UNKNOWN_FIELD, "UNKNOWN_FIELD")                                                   \
    /* A flag beside `physics`, such as `collisionOnly`, has a wrong value and is ignored. */      \
    X(KM_WARNING_INVALID_FLAG, "INVALID_FLAG")                                                     \
    /* A value in a level or a glTF physics extension is wrong, and is ignored or corrected. */    \
    X(KM_WARNING_INVALID_VALUE, "INVALID_VALUE")                                                   \
    /* A level names a type or prefab that is not registered, so nothing is made for it. */        \
    X(KM_WARNING_UNKNOWN_TYPE, "UNKNOWN_TYPE")                                                     \
    /* An object of a level is left out: it is malformed, past a limit, or its callback failed. */ \
    X(KM_WARNING_OBJECT_SKIPPED, "OBJECT_SKIPPED")                                                 \
    /* An object or instance that should have a body gets none. */                                 \
    X(KM_WARNING_BODY_SKIPPED, "BODY_SKIPPED")                                                     \
    /* A mesh, shape or part gives its body no collider. */                                        \
    X(KM_WARNING_COLLIDER_SKIPPED, "COLLIDER_SKIPPED")                                             \
    /* A collider cannot be as it was asked for, and is the nearest thing instead. */              \
    X(KM_WARNING_COLLIDER_CHANGED, "COLLIDER_CHANGED")                                             \
    /* A joint is not made. */                                                                     \
    X(KM_WARNING_JOINT_SKIPPED, "JOINT_SKIPPED")                                                   \
    /* A joint is made, but not with all of the limits and drives that were asked for. */          \
    X(KM_WARNING_JOINT_CHANGED, "JOINT_CHANGED")                                                   \
    /* A file, or an extension in it, is in a form that cannot be read, and is ignored. */         \
    X(KM_WARNING_UNSUPPORTED, "UNSUPPORTED")                                                       \
    /* An image, or another file that a scene refers to, is not loaded. */                         \
    X(KM_WARNING_RESOURCE_NOT_LOADED, "RESOURCE_NOT_LOADED")                                       \
    /* From JavaScript: an object's geometry cannot be used. */                                    \
    X(KM_WARNING_INVALID_GEOMETRY, "INVALID_GEOMETRY")                                             \
    /* From the command line: the scene has no bodies to work on. */                               \
    X(KM_WARNING_NO_BODIES, "NO_BODIES")                                                           \
    /* From the command line: `--drop` found too little surface to drop on. */                     \
    X(KM_WARNING_NOTHING_DROPPED, "NOTHING_DROPPED")                                               \
    /* The format that is exported cannot hold something as it is. */                              \
    X(KM_WARNING_EXPORT_LOSS, "EXPORT_LOSS")                                                       \
    /* An animation, or one channel of it, is wrong and is left out. */                            \
    X(KM_WARNING_INVALID_ANIMATION, "INVALID_ANIMATION")                                           \
    /* A skin or a morph target is wrong, and is corrected or left out. */                         \
    X(KM_WARNING_INVALID_SKIN, "INVALID_SKIN")

#define KM_WARNING_ENUMERATOR(code, name) code,
typedef enum km_warning_code { KM_WARNING_LIST(KM_WARNING_ENUMERATOR) } km_warning_code;
#undef KM_WARNING_ENUMERATOR

// The code's name without KM_WARNING_, such as "BODY_SKIPPED"; "UNKNOWN" for any other number.
KM_API const char *km_warning_code_name(km_warning_code code);

#endif

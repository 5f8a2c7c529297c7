// The state of reading one object's markup, and how a wrong value in it is reported.
#ifndef KM_SCENE_MARKUP_READER_H
#define KM_SCENE_MARKUP_READER_H

#include "scene/markup/lenient.h"
#include "scene/markup/markup.h"

typedef struct km_markup_reader {
    km_markup *markup;
    km_markup_lists *lists;
    km_arena arena;                   // for values that were typed as text
    const km_value *joints;           // the last `joint`, or NULL
    KM_ARRAY(km_value) joint_options; // of keys such as `joint.max`, which go over each of those
} km_markup_reader;

// Warns that `physics.<key>` is ignored, since it is not what `wanted` says.
static inline void warn_of_wrong_field(km_markup_reader *r, const char *key, const km_value *value,
                                       const char *wanted) {
    char given[KM_LENIENT_TEXT];
    km_lenient_describe(value, given, sizeof(given));
    km_warnings_add(&r->lists->faults, &r->arena.allocator, KM_WARNING_INVALID_MARKUP,
                    "physics.%.120s is %s; it must be %s, so it is ignored", key, given, wanted);
}

static inline void warn_of_unknown_field(km_markup_reader *r, const char *key) {
    km_warnings_add(&r->lists->faults, &r->arena.allocator, KM_WARNING_UNKNOWN_FIELD,
                    "physics.%.80s is not a known field, so it is ignored", key ? key : "");
}

#endif

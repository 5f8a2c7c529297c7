// The state of reading a glTF's physics extensions, and checked access to their fields.
#ifndef KM_RIG_READER_H
#define KM_RIG_READER_H

#include "base/check.h"
#include "rig/extensions.h"
#include "rig/rig.h"

// What differs between the two families of extensions, KHR and OMI.
typedef struct km_dialect {
    const char *bodies, *shapes, *joints; // the extensions' names
    bool khronos;
} km_dialect;

// Running out of memory sets `failed` on the rig's arena, which is checked once at the end.
typedef struct km_rig_reader {
    km_rig *rig;
    const km_value *document, *nodes;
    uint32_t *parents;          // of each node, or KM_NONE
    uint32_t *visits, visit;    // the latest search that reached each node, and the current one
    const km_geometry **models; // the mesh of each of the dialect's shapes, once it is made
    uint32_t *filter_masks;     // the groups that each of the dialect's filters collides with
    uint32_t *compounds;        // the compound trigger that lists each node, or KM_NONE
    bool *animated;             // whether an animation moves each node itself
    bool *is_volume;            // whether each node's gravity extension has been read
    km_dialect dialect;
    uint32_t node;                 // the one being read, or KM_NONE for the document
    KM_ARRAY(km_rig_part *) parts; // of that node, so far
} km_rig_reader;

static inline const km_value *extension_of(const km_value *object, const char *name) {
    return km_value_field(km_value_field(object, "extensions"), name);
}

static inline bool field_is_true(const km_value *object, const char *key) {
    const km_value *value = km_value_field(object, key);
    return value_is(value, KM_VALUE_BOOL) && value->number != 0;
}

static inline bool field_is(const km_value *object, const char *key, const char *word) {
    const km_value *value = km_value_field(object, key);
    return value_is(value, KM_VALUE_STRING) && strcmp(value->string, word) == 0;
}

// Adds a warning about the node that is being read.
void km_rig_warn(km_rig_reader *r, km_warning_code code, const char *format, ...) KM_PRINTF(3);

// One of the lists in an extension at the document's root, or NULL.
const km_value *km_rig_list(const km_rig_reader *r, const char *extension, const char *list);

// Warns of each field of `object` that is not among the `known`, which have a space after each.
// `name`, `extras` and `extensions` are always known. `what` names the object.
void km_rig_check_fields(km_rig_reader *r, const km_value *object, const char *what,
                         const char *known);

// Warns that a field is ignored. `fault` follows "which".
void km_rig_warn_of_value(km_rig_reader *r, const char *key, const km_value *value,
                          const char *fault);

// Each of the rest reads a field of `object`, and warns if the field is there but wrong.

// A number, clamped to the range of floats, or else `fallback`.
double km_rig_number(km_rig_reader *r, const km_value *object, const char *key, double fallback);
// The same for one that must not be negative.
double km_rig_amount(km_rig_reader *r, const km_value *object, const char *key, double fallback);
// A whole number below `count`, or else KM_NONE. OMI's files say -1 for none, which is no fault.
uint32_t km_rig_index(km_rig_reader *r, const km_value *object, const char *key, uint32_t count);
// The item of `list` whose index the field gives, or else NULL.
const km_value *km_rig_item(km_rig_reader *r, const km_value *object, const char *key,
                            const km_value *list);

#endif

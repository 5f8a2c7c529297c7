// A list of short texts, for warnings.
#ifndef KM_SCENE_NOTES_H
#define KM_SCENE_NOTES_H

#include "base/memory.h"
#include "base/text.h"

// Starts out zeroed. A note that there is no memory for sets `lost`, so that code which finds many
// faults can go on, and its caller check once.
typedef struct km_notes {
    KM_ARRAY(char) text;
    km_indices starts;
    bool lost;
} km_notes;

void km_notes_add(km_notes *notes, const km_allocator *allocator, const char *format, ...)
    KM_PRINTF(3);

// Keeps the first `count`, and clears `lost`.
void km_notes_truncate(km_notes *notes, uint32_t count);
void km_notes_free(km_notes *notes, const km_allocator *allocator);

static inline const char *notes_at(const km_notes *notes, uint32_t index) {
    return notes->text.items + notes->starts.items[index];
}

#endif

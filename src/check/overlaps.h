// The problems of bodies that start inside each other, and of hulls that fill hollows.
#ifndef KM_CHECK_OVERLAPS_H
#define KM_CHECK_OVERLAPS_H

#include "check/checker.h"

// After the first step: notes the pairs that it found deep in each other.
void km_note_overlaps(km_checker *c);

// Back at the start: reports those.
void km_report_overlaps(km_checker *c);

// During the run: reports the hulls that hold something up where their meshes would let it in.
void km_report_false_lids(km_checker *c);

#endif

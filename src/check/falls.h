// The problem of bodies that leave the scene.
#ifndef KM_CHECK_FALLS_H
#define KM_CHECK_FALLS_H

#include "check/checker.h"

// At the end, with the bodies grouped by their joints: notes those that have left the scene.
void km_note_falls(const km_checker *c);

// Back at the start: reports the bodies that fell, by what is below them.
void km_report_falls(km_checker *c);

#endif

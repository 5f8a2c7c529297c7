// The problem of bodies that never sleep.
#ifndef KM_CHECK_RESTLESS_H
#define KM_CHECK_RESTLESS_H

#include "check/checker.h"

// After each step: notes bounces, and with `is_settling` how far each body has got. Before that, it
// only notes where they are.
void km_watch_bodies(km_checker *c, bool is_settling);

// At the end, with the bodies grouped by their contacts: reports those that will not sleep.
void km_report_restless(km_checker *c);

#endif

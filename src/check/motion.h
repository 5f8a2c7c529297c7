// The problems that show in how bodies move: falling, never sleeping, and pulling joints open.
#ifndef KM_CHECK_MOTION_H
#define KM_CHECK_MOTION_H

#include "check/checker.h"

// After each step: reports the joints that have been pulled open for long.
void km_report_open_joints(km_checker *c);

// After each step: notes bounces, and with `is_settling` how far each body has got. Before that, it
// only notes where they are.
void km_watch_bodies(km_checker *c, bool is_settling);

// At the end: notes the bodies that have left the scene, and reports those that will not sleep.
void km_judge_motion(km_checker *c, bool had_time_to_sleep);

// Back at the start: reports the bodies that fell, by what is below them.
void km_report_falls(km_checker *c);

#endif

// The problem of joints that are pulled open.
#ifndef KM_CHECK_OPEN_JOINTS_H
#define KM_CHECK_OPEN_JOINTS_H

#include "check/checker.h"

// After each step: reports the joints that have been pulled open for long.
void km_report_open_joints(km_checker *c);

#endif

// Groups of dynamic bodies that are judged together. A body does not fall while its joints lead to
// the world, and does not sleep while anything that it touches moves.
#ifndef KM_CHECK_GROUPS_H
#define KM_CHECK_GROUPS_H

#include "check/checker.h"

// The body that stands for a body's group, and has its `is_held` and `is_driven`.
km_checked_body *km_group_of(const km_checker *c, uint32_t body);

// Joins jointed bodies. A group is held if it has a joint to the world or to a body that is not
// dynamic.
void km_group_by_joints(const km_checker *c);

// Joins bodies that touch, too. From then on a group is held only if it touches anything.
void km_group_by_contacts(const km_checker *c);

#endif

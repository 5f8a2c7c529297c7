// Version 2 of the sections that have one. Each is its version 1 followed by further fields.
#ifndef KM_SNAPSHOT_V2_V2_H
#define KM_SNAPSHOT_V2_V2_H

#include "snapshot/snapshot.h"

// WRLD adds each body's stroke, excursion, substep demand and energy credit; the sleep thresholds;
// which bodies are disabled or are players; the colliders' effects and gravity fields, and the
// gravity of bodies in those; the wheels' widths; and the pairs that are owed an end event, so that
// those outlive the contacts section.
void km_v2_world(km_transfer *t);

// OBJS adds what each body was fitted to, which part each fitted collider is, and the state of the
// scene's joints.
void km_v2_objects(km_transfer *t);

// CNTS adds which pairs are passing through each other.
void km_v2_contacts(km_transfer *t);

// PLYS adds each player's up, its fluid and its ground's material, and what a physical one needs.
void km_v2_players(km_transfer *t);

#endif

// Recording the nodes that keep their places in the tree: those that animations move, and bones.
#ifndef KM_IO_NODE_TRACKS_H
#define KM_IO_NODE_TRACKS_H

#include "io/recording.h"

// Whether an object is recorded relative to its parent. A skin needs its bones to stay in their
// tree, and the file's own animations need that of what they move.
bool km_needs_node_track(const km_recording *recording, const km_object_record *object);

// Adds a track for such an object. False if there is no memory.
bool km_add_node_track(km_recording *recording, km_object object);

// Appends each track's numbers for the present frame. The room must be reserved.
void km_record_node_tracks(km_recording *recording);

#endif

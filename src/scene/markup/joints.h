// The `joint` field of markup.
#ifndef KM_SCENE_MARKUP_JOINTS_H
#define KM_SCENE_MARKUP_JOINTS_H

#include "scene/markup/reader.h"

// If the reader has met `joint` or any of its options, replaces the joints in its lists. `joint` is
// a kind, an object of options, or a list of either.
void km_read_joints(km_markup_reader *r);

#endif

// The `joint` field of markup.
#ifndef KM_SCENE_MARKUP_JOINTS_H
#define KM_SCENE_MARKUP_JOINTS_H

#include "scene/markup/reader.h"

// Replaces the reader's joints with those of a kind, an object of options, or a list of either.
void km_read_joints(km_markup_reader *r, const km_value *joints);

#endif

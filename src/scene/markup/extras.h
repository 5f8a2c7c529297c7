// Reading markup from an object's custom properties, which glTF calls extras.
#ifndef KM_SCENE_MARKUP_EXTRAS_H
#define KM_SCENE_MARKUP_EXTRAS_H

#include "scene/markup/markup.h"

// Reads an object's custom properties over `markup`: `physics`, keys such as `physics.mass`, and
// the flags beside them. `extras` may be NULL.
void km_read_extras(km_markup *markup, const km_value *extras, km_markup_lists *lists,
                    const km_allocator *allocator);

// The same for the value of `physics` alone, which may be an object or text.
void km_read_physics(km_markup *markup, const km_value *physics, km_markup_lists *lists,
                     const km_allocator *allocator);

#endif

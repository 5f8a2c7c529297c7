// The colours of the sky and of debug lines, which `render` and `view` share.
#ifndef KINEMESH_CLI_PICTURE_PALETTE_H
#define KINEMESH_CLI_PICTURE_PALETTE_H

#include "../common/vectors.h"

#include <kinemesh/kinemesh.h>

// The sky's gradient in a unit direction.
vector sky_color(const km_look *look, vector direction);

// The mask for km_world_draw_lines. Contacts bring joints with them.
uint32_t line_kinds(bool colliders, bool contacts);

// How a fluid is drawn, whatever its material: a tint through which the rest is seen.
#define FLUID_COLOR ((km_color){0.16f, 0.47f, 0.75f, 0.45f})

km_color line_color(km_line_kind kind);

static inline vector rgb_of(km_color color) { return (vector){color.r, color.g, color.b}; }

#endif

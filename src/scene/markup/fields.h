// The fields of `physics` that are members of km_markup.
#ifndef KM_SCENE_MARKUP_FIELDS_H
#define KM_SCENE_MARKUP_FIELDS_H

#include "scene/markup/reader.h"

// Reads one field, such as `mass` or `gravity.radius`. False if there is none with this key.
bool km_read_listed_field(km_markup_reader *r, const char *key, const km_value *value);

// Reads a keyword of `collider`. False if the value is none of them.
bool km_read_collider_name(const km_value *value, uint32_t *collider);

// Copies the fields that `over` was given onto `markup`.
void km_lay_markup_over(km_markup *markup, const km_markup *over);

#endif

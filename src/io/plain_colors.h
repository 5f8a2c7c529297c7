// The colours of objects that came from no glTF.
#ifndef KM_IO_PLAIN_COLORS_H
#define KM_IO_PLAIN_COLORS_H

#include "io/file.h"

// Files a level's placements under their objects' indices. False if there is no memory.
bool km_map_placements(const km_file *file, km_indices *map);
// NULL for an object that is none.
const km_placement *km_placement_of(const km_file *file, const km_indices *map, km_object object);

// A placement's own, or with NULL one for each mesh.
km_color km_plain_color(km_mesh mesh, const km_placement *placement);

#endif

// Exporting joints.
#ifndef KM_IO_EXPORT_JOINTS_H
#define KM_IO_EXPORT_JOINTS_H

#include "io/export/exporter.h"

// Writes a joint, once every body has been exported. One that is broken is left out, and so, with a
// warning, is one that has a body from outside the scene.
void km_export_joint(km_exporter *e, km_joint joint);

#endif

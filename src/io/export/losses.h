// Warning of what a world has that an export cannot hold.
#ifndef KM_IO_EXPORT_LOSSES_H
#define KM_IO_EXPORT_LOSSES_H

#include "io/export/exporter.h"

// Warns of each loss among the world's bodies and colliders, once the scene's have been exported.
void km_export_warn_of_losses(km_exporter *e);

#endif

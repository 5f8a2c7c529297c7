// Prints the instruction set and the medley's hash, for scripts/compare-targets.
#include "support/medley.h"

#include <inttypes.h>
#include <stdio.h>

int main(void) {
    km_world_def def = km_world_def_default();
    km_world *world;
    if (make_medley(&def, 60, &world) != KM_OK)
        return 1;
    km_status status = KM_OK;
    for (int i = 0; i < 300 && status == KM_OK; i++)
        status = km_world_step(world, NULL);
    printf("%s %016" PRIx64 "\n", km_world_get_simd_name(world), km_world_get_hash(world));
    km_world_destroy(world);
    return status != KM_OK;
}

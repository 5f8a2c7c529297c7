// Fuzzes the command line's reader of ray files.
#include "fuzz.h"

#include "../../cli/common/ray_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *file = fmemopen((void *)data, size, "rb");
    if (!file)
        return 0;
    ray_list list = {0};
    const bool read = read_ray_stream(file, "input.csv", &list, &error);
    MUST(read || strstr(error.message, "input.csv: line "));
    for (uint32_t i = 0; read && i < list.count; i++) {
        const km_position p = list.rays[i].origin;
        const km_vec3 d = list.rays[i].direction;
        MUST(isfinite(p.x + p.y + p.z + d.x + d.y + d.z) && (d.x != 0 || d.y != 0 || d.z != 0));
    }
    free(list.rays);
    (void)fclose(file);
    return 0;
}

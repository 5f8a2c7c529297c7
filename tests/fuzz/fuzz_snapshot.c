// The input gets a true size and checksum, so that it reaches the sections, and goes into the yard.
#include "../support/yard.h"
#include "base/hash.h"
#include "fuzz.h"

enum { HEADER = 24 };

static yard y;
static km_snapshot *start, *given;

static void set_up(void) {
    km_world_def def = km_world_def_default();
    def.handle_tag = 1;
    MUST(yard_open(&y, &def) == KM_OK);
    km_snapshot_def parts = yard_parts(&y);
    MUST(!km_snapshot_create(NULL, &start, &error) && !km_snapshot_create(NULL, &given, &error) &&
         !km_snapshot_save(start, &parts, &error));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < HEADER)
        return 0;
    if (!start)
        set_up();
    const uint64_t fields[] = {size, hash_bytes(size, data + HEADER, size - HEADER)};
    char *bytes = malloc(size);
    MUST(bytes);
    memcpy(bytes, data, size);
    memcpy(bytes + 8, fields, sizeof(fields));
    km_status status = km_snapshot_set_bytes(given, bytes, size, &error);
    free(bytes);

    const km_snapshot_def parts = yard_parts(&y);
    const uint64_t before = yard_hash(&y);
    if (status != KM_OK || km_snapshot_restore(given, &parts, &error) != KM_OK) {
        MUST(yard_hash(&y) == before);
        return 0;
    }
    for (y.state.tick = 24; y.state.tick < 28;)
        yard_play(&y);
    check_world(y.world);
    MUST(km_snapshot_save(given, &parts, &error) == KM_OK);
    MUST(km_snapshot_restore(start, &parts, &error) == KM_OK);
    y.state = (yard_state){0};
    return 0;
}

// The table of sections and of every released version of each.
//
// To change what a section holds, write a new version and add it to the end of that section's row.
// The old ones stay as they are, so that every stored snapshot still opens.
#include "snapshot/sections.h"

#include "snapshot/state/animation.h"
#include "snapshot/state/block_maps.h"
#include "snapshot/state/contacts.h"
#include "snapshot/state/objects.h"
#include "snapshot/state/world.h"
#include "snapshot/v1/v1.h"
#include "snapshot/v2/v2.h"

typedef void transfer_stage(km_transfer *t);

enum { MAX_VERSIONS = 2 };

typedef struct section {
    char name[5];
    bool needs_world;
    bool is_cache;          // an unknown version is skipped, and what it held is found again
    bool is_optional;       // it came after the first release, so the bytes may end before it
    transfer_stage *gather; // before saving; may be NULL
    transfer_stage *versions[MAX_VERSIONS]; // the layout of version 1, of version 2, and so on
    transfer_stage *link; // after reading any version: checks it, and derives the rest; may be NULL
} section;

static const section sections[] = {
    {.name = "BLKS",
     .gather = km_gather_block_maps,
     .versions = {km_v1_block_maps},
     .link = km_check_block_maps},
    {.name = "WRLD",
     .needs_world = true,
     .gather = km_gather_world,
     .versions = {km_v1_world, km_v2_world},
     .link = km_link_world},
    {.name = "CNTS",
     .needs_world = true,
     .is_cache = true,
     .versions = {km_v1_contacts, km_v2_contacts},
     .link = km_link_contacts},
    {.name = "OBJS",
     .needs_world = true,
     .gather = km_gather_objects,
     .versions = {km_v1_objects, km_v2_objects},
     .link = km_match_objects},
    {.name = "PLYS", .versions = {km_v1_players, km_v2_players}},
    {.name = "ANIM",
     .is_optional = true,
     .gather = km_gather_animation,
     .versions = {km_v1_animation},
     .link = km_match_animation},
};

static uint32_t newest_version(const section *s) {
    uint32_t version = MAX_VERSIONS;
    while (!s->versions[version - 1])
        version--;
    return version;
}

static void write_section(km_transfer *t, const section *s) {
    km_archive *a = &t->archive;
    if (s->gather)
        s->gather(t);
    archive_bytes(a, (char *)s->name, 4);
    const uint32_t version = archive_word(a, newest_version(s));
    archive_word(a, 0); // the length, which is known afterwards
    if (!archive_ok(a))
        return;
    const size_t start = (size_t)(a->at - a->buffer->items);
    s->versions[version - 1](t);
    const uint32_t length = (uint32_t)((size_t)(a->at - a->buffer->items) - start);
    memcpy(a->buffer->items + start - sizeof(length), &length, sizeof(length));
}

static void refuse_version(km_archive *a, const section *s, uint32_t version) {
    char text[96];
    km_format(text, sizeof(text), "its %s section is of version %u; this release reads up to %u",
              s->name, version, newest_version(s));
    km_archive_fail(a, KM_UNSUPPORTED, text);
}

static void read_section(km_transfer *t, const section *s) {
    km_archive *a = &t->archive;
    char name[4] = {0};
    if (s->is_optional && a->at == a->end)
        return;
    ARCHIVE(a, name, 4);
    const uint32_t version = archive_word(a, 0), length = km_archive_count(a, 0, 1);
    if (!archive_require(a, memcmp(name, s->name, sizeof(name)) == 0, "a section's name"))
        return;
    if (version == 0 || version > newest_version(s)) {
        if (s->is_cache)
            a->at += length;
        else
            refuse_version(a, s, version);
        return;
    }

    unsigned char *const end = a->end;
    a->end = a->at + length;
    s->versions[version - 1](t);
    archive_enter(a, NULL, 0);
    if (!archive_require(a, a->at == a->end, "a section's length"))
        return;
    a->end = end;
    if (s->link)
        s->link(t);
}

void km_transfer_sections(km_transfer *t) {
    km_archive *a = &t->archive;
    bool has_world = t->def.world != NULL;
    ARCHIVE_FLAGS(a, &has_world);
    if (has_world != (t->def.world != NULL))
        km_archive_fail(a, KM_INVALID_ARGUMENT,
                        has_world ? "it has a world, and world is NULL" : "it has no world");
    for (size_t i = 0; archive_enter(a, NULL, 0) && i < KM_COUNT_OF(sections); i++)
        if (has_world || !sections[i].needs_world)
            (a->reading ? read_section : write_section)(t, &sections[i]);
}

// Glue for a body's contacts, the contact hook and explosions.
#include "glue.h"

#include <string.h>

_Static_assert(sizeof(km_body_contact) <= sizeof(body_contact_record),
               "a contact must fit in its record");

#ifdef __wasm__
__attribute__((import_module("kinemesh"), import_name("acceptsContact")))
#endif
bool script_accepts_contact(void);

// Those that the script is deciding on.
static km_contact_terms *current_terms;

// The contacts are rewritten as records in place, from the end.
int glue_body_contacts(const km_world *world, slot body) {
    uint32_t count = 0;
    km_body_get_contacts(world, body_at(body), NULL, 0, &count, NULL);
    void *memory = scratch(count + 1, sizeof(body_contact_record));
    if (!memory)
        return -1;
    km_body_contact contact = km_body_contact_default();
    memcpy(memory, &contact, sizeof(contact));
    km_body_get_contacts(world, body_at(body), memory, count, &count, NULL);
    for (uint32_t i = count; i-- > 0;) {
        memcpy(&contact, (const km_body_contact *)memory + i, sizeof(contact));
        body_contact_record *record = (body_contact_record *)memory + i;
        pack_body_contact(record, &contact);
        record->own_collider = collider_slot(world, contact.own_collider);
        record->collider = collider_slot(world, contact.collider);
    }
    return (int)count;
}

static bool accepts_contact(void *context, km_contact_terms *terms) {
    (void)context;
    km_contact_terms *outer = current_terms;
    current_terms = terms;
    const bool accepted = script_accepts_contact();
    current_terms = outer;
    return accepted;
}

void glue_world_set_hooked(km_world *world, bool hooked) {
    km_world_set_contact_hook(world, (km_contact_hook){hooked ? accepts_contact : NULL, NULL},
                              NULL);
}

void glue_terms_read(const km_world *world, contact_terms_record *record) {
    pack_contact_terms(record, current_terms);
    for (int side = 0; side < 2; side++)
        record->colliders[side] = collider_slot(world, current_terms->colliders[side]);
}

void glue_terms_write(const contact_terms_record *record) {
    unpack_contact_terms(current_terms, record);
}

km_status glue_world_explode(km_world *world, const explosion_record *record) {
    km_explosion explosion = km_explosion_default((km_position){0, 0, 0}, 0, 0);
    unpack_explosion(&explosion, record);
    return km_world_explode(world, &explosion, &error);
}

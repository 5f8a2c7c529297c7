// The layouts of version 2 of WRLD and OBJS.
#include "snapshot/v2/v2.h"

#include "snapshot/v1/v1.h"

void km_v2_world(km_transfer *t) {
    km_v1_world(t);
    for (uint32_t i = 0; i < t->world->bodies.count; i++) {
        km_body_record *body = world_body(t->world, i);
        if (body->generation == 0)
            continue;
        ARCHIVE_FLOATS(&t->archive, body->stroke, 6, KM_LARGEST);
        ARCHIVE_FLOATS(&t->archive, body->excursion, 6, KM_LARGEST);
        ARCHIVE_FLOATS(&t->archive, body->substep_demand, 1, KM_LARGEST);
        ARCHIVE_FLOATS(&t->archive, body->energy_credit, 1, KM_LARGEST);
    }
    km_v1_keys(&t->archive, &t->begun_pairs);
    t->has_begun_pairs = true;
}

static void transfer_fits(km_transfer *t) {
    km_archive *a = &t->archive;
    for (uint32_t i = 0; i < t->instances.count; i++) {
        km_body_binding *binding = &t->instances.items[i].binding;
        if (binding->body.id == 0)
            continue;
        ARCHIVE_DOUBLES(a, binding->source.stretch, 9, INFINITY);
        ARCHIVE(a, binding->source.fit_count, 4);
        ARCHIVE(a, binding->source.names_hash, 4);
    }
    for (uint32_t i = 0; i < t->explanations.count; i++) {
        ARCHIVE(a, t->explanations.items[i].fit_number, 4);
        ARCHIVE(a, t->explanations.items[i].fit_size, 4);
    }
    t->has_part_numbers = true;
}

static void transfer_joint_states(km_transfer *t) {
    km_archive *a = &t->archive;
    const km_handle_source handles =
        t->def.scene ? t->def.scene->handles : (km_handle_source){0, 0};
    // Version 1 lists no joints if it lists no objects. None is made then, but some may be waiting.
    if (t->objects.count == 0)
        ARCHIVE_LENGTH(a, t->joints, 21);
    for (uint32_t i = 0; i < t->joints.count; i++) {
        km_saved_joint *saved = &t->joints.items[i];
        ARCHIVE(a, saved->serial, 4);
        ARCHIVE_FLAGS(a, &saved->state.active, &saved->state.reported);
        for (int side = 0; side < 2; side++)
            km_archive_handle(a, handles, &saved->state.owners[side].id);
    }
}

void km_v2_objects(km_transfer *t) {
    km_v1_objects(t);
    transfer_fits(t);
    transfer_joint_states(t);
}

// Checks the links between a staging world's records, so that no damaged index or cycle survives.
//
// Each walk along a list counts down from the number of items that there should be, so a cycle ends
// it.
#include "snapshot/state/world.h"

#include "base/sort.h"
#include "dynamics/objects/body_mass.h"
#include "dynamics/objects/collider.h"
#include "dynamics/objects/ignored_pairs.h"
#include "snapshot/state/contacts.h"

void km_gather_world(km_transfer *t) {
    km_gather_begun_pairs(t);
    archive_has_memory(&t->archive,
                       km_list_ignored_pairs(t->world, t->archive.allocator, &t->ignored_pairs));
}

// Each sleeping body must be in exactly one ring, and every other body a ring by itself.
static void link_sleep(km_archive *a, km_world *world) {
    for (uint32_t i = 0; i < world->awake.count && archive_enter(a, "awake body", i); i++) {
        uint32_t index = world->awake.items[i];
        if (archive_require(a,
                            world_has_body(world, index) &&
                                world_body(world, index)->type != KM_STATIC &&
                                !world_body(world, index)->disabled,
                            "index"))
            world_body(world, index)->awake_index = i;
    }
    km_archive_clear_marks(a, world->bodies.count);
    for (uint32_t i = 0; i < world->bodies.count && archive_enter(a, "body", i); i++) {
        const km_body_record *body = world_body(world, i);
        bool sleeps = body->type != KM_STATIC && !body_is_awake(body) && !body->disabled;
        if (body->generation != 0)
            archive_require(a,
                            world_has_body(world, body->next_sleeper) &&
                                archive_mark(a, body->next_sleeper) &&
                                (sleeps || body->next_sleeper == i),
                            "next_sleeper");
    }
}

static void link_colliders(km_archive *a, km_world *world) {
    uint32_t left = KM_SLOTS_USED(world->colliders);
    for (uint32_t i = 0; i < world->bodies.count && archive_enter(a, "body", i); i++) {
        km_body_record *body = world_body(world, i);
        if (body->generation == 0)
            continue;
        KM_EACH_COLLIDER (index, world, body)
            if (!archive_require(a,
                                 world_has_collider(world, index) &&
                                     world_collider(world, index)->body == i && left-- > 0 &&
                                     body->disabled == ((world_collider(world, index)->features &
                                                         KM_COLLIDER_DISABLED) != 0),
                                 "its list of colliders"))
                return;
        km_relink_colliders(world, body);
    }
    archive_require(a, left == 0, "its list of colliders");
}

static void link_joints(km_archive *a, const km_world *world) {
    uint32_t left = 0;
    for (uint32_t i = 0; i < world->joints.count; i++)
        for (int side = 0; side < 2 && world_has_joint(world, i); side++)
            left += world_joint(world, i)->bodies[side] != KM_NONE;
    for (uint32_t i = 0; i < world->bodies.count && archive_enter(a, "body", i); i++) {
        if (!world_has_body(world, i))
            continue;
        uint32_t previous = KM_NONE;
        KM_EACH_JOINT_EDGE (edge, world, world_body(world, i)) {
            if (!archive_require(
                    a,
                    world_has_joint(world, edge_joint(edge)) &&
                        world_joint(world, edge_joint(edge))->bodies[edge_side(edge)] == i &&
                        left-- > 0,
                    "its list of joints"))
                return;
            world_joint(world, edge_joint(edge))->previous[edge_side(edge)] = previous;
            previous = edge;
        }
    }
    archive_require(a, left == 0, "its list of joints");
    for (uint32_t i = 0; i < world->joints.count && archive_ok(a); i++)
        if (world_has_joint(world, i))
            update_idle(world, world_joint(world, i));
}

static void link_ignored_pairs(km_archive *a, km_world *world, const km_keys *pairs) {
    const uint64_t *keys = pairs->items;
    km_table_clear(&world->ignored_pairs);
    for (uint32_t i = 0; i < pairs->count && archive_enter(a, "pair", i); i++) {
        const uint32_t first = key_high(keys[i]), second = key_low(keys[i]);
        if (archive_require(a,
                            world_has_body(world, first) && world_has_body(world, second) &&
                                first < second && (i == 0 || keys[i - 1] < keys[i]),
                            "body"))
            archive_has_memory(a, km_ignore_pair(world, first, second));
    }
}

static void link_kinematic_targets(km_archive *a, km_world *world) {
    for (uint32_t i = 0; i < world->targets.count && archive_enter(a, "target", i); i++) {
        const uint32_t body = world->targets.items[i].body;
        if (archive_require(
                a, world_has_body(world, body) && world_body(world, body)->target == KM_NONE,
                "body"))
            world_body(world, body)->target = i;
    }
}

static void link_vehicles(km_archive *a, km_world *world) {
    for (uint32_t i = 0; i < world->vehicles.count && archive_enter(a, "vehicle", i); i++) {
        const uint32_t body = world->vehicles.items[i].body;
        if (world->vehicles.items[i].generation != 0 &&
            archive_require(
                a, world_has_body(world, body) && world_body(world, body)->vehicle == KM_NONE,
                "body"))
            world_body(world, body)->vehicle = i;
    }
}

void km_link_world(km_transfer *t) {
    km_archive *a = &t->archive;
    km_world *world = t->world;
    for (uint32_t i = 0; i < world->bodies.count; i++) {
        km_body_record *body = world_body(world, i);
        body->awake_index = body->first_contact = body->target = body->vehicle = KM_NONE;
        body->first_ignored = body->edits = KM_NONE;
        world->moving_count += body->generation != 0 && body->type != KM_STATIC;
    }
    link_sleep(a, world);
    link_colliders(a, world);
    link_joints(a, world);
    link_vehicles(a, world);
    link_ignored_pairs(a, world, &t->ignored_pairs);
    link_kinematic_targets(a, world);
}

void km_link_shapes(km_transfer *t) {
    km_archive *a = &t->archive;
    km_world *world = t->world;
    for (uint32_t i = 0;
         a->untrusted && i < world->colliders.count && archive_enter(a, "collider", i); i++) {
        const km_collider_record *collider = world_collider(world, i);
        if (collider->generation == 0)
            continue;
        km_collider_def given = km_collider_def_of(world, i), checked;
        km_archive_check(a,
                         km_read_collider_def(&checked, &given,
                                              world_body(world, collider->body)->type, a->error));
    }
    for (uint32_t i = 0; archive_ok(a) && i < world->bodies.count; i++)
        if (world_has_body(world, i))
            km_update_radii(world, world_body(world, i));
}

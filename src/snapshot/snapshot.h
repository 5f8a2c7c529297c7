// The snapshot's struct, and the state of one save or restore.
//
// v1/ and v2/ hold the byte layouts of the sections, which never change once released. state/ moves
// data between those layouts' records and the live world, scene and players, and changes with them.
//
// A restore has two halves, as a step does. The first reads everything into a staging world and
// saved records, checks them and reserves memory. The second installs them, and cannot fail.
#ifndef KM_SNAPSHOT_SNAPSHOT_H
#define KM_SNAPSHOT_SNAPSHOT_H

#include "control/player.h"
#include "kinemesh/snapshot.h"
#include "scene/animation/clips.h"
#include "scene/graph/playing_pose.h"
#include "scene/ragdoll/ragdoll.h"
#include "snapshot/archive.h"

// Bounds on stored lengths and on other quantities: far beyond any sane world's, and short of where
// their products overflow.
#define KM_FARTHEST 1e15
#define KM_LARGEST 1e30

typedef KM_ARRAY(km_shape *) km_shapes;

struct km_snapshot {
    km_allocator allocator;
    km_buffer bytes;
    bool sealed; // the header and its checksum are filled in
    // A local snapshot was saved in this process. It keeps what bytes cannot hold, in the order
    // that the bytes refer to it.
    bool local;
    km_shapes shapes; // each with a reference
    KM_ARRAY(void *) users;
};

// A block map, as its differences from the blocks that it was made with.
typedef struct km_saved_map {
    km_shape *shape;
    km_keys blocks; // (block's number in chunk order, type), ascending
    km_keys chunks; // (chunk, edits since its last), for chunks that a collider has yet to notice
    uint32_t pending_edits; // the most edits that any collider has yet to notice
} km_saved_map;

// An object that has had a body, or one instance of such an object.
typedef struct km_saved_instance {
    km_body_binding binding; // with a zero body if it has none
    affine relative, drawn;  // its transform in its parent, and in the world
} km_saved_instance;

typedef struct km_saved_object {
    km_object handle;
    uint32_t name_hash;
    uint32_t first_instance, instance_count; // in the transfer's `instances`
    bool has_bodies, owns_children;
    km_attributes own;

    // Set in restoring.
    uint32_t index;        // in today's scene; KM_NONE if it has been removed
    km_body *spare_bodies; // an array for the object to take, or after installing one to free
} km_saved_object;

// A joint binding of the scene's.
typedef struct km_saved_joint {
    km_joint joint;
    uint32_t serial;
    km_joint_binding_state state;
} km_saved_joint;

typedef struct km_saved_player {
    float gravity;
    bool wants_to_crouch;
    km_player_motion motion;
    km_player_state state;
    km_anchors platforms;
    km_event_array sensors;
} km_saved_player;

typedef struct km_saved_clip {
    km_animation handle;
    km_playback playback;
} km_saved_clip;

typedef struct km_saved_pose {
    km_object object;
    km_playing_pose playing;
    affine local;
    uint32_t weight_count;
} km_saved_pose;

typedef struct km_saved_ragdoll {
    km_object object;
    km_ragdoll_control control;
    uint32_t limb_count, start_count; // the second is 0 unless it is blending
} km_saved_ragdoll;

typedef struct km_saved_limb {
    float strength;
    km_joint joint;
} km_saved_limb;

// The weights, limbs and blends' starts are those of each pose or ragdoll in turn.
typedef struct km_saved_animation {
    bool is_present; // the snapshot was saved with a scene, by a release that has animations
    KM_ARRAY(km_saved_clip) clips;
    KM_ARRAY(km_saved_pose) poses;
    KM_ARRAY(float) weights;
    KM_ARRAY(km_saved_ragdoll) ragdolls;
    KM_ARRAY(km_saved_limb) limbs;
    KM_ARRAY(affine) blend_starts;
} km_saved_animation;

// A collider whose stored shape matches none that is at hand.
typedef struct km_missing_shape {
    uint32_t collider;
    km_shape_kind kind;
    uint64_t hash;
} km_missing_shape;

// One save or restore that is under way.
typedef struct km_transfer {
    km_archive archive;
    km_snapshot *snapshot;
    km_snapshot_def def;
    km_world *world; // def.world when saving, and its staging world when restoring

    uint32_t next_shape, next_user; // cursors into a local snapshot's arrays
    km_shapes shape_table; // an open hash table of the shapes at hand, each with a reference
    KM_ARRAY(km_missing_shape) missing_shapes;

    km_keys ignored_pairs;    // sorted (lower, higher) body indices
    km_keys begun_pairs;      // (collider A, collider B) of each contact that is owed an end event
    bool has_begun_pairs;     // the snapshot lists them apart from its contacts
    bool has_contacts;        // its contacts were read, and fit today's shapes
    km_event_array owed_ends; // the begun pairs' end events, when contacts must be found again

    KM_ARRAY(km_saved_map) maps;
    KM_ARRAY(km_saved_object) objects;
    KM_ARRAY(km_saved_instance) instances;
    KM_ARRAY(km_explanation) explanations; // of the fitted colliders
    bool has_part_numbers;                 // the snapshot says which part each of those is
    KM_ARRAY(km_saved_joint) joints;
    km_keys joints_by_serial; // (serial, index in `joints`), sorted; made in restoring
    km_indices dirty_bindings;
    KM_ARRAY(km_saved_player) players;
    km_saved_animation animation;
} km_transfer;

// The source of the handles of the caller's world, which may be NULL.
static inline km_handle_source world_handles(const km_transfer *t) {
    return t->def.world ? t->def.world->handles : (km_handle_source){0, 0};
}

#endif

// A player on a stage of blocks.
#ifndef KM_TESTS_WALKING_H
#define KM_TESTS_WALKING_H

#include "scenes.h"

// Blocks are drawn meshes, or with `colliders` a world's boxes, which take another path.
typedef struct playground {
    stage stage;
    km_mesh cube;
    bool colliders;
    km_player_def def;
    km_player *player;
    km_player_state state;
    int rate;
    // Since the last start.
    double highest;
    int airborne_moves;
} playground;

#define EACH_GROUND for (int colliders = 0; colliders < 2; colliders++)

// With a floor at y = 0 unless `bare`.
playground new_playground(bool colliders, bool bare);
void free_playground(playground *p);

km_object add_block(playground *p, dvec3 min, dvec3 max);
km_object add_turned_block(playground *p, dvec3 center, dvec3 size, quat rotation);
// It rises along +X from (x, y), and is 20 m long and wide.
void add_ramp(playground *p, double x, double y, double degrees);

// Makes the player afresh from `def`.
void start_at(playground *p, double x, double y, double z);
// Each frame updates the scene first.
void walk_for(playground *p, double seconds, float x, float z);

#endif

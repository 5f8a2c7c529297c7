// What the capsule stands on, and getting from one such thing to the next.
#include "control/walker.h"

// Steps and drops that are exactly at the limit are allowed, whatever the rounding.
#define LEEWAY 1e-3
// Slower than this, it would land again on an edge that it had just left.
#define LEAPING_SPEED 1.0

// At an edge the contact's normal says nothing of the ground. That is the surface nearest to a
// point just in from the contact and a little more above it.
static dvec3 surface_at(const km_walker *walker, dvec3 point, dvec3 touch) {
    double little = walker->gait->radius / 32;
    dvec3 inside = d3_add_scaled(point, d3_normalize(levelled(touch)), -little);
    return km_nearby_surface_normal(walker->nearby, raised(inside, 2 * little));
}

static bool stand_on(km_walker *walker, const km_block *block, dvec3 normal) {
    walker->footing =
        (km_footing){true, block->gap.point, normal, block->gap.normal, block->id, false};
    return true;
}

bool km_find_footing(km_walker *walker, double least_edge) {
    km_block touches[KM_MAX_BLOCKS];
    dvec3 normals[KM_MAX_BLOCKS];
    uint32_t count = km_nearby_touches(walker->nearby, walker->at, touches), lowest = 0;
    for (uint32_t i = 0; i < count; i++) {
        normals[i] = touches[i].gap.normal;
        lowest = normals[i].y > normals[lowest].y ? i : lowest;
    }
    if (count == 0 || normals[lowest].y <= 0)
        return false;
    if (is_walkable(walker, normals[lowest]))
        return stand_on(walker, &touches[lowest], normals[lowest]);
    for (uint32_t i = 0; i < count; i++) {
        dvec3 surface = normals[i].y >= least_edge
                            ? surface_at(walker, touches[i].gap.point, normals[i])
                            : DVEC3_ZERO;
        if (is_walkable(walker, surface))
            return stand_on(walker, &touches[i], surface);
    }
    // Steep faces can hold it between them, and their crease is then the ground.
    dvec3 held = d3_add(km_clip_to_planes(d3(0, -1, 0), normals, count), d3(0, 1, 0));
    return d3_length(held) >= walker->gait->level_enough &&
           stand_on(walker, &touches[lowest], d3_normalize(held));
}

static bool lands(km_walker *walker, const km_block *block, double least_edge) {
    if (is_walkable(walker, block->gap.normal))
        return stand_on(walker, block, block->gap.normal);
    return km_find_footing(walker, least_edge);
}

bool km_descend(km_walker *walker, double distance, double least_edge) {
    // A sweep this short could end in the ground without meeting it.
    if (distance < 2 * KM_TOUCH && km_find_footing(walker, least_edge))
        return true;
    return km_slide(walker, d3(0, -distance, 0), lands, least_edge);
}

// Straight down only.
static bool drop(km_walker *walker, double distance) {
    km_block block = km_nearby_sweep(walker->nearby, &walker->at, d3(0, -distance, 0));
    return block.found && lands(walker, &block, KM_EDGE_TO_STAY);
}

// Moves out just far enough to drop past an edge, and returns whether it could.
static bool clear_edge(km_walker *walker, dvec3 touch) {
    dvec3 out = levelled(touch);
    double distance = walker->gait->radius * (1 - d3_length(out)) + KM_TOUCH;
    return !km_nearby_sweep(walker->nearby, &walker->at, d3_scale(d3_normalize(out), distance))
                .found;
}

// Rolling on round an edge suits a stair, but at a cliff it would pull the player down.
static bool is_going_over_a_cliff(const km_walker *walker, dvec3 shift) {
    km_footing edge = walker->footing;
    if (is_walkable(walker, edge.touch) || d3_dot(edge.touch, shift) <= 0)
        return false;
    km_walker beyond = *walker;
    double depth = maxd(walker->gait->step_height + LEEWAY - (edge.point.y - walker->at.y), 0);
    return clear_edge(&beyond, edge.touch) &&
           !km_nearby_sweep(walker->nearby, &beyond.at, d3(0, -depth, 0)).found;
}

void km_follow_ground(km_walker *walker, dvec3 shift, double seconds) {
    double length = d3_length(shift), from = walker->footing.point.y;
    double depth =
        maxd(walker->gait->step_height, length * minf((float)walker->gait->steepest, 2)) + LEEWAY;
    km_walker lower = *walker;
    if (walker->footing.touch.y < 2 * KM_EDGE_TO_STAY && d3_dot(walker->footing.touch, shift) > 0)
        clear_edge(&lower, walker->footing.touch);
    bool follows = km_descend(&lower, depth + maxd(walker->at.y - from, 0), KM_EDGE_TO_STAY) &&
                   (lower.footing.point.y >= from - depth || lower.at.y >= walker->at.y - LEEWAY) &&
                   d3_length(levelled(d3_sub(lower.at, walker->at))) <= length + 10 * LEEWAY &&
                   !(length > LEAPING_SPEED * seconds && lower.at.y < walker->at.y &&
                     is_going_over_a_cliff(&lower, shift));
    if (follows)
        *walker = lower;
    else
        walker->footing.found = false;
}

// The same walker with its feet at a height, or as near as there is headroom for.
static km_walker lifted(const km_walker *walker, double height) {
    km_walker higher = *walker;
    km_nearby_sweep(walker->nearby, &higher.at, d3(0, height - walker->at.y, 0));
    higher.footing.found = false;
    return higher;
}

// One move may be too short to get to the top of a riser. So this looks a fixed way on, which makes
// the answer the same at any speed and frame rate.
static bool look_for_tread(const km_walker *walker, double height, dvec3 inwards, double limit,
                           dvec3 *tread) {
    km_walker higher = lifted(walker, height);
    for (int thirds = 1; thirds <= 2; thirds++) {
        km_walk(&higher, d3_scale(inwards, thirds * higher.gait->radius / 3), false);
        km_walker landed = higher;
        if (drop(&landed, higher.at.y - walker->at.y) && landed.footing.point.y <= limit &&
            landed.footing.point.y > walker->at.y + LEEWAY) {
            *tread = landed.footing.point;
            return true;
        }
    }
    return false;
}

// Whether the capsule would be in anything whose normal's y is in a range.
static bool is_in(const km_walker *walker, dvec3 at, double low, double high) {
    km_block touches[KM_MAX_BLOCKS];
    uint32_t count = km_nearby_touches(walker->nearby, at, touches);
    for (uint32_t i = 0; i < count; i++)
        if (touches[i].gap.distance < -LEEWAY && touches[i].gap.normal.y > low &&
            touches[i].gap.normal.y < high)
            return true;
    return false;
}

// There must be headroom over it, and it must be deeper than a skirting board.
static bool has_room_on(const km_walker *walker, dvec3 tread, dvec3 inwards) {
    dvec3 toehold = d3_add_scaled(tread, inwards, -0.7 * walker->gait->radius);
    return !is_in(walker, tread, -2, -0.3) && !is_in(walker, toehold, -0.3, 0.3);
}

static bool step_from(km_walker *walker, double height, dvec3 shift, double limit) {
    km_walker higher = lifted(walker, height);
    km_walk(&higher, shift, false);
    km_block block =
        km_nearby_sweep(walker->nearby, &higher.at, d3(0, mind(walker->at.y - higher.at.y, 0), 0));
    if (block.found && block.gap.point.y > limit)
        return false;
    if (!(block.found ? lands(&higher, &block, KM_EDGE_TO_STAY)
                      : km_find_footing(&higher, KM_EDGE_TO_STAY))) {
        higher.footing = walker->footing;
        higher.footing.touch = d3(0, 1, 0);
        higher.footing.left_behind = true;
    }
    *walker = higher;
    return true;
}

// Where the ground comes to at the foot of a riser, if it is climbing.
static double foot_of(const km_walker *walker, dvec3 riser) {
    km_footing ground = walker->footing;
    dvec3 way = levelled(d3_sub(riser, ground.point));
    if (!is_walkable(walker, ground.touch) || d3_dot(way, ground.touch) >= 0)
        return ground.point.y;
    dvec3 surface = surface_at(walker, ground.point, ground.touch);
    return ground.point.y +
           (is_walkable(walker, surface) ? maxd(-d3_dot(way, surface) / surface.y, 0) : 0);
}

bool km_step_up(km_walker *walker, dvec3 shift, const km_block *riser) {
    dvec3 inwards = d3_scale(d3_normalize(levelled(riser->gap.normal)), -1);
    if (riser->gap.normal.y < -0.1 || d3_dot(shift, inwards) <= 0)
        return false;
    double limit = foot_of(walker, riser->gap.point) + walker->gait->step_height + LEEWAY;
    dvec3 tread = riser->gap.point;
    if (tread.y > limit || limit <= walker->at.y)
        return false;
    bool found = (riser->gap.normal.y > KM_EDGE_TO_STAY &&
                  is_walkable(walker, surface_at(walker, tread, riser->gap.normal))) ||
                 look_for_tread(walker, limit, inwards, limit, &tread);
    if (!found || !has_room_on(walker, tread, inwards))
        return false;

    // A move so slight or so glancing that it only grazes the top would never get onto it.
    if (riser->gap.normal.y < KM_EDGE_TO_STAY)
        shift = d3_add_scaled(shift, inwards,
                              maxd(walker->gait->radius / 100 - d3_dot(shift, inwards), 0));
    // A doorway may have no room for the whole of a step, and enough for its own threshold.
    km_walker full = *walker, low = *walker;
    bool stepped = step_from(&full, limit, shift, limit);
    if ((!stepped || full.wall_count > walker->wall_count) && tread.y > walker->at.y &&
        step_from(&low, tread.y, shift, limit) && d3_dot(d3_sub(low.at, full.at), shift) > 0) {
        *walker = low;
        return true;
    }
    *walker = full;
    return stepped;
}

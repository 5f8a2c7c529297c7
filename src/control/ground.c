// What the capsule stands on: a walkable face, the edge of one, or the crease between steep faces.
// Snapping keeps the capsule on the ground as it goes down slopes and stairs.
#include "control/ground.h"

#include "base/assert.h"
#include "base/tuning.h"
#include "control/slide.h"

// Samples the surface nearest to a point that is just in from the contact and slightly above it.
dvec3 km_surface_normal_behind(const km_mover *mover, dvec3 point, dvec3 contact_normal) {
    double inset = mover->settings->radius / KM_MOVER_EDGE_INSET_DIVISOR;
    dvec3 inside = d3_add_scaled(point, d3_normalize(horizontal(contact_normal)), -inset);
    return km_obstacles_surface_normal(mover->cache, raised(inside, 2 * inset));
}

// Records the mover's ground contact. Always returns true, for its callers to pass on.
static bool set_ground_contact(km_mover *mover, const km_mover_hit *hit, dvec3 normal) {
    mover->ground_contact = (km_ground_contact){
        true, hit->gap.point, normal, hit->gap.normal, hit->id, false, hit->triangle};
    return true;
}

bool km_find_ground_contact(km_mover *mover, double min_edge_y) {
    km_mover_hit contacts[KM_MAX_MOVER_HITS];
    dvec3 normals[KM_MAX_MOVER_HITS];
    uint32_t count = km_obstacles_contacts(mover->cache, mover->position, 2 * KM_QUERY_TOLERANCE,
                                           contacts),
             flattest = 0;
    for (uint32_t i = 0; i < count; i++) {
        normals[i] = contacts[i].gap.normal;
        flattest = normals[i].y > normals[flattest].y ? i : flattest;
    }
    if (count == 0 || normals[flattest].y <= 0)
        return false;
    if (is_walkable(mover, normals[flattest]))
        return set_ground_contact(mover, &contacts[flattest], normals[flattest]);
    // A steep contact may be with the edge of a walkable surface.
    for (uint32_t i = 0; i < count; i++) {
        dvec3 surface = normals[i].y >= min_edge_y
                            ? km_surface_normal_behind(mover, contacts[i].gap.point, normals[i])
                            : DVEC3_ZERO;
        if (is_walkable(mover, surface))
            return set_ground_contact(mover, &contacts[i], surface);
    }
    // Steep faces can hold the capsule between them, and their crease is then the ground.
    dvec3 support = d3_add(km_clip_to_planes(d3(0, -1, 0), normals, count), d3(0, 1, 0));
    return d3_length(support) >= mover->settings->max_slope_cosine &&
           set_ground_contact(mover, &contacts[flattest], d3_normalize(support));
}

bool km_try_to_land(km_mover *mover, const km_mover_hit *hit, double min_edge_y) {
    if (is_walkable(mover, hit->gap.normal))
        return set_ground_contact(mover, hit, hit->gap.normal);
    return km_find_ground_contact(mover, min_edge_y);
}

bool km_descend(km_mover *mover, double distance, double min_edge_y) {
    // A sweep this short could end in the ground without hitting it.
    if (distance < 2 * KM_QUERY_TOLERANCE && km_find_ground_contact(mover, min_edge_y))
        return true;
    return km_slide(mover, d3(0, -distance, 0), km_try_to_land, min_edge_y);
}

// Moves the capsule out just far enough to drop past an edge. Returns false if something blocks it.
static bool clear_edge(km_mover *mover, dvec3 contact_normal) {
    dvec3 out = horizontal(contact_normal);
    double distance = mover->settings->radius * (1 - d3_length(out)) + KM_QUERY_TOLERANCE;
    return !km_obstacles_sweep(mover->cache, &mover->position,
                               d3_scale(d3_normalize(out), distance))
                .found;
}

// Whether the mover is walking off an edge with no ground a step below. Rolling on round an edge
// suits a stair, but at a cliff it would pull the player down.
static bool is_going_over_a_cliff(const km_mover *mover, dvec3 translation) {
    km_ground_contact edge = mover->ground_contact;
    if (is_walkable(mover, edge.contact_normal) || d3_dot(edge.contact_normal, translation) <= 0)
        return false;
    km_mover beyond = *mover;
    double depth = maxd(mover->settings->step_height + KM_MOVER_HEIGHT_TOLERANCE -
                            (edge.point.y - mover->position.y),
                        0);
    return clear_edge(&beyond, edge.contact_normal) &&
           !km_obstacles_sweep(mover->cache, &beyond.position, d3(0, -depth, 0)).found;
}

void km_snap_to_ground(km_mover *mover, dvec3 translation, double seconds) {
    KM_ASSERT(mover->ground_contact.found);
    double length = d3_length(translation), ground_height = mover->ground_contact.point.y;
    double depth =
        maxd(mover->settings->step_height,
             length * minf((float)mover->settings->max_slope_tangent, KM_MOVER_MAX_SNAP_GRADIENT)) +
        KM_MOVER_HEIGHT_TOLERANCE;
    km_mover lower = *mover;
    // A capsule that has rolled nearly off an edge moves clear of it, to reach the stair below.
    if (mover->ground_contact.contact_normal.y < 2 * KM_MOVER_STAY_NORMAL_Y &&
        d3_dot(mover->ground_contact.contact_normal, translation) > 0)
        clear_edge(&lower, mover->ground_contact.contact_normal);
    // The ground must be found, not far below, not far to the side, and not over a cliff.
    bool snaps = km_descend(&lower, depth + maxd(mover->position.y - ground_height, 0),
                            KM_MOVER_STAY_NORMAL_Y) &&
                 (lower.ground_contact.point.y >= ground_height - depth ||
                  lower.position.y >= mover->position.y - KM_MOVER_HEIGHT_TOLERANCE) &&
                 d3_length(horizontal(d3_sub(lower.position, mover->position))) <=
                     length + KM_MOVER_SNAP_SLIDE_TOLERANCE &&
                 !(length > KM_MOVER_LEAP_SPEED * seconds && lower.position.y < mover->position.y &&
                   is_going_over_a_cliff(&lower, translation));
    if (snaps)
        *mover = lower;
    else
        mover->ground_contact.found = false;
}

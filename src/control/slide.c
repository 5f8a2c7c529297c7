// Collide and slide. What is left of a blocked move goes along the surface. Each iteration clips
// the original direction and not the last slide's, so the capsule never turns back, and comes to
// rest in a corner.
#include "control/slide.h"

#include "base/assert.h"
#include "base/tuning.h"
#include "control/step_up.h"

// The planes that the capsule is up against.
typedef struct plane_set {
    dvec3 normals[KM_MAX_MOVER_HITS];
    uint32_t count;
} plane_set;

static void add_plane(plane_set *planes, dvec3 normal) {
    KM_ASSERT(planes->count < KM_MAX_MOVER_HITS);
    planes->normals[planes->count++] = normal;
}

static bool is_outside_planes(dvec3 motion, const dvec3 *normals, uint32_t count, double noise) {
    for (uint32_t i = 0; i < count; i++)
        if (d3_dot(motion, normals[i]) < -noise)
            return false;
    return true;
}

dvec3 km_clip_to_planes(dvec3 desired, const dvec3 *normals, uint32_t count) {
    if (is_outside_planes(desired, normals, count, 0))
        return desired;
    double noise = KM_MOVER_CLIP_NOISE * d3_length(desired);
    // The answer is the longest allowed projection onto one plane, or onto the crease of two.
    dvec3 best = DVEC3_ZERO;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j <= i; j++) {
            dvec3 crease = d3_normalize(d3_cross(normals[i], normals[j]));
            dvec3 motion = i == j ? d3_add_scaled(desired, normals[i], -d3_dot(desired, normals[i]))
                                  : d3_scale(crease, d3_dot(desired, crease));
            if (d3_dot(motion, motion) > d3_dot(best, best) &&
                is_outside_planes(motion, normals, count, noise))
                best = motion;
        }
    return best;
}

// One iteration's sweep. If the capsule gets anywhere, it forgets the planes that it was against.
static km_mover_hit sweep_for_slide(km_mover *mover, plane_set *planes, dvec3 translation) {
    km_mover_hit hit = km_obstacles_sweep(mover->cache, &mover->position, translation);
    if (hit.fraction * d3_length(translation) >
        KM_MOVER_PLANE_RESET_TOLERANCES * KM_QUERY_TOLERANCE)
        planes->count = 0;
    // A face that the capsule was already sliding along can stand out by a hair. The slide gets
    // past such a face only by veering away a little.
    if (hit.found &&
        d3_dot(translation, hit.gap.normal) > -KM_MOVER_GRAZE_SINE * d3_length(translation))
        hit.gap.normal = d3_normalize(
            d3_add_scaled(hit.gap.normal, d3_normalize(translation), -KM_MOVER_GRAZE_DEFLECTION));
    return hit;
}

static void record_graze(km_mover *mover, const km_mover_hit *hit) {
    for (uint32_t i = 0; i < mover->graze_count; i++)
        if (mover->grazes[i].id == hit->id)
            return;
    if (mover->graze_count < KM_MAX_GRAZES)
        mover->grazes[mover->graze_count++] =
            (km_graze){hit->gap.point, v3_from(hit->gap.normal), hit->id};
}

bool km_slide(km_mover *mover, dvec3 translation, km_slide_stop *stop, double threshold) {
    plane_set planes = {.count = 0};
    for (int i = 0; i < KM_MAX_MOVER_HITS; i++) {
        km_mover_hit hit = sweep_for_slide(
            mover, &planes, km_clip_to_planes(translation, planes.normals, planes.count));
        if (!hit.found)
            return false;
        const bool stops = stop && stop(mover, &hit, threshold);
        if (!stops || hit.gap.normal.y <= 0 || !mover->ground_contact.found)
            record_graze(mover, &hit);
        if (stops)
            return true;
        translation = d3_scale(translation, 1 - hit.fraction);
        add_plane(&planes, hit.gap.normal);
    }
    return false;
}

static void record_wall(km_mover *mover, const km_mover_hit *hit) {
    for (uint32_t i = 0; i < mover->wall_count; i++)
        if (mover->walls[i].id == hit->id)
            return;
    if (mover->wall_count < KM_MAX_WALLS)
        mover->walls[mover->wall_count++] = *hit;
}

// Clips a horizontal translation as seen from above, and then gives it the height of the slope
// underfoot. A wall counts as the line that it cuts across that slope, and so cannot be climbed.
static dvec3 clip_along_slope(dvec3 translation, dvec3 slope, const plane_set *walls) {
    KM_ASSERT(walls->count <= KM_MAX_MOVER_HITS);
    dvec3 lines[KM_MAX_MOVER_HITS];
    for (uint32_t i = 0; i < walls->count; i++) {
        dvec3 line =
            horizontal(d3_add_scaled(walls->normals[i], slope, -walls->normals[i].y / slope.y));
        lines[i] = d3_dot(line, line) > KM_MOVER_MIN_WALL_LINE_SQ ? d3_normalize(line) : DVEC3_ZERO;
    }
    dvec3 motion = km_clip_to_planes(translation, lines, walls->count);
    return raised(motion, -d3_dot(motion, slope) / slope.y);
}

bool km_walk(km_mover *mover, dvec3 translation, bool may_step) {
    plane_set walls = {.count = 0};
    bool on_slope =
        mover->ground_contact.found && is_walkable(mover, mover->ground_contact.contact_normal);
    dvec3 slope = on_slope ? mover->ground_contact.contact_normal : d3(0, 1, 0);
    for (int i = 0; i < KM_MAX_MOVER_HITS; i++) {
        km_mover_hit hit =
            sweep_for_slide(mover, &walls, clip_along_slope(translation, slope, &walls));
        if (!hit.found)
            return false;
        translation = d3_scale(translation, 1 - hit.fraction);
        if (is_walkable(mover, hit.gap.normal)) {
            slope = hit.gap.normal;
            continue;
        }
        if (may_step && km_step_up(mover, translation, &hit))
            return true;
        record_wall(mover, &hit);
        // A mover that is blocked part of the way up a step stays there. Otherwise it would slide
        // down only to try again, for ever.
        if (may_step && mover->ground_contact.mid_step && hit.gap.normal.y > 0 &&
            d3_dot(translation, d3_normalize(horizontal(hit.gap.normal))) <
                -d3_length(translation) / 2)
            return true;
        add_plane(&walls, hit.gap.normal);
    }
    return false;
}

// Getting out of overlaps, which sweeps never make but teleports and a changing scene do.
#include "control/walker.h"

enum { MAX_NUDGES = 24, MAX_RINGS = 48 };

// Out of the deepest overlap each time. It gives up on a triangle that goes through the capsule's
// axis, since neither side of that is plainly the right one, and on a long way down out of a solid.
static bool nudge_clear(const km_walker *walker, dvec3 *at) {
    for (int i = 0; i < MAX_NUDGES; i++) {
        km_block deepest = km_nearby_deepest(walker->nearby, *at);
        if (!deepest.found)
            return true;
        km_gap gap = deepest.gap;
        if (gap.distance < -0.999 * walker->gait->radius &&
            !(deepest.is_solid && gap.normal.y > -0.1))
            return false;
        // Straight up out of the ground, or a tilting platform would make it creep. Going a little
        // too far, the more so each time, gets it out of a narrow wedge.
        double depth = -gap.distance * (i < 4 ? 1 : 1.5);
        *at = is_walkable(walker, gap.normal) && gap.normal.y > 0.5
                  ? raised(*at, depth / gap.normal.y)
                  : d3_add_scaled(*at, gap.normal, depth);
    }
    return false;
}

// On its way out it may pass through what it is in, which is listed, and nothing else.
static bool try_place(km_walker *walker, dvec3 place) {
    if (!nudge_clear(walker, &place))
        return false;
    km_nearby *nearby = walker->nearby;
    const km_probe capsule = nearby->capsule;
    float radius = capsule.shape->rounding / 4;
    const km_shape ball = {.kind = KM_SHAPE_SPHERE, .rounding = radius, .outer_radius = radius};
    dvec3 middle = raised(walker->at, capsule_half_height(&capsule) - radius);
    nearby->capsule.shape = &ball;
    bool reachable = !km_nearby_sweep(nearby, &middle, d3_sub(place, walker->at)).found;
    nearby->capsule = capsule;
    if (reachable)
        walker->at = place;
    return reachable;
}

// Tries places ever further out. Up goes first, and down is slowest: what is sunk belongs on top.
static void escape(km_walker *walker) {
    const double slant = 0.7071067811865476;
    const dvec3 ways[] = {{0, 1, 0},          {1, 0, 0},          {-1, 0, 0},
                          {0, 0, 1},          {0, 0, -1},         {slant, 0, slant},
                          {-slant, 0, slant}, {slant, 0, -slant}, {-slant, 0, -slant},
                          {0, -0.2, 0}};
    double spacing =
        maxd(walker->gait->radius / 3, capsule_half_height(&walker->nearby->capsule) / 12);
    for (int ring = 1; ring <= MAX_RINGS; ring++) {
        if (ring % 8 == 1)
            km_nearby_cover(
                walker->nearby, walker->at,
                bounds_pad(km_nearby_box(walker->nearby, walker->at), (ring + 10) * spacing));
        for (size_t i = 0; i < KM_COUNT_OF(ways); i++)
            if (try_place(walker, d3_add_scaled(walker->at, ways[i], ring * spacing)))
                return;
    }
}

// The short way out of a solid mesh's wall may be into the solid. The other way is better, provided
// that there is ground there; if not, the mesh is more likely a room that was never turned inside
// out.
static bool leave_solid(km_walker *walker, const km_block *wall) {
    double radius = walker->gait->radius;
    if (wall->is_solid || fabs(wall->gap.normal.y) > 0.5 || wall->gap.distance > -radius / 10 ||
        !km_nearby_encloses(walker->nearby, wall->id, walker->at))
        return false;
    km_walker outside = *walker;
    if (!try_place(&outside,
                   d3_add_scaled(walker->at, wall->gap.normal, -2 * radius - wall->gap.distance)))
        return false;
    dvec3 below = outside.at;
    if (!km_nearby_sweep(walker->nearby, &below,
                         d3(0, -2 * capsule_half_height(&walker->nearby->capsule), 0))
             .found)
        return false;
    *walker = outside;
    return true;
}

bool km_recover(km_walker *walker) {
    km_nearby *nearby = walker->nearby;
    km_block deepest = km_nearby_deepest(nearby, walker->at);
    if (!deepest.found)
        return true;
    km_nearby_list_overlaps(nearby, walker->at);
    // A passage that is a hair too tight is no reason to leave it.
    bool easy = leave_solid(walker, &deepest) || try_place(walker, walker->at) ||
                deepest.gap.distance > -walker->gait->radius / 10;
    if (!easy)
        escape(walker);
    nearby->listed.count = 0;
    return easy;
}

// Projects deep overlaps out at the end of a step, by Newton's method on the poses.
//
// A cluster starts as one sunken body. It takes in what is jointed to a member or pressed into one,
// and all else is fixed. Each pass collides the members afresh, solves their contacts and joints
// together, and moves them by too little to leap anything.
//
// Iteration cannot make a light body move a heavy one, which is why the solver left the overlap. So
// each pass takes the root of the mass ratios, and a body that is blocked soon pushes back as hard
// as any.
#include "dynamics/step/projection.h"

#include "base/hot.h"
#include "base/sort.h"
#include "dynamics/objects/contact.h"
#include "dynamics/objects/joint_frames.h"
#include "dynamics/objects/pair_filter.h"
#include "dynamics/objects/proxy.h"
#include "dynamics/step/energy.h"
#include "dynamics/step/motion.h"
#include "dynamics/step/pose_rows.h"

typedef struct member {
    km_pose_body moving;
    // As it joined.
    dvec3 center, origin;
    quat rotation;
    vec3 spin;
} member;

typedef struct cluster {
    km_world *world;
    uint32_t count, row_count;
    bool sunk, open;  // the pass has found a contact too deep, or a joint open
    bool crowded;     // the pass has had no room for a row
    km_energy energy; // of the members as they joined
    uint32_t bodies[KM_PROJECTION_MAX_BODIES];
    member members[KM_PROJECTION_MAX_BODIES];
    km_pose_body fixed;
    km_pose_row rows[KM_PROJECTION_MAX_ROWS];
} cluster;

// A body's place in the cluster, or the cluster's count if it has none.
static uint32_t place_of(const cluster *c, uint32_t body) {
    uint32_t place = 0;
    while (place < c->count && c->bodies[place] != body)
        place++;
    return place;
}

static km_pose_body *moving_part(cluster *c, uint32_t body) {
    const uint32_t place = place_of(c, body);
    return place < c->count ? &c->members[place].moving : &c->fixed;
}

// Takes a body in, if it can move and there is room.
static void admit(cluster *c, uint32_t index) {
    const km_body_record *body = world_body_or_null(c->world, index);
    if (!body || body->type != KM_DYNAMIC || !body_is_awake(body) ||
        c->count == KM_PROJECTION_MAX_BODIES || place_of(c, index) < c->count)
        return;
    const km_energy energy = km_energy_of(c->world, &index, 1);
    c->energy.kinetic += energy.kinetic;
    c->energy.potential += energy.potential;
    c->bodies[c->count] = index;
    c->members[c->count++] = (member){.center = body->center,
                                      .origin = body->origin,
                                      .rotation = body->rotation,
                                      .spin = body->velocity.angular};
}

static void add_row(cluster *c, km_pose_row row) {
    c->crowded |= c->row_count == KM_PROJECTION_MAX_ROWS;
    if (!c->crowded)
        c->rows[c->row_count++] = row;
}

static void add_joint_rows(cluster *c, km_joint_record *joint) {
    admit(c, joint->bodies[0]);
    admit(c, joint->bodies[1]);
    const km_joint_frames frames = km_get_joint_frames(c->world, joint);
    const vec3 arms[2] = {v3_add(frames.arms[0], frames.gap), frames.arms[1]};
    for (uint32_t bits = hard_axes(joint->masks); bits; bits &= bits - 1) {
        const km_axis axis = (km_axis)first_lane(bits);
        vec3 gradient;
        const float position =
            c->world->solver.kernel->measure_coordinate(joint, &frames, axis, &gradient);
        km_pose_row row = {
            .bodies = {moving_part(c, joint->bodies[0]), moving_part(c, joint->bodies[1])},
            .direction = axis_is_angular(axis) ? VEC3_ZERO : gradient,
            .least = maxf(joint->axes[axis].min - position, -KM_FAR_APART),
            .most = minf(joint->axes[axis].max - position, KM_FAR_APART)};
        for (int side = 0; side < 2; side++)
            row.torques[side] = axis_is_angular(axis) ? gradient : v3_cross(arms[side], gradient);
        c->open |= maxf(row.least, -row.most) > km_joint_tolerance(c->world, joint, axis);
        add_row(c, row);
    }
}

// The depth in metres beyond which something with these radii is sunk.
static float sunken_depth_of(float inner_radius, float outer_radius) {
    return maxf(inner_radius * KM_SUNKEN_INNER_FRACTION, outer_radius * KM_SUNKEN_OUTER_FRACTION);
}

// The solver takes a contact's points to move straight, so a body that turns may be deeper than it
// has measured.
bool km_may_be_sunk(const km_world *world, const km_body_record *body) {
    const km_motion *motion = body_motion(world, body);
    const float measured = world->solver.schedules.items[solver_index_of(body->awake_index)].depth,
                unseen = motion->turning * v3_length(motion->rotation) / 2;
    return body->manifold_count > 0 &&
           measured + unseen >
               sunken_depth_of(body->inner_radius, body->outer_radius) * (1 - KM_PROJECTION_MARGIN);
}

// The depth in metres beyond which a pair is sunk.
static float sunken_depth(const km_world *world, const uint32_t colliders[2]) {
    float depth = FLT_MAX;
    for (int side = 0; side < 2; side++) {
        const km_shape *shape = world_collider(world, colliders[side])->shape;
        if (world_proxy(world, colliders[side])->layer == KM_LAYER_DYNAMIC)
            depth = minf(depth, sunken_depth_of(shape->inner_radius, shape->outer_radius));
    }
    return depth;
}

// Collides a pair, and returns the depth of its overlap. `axis` is a guess at the normal, or zero.
static float collide(const km_posed_shape shapes[2], vec3 axis, km_collide_result *result) {
    result->axis = axis;
    result->count = 0;
    km_collide(&shapes[0], &shapes[1], shapes[1].shape->inner_radius, result);
    float depth = 0;
    for (uint32_t i = 0; i < result->count; i++)
        depth = maxf(depth, -patch_separation(&result->patches[i]));
    return depth;
}

bool km_can_project(const km_world *world, uint32_t a, uint32_t b, vec3 normal) {
    const km_posed_shape shapes[2] = {world_proxy(world, a)->posed, world_proxy(world, b)->posed};
    km_collide_result hit;
    if (collide(shapes, normal, &hit) >
        KM_PROJECTION_REACH * sunken_depth(world, (uint32_t[]){a, b}))
        return false;
    if (hit.count == 0)
        return shape_is_half_space(shapes[0].shape) ||
               (shape_is_convex(shapes[0].shape) && v3_dot(hit.axis, normal) > KM_SAME_SIDE_COSINE);
    for (uint32_t i = 0; i < hit.count; i++)
        if (v3_dot(hit.patches[i].normal, normal) <= KM_SAME_SIDE_COSINE)
            return false;
    return true;
}

static float depth_before_step(const km_world *world, const uint32_t colliders[2]) {
    km_posed_shape shapes[2];
    for (int side = 0; side < 2; side++) {
        const km_collider_record *collider = world_collider(world, colliders[side]);
        const km_body_record *body = world_body(world, collider->body);
        shapes[side] = world_proxy(world, colliders[side])->posed;
        if (body_is_awake(body))
            shapes[side].pose = pose_compose(
                (km_pose){body_origin_at(body, body->previous_center, body->previous_rotation),
                          body->previous_rotation},
                collider->offset, collider->rotation);
    }
    km_collide_result result;
    return collide(shapes, VEC3_ZERO, &result);
}

// A pair that began the step sunk is only kept from going deeper, so that bodies that are made
// inside each other still part gently.
static void add_contact_rows(cluster *c, const uint32_t colliders[2]) {
    const km_world *world = c->world;
    const km_posed_shape shapes[2] = {world_proxy(world, colliders[0])->posed,
                                      world_proxy(world, colliders[1])->posed};
    const uint32_t bodies[2] = {world_collider(world, colliders[0])->body,
                                world_collider(world, colliders[1])->body};
    km_collide_result hit;
    const float depth = collide(shapes, VEC3_ZERO, &hit), sunken = sunken_depth(world, colliders),
                margin = sunken * KM_PROJECTION_MARGIN;
    const float limit =
        depth > sunken - margin ? maxf(sunken, depth_before_step(world, colliders)) : sunken;
    c->sunk |= depth > limit;
    for (int side = 0; side < 2 && depth > limit - margin; side++)
        admit(c, bodies[side]);

    for (const km_patch *patch = hit.patches; patch < hit.patches + hit.count; patch++)
        for (uint32_t i = 0; i < patch->count; i++) {
            const dvec3 point = d3_offset(shapes[1].pose.position, patch->points[i].position);
            km_pose_row row = {.direction = patch->normal,
                               .least = margin - limit - patch->points[i].separation,
                               .most = KM_FAR_APART};
            for (int side = 0; side < 2; side++) {
                row.bodies[side] = moving_part(c, bodies[side]);
                row.torques[side] = v3_cross(
                    d3_between(world_body(world, bodies[side])->center, point), patch->normal);
            }
            add_row(c, row);
        }
}

// Whether a pair that may pass through each other is not being held.
static bool is_let_through(const km_world *world, uint32_t a, uint32_t b) {
    if (!(pair_features(world, (const uint32_t[]){a, b}) & KM_COLLIDER_SELECTIVE))
        return false;
    const uint32_t contact = km_find_contact(world, a, b);
    return contact == KM_NONE || world_contact(world, contact)->first_manifold == KM_NONE;
}

// Adds a member's contacts with one layer, but for those with earlier members. They are sorted,
// since a tree's order is no part of the world's state.
static void add_contacts(cluster *c, uint32_t place, uint32_t own, km_layer layer) {
    const km_world *world = c->world;
    uint64_t others[KM_PROJECTION_MAX_NEIGHBORS];
    uint32_t count = 0;
    km_tree_walk walk;
    space_walk_begin(&walk, &world->space, layer, world_proxy(world, own)->box);
    for (uint32_t other; !c->crowded && space_walk_next(&walk, &other);) {
        const km_collider_record *collider = world_collider(world, other);
        if (collider->sensor || place_of(c, collider->body) < place ||
            !km_may_collide(world, own, other) || is_let_through(world, own, other))
            continue;
        others[count++] = other;
        c->crowded = count == KM_PROJECTION_MAX_NEIGHBORS;
    }
    km_sort_keys(others, count);
    for (uint32_t i = 0; i < count && !c->crowded; i++)
        add_contact_rows(c, (uint32_t[]){(uint32_t)others[i], own});
}

static void add_member_rows(cluster *c, uint32_t place) {
    const km_body_record *body = world_body(c->world, c->bodies[place]);
    KM_EACH_JOINT_EDGE (edge, c->world, body) {
        km_joint_record *joint = world_joint(c->world, edge_joint(edge));
        if (!joint->idle && place_of(c, joint->bodies[1 - edge_side(edge)]) > place)
            add_joint_rows(c, joint);
    }
    for (int layer = KM_LAYER_DYNAMIC; layer >= KM_LAYER_STATIC; layer--)
        KM_EACH_COLLIDER (index, c->world, body)
            if (!world_collider(c->world, index)->sensor)
                add_contacts(c, place, index, (km_layer)layer);
}

// Makes the rows of up to `count` members, counting those that join meanwhile.
static void make_rows(cluster *c, uint32_t count) {
    c->row_count = 0;
    c->sunk = c->open = false;
    for (uint32_t place = 0; place < minu(count, c->count) && !c->crowded; place++)
        add_member_rows(c, place);
}

// Every member turns as a solid ball would, since a rod's own inertia would let it whirl.
static void weigh_members(cluster *c, int pass) {
    for (uint32_t i = 0; i < c->count; i++) {
        const km_body_record *body = world_body(c->world, c->bodies[i]);
        float lightness = world_body(c->world, c->bodies[0])->mass.mass / body->mass.mass;
        for (int root = 0; root <= pass && lightness != 1; root++)
            lightness = sqrtf(lightness);
        c->members[i].moving =
            (km_pose_body){.mobility = {v3_scale(unlocked_axes(body->locks), lightness),
                                        v3_scale(unlocked_axes(body->locks >> 3),
                                                 2.5f * lightness / squaref(body_radius(body)))}};
    }
}

static void move_members(cluster *c) {
    float excess = 1;
    for (uint32_t i = 0; i < c->count; i++) {
        const km_body_record *body = world_body(c->world, c->bodies[i]);
        const km_velocity *move = &c->members[i].moving.displacement;
        excess =
            maxf(excess, (v3_length(move->linear) + v3_length(move->angular) * body_radius(body)) /
                             sunken_depth_of(body->inner_radius, body_radius(body)));
    }
    for (uint32_t i = 0; i < c->count; i++) {
        km_body_record *body = world_body(c->world, c->bodies[i]);
        const km_velocity *move = &c->members[i].moving.displacement;
        km_displace_body(body, v3_scale(move->linear, 1 / excess),
                         v3_scale(move->angular, 1 / excess));
        km_place_colliders(c->world, body, VEC3_ZERO);
    }
}

static void put_back(cluster *c) {
    for (uint32_t i = 0; i < c->count; i++) {
        km_body_record *body = world_body(c->world, c->bodies[i]);
        body->center = c->members[i].center;
        body->origin = c->members[i].origin;
        body->rotation = c->members[i].rotation;
        body->velocity.angular = c->members[i].spin;
        km_place_colliders(c->world, body, VEC3_ZERO);
    }
}

static void keep(cluster *c) {
    for (uint32_t i = 0; i < c->count; i++) {
        km_body_record *body = world_body(c->world, c->bodies[i]);
        body->velocity = km_body_limit_velocity(body, body->velocity);
        body->step_rotation = body_rotation_in_step(body);
    }
    km_limit_energy(c->world, c->bodies, c->count, c->energy);
}

// Returns whether it has parted the cluster and shut its joints. One that has no way out, as under
// a kinematic press, is left as it was.
static bool project_cluster(cluster *c) {
    for (int pass = 0;; pass++) {
        make_rows(c, KM_PROJECTION_MAX_BODIES);
        if (c->crowded || !(c->sunk || c->open) ||
            pass >= (c->sunk ? KM_PROJECTION_MAX_PASSES : KM_PROJECTION_MAX_SHUTTING_PASSES))
            break;
        weigh_members(c, pass);
        km_solve_pose_rows(c->rows, c->row_count);
        move_members(c);
    }
    const bool done = !c->crowded && !c->sunk && !c->open;
    (done ? keep : put_back)(c);
    return done;
}

static void start_cluster(cluster *c, km_world *world, uint32_t body) {
    c->world = world;
    c->count = 0;
    c->crowded = false;
    c->energy = (km_energy){0, 0};
    c->fixed = (km_pose_body){0};
    admit(c, body);
}

// Takes from a member as much of its velocity as projection has undone, so that the two agree.
static void slow_down(const cluster *c, uint32_t place) {
    km_body_record *body = world_body(c->world, c->bodies[place]);
    const vec3 change = v3_scale(d3_between(c->members[place].center, body->center),
                                 1 / (float)c->world->time_step);
    const float opposed = -v3_dot(change, body->velocity.linear);
    if (opposed > 0)
        body->velocity.linear =
            v3_add_scaled(body->velocity.linear, change, minf(opposed / v3_length_sq(change), 1));
}

bool km_project_joints(km_world *world, uint32_t body) {
    cluster c;
    start_cluster(&c, world, body);
    if (!project_cluster(&c))
        return false;
    for (uint32_t i = 0; i < c.count; i++)
        slow_down(&c, i);
    return true;
}

void km_project_overlaps(km_world *world) {
    cluster c;
    for (uint32_t i = 0; i < world->motions.count; i++) {
        if (!world->motions.items[i].pressed)
            continue;
        start_cluster(&c, world, world->awake.items[i]);
        make_rows(&c, 1);
        if (!c.sunk)
            continue;
        project_cluster(&c);
        for (uint32_t k = 0; k < c.count; k++)
            world->motions.items[world_body(world, c.bodies[k])->awake_index].pressed = false;
    }
}

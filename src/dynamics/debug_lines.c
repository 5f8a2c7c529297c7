// Debug drawing: colliders' outlines, contact points, joints and wheels, as lines.
#include "kinemesh/debug.h"

#include "dynamics/objects/joint_frames.h"
#include "dynamics/world.h"
#include "geometry/shapes/outline.h"

typedef struct line_drawer {
    km_line_callback *draw;
    void *user;
    uint32_t kinds;
    km_pose pose;
    km_line_kind kind;
} line_drawer;

static void draw_edge(void *context, vec3 from, vec3 to, bool active) {
    const line_drawer *p = context;
    km_line_kind kind = active && (p->kinds & KM_LINE_ACTIVE_EDGE) ? KM_LINE_ACTIVE_EDGE : p->kind;
    if (p->kinds & kind)
        p->draw(p->user, d3_offset(p->pose.position, quat_rotate(p->pose.rotation, from)),
                d3_offset(p->pose.position, quat_rotate(p->pose.rotation, to)), kind);
}

static km_line_kind kind_of(const km_collider_record *collider, const km_body_record *body) {
    if (collider->sensor)
        return KM_LINE_SENSOR;
    if (body->type != KM_DYNAMIC)
        return body->type == KM_STATIC ? KM_LINE_STATIC : KM_LINE_KINEMATIC;
    return body_is_awake(body) ? KM_LINE_AWAKE : KM_LINE_SLEEPING;
}

static void draw_contacts(const km_world *world, const km_body_record *body, const line_drawer *p) {
    KM_EACH_CONTACT_EDGE (edge, world, body) {
        if (edge_side(edge) == 0)
            continue;
        KM_EACH_MANIFOLD (index, world, world_contact(world, edge_contact(edge))) {
            const km_manifold *manifold = world_manifold(world, index);
            for (uint32_t i = 0; i < manifold->count && !manifold->ghost; i++) {
                dvec3 point = d3_offset(body->center, manifold->points[i].position);
                p->draw(p->user, point, d3_offset(point, v3_scale(manifold->normal, 0.1f)),
                        KM_LINE_CONTACT);
            }
        }
    }
}

static void draw_joints_and_wheels(const km_world *world, const km_body_record *body,
                                   const line_drawer *p) {
    KM_EACH_JOINT_EDGE (edge, world, body) {
        const km_joint_record *joint = world_joint(world, edge_joint(edge));
        km_joint_frames frames = km_get_joint_frames(world, joint);
        dvec3 anchor = d3_offset(body->center, frames.arms[edge_side(edge)]);
        if (joint->idle)
            continue;
        p->draw(p->user, body->center, anchor, KM_LINE_JOINT);
        p->draw(p->user, anchor,
                d3_offset(anchor, v3_scale(frames.gap, edge_side(edge) ? -1.0f : 1.0f)),
                KM_LINE_JOINT);
    }
    if (body->vehicle == KM_NONE)
        return;
    KM_EACH_WHEEL (index, world, &world->vehicles.items[body->vehicle]) {
        const km_wheel_record *wheel = &world->wheels.items[index];
        km_pose mount = pose_compose(body_pose(body), wheel->def.position, wheel->mount);
        p->draw(
            p->user, mount.position,
            pose_compose(mount, v3(0, -wheel->extensions[1] - wheel->def.radius, 0), QUAT_IDENTITY)
                .position,
            KM_LINE_JOINT);
    }
}

void km_world_draw_lines(const km_world *world, uint32_t kinds, km_line_callback *draw,
                         void *user) {
    line_drawer p = {.draw = draw, .user = user, .kinds = kinds};
    for (uint32_t i = 0; world && draw && i < world->bodies.count; i++) {
        const km_body_record *body = world_body(world, i);
        if (body->generation == 0 || body->disabled)
            continue;
        KM_EACH_COLLIDER (index, world, body) {
            const km_posed_shape *posed = &world_proxy(world, index)->posed;
            p.pose = posed->pose;
            p.kind = kind_of(world_collider(world, index), body);
            if (kinds & (p.kind | (shape_is_convex(posed->shape) ? 0u : KM_LINE_ACTIVE_EDGE)))
                km_shape_outline(posed->shape, draw_edge, &p);
        }
        if (kinds & KM_LINE_CONTACT)
            draw_contacts(world, body, &p);
        if (kinds & KM_LINE_JOINT)
            draw_joints_and_wheels(world, body, &p);
    }
}

// Keeps bodies and objects together: a body follows an object that has been moved, and an object
// follows a body that the world has moved.
#include "scene/physics/following.h"

#include "base/tuning.h"
#include "dynamics/objects/body.h"
#include "dynamics/objects/kinematic_target.h"
#include "dynamics/world.h"
#include "scene/graph/objects.h"
#include "scene/graph/top_level_tree.h"
#include "scene/graph/transforms.h"

// Gives the pose that would draw the body where its object is, and puts any new scale of the object
// into the binding's stretch. False if the object has been scaled flat.
static bool pose_from_object(const km_scene *scene, km_body_binding *binding, km_pose *pose) {
    affine drawn =
        instance_world_transform(scene_object(scene, binding->object), binding->instance);
    affine inverse_stretch;
    dmat3 rescale;
    pose->position = drawn.translation;
    if (!km_affine_inverse(&(affine){binding->stretch, DVEC3_ZERO}, &inverse_stretch) ||
        !km_split_rotation(dmat3_mul(drawn.linear, inverse_stretch.linear), &pose->rotation,
                           &rescale))
        return false;
    binding->stretch = dmat3_mul(rescale, binding->stretch);
    return true;
}

// The body's real coordinate if the user left the drawn one alone, or else the one that is wanted.
static double keep_coordinate(double wanted, double drawn, double real) {
    return fabs(wanted - drawn) <= KM_UNTOUCHED_POSITION * (1 + fabs(drawn)) ? real : wanted;
}

// Replaces the parts of `target` that the user did not change with the body's own. An object is
// drawn up to a step behind its body, and if those parts were dragged back to there, a body that is
// turned every frame would never fall.
static km_pose keep_untouched(const km_world *world, km_body handle, const km_body_record *body,
                              km_pose target) {
    km_pose drawn = target;
    km_body_get_drawn_pose(world, handle, &drawn, NULL);
    vec3 turn = quat_vector(quat_mul(target.rotation, quat_inverse(drawn.rotation)));
    return (km_pose){{keep_coordinate(target.position.x, drawn.position.x, body->origin.x),
                      keep_coordinate(target.position.y, drawn.position.y, body->origin.y),
                      keep_coordinate(target.position.z, drawn.position.z, body->origin.z)},
                     v3_length(turn) < KM_UNTOUCHED_ROTATION ? body->rotation : target.rotation};
}

// Takes a pose along with a carrier, from where that is drawn to where it will be after some
// seconds.
static km_pose carried_ahead(const km_world *world, km_body carrier, km_pose pose, float seconds) {
    const km_body_record *body = world_body(world, handle_index(carrier.id));
    km_pose drawn = body_pose(body);
    km_body_get_drawn_pose(world, carrier, &drawn, NULL);
    const quat rotation = quat_mul(
        km_quat_from_rotation_vector(v3_scale(body->velocity.angular, seconds)), body->rotation);
    const dvec3 center = d3_offset(body->center, v3_scale(body->velocity.linear, seconds));
    return pose_compose((km_pose){body_origin_at(body, center, rotation), rotation},
                        v3_from(pose_to_local(&drawn, pose.position)),
                        quat_mul(quat_inverse(drawn.rotation), pose.rotation));
}

// Teleports a body to its object, or gives a kinematic one the velocity to get there. Returns
// whether the body still has some way to go.
static bool follow_object(km_scene *scene, km_body_binding *binding, km_frame frame) {
    km_world *world = scene->world;
    km_body_record *body;
    km_pose target;
    if (km_find_body(world, binding->body, &body, NULL) != KM_OK)
        return false;
    if (!pose_from_object(scene, binding, &target)) {
        // The object stays flattened, and a kinematic body waits where it is.
        if (body->type == KM_KINEMATIC && body_has_velocity(body))
            km_body_set_velocity(world, binding->body, (km_velocity){VEC3_ZERO, VEC3_ZERO}, NULL);
        return true;
    }
    if (body->type != KM_KINEMATIC) {
        km_body_set_pose(world, binding->body, keep_untouched(world, binding->body, body, target),
                         NULL);
        return false;
    }
    // While the user keeps moving the object, it is where the body should be at the end of the
    // frame, which is a little after the last step. Aiming at that keeps the speed even at any
    // frame rate.
    if (frame.steps == 0)
        return true;
    double time = frame.steps * world->time_step;
    const km_body carrier = km_carrier_of(scene, binding->object);
    if (carrier.id != 0 && !scene_body_binding(scene, carrier)->dirty)
        target = carried_ahead(world, carrier, target, (float)time);
    else if (binding->dirty)
        time += frame.unspent_time;
    km_velocity velocity = km_velocity_towards(body, target, time);
    km_body_set_velocity(world, binding->body, velocity, NULL);
    binding->dirty &= scene->stepwise.frame.steps > 1;
    return binding->dirty || body_has_velocity(body);
}

void km_follow_at_once(km_scene *scene, km_body_binding *binding) {
    if (binding->dirty && km_type_of_body(scene, binding->body) == KM_DYNAMIC)
        binding->dirty = follow_object(scene, binding, (km_frame){0, 0});
}

void km_move_bodies(km_scene *scene, km_frame frame) {
    uint32_t count = scene->dirty_bindings.count;
    scene->dirty_bindings.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        km_body_binding *binding = &scene->body_bindings.items[scene->dirty_bindings.items[i]];
        binding->listed = binding->follows_object =
            (binding->dirty || binding->follows_object) && follow_object(scene, binding, frame);
        if (binding->listed)
            KM_PUSH(scene->dirty_bindings) = scene->dirty_bindings.items[i];
        else
            binding->dirty = false;
    }
}

// Gives the world transform that a body is drawn with. False if the body is gone or is following
// its object, which is then drawn where the user put it.
static bool drawn_transform(const km_scene *scene, km_body body, affine *transform) {
    const km_body_binding *binding = scene_body_binding(scene, body);
    km_pose pose;
    if (!binding || binding->follows_object || binding->dirty ||
        km_body_get_drawn_pose(scene->world, body, &pose, NULL) != KM_OK)
        return false;
    *transform = affine_of_pose(pose, binding->stretch);
    return true;
}

static void move_instance_to_body(km_scene *scene, uint32_t index, uint32_t instance) {
    km_object_record *object = scene_object(scene, index);
    affine drawn, from_world;
    if (!drawn_transform(scene, object->bodies[instance], &drawn) ||
        !km_affine_inverse(&object->world, &from_world))
        return;
    affine local = affine_mul(&from_world, &drawn);
    object->instances[instance] = matrix_from_affine(&local);
}

km_body km_carrier_of(const km_scene *scene, uint32_t index) {
    while ((index = scene_object(scene, index)->parent) != KM_ROOT) {
        const km_object_record *above = scene_object(scene, index);
        if (above->bodies && !above->instances &&
            km_type_of_body(scene, above->bodies[0]) != KM_KINEMATIC)
            return km_has_dynamic_body(scene, above, 0) ? above->bodies[0] : (km_body){0};
    }
    return (km_body){0};
}

// Whether a body is kinematic and under a dynamic one. If so, it is set to follow its object.
static bool carry_along(km_scene *scene, uint32_t index, uint32_t instance) {
    const km_body body = scene_object(scene, index)->bodies[instance];
    if (km_type_of_body(scene, body) != KM_KINEMATIC || km_carrier_of(scene, index).id == 0)
        return false;
    km_mark_body_dirty(scene, body);
    return true;
}

// Updates the transforms at and under `top`. An object that has a body goes where that is, unless
// it is carried, and any other goes with its parent.
static void move_subtree_to_bodies(km_scene *scene, uint32_t top) {
    for (uint32_t index = top; index != KM_NONE; index = km_next_object(scene, index, top, true)) {
        km_object_record *object = scene_object(scene, index);
        const affine *parent = &scene_object(scene, object->parent)->world;
        affine from_world;
        if (object->bodies && !object->instances &&
            (index == top || !carry_along(scene, index, 0))) {
            drawn_transform(scene, object->bodies[0], &object->world);
            if (km_affine_inverse(parent, &from_world))
                object->local = affine_mul(&from_world, &object->world);
        } else {
            object->world = affine_mul(parent, &object->local);
            for (uint32_t instance = 0; object->bodies && instance < object->instance_count;
                 instance++)
                if (!carry_along(scene, index, instance))
                    move_instance_to_body(scene, index, instance);
        }
        km_note_object_moved(scene, index);
    }
}

// Moves a binding's object or instance to its body.
static void follow_body(km_scene *scene, const km_body_binding *binding) {
    if (!scene_object(scene, binding->object)->instances) {
        move_subtree_to_bodies(scene, binding->object);
        return;
    }
    move_instance_to_body(scene, binding->object, binding->instance);
    km_top_level_update(scene, binding->object, binding->instance, true);
}

void km_move_objects(km_scene *scene) {
    uint32_t count;
    const km_body *moved = km_world_get_moved_bodies(scene->world, &count);
    for (uint32_t i = 0; i < count; i++)
        if (scene_body_binding(scene, moved[i]))
            follow_body(scene, scene_body_binding(scene, moved[i]));
}

km_status km_scene_set_body_pose(km_scene *scene, km_body body, km_pose pose, km_error *error) {
    KM_REQUIRE(scene, "scene", error);
    km_body_binding *binding = scene_body_binding(scene, body);
    if (!binding)
        return KM_FAIL(error, KM_INVALID_HANDLE, "body: this scene did not make it");
    KM_TRY(km_body_set_pose(scene->world, body, pose, error));
    if (binding->follows_object)
        km_body_set_velocity(scene->world, body, (km_velocity){VEC3_ZERO, VEC3_ZERO}, NULL);
    binding->dirty = binding->follows_object = false;
    follow_body(scene, binding);
    return KM_OK;
}

static void teleport_to_object(km_scene *scene, km_body_binding *binding) {
    km_pose pose;
    if (!binding || !binding->dirty || !pose_from_object(scene, binding, &pose))
        return;
    km_body_set_pose(scene->world, binding->body, pose, NULL);
    if (km_type_of_body(scene, binding->body) == KM_KINEMATIC)
        km_body_set_velocity(scene->world, binding->body, (km_velocity){VEC3_ZERO, VEC3_ZERO},
                             NULL);
    binding->dirty = binding->follows_object = false;
}

void km_teleport_bodies(km_scene *scene, uint32_t top) {
    for (uint32_t index = top; index != KM_NONE; index = km_next_object(scene, index, top, true)) {
        const km_object_record *object = scene_object(scene, index);
        for (uint32_t i = 0; object->bodies && i < object_instance_count(object); i++)
            teleport_to_object(scene, scene_body_binding(scene, object->bodies[i]));
    }
}

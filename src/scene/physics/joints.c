// Joint bindings: finding the body at each end of a joint between objects, and making the joint.
//
// Each object lists the bindings that have an end at it, so every call here costs only as much as
// the objects that it is about.
#include "scene/physics/joints.h"

#include "base/assert.h"
#include "base/sort.h"
#include "scene/graph/joint_bindings.h"
#include "scene/graph/names.h"
#include "scene/graph/object_warnings.h"
#include "scene/graph/objects.h"
#include "scene/physics/assets.h"
#include "scene/physics/body_lookup.h"

km_status km_scene_add_joint(km_scene *scene, km_object a, km_object b, const km_joint_def *given,
                             km_error *error) {
    km_joint_def def =
        km_joint_def_default(KM_JOINT_SIX_AXIS, (km_body){0}, (km_body){0}, DVEC3_ZERO);
    uint32_t objects[2];
    KM_TRY(km_find_object(scene, a, &objects[0], error));
    KM_TRY(km_find_object(scene, b, &objects[1], error));
    KM_TRY(km_read_def(&def, given, "joint", error));
    if (!km_reserve_joint_bindings(scene, 1))
        return KM_NO_MEMORY(error, "joint");
    km_add_joint_binding(scene, objects[0], objects[1], &def, &(km_joint_place){.marked = false});
    return KM_OK;
}

void km_remove_joint_bindings(km_scene *scene, uint32_t object) {
    for (int side = 0; side < 2; side++)
        for (uint32_t index;
             (index = scene_object(scene, object)->joints[side].first) != KM_NONE;) {
            km_joint_binding *binding = scene_joint_binding(scene, index);
            km_joint_destroy(scene->world, binding->joint, NULL); // it may have gone with a body
            if (side == 0 || !binding->place.marked) {
                km_free_joint_binding(scene, index);
                continue;
            }
            km_move_second_end(scene, index, handle_index(binding->objects[0].id));
            binding->state = (km_joint_binding_state){.reported = true};
        }
}

uint32_t km_scene_get_joints(const km_scene *scene, km_object handle, bool incoming,
                             km_joint *joints, uint32_t capacity) {
    uint32_t object, count = 0;
    if (km_find_object(scene, handle, &object, NULL) != KM_OK)
        return 0;
    for (uint32_t index = scene_object(scene, object)->joints[incoming].first; index != KM_NONE;
         index = scene_joint_binding(scene, index)->next[incoming]) {
        const km_joint_binding *binding = scene_joint_binding(scene, index);
        if (!km_joint_exists(scene->world, binding->joint) ||
            (incoming && binding->objects[0].id == handle.id))
            continue;
        if (joints && count < capacity)
            joints[count] = binding->joint;
        count++;
    }
    return count;
}

km_joint km_scene_get_joint(const km_scene *scene, km_object a) {
    km_joint joint = {0};
    km_scene_get_joints(scene, a, false, &joint, 1);
    return joint;
}

// The object whose body an end is on: the nearest at or above it that has a body, should have one,
// or is `last`, which had one when the joint was last made. KM_ROOT if the end is on the world.
static uint32_t find_owner(const km_scene *scene, uint32_t index, km_object last) {
    while (index != KM_ROOT && !scene_object(scene, index)->bodies &&
           !km_is_marked_as_body(scene, scene_object(scene, index)) &&
           object_handle(scene, index).id != last.id)
        index = scene_object(scene, index)->parent;
    return km_innermost_asset(scene, index);
}

// Why a joint cannot be on an owner's body, as the end of a sentence; NULL if it can, now or later.
static const char *owner_fault(const km_object_record *owner) {
    if (owner->instances)
        return "has instances, and so no one body";
    return owner->skipped && !owner->bodies ? "gets no body" : NULL;
}

static bool is_mirrored(const km_scene *scene, uint32_t object) {
    return dmat3_determinant(scene_object(scene, object)->world.linear) < 0;
}

// A mirror is a rotation times -1, which reverses a joint's linear axes and leaves its turns.
static void mirror_axes(km_joint_def *def) {
    for (km_joint_axis *axis = &def->axes[KM_AXIS_X]; axis <= &def->axes[KM_AXIS_Z]; axis++) {
        const float min = axis->min;
        axis->min = -axis->max;
        axis->max = -min;
        axis->motor.speed = -axis->motor.speed;
        axis->motor.position = -axis->motor.position;
    }
}

// Puts a joint's frames at its two objects, without their scale.
static void place_joint(const km_scene *scene, const uint32_t ends[2], bool mirrored,
                        km_joint_def *def) {
    for (int side = 0; side < 2; side++) {
        const affine *world = &scene_object(scene, ends[side])->world;
        dmat3 stretch;
        def->frames[side] = (km_pose){world->translation, QUAT_IDENTITY};
        if (mirrored)
            def->frames[side].rotation = km_rotation_of_axes(world->linear);
        else
            km_split_rotation(world->linear, &def->frames[side].rotation, &stretch);
    }
}

// Takes a marked joint's frames from its object's space to the world, and makes that object end B.
static void place_marked_joint(const km_scene *scene, const km_joint_binding *binding,
                               uint32_t other, km_joint_def *def) {
    const affine *world = &scene_object(scene, handle_index(binding->objects[0].id))->world;
    const quat rotation = km_rotation_of_axes(world->linear);
    for (int side = 0; side < 2; side++)
        def->frames[side] = (km_pose){affine_apply(world, binding->def.frames[side].position),
                                      quat_mul(rotation, binding->def.frames[side].rotation)};
    if (binding->place.starts_at_other && other != KM_ROOT)
        def->frames[0].position = scene_object(scene, other)->world.translation;
    KM_SWAP(def->bodies[0], def->bodies[1]);
}

// Warns that a binding gets no joint, unless it has already. `cause` begins with "joint: ".
static void report(km_scene *scene, km_joint_binding *binding, const km_error *cause) {
    if (!binding->state.reported)
        km_warnings_add(&scene->warnings, &scene->allocator, KM_WARNING_JOINT_SKIPPED,
                        "%s gets no %s",
                        km_label_of(scene_object(scene, handle_index(binding->objects[0].id))).text,
                        cause->message);
    binding->state.reported = true;
}

// Finds the object that a marked joint goes to: KM_ROOT for the world, or KM_NONE with a warning.
// The binding keeps one that is part of a body. False if there is no memory.
static bool find_other_end(km_scene *scene, uint32_t index, km_name_index *names, uint32_t *other) {
    km_joint_binding *binding = scene_joint_binding(scene, index);
    const uint32_t own = handle_index(binding->objects[0].id);
    km_error cause;
    if (*other != own)
        return true;
    *other = KM_ROOT;
    if (*binding->place.to && !km_find_nearest_named(scene, names, own, binding->place.to, other))
        return false;
    if (*other == KM_NONE) {
        km_set_error(&cause, KM_INVALID_ARGUMENT,
                     "joint: physics.joint.to is \"%.200s\", and no other object has that name",
                     binding->place.to);
        report(scene, binding, &cause);
    } else if (find_owner(scene, *other, (km_object){0}) != KM_ROOT) {
        km_move_second_end(scene, index, *other);
    }
    return true;
}

// Makes a binding's joint, leaves it waiting, or reports it. False if there is no memory.
static bool try_joint(km_scene *scene, uint32_t binding_index, km_name_index *names) {
    km_joint_binding *binding = scene_joint_binding(scene, binding_index);
    uint32_t ends[2] = {handle_index(binding->objects[0].id), handle_index(binding->objects[1].id)};
    if (binding->place.marked && km_are_joints_overridden(scene, ends[0]))
        return true;
    if (binding->place.marked && !find_other_end(scene, binding_index, names, &ends[1]))
        return false;
    if (ends[1] == KM_NONE)
        return true;

    km_joint_def def = binding->def;
    km_object owners[2];
    km_error cause;
    bool waits = false;
    def.local_frames = false;
    binding->state.active = true;
    for (int side = 0; side < 2; side++) {
        const uint32_t index = find_owner(scene, ends[side], binding->state.owners[side]);
        const km_object_record *owner = scene_object(scene, index);
        if (owner_fault(owner)) {
            km_set_error(&cause, KM_INVALID_ARGUMENT, "joint: one end is on %s, which %s",
                         km_label_of(owner).text, owner_fault(owner));
            report(scene, binding, &cause);
            return true;
        }
        owners[side] = object_handle(scene, index);
        def.bodies[side] = owner->bodies ? owner->bodies[0] : (km_body){0};
        waits |= index != KM_ROOT && !km_body_exists(scene->world, def.bodies[side]);
    }
    if (waits)
        return true;

    // A joint is mirrored if every object that places it is.
    const bool mirrored =
        is_mirrored(scene, ends[0]) && (binding->place.marked || is_mirrored(scene, ends[1]));
    if (binding->place.marked)
        place_marked_joint(scene, binding, ends[1], &def);
    else
        place_joint(scene, ends, mirrored, &def);
    if (mirrored)
        mirror_axes(&def);

    const km_status status = km_joint_create(scene->world, &def, &binding->joint, &cause);
    if (status == KM_OK) {
        binding->state = (km_joint_binding_state){.owners = {owners[0], owners[1]}, .active = true};
    } else if (status != KM_OUT_OF_MEMORY) {
        // If both ends were on the world, giving one a body must not pin it there by surprise.
        binding->state.active = false;
        report(scene, binding, &cause);
    }
    return status != KM_OUT_OF_MEMORY;
}

// Adds a sort key for each binding at the object that lacks its joint. False if there is no memory.
static bool collect_missing(const km_scene *scene, uint32_t object, bool only_active,
                            km_keys *keys) {
    for (int side = 0; side < 2; side++)
        for (uint32_t index = scene_object(scene, object)->joints[side].first; index != KM_NONE;
             index = scene_joint_binding(scene, index)->next[side]) {
            const km_joint_binding *binding = scene_joint_binding(scene, index);
            const bool is_due =
                binding->state.active || !only_active || (side == 0 && binding->place.marked);
            if (!is_due || km_joint_exists(scene->world, binding->joint))
                continue;
            if (!KM_RESERVE_MORE(&scene->allocator, *keys, 1))
                return false;
            KM_PUSH(*keys) = key_of(binding->serial, index);
        }
    return true;
}

// Makes the missing joints at and under `top`. With `one_body`, it looks only at the objects that
// are part of `top`'s body, and at bindings that are active or in their markup.
static km_status make_joints(km_scene *scene, uint32_t top, bool one_body, km_joint_undo_log *log,
                             km_error *error) {
    if (KM_SLOTS_USED(scene->joint_bindings) == 0)
        return KM_OK;
    km_keys keys = {0};
    km_name_index names = {.top = top};
    bool enough = true, included;
    for (uint32_t at = top; enough && at != KM_NONE;
         at = km_next_object(scene, at, top, included)) {
        const km_object_record *object = scene_object(scene, at);
        included = !one_body || at == top || !(object->bodies || object->markup.present);
        enough = !included || collect_missing(scene, at, one_body, &keys);
    }
    enough = enough && KM_RESERVE_MORE(&scene->allocator, *log, keys.count);
    km_sort_keys(keys.items, keys.count);
    for (uint32_t i = 0; enough && i < keys.count; i++) {
        if (i > 0 && keys.items[i] == keys.items[i - 1])
            continue; // it was found from both ends
        km_joint_binding *binding = scene_joint_binding(scene, key_low(keys.items[i]));
        KM_PUSH(*log) = (km_joint_undo){key_low(keys.items[i]), binding->state};
        binding->joint = (km_joint){0};
        enough = try_joint(scene, key_low(keys.items[i]), &names);
    }
    km_free_name_index(&names, &scene->allocator);
    km_free(&scene->allocator, keys.items);
    if (!enough)
        return KM_NO_MEMORY(error, "joint");
    return scene->warnings.lost ? KM_NO_MEMORY(error, "warnings") : KM_OK;
}

km_status km_make_joints_within(km_scene *scene, uint32_t top, km_joint_undo_log *log,
                                km_error *error) {
    return make_joints(scene, top, false, log, error);
}

km_status km_make_joints_of_body(km_scene *scene, uint32_t object, km_joint_undo_log *log,
                                 km_error *error) {
    return make_joints(scene, object, true, log, error);
}

void km_roll_back_joints(km_scene *scene, const km_joint_undo_log *log) {
    for (uint32_t i = 0; i < log->count; i++) {
        km_joint_binding *binding = scene_joint_binding(scene, log->items[i].binding);
        km_joint_destroy(scene->world, binding->joint, NULL);
        binding->joint = (km_joint){0};
        binding->state = log->items[i].before;
    }
}

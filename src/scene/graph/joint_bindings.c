// Adding and freeing joint bindings, each of which is in the list of the object at either end.
#include "scene/graph/joint_bindings.h"

// Appends the binding to the list of the object at one of its ends.
static void link_end(km_scene *scene, uint32_t index, int side) {
    km_joint_binding *binding = scene_joint_binding(scene, index);
    km_joint_list *list =
        &scene_object(scene, handle_index(binding->objects[side].id))->joints[side];
    binding->previous[side] = list->last;
    binding->next[side] = KM_NONE;
    *(list->last == KM_NONE ? &list->first : &scene_joint_binding(scene, list->last)->next[side]) =
        index;
    list->last = index;
}

static void unlink_end(km_scene *scene, uint32_t index, int side) {
    const km_joint_binding *binding = scene_joint_binding(scene, index);
    km_joint_list *list =
        &scene_object(scene, handle_index(binding->objects[side].id))->joints[side];
    const uint32_t previous = binding->previous[side], next = binding->next[side];
    uint32_t *from_previous =
        previous == KM_NONE ? &list->first : &scene_joint_binding(scene, previous)->next[side];
    uint32_t *from_next =
        next == KM_NONE ? &list->last : &scene_joint_binding(scene, next)->previous[side];
    KM_ASSERT(*from_previous == index && *from_next == index);
    *from_previous = next;
    *from_next = previous;
}

bool km_reserve_joint_bindings(km_scene *scene, uint32_t count) {
    return count == 0 || KM_SLOTS_RESERVE(&scene->allocator, scene->joint_bindings, count);
}

void km_add_joint_binding(km_scene *scene, uint32_t a, uint32_t b, const km_joint_def *def,
                          const km_joint_place *place) {
    const uint32_t index = KM_SLOT_ACQUIRE(scene->joint_bindings);
    *scene_joint_binding(scene, index) =
        (km_joint_binding){.objects = {object_handle(scene, a), object_handle(scene, b)},
                           .serial = scene->joints_added++,
                           .def = *def,
                           .place = *place};
    link_end(scene, index, 0);
    link_end(scene, index, 1);
}

void km_free_joint_binding(km_scene *scene, uint32_t index) {
    unlink_end(scene, index, 0);
    unlink_end(scene, index, 1);
    *scene_joint_binding(scene, index) = (km_joint_binding){0};
    KM_SLOT_RELEASE(scene->joint_bindings, index);
}

void km_move_second_end(km_scene *scene, uint32_t index, uint32_t object) {
    unlink_end(scene, index, 1);
    scene_joint_binding(scene, index)->objects[1] = object_handle(scene, object);
    link_end(scene, index, 1);
}

void km_set_marked_joints(km_scene *scene, uint32_t object, const km_markup_lists *lists) {
    uint32_t used = 0;
    for (uint32_t index = scene_object(scene, object)->joints[0].first, next; index != KM_NONE;
         index = next) {
        km_joint_binding *binding = scene_joint_binding(scene, index);
        next = binding->next[0];
        if (!binding->place.marked)
            continue;
        if (used == lists->joints.count) {
            km_free_joint_binding(scene, index);
            continue;
        }
        const km_marked_joint *joint = &lists->joints.items[used++];
        if (strcmp(binding->place.to, joint->place.to) != 0) {
            km_move_second_end(scene, index, object);
            binding->state = (km_joint_binding_state){0};
        }
        binding->def = joint->def;
        binding->place = joint->place;
    }
    for (; used < lists->joints.count; used++)
        km_add_joint_binding(scene, object, object, &lists->joints.items[used].def,
                             &lists->joints.items[used].place);
}

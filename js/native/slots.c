// The table from slots to handles, and the calls that find and adopt handles that native code made.
#include "glue.h"

#include <stdlib.h>

uint64_t *handles;
object_traits *traits;
bool rays_pass_any;

bool glue_reserve_slots(uint32_t count) {
    uint64_t *grown = realloc(handles, count * sizeof(uint64_t));
    if (!grown)
        return false;
    handles = grown;
    handles[0] = 0;
    object_traits *more = realloc(traits, count * sizeof(object_traits));
    if (!more)
        return false;
    traits = more;
    traits[0] = (object_traits){0};
    return true;
}

double glue_slot_id(slot handle) { return id_of_handle(handles[handle]); }

void glue_slot_assign(km_world *world, handle_kind kind, slot target, double handle) {
    handles[target] = (uint64_t)handle;
    if (kind == HANDLE_KIND_BODY)
        km_body_set_user(world, body_at(target), user_of(target), NULL);
    else if (kind == HANDLE_KIND_COLLIDER)
        km_collider_set_user(world, collider_at(target), user_of(target), NULL);
    else if (kind == HANDLE_KIND_JOINT)
        km_joint_set_user(world, (km_joint){handles[target]}, user_of(target), NULL);
}

double glue_next_id(const km_world *world, handle_kind kind, double previous) {
    uint64_t handle = (uint64_t)previous;
    if (kind == HANDLE_KIND_JOINT)
        return id_of_handle(km_world_get_next_joint(world, (km_joint){handle}).id);
    return id_of_handle(kind == HANDLE_KIND_BODY
                            ? km_world_get_next_body(world, (km_body){handle}).id
                            : km_body_get_vehicle(world, (km_body){handle}).id);
}

slot object_slot(const km_scene *scene, km_object object) {
    km_object_def def = km_object_def_default();
    return object.id && km_scene_get_object(scene, object, &def, NULL) == KM_OK ? slot_of(def.user)
                                                                                : 0;
}

// Glue for ragdolls, and for the playing poses of their bones.
#include "glue.h"

void glue_object_set_parts(km_scene *scene, slot object, uint32_t parts, const trs_record *record) {
    km_trs given, trs;
    unpack_trs(&given, record);
    if (km_scene_get_trs(scene, object_at(object), &trs, NULL) != KM_OK)
        return;
    trs.translation = parts & TRS_PART_TRANSLATION ? given.translation : trs.translation;
    trs.rotation = parts & TRS_PART_ROTATION ? given.rotation : trs.rotation;
    trs.scale = parts & TRS_PART_SCALE ? given.scale : trs.scale;
    km_scene_set_trs(scene, object_at(object), trs, NULL);
}

bool glue_ragdoll_read(const km_scene *scene, slot ragdoll, ragdoll_state_record *record) {
    km_ragdoll_state state = km_ragdoll_state_default();
    const bool exists = km_ragdoll_get_state(scene, object_at(ragdoll), &state, NULL) == KM_OK;
    pack_ragdoll_state(record, &state);
    return exists;
}

slot glue_ragdoll_bone(const km_scene *scene, slot ragdoll, uint32_t index) {
    return object_slot(scene, km_ragdoll_get_bone(scene, object_at(ragdoll), index));
}

double glue_ragdoll_joint(const km_scene *scene, slot ragdoll, slot bone) {
    return id_of_handle(km_ragdoll_get_joint(scene, object_at(ragdoll), object_at(bone)).id);
}

km_status glue_ragdoll_set_mode(km_scene *scene, slot ragdoll, km_ragdoll_mode mode,
                                const scalar_record *seconds) {
    return km_ragdoll_set_mode(scene, object_at(ragdoll), mode, seconds->value, &error);
}

km_status glue_ragdoll_set_strength(km_scene *scene, slot ragdoll, slot bone,
                                    const scalar_record *strength) {
    return km_ragdoll_set_strength(scene, object_at(ragdoll), object_at(bone),
                                   (float)strength->value, &error);
}

void glue_ragdoll_strength(const km_scene *scene, slot ragdoll, slot bone,
                           scalar_record *strength) {
    strength->value = km_ragdoll_get_strength(scene, object_at(ragdoll), object_at(bone));
}

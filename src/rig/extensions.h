// The names of the glTF extensions that say something of physics.
#ifndef KM_RIG_EXTENSIONS_H
#define KM_RIG_EXTENSIONS_H

#include <stdbool.h>
#include <string.h>

#define KM_KHR_BODIES "KHR_physics_rigid_bodies"
#define KM_KHR_SHAPES "KHR_implicit_shapes"
#define KM_OLD_KHR_BODIES "KHR_rigid_bodies"
#define KM_OLD_KHR_SHAPES "KHR_collision_shapes"
#define KM_OMI_BODIES "OMI_physics_body"
#define KM_OMI_SHAPES "OMI_physics_shape"
#define KM_OMI_JOINTS "OMI_physics_joint"
#define KM_OMI_GRAVITY "OMI_physics_gravity"

static inline bool starts_with_any(const char *name, const char *const *prefixes) {
    while (name && *prefixes && strncmp(name, *prefixes, strlen(*prefixes)) != 0)
        prefixes++;
    return name && *prefixes;
}

// Whether a rig reads the extension. `name` may be NULL.
static inline bool is_read_physics_extension(const char *name) {
    static const char *const names[] = {KM_KHR_BODIES,     KM_KHR_SHAPES,  KM_OLD_KHR_BODIES,
                                        KM_OLD_KHR_SHAPES, KM_OMI_BODIES,  KM_OMI_SHAPES,
                                        KM_OMI_JOINTS,     KM_OMI_GRAVITY, NULL};
    return starts_with_any(name, names);
}

// Whether a rig reads the extension, or else warns that it does not.
static inline bool is_physics_extension(const char *name) {
    static const char *const others[] = {
        "KHR_physics_", "OMI_physics_",      "OMI_vehicle_",     "OMI_collider",
        "MSFT_physics", "MSFT_rigid_bodies", "MSFT_RigidBodies", NULL};
    return is_read_physics_extension(name) || starts_with_any(name, others);
}

#endif

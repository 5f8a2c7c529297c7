// Reading and changing contacts, and explosions. Vectors are in world space.
#ifndef KINEMESH_CONTACT_H
#define KINEMESH_CONTACT_H

#include "body.h"

// One patch where a body touches another, as of the last step in which it was awake.
typedef struct km_body_contact {
    uint32_t size;
    km_collider own_collider;
    km_body body; // the other one
    km_collider collider;
    km_position point;
    km_vec3 normal;    // from the other body towards this one
    float impulse;     // N s that kept the two apart during that step
    uint32_t material; // of the other's triangle; see km_shape_create_with_materials
} km_body_contact;

static inline km_body_contact km_body_contact_default(void) {
    km_body_contact contact = {sizeof(km_body_contact), {0}, {0}, {0}, {0, 0, 0}, {0, 0, 0}, 0, 0};
    return contact;
}

// Writes up to `capacity` of a body's contacts. The first must start from km_body_contact_default.
// `count` gets how many there are, which may be more.
KM_API km_status km_body_get_contacts(const km_world *world, km_body body,
                                      km_body_contact *contacts, uint32_t capacity, uint32_t *count,
                                      km_error *error);

// A contact that is about to be solved.
typedef struct km_contact_terms {
    uint32_t size;
    km_body bodies[2];
    km_collider colliders[2];
    km_position point;
    km_vec3 normal; // from collider 0 to collider 1

    // A hook may change these. A value that is out of range is clamped, and NaN counts as 0.
    float friction, restitution;
    km_vec3 surface_velocity; // m/s at which friction carries collider 1 along collider 0
} km_contact_terms;

// Decides on each contact of a `hooked` collider with an awake body, once a step or more. It may
// read the world but not change it, and is called from any of the world's threads. For the same
// bits everywhere, its answer must not depend on how often or in what order it is called.
typedef struct km_contact_hook {
    bool (*accepts)(void *context, km_contact_terms *terms); // false lets the two pass; may be NULL
    void *context;
} km_contact_hook;

// Replaces the world's hook. A snapshot leaves it as it is.
KM_API km_status km_world_set_contact_hook(km_world *world, km_contact_hook hook, km_error *error);

typedef struct km_explosion {
    uint32_t size;
    km_position position;
    float radius; // metres, at which the impulse has fallen to 0 in a straight line
    // N s for each m² that a collider turns to the blast, at its centre. A negative one pulls.
    float impulse;
    uint32_t groups; // it acts only on colliders in these; default all
} km_explosion;

static inline km_explosion km_explosion_default(km_position position, float radius, float impulse) {
    km_explosion explosion = {sizeof(km_explosion), position, radius, impulse, UINT32_MAX};
    return explosion;
}

// Pushes each solid collider of a dynamic body away from a point, at once. Walls give no shelter.
KM_API km_status km_world_explode(km_world *world, const km_explosion *explosion, km_error *error);

#endif

// LittleJS 3D levels: a registry of object types and prefabs, and levels that are read against it.
//
// Reading turns a level's values into placements, and needs no scene. Building adds those to a
// scene, marked so that km_scene_add_bodies gives the solid ones their bodies. io.h does both from
// a file. A wrong value is a warning, and takes its default.
#ifndef KINEMESH_LEVEL_H
#define KINEMESH_LEVEL_H

#include "scene.h"
#include "voxels.h"
#include "warning.h"

typedef struct km_types km_types;
typedef struct km_level km_level;

enum {
    KM_PREFAB_MAX_DEPTH = 8,
    KM_PREFAB_MAX_PARTS = 10000 // of one instance in a level, counting nested instances
};

#define KM_NO_PARENT UINT32_MAX

typedef enum km_property_kind {
    KM_PROPERTY_BOOL, // as 0 or 1
    KM_PROPERTY_NUMBER,
    KM_PROPERTY_STRING,
    KM_PROPERTY_VECTOR2,
    KM_PROPERTY_VECTOR3,
    KM_PROPERTY_COLOR, // red, green, blue and alpha
    KM_PROPERTY_VALUE  // a list, an object or null. With a default of null, anything will do
} km_property_kind;

// As a type's default, its kind says how a level's value is decoded.
typedef struct km_property {
    const char *name;
    km_property_kind kind;
    double numbers[4];
    const char *string;
    const km_value *value;
} km_property;

typedef enum km_type_kind {
    KM_TYPE_UNKNOWN, // not registered, so it makes nothing
    KM_TYPE_CUSTOM,
    KM_TYPE_BOX, // these three fit a cube of 1 m
    KM_TYPE_SPHERE,
    KM_TYPE_CYLINDER,
    KM_TYPE_MESH,
    KM_TYPE_LIGHT,
    KM_TYPE_LOOSE_PREFAB, // at its parent's origin, with its parts placed for it
    KM_TYPE_ATTACHED_PREFAB,
    KM_TYPE_VOXELS,
    KM_TYPE_TERRAIN
} km_type_kind;

typedef enum km_solidity {
    KM_SOLIDITY_AS_MADE, // the level does not say, so it stays as its callback made it
    KM_SOLIDITY_NONE,
    KM_SOLIDITY_AS_DRAWN,
    KM_SOLIDITY_BOX,
    KM_SOLIDITY_TRIANGLES,
    KM_SOLIDITY_OF_PARENT // it is part of an attached prefab
} km_solidity;

// One thing in a level. It is the level's, and may grow in later versions.
typedef struct km_placement {
    const char *type;
    km_type_kind kind;
    uint32_t number; // among those of its type, from 0
    uint32_t parent; // an earlier placement, or KM_NO_PARENT
    km_pose pose;    // relative to the parent, like the scale
    km_vec3 scale;
    // The type's defaults in order, with the object's own over them, and then its undeclared ones.
    const km_property *properties;
    uint32_t property_count, declared_count;
    const km_value *extras; // its properties as they were written, which may hold markup, or NULL
    km_solidity solidity;
    km_bounds box;    // in its own space, before its scale
    km_object object; // once the level is built; zero if nothing was made
} km_placement;

// Adds a type's object at its natural size, or leaves `made` zero. The level then gives it its
// place and multiplies its scale. On failure it is skipped with a warning that quotes the error.
typedef km_status km_type_callback(void *user, km_scene *scene, const km_placement *placement,
                                   km_object *made, km_error *error);

// A type for km_types_add, which copies all of it.
typedef struct km_type_def {
    uint32_t size;
    const char *name;
    km_type_callback *make; // default NULL: it only marks a place, as a player start does
    void *user;
    // Makes it a mesh type, in place of a callback. That has the defaults `color` (white), `tile`
    // (-1), `solid` (false), to collide as its box, and `meshCollision` (false), as its triangles.
    const km_geometry *mesh;
    const km_property *defaults;
    uint32_t default_count;
    const char *icon;  // for an editor; default ""
    km_bounds box;     // what a callback's object fills in an attached prefab; default a 1 m cube
    km_type_kind kind; // only read back
} km_type_def;

static inline km_type_def km_type_def_default(const char *name) {
    km_type_def def = {sizeof(km_type_def),
                       name,
                       NULL,
                       NULL,
                       NULL,
                       NULL,
                       0,
                       "",
                       {{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}},
                       KM_TYPE_CUSTOM};
    return def;
}

// A registry starts with Box, Sphere, Cylinder and Light. Levels keep what they need of it, so it
// may be changed or destroyed at any time. Destroying accepts NULL.
KM_API km_status km_types_create(const km_allocator *allocator, km_types **types, km_error *error);
KM_API void km_types_destroy(km_types *types);

// Adding a name again replaces it. A prefab is a level's values, of which `objects` and `attached`
// are copied.
KM_API km_status km_types_add(km_types *types, const km_type_def *def, km_error *error);
KM_API km_status km_types_add_prefab(km_types *types, const char *name, const km_value *prefab,
                                     km_error *error);

// Sets the style for the block maps of levels that are read from now on. The hook is called at
// once.
KM_API km_status km_types_set_block_style(km_types *types, km_block_style style, km_error *error);

// Types and prefabs, in the order that they were first added. What a definition points to lasts
// until its name is added again.
KM_API uint32_t km_types_get_count(const km_types *types);
KM_API km_status km_types_get(const km_types *types, uint32_t index, km_type_def *def,
                              km_error *error);

// One object or prefab, from code.
typedef struct km_spawn_def {
    uint32_t size;
    const char *type;
    km_position position;
    km_vec3 rotation;           // pitch, yaw and roll in radians; roll turns it first and yaw last
    km_vec3 scale;              // default 1
    const km_value *properties; // as in a level; default NULL
    const km_level *level;      // whose own prefabs may be named too; default NULL
} km_spawn_def;

static inline km_spawn_def km_spawn_def_default(const char *type) {
    km_spawn_def def = {sizeof(km_spawn_def), type, {0, 0, 0}, {0, 0, 0}, {1, 1, 1}, NULL, NULL};
    return def;
}

// Both make a level, which the caller destroys. It uses the registry's allocator, and keeps nothing
// of the document.
KM_API km_status km_level_read(const km_types *types, const km_value *document, km_level **level,
                               km_error *error);
KM_API km_status km_level_read_one(const km_types *types, const km_spawn_def *def, km_level **level,
                                   km_error *error);

// Adds the level's objects to a scene, and its warnings to the scene's.
KM_API km_status km_level_build(km_level *level, km_scene *scene, km_error *error);

// Reads one object or prefab, and builds it. An unknown name makes nothing, and gives zero and a
// warning.
KM_API km_status km_level_spawn(const km_types *types, const km_spawn_def *def, km_scene *scene,
                                km_object *object, km_error *error);

// Accepts NULL. What it built stays in its scene.
KM_API void km_level_destroy(km_level *level);

// The block map, the terrain, and then the objects, each before its parts. NULL after the last.
KM_API const km_placement *km_level_get_placement(const km_level *level, uint32_t index);
// The first placement whose `name` property is this, or else the first of this type; or NULL.
KM_API const km_placement *km_level_find(const km_level *level, const char *name);
// A placement's position in the world, as it was read.
KM_API km_position km_level_get_position(const km_level *level, const km_placement *placement);
// A placement's property, or NULL if it has none of that name.
KM_API const km_property *km_placement_get(const km_placement *placement, const char *name);

// A warning's text: UTF-8, quoting names as they were given. NULL after the last.
KM_API const char *km_level_get_warning(const km_level *level, uint32_t index);
// KM_WARNING_NONE after the last.
KM_API km_warning_code km_level_get_warning_code(const km_level *level, uint32_t index);

// The rest is for the renderer.

// The level's block map, or NULL. Retain it to keep it longer than the level.
KM_API km_shape *km_level_get_voxels(const km_level *level);

// Relative to its placement. Samples go along +X, and then row by row along +Z.
typedef struct km_terrain {
    uint32_t rows, columns;
    const km_color *colors; // one for each sample
    km_geometry mesh;       // float positions, one for each sample, and 32-bit indices
} km_terrain;

// The level's terrain, which it owns, or NULL.
KM_API const km_terrain *km_level_get_terrain(const km_level *level);

typedef struct km_light {
    uint32_t placement;
    km_position position; // in the world, as it was read
    km_vec3 direction;
    km_color color;
    float radius; // metres that it reaches
    float intensity;
    float cone;     // a spotlight's half-angle in radians; 0 for a point light
    float softness; // the part of the cone that fades
    bool shadows, lens_flare;
} km_light;

// One of the level's lights, which it owns. NULL after the last.
KM_API const km_light *km_level_get_light(const km_level *level, uint32_t index);

// Which fields of a look a level gives. The sky brings the ambient light and a fog colour with it.
enum {
    KM_LOOK_SKY = 1,
    KM_LOOK_SUN_DIRECTION = 2,
    KM_LOOK_SUN_COLOR = 4,
    KM_LOOK_FOG = 8,
    KM_LOOK_FOG_COLOR = 16,
    KM_LOOK_SHADOWS = 32,
    KM_LOOK_LENS_FLARE = 64,
    KM_LOOK_SKY_BOX = 128,
    KM_LOOK_ENVIRONMENT = 256
};

// A level's `scene` block. Fields that are not `given` hold the format's defaults, and a game
// should keep its own settings for them.
typedef struct km_look {
    uint32_t given;  // KM_LOOK_* bits
    km_color sky[3]; // zenith, horizon and nadir
    km_color ambient_above, ambient_below;
    km_vec3 sun_direction; // towards it, of unit length
    km_color sun_color;
    float fog_start, fog_end; // metres; an end of 0 means none
    km_color fog_color;
    bool shadows, lens_flare;
    const char *sky_box[6], *environment[6]; // URLs of images, as they were written
} km_look;

// The level's sky, sun and fog, which it owns.
KM_API const km_look *km_level_get_look(const km_level *level);

#endif

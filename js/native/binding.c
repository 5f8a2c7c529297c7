// The WebAssembly exports, the packing of records, and checks against the public headers.
// Generated from js/binding/kinemesh.idl by `make binding`. Do not edit.
// clang-format off
#include "binding.h"

#include <string.h>

#define EXPORT __attribute__((visibility("default")))
#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

io_buffer io;

_Static_assert(KM_OK == 0, "kinemesh.idl differs from the public headers");
_Static_assert(KM_INVALID_ARGUMENT == 1, "kinemesh.idl differs from the public headers");
_Static_assert(KM_INVALID_HANDLE == 2, "kinemesh.idl differs from the public headers");
_Static_assert(KM_OUT_OF_MEMORY == 3, "kinemesh.idl differs from the public headers");
_Static_assert(KM_LIMIT_PASSED == 4, "kinemesh.idl differs from the public headers");
_Static_assert(KM_FILE_ACCESS == 5, "kinemesh.idl differs from the public headers");
_Static_assert(KM_BAD_FILE == 6, "kinemesh.idl differs from the public headers");
_Static_assert(KM_UNSUPPORTED == 7, "kinemesh.idl differs from the public headers");
__attribute__((unused)) static void list_every_km_status(km_status value) {
    switch (value) { case KM_OK: case KM_INVALID_ARGUMENT: case KM_INVALID_HANDLE: case KM_OUT_OF_MEMORY: case KM_LIMIT_PASSED: case KM_FILE_ACCESS: case KM_BAD_FILE: case KM_UNSUPPORTED: break; }
}

_Static_assert(KM_WARNING_NONE == 0, "kinemesh.idl differs from the public headers");
_Static_assert(KM_WARNING_INVALID_MARKUP == 1, "kinemesh.idl differs from the public headers");
_Static_assert(KM_WARNING_UNKNOWN_FIELD == 2, "kinemesh.idl differs from the public headers");
_Static_assert(KM_WARNING_INVALID_FLAG == 3, "kinemesh.idl differs from the public headers");
_Static_assert(KM_WARNING_INVALID_VALUE == 4, "kinemesh.idl differs from the public headers");
_Static_assert(KM_WARNING_UNKNOWN_TYPE == 5, "kinemesh.idl differs from the public headers");
_Static_assert(KM_WARNING_OBJECT_SKIPPED == 6, "kinemesh.idl differs from the public headers");
_Static_assert(KM_WARNING_BODY_SKIPPED == 7, "kinemesh.idl differs from the public headers");
_Static_assert(KM_WARNING_COLLIDER_SKIPPED == 8, "kinemesh.idl differs from the public headers");
_Static_assert(KM_WARNING_COLLIDER_CHANGED == 9, "kinemesh.idl differs from the public headers");
_Static_assert(KM_WARNING_JOINT_SKIPPED == 10, "kinemesh.idl differs from the public headers");
_Static_assert(KM_WARNING_JOINT_CHANGED == 11, "kinemesh.idl differs from the public headers");
_Static_assert(KM_WARNING_UNSUPPORTED == 12, "kinemesh.idl differs from the public headers");
_Static_assert(KM_WARNING_RESOURCE_NOT_LOADED == 13, "kinemesh.idl differs from the public headers");
_Static_assert(KM_WARNING_INVALID_GEOMETRY == 14, "kinemesh.idl differs from the public headers");
_Static_assert(KM_WARNING_NO_BODIES == 15, "kinemesh.idl differs from the public headers");
_Static_assert(KM_WARNING_NOTHING_DROPPED == 16, "kinemesh.idl differs from the public headers");
_Static_assert(KM_WARNING_EXPORT_LOSS == 17, "kinemesh.idl differs from the public headers");
_Static_assert(KM_WARNING_INVALID_ANIMATION == 18, "kinemesh.idl differs from the public headers");
_Static_assert(KM_WARNING_INVALID_SKIN == 19, "kinemesh.idl differs from the public headers");
__attribute__((unused)) static void list_every_km_warning_code(km_warning_code value) {
    switch (value) { case KM_WARNING_NONE: case KM_WARNING_INVALID_MARKUP: case KM_WARNING_UNKNOWN_FIELD: case KM_WARNING_INVALID_FLAG: case KM_WARNING_INVALID_VALUE: case KM_WARNING_UNKNOWN_TYPE: case KM_WARNING_OBJECT_SKIPPED: case KM_WARNING_BODY_SKIPPED: case KM_WARNING_COLLIDER_SKIPPED: case KM_WARNING_COLLIDER_CHANGED: case KM_WARNING_JOINT_SKIPPED: case KM_WARNING_JOINT_CHANGED: case KM_WARNING_UNSUPPORTED: case KM_WARNING_RESOURCE_NOT_LOADED: case KM_WARNING_INVALID_GEOMETRY: case KM_WARNING_NO_BODIES: case KM_WARNING_NOTHING_DROPPED: case KM_WARNING_EXPORT_LOSS: case KM_WARNING_INVALID_ANIMATION: case KM_WARNING_INVALID_SKIN: break; }
}

_Static_assert(KM_MAX_PARTS == 256, "kinemesh.idl differs from the public headers");
_Static_assert(KM_TRIANGLES_PER_BLOCK == 12, "kinemesh.idl differs from the public headers");
_Static_assert(KM_MAX_GRAVITY_POINTS == 8, "kinemesh.idl differs from the public headers");

_Static_assert(KM_VALUE_NULL == 0, "kinemesh.idl differs from the public headers");
_Static_assert(KM_VALUE_BOOL == 1, "kinemesh.idl differs from the public headers");
_Static_assert(KM_VALUE_NUMBER == 2, "kinemesh.idl differs from the public headers");
_Static_assert(KM_VALUE_STRING == 3, "kinemesh.idl differs from the public headers");
_Static_assert(KM_VALUE_ARRAY == 4, "kinemesh.idl differs from the public headers");
_Static_assert(KM_VALUE_OBJECT == 5, "kinemesh.idl differs from the public headers");
__attribute__((unused)) static void list_every_km_value_kind(km_value_kind value) {
    switch (value) { case KM_VALUE_NULL: case KM_VALUE_BOOL: case KM_VALUE_NUMBER: case KM_VALUE_STRING: case KM_VALUE_ARRAY: case KM_VALUE_OBJECT: break; }
}

_Static_assert(KM_SHAPE_SPHERE == 0, "kinemesh.idl differs from the public headers");
_Static_assert(KM_SHAPE_CAPSULE == 1, "kinemesh.idl differs from the public headers");
_Static_assert(KM_SHAPE_BOX == 2, "kinemesh.idl differs from the public headers");
_Static_assert(KM_SHAPE_CYLINDER == 3, "kinemesh.idl differs from the public headers");
_Static_assert(KM_SHAPE_CONE == 4, "kinemesh.idl differs from the public headers");
_Static_assert(KM_SHAPE_HULL == 5, "kinemesh.idl differs from the public headers");
_Static_assert(KM_SHAPE_MESH == 6, "kinemesh.idl differs from the public headers");
_Static_assert(KM_SHAPE_HEIGHTFIELD == 7, "kinemesh.idl differs from the public headers");
_Static_assert(KM_SHAPE_PLANE == 8, "kinemesh.idl differs from the public headers");
_Static_assert(KM_SHAPE_VOXELS == 9, "kinemesh.idl differs from the public headers");
__attribute__((unused)) static void list_every_km_shape_kind(km_shape_kind value) {
    switch (value) { case KM_SHAPE_SPHERE: case KM_SHAPE_CAPSULE: case KM_SHAPE_BOX: case KM_SHAPE_CYLINDER: case KM_SHAPE_CONE: case KM_SHAPE_HULL: case KM_SHAPE_MESH: case KM_SHAPE_HEIGHTFIELD: case KM_SHAPE_PLANE: case KM_SHAPE_VOXELS: break; }
}

_Static_assert(KM_CONTACT_BEGIN == 0, "kinemesh.idl differs from the public headers");
_Static_assert(KM_CONTACT_END == 1, "kinemesh.idl differs from the public headers");
_Static_assert(KM_CONTACT_HIT == 2, "kinemesh.idl differs from the public headers");
_Static_assert(KM_SENSOR_ENTER == 3, "kinemesh.idl differs from the public headers");
_Static_assert(KM_SENSOR_EXIT == 4, "kinemesh.idl differs from the public headers");
_Static_assert(KM_JOINT_BREAK == 5, "kinemesh.idl differs from the public headers");
__attribute__((unused)) static void list_every_km_event_kind(km_event_kind value) {
    switch (value) { case KM_CONTACT_BEGIN: case KM_CONTACT_END: case KM_CONTACT_HIT: case KM_SENSOR_ENTER: case KM_SENSOR_EXIT: case KM_JOINT_BREAK: break; }
}

_Static_assert(KM_LINE_STATIC == 1, "kinemesh.idl differs from the public headers");
_Static_assert(KM_LINE_KINEMATIC == 2, "kinemesh.idl differs from the public headers");
_Static_assert(KM_LINE_AWAKE == 4, "kinemesh.idl differs from the public headers");
_Static_assert(KM_LINE_SLEEPING == 8, "kinemesh.idl differs from the public headers");
_Static_assert(KM_LINE_SENSOR == 16, "kinemesh.idl differs from the public headers");
_Static_assert(KM_LINE_CONTACT == 32, "kinemesh.idl differs from the public headers");
_Static_assert(KM_LINE_ACTIVE_EDGE == 64, "kinemesh.idl differs from the public headers");
_Static_assert(KM_LINE_COLLIDERS == 31, "kinemesh.idl differs from the public headers");

_Static_assert(KM_STATIC == 0, "kinemesh.idl differs from the public headers");
_Static_assert(KM_KINEMATIC == 1, "kinemesh.idl differs from the public headers");
_Static_assert(KM_DYNAMIC == 2, "kinemesh.idl differs from the public headers");
__attribute__((unused)) static void list_every_km_body_type(km_body_type value) {
    switch (value) { case KM_STATIC: case KM_KINEMATIC: case KM_DYNAMIC: break; }
}

_Static_assert(KM_LOCK_X == 1, "kinemesh.idl differs from the public headers");
_Static_assert(KM_LOCK_Y == 2, "kinemesh.idl differs from the public headers");
_Static_assert(KM_LOCK_Z == 4, "kinemesh.idl differs from the public headers");
_Static_assert(KM_LOCK_TURN_X == 8, "kinemesh.idl differs from the public headers");
_Static_assert(KM_LOCK_TURN_Y == 16, "kinemesh.idl differs from the public headers");
_Static_assert(KM_LOCK_TURN_Z == 32, "kinemesh.idl differs from the public headers");

_Static_assert(KM_COMBINE_DEFAULT == 0, "kinemesh.idl differs from the public headers");
_Static_assert(KM_COMBINE_MULTIPLY == 1, "kinemesh.idl differs from the public headers");
_Static_assert(KM_COMBINE_MAXIMUM == 2, "kinemesh.idl differs from the public headers");
_Static_assert(KM_COMBINE_MINIMUM == 3, "kinemesh.idl differs from the public headers");
_Static_assert(KM_COMBINE_AVERAGE == 4, "kinemesh.idl differs from the public headers");
__attribute__((unused)) static void list_every_km_combine(km_combine value) {
    switch (value) { case KM_COMBINE_DEFAULT: case KM_COMBINE_MULTIPLY: case KM_COMBINE_MAXIMUM: case KM_COMBINE_MINIMUM: case KM_COMBINE_AVERAGE: break; }
}

_Static_assert(KM_GRAVITY_NONE == 0, "kinemesh.idl differs from the public headers");
_Static_assert(KM_GRAVITY_DIRECTIONAL == 1, "kinemesh.idl differs from the public headers");
_Static_assert(KM_GRAVITY_POINT == 2, "kinemesh.idl differs from the public headers");
_Static_assert(KM_GRAVITY_DISC == 3, "kinemesh.idl differs from the public headers");
_Static_assert(KM_GRAVITY_TORUS == 4, "kinemesh.idl differs from the public headers");
_Static_assert(KM_GRAVITY_LINE == 5, "kinemesh.idl differs from the public headers");
_Static_assert(KM_GRAVITY_SHAPED == 6, "kinemesh.idl differs from the public headers");
__attribute__((unused)) static void list_every_km_gravity_kind(km_gravity_kind value) {
    switch (value) { case KM_GRAVITY_NONE: case KM_GRAVITY_DIRECTIONAL: case KM_GRAVITY_POINT: case KM_GRAVITY_DISC: case KM_GRAVITY_TORUS: case KM_GRAVITY_LINE: case KM_GRAVITY_SHAPED: break; }
}

_Static_assert(KM_JOINT_FIXED == 0, "kinemesh.idl differs from the public headers");
_Static_assert(KM_JOINT_BALL == 1, "kinemesh.idl differs from the public headers");
_Static_assert(KM_JOINT_HINGE == 2, "kinemesh.idl differs from the public headers");
_Static_assert(KM_JOINT_SLIDER == 3, "kinemesh.idl differs from the public headers");
_Static_assert(KM_JOINT_DISTANCE == 4, "kinemesh.idl differs from the public headers");
_Static_assert(KM_JOINT_SPRING == 5, "kinemesh.idl differs from the public headers");
_Static_assert(KM_JOINT_SIX_AXIS == 6, "kinemesh.idl differs from the public headers");
_Static_assert(KM_JOINT_TARGET == 7, "kinemesh.idl differs from the public headers");
__attribute__((unused)) static void list_every_km_joint_kind(km_joint_kind value) {
    switch (value) { case KM_JOINT_FIXED: case KM_JOINT_BALL: case KM_JOINT_HINGE: case KM_JOINT_SLIDER: case KM_JOINT_DISTANCE: case KM_JOINT_SPRING: case KM_JOINT_SIX_AXIS: case KM_JOINT_TARGET: break; }
}

_Static_assert(KM_AXIS_X == 0, "kinemesh.idl differs from the public headers");
_Static_assert(KM_AXIS_Y == 1, "kinemesh.idl differs from the public headers");
_Static_assert(KM_AXIS_Z == 2, "kinemesh.idl differs from the public headers");
_Static_assert(KM_AXIS_TURN_X == 3, "kinemesh.idl differs from the public headers");
_Static_assert(KM_AXIS_TURN_Y == 4, "kinemesh.idl differs from the public headers");
_Static_assert(KM_AXIS_TURN_Z == 5, "kinemesh.idl differs from the public headers");
_Static_assert(KM_AXIS_DISTANCE == 6, "kinemesh.idl differs from the public headers");
_Static_assert(KM_AXIS_SWING == 7, "kinemesh.idl differs from the public headers");
_Static_assert(KM_AXIS_COUNT == 8, "kinemesh.idl differs from the public headers");

_Static_assert(KM_OBJECT_HIDDEN == 1, "kinemesh.idl differs from the public headers");
_Static_assert(KM_OBJECT_NO_COLLIDER == 2, "kinemesh.idl differs from the public headers");
_Static_assert(KM_OBJECT_NO_BODY == 32, "kinemesh.idl differs from the public headers");

_Static_assert(KM_PROBLEM_OVERLAP == 0, "kinemesh.idl differs from the public headers");
_Static_assert(KM_PROBLEM_FALLS == 1, "kinemesh.idl differs from the public headers");
_Static_assert(KM_PROBLEM_FILLED == 2, "kinemesh.idl differs from the public headers");
_Static_assert(KM_PROBLEM_RESTLESS == 3, "kinemesh.idl differs from the public headers");
_Static_assert(KM_PROBLEM_STRETCHED == 4, "kinemesh.idl differs from the public headers");
_Static_assert(KM_PROBLEM_UNITS == 5, "kinemesh.idl differs from the public headers");
__attribute__((unused)) static void list_every_km_problem_kind(km_problem_kind value) {
    switch (value) { case KM_PROBLEM_OVERLAP: case KM_PROBLEM_FALLS: case KM_PROBLEM_FILLED: case KM_PROBLEM_RESTLESS: case KM_PROBLEM_STRETCHED: case KM_PROBLEM_UNITS: break; }
}

_Static_assert(KM_RAGDOLL_LIMP == 0, "kinemesh.idl differs from the public headers");
_Static_assert(KM_RAGDOLL_POWERED == 1, "kinemesh.idl differs from the public headers");
_Static_assert(KM_RAGDOLL_ANIMATED == 2, "kinemesh.idl differs from the public headers");
__attribute__((unused)) static void list_every_km_ragdoll_mode(km_ragdoll_mode value) {
    switch (value) { case KM_RAGDOLL_LIMP: case KM_RAGDOLL_POWERED: case KM_RAGDOLL_ANIMATED: break; }
}

_Static_assert(KM_FACES_OPAQUE == 1, "kinemesh.idl differs from the public headers");
_Static_assert(KM_FACES_SEE_THROUGH == 2, "kinemesh.idl differs from the public headers");

_Static_assert(KM_PROPERTY_BOOL == 0, "kinemesh.idl differs from the public headers");
_Static_assert(KM_PROPERTY_NUMBER == 1, "kinemesh.idl differs from the public headers");
_Static_assert(KM_PROPERTY_STRING == 2, "kinemesh.idl differs from the public headers");
_Static_assert(KM_PROPERTY_VECTOR2 == 3, "kinemesh.idl differs from the public headers");
_Static_assert(KM_PROPERTY_VECTOR3 == 4, "kinemesh.idl differs from the public headers");
_Static_assert(KM_PROPERTY_COLOR == 5, "kinemesh.idl differs from the public headers");
_Static_assert(KM_PROPERTY_VALUE == 6, "kinemesh.idl differs from the public headers");
__attribute__((unused)) static void list_every_km_property_kind(km_property_kind value) {
    switch (value) { case KM_PROPERTY_BOOL: case KM_PROPERTY_NUMBER: case KM_PROPERTY_STRING: case KM_PROPERTY_VECTOR2: case KM_PROPERTY_VECTOR3: case KM_PROPERTY_COLOR: case KM_PROPERTY_VALUE: break; }
}

_Static_assert(KM_TYPE_UNKNOWN == 0, "kinemesh.idl differs from the public headers");
_Static_assert(KM_TYPE_CUSTOM == 1, "kinemesh.idl differs from the public headers");
_Static_assert(KM_TYPE_BOX == 2, "kinemesh.idl differs from the public headers");
_Static_assert(KM_TYPE_SPHERE == 3, "kinemesh.idl differs from the public headers");
_Static_assert(KM_TYPE_CYLINDER == 4, "kinemesh.idl differs from the public headers");
_Static_assert(KM_TYPE_MESH == 5, "kinemesh.idl differs from the public headers");
_Static_assert(KM_TYPE_LIGHT == 6, "kinemesh.idl differs from the public headers");
_Static_assert(KM_TYPE_LOOSE_PREFAB == 7, "kinemesh.idl differs from the public headers");
_Static_assert(KM_TYPE_ATTACHED_PREFAB == 8, "kinemesh.idl differs from the public headers");
_Static_assert(KM_TYPE_VOXELS == 9, "kinemesh.idl differs from the public headers");
_Static_assert(KM_TYPE_TERRAIN == 10, "kinemesh.idl differs from the public headers");
__attribute__((unused)) static void list_every_km_type_kind(km_type_kind value) {
    switch (value) { case KM_TYPE_UNKNOWN: case KM_TYPE_CUSTOM: case KM_TYPE_BOX: case KM_TYPE_SPHERE: case KM_TYPE_CYLINDER: case KM_TYPE_MESH: case KM_TYPE_LIGHT: case KM_TYPE_LOOSE_PREFAB: case KM_TYPE_ATTACHED_PREFAB: case KM_TYPE_VOXELS: case KM_TYPE_TERRAIN: break; }
}

_Static_assert(KM_SOLIDITY_AS_MADE == 0, "kinemesh.idl differs from the public headers");
_Static_assert(KM_SOLIDITY_NONE == 1, "kinemesh.idl differs from the public headers");
_Static_assert(KM_SOLIDITY_AS_DRAWN == 2, "kinemesh.idl differs from the public headers");
_Static_assert(KM_SOLIDITY_BOX == 3, "kinemesh.idl differs from the public headers");
_Static_assert(KM_SOLIDITY_TRIANGLES == 4, "kinemesh.idl differs from the public headers");
_Static_assert(KM_SOLIDITY_OF_PARENT == 5, "kinemesh.idl differs from the public headers");
__attribute__((unused)) static void list_every_km_solidity(km_solidity value) {
    switch (value) { case KM_SOLIDITY_AS_MADE: case KM_SOLIDITY_NONE: case KM_SOLIDITY_AS_DRAWN: case KM_SOLIDITY_BOX: case KM_SOLIDITY_TRIANGLES: case KM_SOLIDITY_OF_PARENT: break; }
}

_Static_assert(KM_LOOK_SKY == 1, "kinemesh.idl differs from the public headers");
_Static_assert(KM_LOOK_SUN_DIRECTION == 2, "kinemesh.idl differs from the public headers");
_Static_assert(KM_LOOK_SUN_COLOR == 4, "kinemesh.idl differs from the public headers");
_Static_assert(KM_LOOK_FOG == 8, "kinemesh.idl differs from the public headers");
_Static_assert(KM_LOOK_FOG_COLOR == 16, "kinemesh.idl differs from the public headers");
_Static_assert(KM_LOOK_SHADOWS == 32, "kinemesh.idl differs from the public headers");
_Static_assert(KM_LOOK_LENS_FLARE == 64, "kinemesh.idl differs from the public headers");
_Static_assert(KM_LOOK_SKY_BOX == 128, "kinemesh.idl differs from the public headers");
_Static_assert(KM_LOOK_ENVIRONMENT == 256, "kinemesh.idl differs from the public headers");

#ifdef __wasm32__
_Static_assert(sizeof(km_value) == 32, "kinemesh.idl differs from the public headers");
_Static_assert(offsetof(km_value, key) == 0, "kinemesh.idl differs from the public headers");
_Static_assert(offsetof(km_value, kind) == 4, "kinemesh.idl differs from the public headers");
_Static_assert(offsetof(km_value, count) == 8, "kinemesh.idl differs from the public headers");
_Static_assert(offsetof(km_value, items) == 12, "kinemesh.idl differs from the public headers");
_Static_assert(offsetof(km_value, string) == 16, "kinemesh.idl differs from the public headers");
_Static_assert(offsetof(km_value, number) == 24, "kinemesh.idl differs from the public headers");
_Static_assert(sizeof(debug_line) == 28, "kinemesh.idl differs from the public headers");
_Static_assert(offsetof(debug_line, ends) == 0, "kinemesh.idl differs from the public headers");
_Static_assert(offsetof(debug_line, kind) == 24, "kinemesh.idl differs from the public headers");
_Static_assert(sizeof(km_block_vertex) == 48, "kinemesh.idl differs from the public headers");
_Static_assert(offsetof(km_block_vertex, position) == 0, "kinemesh.idl differs from the public headers");
_Static_assert(offsetof(km_block_vertex, normal) == 12, "kinemesh.idl differs from the public headers");
_Static_assert(offsetof(km_block_vertex, u) == 24, "kinemesh.idl differs from the public headers");
_Static_assert(offsetof(km_block_vertex, v) == 28, "kinemesh.idl differs from the public headers");
_Static_assert(offsetof(km_block_vertex, color) == 32, "kinemesh.idl differs from the public headers");
_Static_assert(sizeof(km_color) == 16, "kinemesh.idl differs from the public headers");
_Static_assert(offsetof(km_color, r) == 0, "kinemesh.idl differs from the public headers");
_Static_assert(offsetof(km_color, g) == 4, "kinemesh.idl differs from the public headers");
_Static_assert(offsetof(km_color, b) == 8, "kinemesh.idl differs from the public headers");
_Static_assert(offsetof(km_color, a) == 12, "kinemesh.idl differs from the public headers");
#endif

void pack_vec3(vec3_record *to, const km_vec3 *from) {
    to->x = from->x;
    to->y = from->y;
    to->z = from->z;
}

void unpack_vec3(km_vec3 *to, const vec3_record *from) {
    to->x = (float)from->x;
    to->y = (float)from->y;
    to->z = (float)from->z;
}

void pack_position(position_record *to, const km_position *from) {
    to->x = from->x;
    to->y = from->y;
    to->z = from->z;
}

void unpack_position(km_position *to, const position_record *from) {
    to->x = from->x;
    to->y = from->y;
    to->z = from->z;
}

void pack_quat(quat_record *to, const km_quat *from) {
    to->x = from->x;
    to->y = from->y;
    to->z = from->z;
    to->w = from->w;
}

void unpack_quat(km_quat *to, const quat_record *from) {
    to->x = (float)from->x;
    to->y = (float)from->y;
    to->z = (float)from->z;
    to->w = (float)from->w;
}

void pack_pose(pose_record *to, const km_pose *from) {
    pack_position(&to->position, &from->position);
    pack_quat(&to->rotation, &from->rotation);
}

void unpack_pose(km_pose *to, const pose_record *from) {
    unpack_position(&to->position, &from->position);
    unpack_quat(&to->rotation, &from->rotation);
}

void pack_matrix(matrix_record *to, const km_matrix *from) {
    _Static_assert(LENGTH(from->m) == 16, "kinemesh.idl differs from the public headers");
    _Static_assert(sizeof(from->m[0]) == sizeof(double), "kinemesh.idl differs from the public headers");
    memcpy(to->elements, from->m, sizeof(from->m));
}

void unpack_matrix(km_matrix *to, const matrix_record *from) {
    _Static_assert(LENGTH(to->m) == 16, "kinemesh.idl differs from the public headers");
    _Static_assert(sizeof(to->m[0]) == sizeof(double), "kinemesh.idl differs from the public headers");
    memcpy(to->m, from->elements, sizeof(to->m));
}

void pack_bounds(bounds_record *to, const km_bounds *from) {
    pack_position(&to->min, &from->min);
    pack_position(&to->max, &from->max);
}

void unpack_bounds(km_bounds *to, const bounds_record *from) {
    unpack_position(&to->min, &from->min);
    unpack_position(&to->max, &from->max);
}

void pack_color(color_record *to, const km_color *from) {
    to->r = from->r;
    to->g = from->g;
    to->b = from->b;
    to->a = from->a;
}

void unpack_color(km_color *to, const color_record *from) {
    to->r = (float)from->r;
    to->g = (float)from->g;
    to->b = (float)from->b;
    to->a = (float)from->a;
}

void pack_geometry(geometry_record *to, const km_geometry *from) {
    to->positions = number_of_address(from->positions);
    to->vertex_count = from->vertex_count;
    to->indices = number_of_address(from->indices);
    to->index_count = from->index_count;
}

void pack_triangle(triangle_record *to, const km_triangle *from) {
    _Static_assert(LENGTH(from->corners) == 3, "kinemesh.idl differs from the public headers");
    for (int i = 0; i < 3; i++)
        pack_vec3(&to->corners[i], &from->corners[i]);
    to->source = from->source;
    to->active_edges = from->active_edges;
}

void unpack_world_def(km_world_def *to, const world_def_record *from) {
    unpack_vec3(&to->gravity, &from->gravity);
    to->time_step = from->time_step;
    to->max_steps = (uint32_t)from->max_steps;
    to->hit_speed = (float)from->hit_speed;
    to->sleep = from->sleep != 0;
}

void pack_sleep_threshold(sleep_threshold_record *to, const km_sleep_threshold *from) {
    to->speed = from->speed;
    to->time = from->time;
}

void unpack_sleep_threshold(km_sleep_threshold *to, const sleep_threshold_record *from) {
    to->speed = (float)from->speed;
    to->time = (float)from->time;
}

void pack_event(event_record *to, const km_event *from) {
    pack_position(&to->point, &from->point);
    pack_vec3(&to->normal, &from->normal);
    to->speed = from->speed;
    to->impulse = from->impulse;
}

void pack_body_def(body_def_record *to, const km_body_def *from) {
    to->type = from->type;
    pack_pose(&to->pose, &from->pose);
    pack_vec3(&to->velocity, &from->velocity.linear);
    pack_vec3(&to->angular_velocity, &from->velocity.angular);
    to->mass = from->mass;
    to->linear_damping = from->damping.linear;
    to->angular_damping = from->damping.angular;
    to->gravity_scale = from->gravity_scale;
    to->locks = from->locks;
    to->bullet = from->bullet;
    to->sleep_speed = from->sleep_threshold.speed;
    to->sleep_time = from->sleep_threshold.time;
    to->disabled = from->disabled;
}

void unpack_body_def(km_body_def *to, const body_def_record *from) {
    to->type = (km_body_type)from->type;
    unpack_pose(&to->pose, &from->pose);
    unpack_vec3(&to->velocity.linear, &from->velocity);
    unpack_vec3(&to->velocity.angular, &from->angular_velocity);
    to->mass = (float)from->mass;
    to->damping.linear = (float)from->linear_damping;
    to->damping.angular = (float)from->angular_damping;
    to->gravity_scale = (float)from->gravity_scale;
    to->locks = (uint32_t)from->locks;
    to->bullet = from->bullet != 0;
    to->sleep_threshold.speed = (float)from->sleep_speed;
    to->sleep_threshold.time = (float)from->sleep_time;
    to->disabled = from->disabled != 0;
}

void pack_mass_properties(mass_properties_record *to, const km_mass *from) {
    pack_vec3(&to->center, &from->center);
    pack_vec3(&to->moments, &from->moments);
}

void pack_gravity_field(gravity_field_record *to, const km_gravity_field *from) {
    to->kind = from->kind;
    to->strength = from->strength;
    to->unit_distance = from->unit_distance;
    pack_vec3(&to->offset, &from->offset);
    pack_quat(&to->rotation, &from->rotation);
    pack_vec3(&to->direction, &from->direction);
    pack_vec3(&to->size, &from->size);
    to->radius = from->radius;
    to->rounding = from->rounding;
    _Static_assert(LENGTH(from->points) == 8, "kinemesh.idl differs from the public headers");
    for (int i = 0; i < 8; i++)
        pack_vec3(&to->points[i], &from->points[i]);
    to->point_count = from->point_count;
    to->priority = (int32_t)from->priority;
    to->replace = from->replace;
    to->stop = from->stop;
}

void unpack_gravity_field(km_gravity_field *to, const gravity_field_record *from) {
    to->kind = (km_gravity_kind)from->kind;
    to->strength = (float)from->strength;
    to->unit_distance = (float)from->unit_distance;
    unpack_vec3(&to->offset, &from->offset);
    unpack_quat(&to->rotation, &from->rotation);
    unpack_vec3(&to->direction, &from->direction);
    unpack_vec3(&to->size, &from->size);
    to->radius = (float)from->radius;
    to->rounding = (float)from->rounding;
    _Static_assert(LENGTH(to->points) == 8, "kinemesh.idl differs from the public headers");
    for (int i = 0; i < 8; i++)
        unpack_vec3(&to->points[i], &from->points[i]);
    to->point_count = (uint32_t)from->point_count;
    to->priority = (int32_t)from->priority;
    to->replace = from->replace != 0;
    to->stop = from->stop != 0;
}

void pack_collider_def(collider_def_record *to, const km_collider_def *from) {
    pack_vec3(&to->offset, &from->offset);
    pack_quat(&to->rotation, &from->rotation);
    to->density = from->density;
    to->friction = from->material.friction;
    to->restitution = from->material.restitution;
    to->rolling_resistance = from->material.rolling_resistance;
    to->static_friction = from->material.static_friction;
    to->friction_combine = from->material.friction_combine;
    to->restitution_combine = from->material.restitution_combine;
    to->collision_groups = from->filter.groups;
    to->collides_with = from->filter.collides_with;
    to->sensor = from->sensor;
    pack_vec3(&to->surface_velocity, &from->surface_velocity);
    pack_vec3(&to->one_way, &from->one_way);
    to->fluid = from->fluid_density;
    pack_vec3(&to->flow, &from->flow);
    to->has_inside = from->has_inside;
    to->hooked = from->hooked;
    pack_gravity_field(&to->gravity, &from->gravity);
}

void unpack_collider_def(km_collider_def *to, const collider_def_record *from) {
    unpack_vec3(&to->offset, &from->offset);
    unpack_quat(&to->rotation, &from->rotation);
    to->density = (float)from->density;
    to->material.friction = (float)from->friction;
    to->material.restitution = (float)from->restitution;
    to->material.rolling_resistance = (float)from->rolling_resistance;
    to->material.static_friction = (float)from->static_friction;
    to->material.friction_combine = (km_combine)from->friction_combine;
    to->material.restitution_combine = (km_combine)from->restitution_combine;
    to->filter.groups = (uint32_t)from->collision_groups;
    to->filter.collides_with = (uint32_t)from->collides_with;
    to->sensor = from->sensor != 0;
    unpack_vec3(&to->surface_velocity, &from->surface_velocity);
    unpack_vec3(&to->one_way, &from->one_way);
    to->fluid_density = (float)from->fluid;
    unpack_vec3(&to->flow, &from->flow);
    to->has_inside = from->has_inside != 0;
    to->hooked = from->hooked != 0;
    unpack_gravity_field(&to->gravity, &from->gravity);
}

void unpack_material(km_material *to, const material_record *from) {
    to->friction = (float)from->friction;
    to->restitution = (float)from->restitution;
    to->rolling_resistance = (float)from->rolling_resistance;
    to->static_friction = (float)from->static_friction;
    to->friction_combine = (km_combine)from->friction_combine;
    to->restitution_combine = (km_combine)from->restitution_combine;
}

void pack_body_contact(body_contact_record *to, const km_body_contact *from) {
    pack_position(&to->point, &from->point);
    pack_vec3(&to->normal, &from->normal);
    to->impulse = from->impulse;
    to->material = from->material;
}

void pack_contact_terms(contact_terms_record *to, const km_contact_terms *from) {
    pack_position(&to->point, &from->point);
    pack_vec3(&to->normal, &from->normal);
    to->friction = from->friction;
    to->restitution = from->restitution;
    pack_vec3(&to->surface_velocity, &from->surface_velocity);
}

void unpack_contact_terms(km_contact_terms *to, const contact_terms_record *from) {
    unpack_position(&to->point, &from->point);
    unpack_vec3(&to->normal, &from->normal);
    to->friction = (float)from->friction;
    to->restitution = (float)from->restitution;
    unpack_vec3(&to->surface_velocity, &from->surface_velocity);
}

void unpack_explosion(km_explosion *to, const explosion_record *from) {
    unpack_position(&to->position, &from->position);
    to->radius = (float)from->radius;
    to->impulse = (float)from->impulse;
    to->groups = (uint32_t)from->groups;
}

void pack_spring_def(spring_def_record *to, const km_spring *from) {
    to->stiffness = from->stiffness;
    to->damping = from->damping;
    to->per_mass = from->per_mass;
}

void unpack_spring_def(km_spring *to, const spring_def_record *from) {
    to->stiffness = (float)from->stiffness;
    to->damping = (float)from->damping;
    to->per_mass = from->per_mass != 0;
}

void pack_motor(motor_record *to, const km_motor *from) {
    to->max_force = from->max_force;
    to->max_acceleration = from->max_acceleration;
    to->speed = from->speed;
    to->position = from->position;
    pack_spring_def(&to->spring, &from->spring);
}

void unpack_motor(km_motor *to, const motor_record *from) {
    to->max_force = (float)from->max_force;
    to->max_acceleration = (float)from->max_acceleration;
    to->speed = (float)from->speed;
    to->position = (float)from->position;
    unpack_spring_def(&to->spring, &from->spring);
}

void pack_joint_axis(joint_axis_record *to, const km_joint_axis *from) {
    to->min = from->min;
    to->max = from->max;
    pack_spring_def(&to->spring, &from->spring);
    pack_motor(&to->motor, &from->motor);
}

void unpack_joint_axis(km_joint_axis *to, const joint_axis_record *from) {
    to->min = (float)from->min;
    to->max = (float)from->max;
    unpack_spring_def(&to->spring, &from->spring);
    unpack_motor(&to->motor, &from->motor);
}

void pack_joint_def(joint_def_record *to, const km_joint_def *from) {
    _Static_assert(LENGTH(from->frames) == 2, "kinemesh.idl differs from the public headers");
    for (int i = 0; i < 2; i++)
        pack_pose(&to->frames[i], &from->frames[i]);
    to->local_frames = from->local_frames;
    pack_vec3(&to->axis, &from->axis);
    to->distance_axes = from->distance_axes;
    to->swing_axes = from->swing_axes;
    to->break_force = from->break_force;
    to->break_torque = from->break_torque;
    to->collide = from->collide;
    _Static_assert(LENGTH(from->axes) == 8, "kinemesh.idl differs from the public headers");
    for (int i = 0; i < 8; i++)
        pack_joint_axis(&to->axes[i], &from->axes[i]);
}

void unpack_joint_def(km_joint_def *to, const joint_def_record *from) {
    _Static_assert(LENGTH(to->frames) == 2, "kinemesh.idl differs from the public headers");
    for (int i = 0; i < 2; i++)
        unpack_pose(&to->frames[i], &from->frames[i]);
    to->local_frames = from->local_frames != 0;
    unpack_vec3(&to->axis, &from->axis);
    to->distance_axes = (uint32_t)from->distance_axes;
    to->swing_axes = (uint32_t)from->swing_axes;
    to->break_force = (float)from->break_force;
    to->break_torque = (float)from->break_torque;
    to->collide = from->collide != 0;
    _Static_assert(LENGTH(to->axes) == 8, "kinemesh.idl differs from the public headers");
    for (int i = 0; i < 8; i++)
        unpack_joint_axis(&to->axes[i], &from->axes[i]);
}

void pack_joint_state(joint_state_record *to, const km_joint_state *from) {
    _Static_assert(LENGTH(from->positions) == 8, "kinemesh.idl differs from the public headers");
    for (int i = 0; i < 8; i++)
        to->positions[i] = from->positions[i];
    pack_vec3(&to->force, &from->force);
    pack_vec3(&to->torque, &from->torque);
    to->broken = from->broken;
}

void pack_vehicle_def(vehicle_def_record *to, const km_vehicle_def *from) {
    to->wheel_count = from->wheel_count;
    to->collision_groups = from->filter.groups;
    to->collides_with = from->filter.collides_with;
}

void unpack_vehicle_def(km_vehicle_def *to, const vehicle_def_record *from) {
    to->wheel_count = (uint32_t)from->wheel_count;
    to->filter.groups = (uint32_t)from->collision_groups;
    to->filter.collides_with = (uint32_t)from->collides_with;
}

void pack_wheel_def(wheel_def_record *to, const km_wheel_def *from) {
    pack_vec3(&to->position, &from->position);
    pack_vec3(&to->up, &from->up);
    pack_vec3(&to->forward, &from->forward);
    pack_spring_def(&to->suspension, &from->suspension);
    to->radius = from->radius;
    to->travel = from->travel;
    to->grip = from->grip;
    to->steering = from->steering;
    to->drive = from->drive;
    to->brake = from->brake;
    to->width = from->width;
}

void unpack_wheel_def(km_wheel_def *to, const wheel_def_record *from) {
    unpack_vec3(&to->position, &from->position);
    unpack_vec3(&to->up, &from->up);
    unpack_vec3(&to->forward, &from->forward);
    unpack_spring_def(&to->suspension, &from->suspension);
    to->radius = (float)from->radius;
    to->travel = (float)from->travel;
    to->grip = (float)from->grip;
    to->steering = (float)from->steering;
    to->drive = (float)from->drive;
    to->brake = (float)from->brake;
    to->width = (float)from->width;
}

void pack_wheel_state(wheel_state_record *to, const km_wheel_state *from) {
    pack_vec3(&to->position, &from->position);
    pack_quat(&to->rotation, &from->rotation);
    to->extension = from->extension;
    to->spin = from->spin;
    pack_position(&to->point, &from->point);
    pack_vec3(&to->normal, &from->normal);
    to->load = from->load;
    to->sliding = from->sliding;
    to->material = from->material;
}

void unpack_trs(km_trs *to, const trs_record *from) {
    unpack_position(&to->translation, &from->translation);
    unpack_quat(&to->rotation, &from->rotation);
    unpack_position(&to->scale, &from->scale);
}

void pack_ragdoll_state(ragdoll_state_record *to, const km_ragdoll_state *from) {
    to->mode = from->mode;
    to->blend = from->blend;
}

void pack_ray(ray_record *to, const km_ray *from) {
    pack_position(&to->origin, &from->origin);
    pack_vec3(&to->direction, &from->direction);
    to->max_distance = from->max_distance;
}

void unpack_ray(km_ray *to, const ray_record *from) {
    unpack_position(&to->origin, &from->origin);
    unpack_vec3(&to->direction, &from->direction);
    to->max_distance = (float)from->max_distance;
}

void pack_hit(hit_record *to, const km_hit *from) {
    to->instance = from->instance;
    to->triangle = (int32_t)from->triangle;
    to->distance = from->distance;
    to->u = from->u;
    to->v = from->v;
    pack_position(&to->point, &from->point);
    pack_vec3(&to->normal, &from->normal);
    to->bone_index = from->bone_index;
    to->material = from->material;
}

void unpack_player_def(km_player_def *to, const player_def_record *from) {
    unpack_position(&to->position, &from->position);
    to->radius = (float)from->radius;
    to->height = (float)from->height;
    to->crouch_height = (float)from->crouch_height;
    to->step_height = (float)from->step_height;
    to->max_slope = (float)from->max_slope;
    to->gravity = (float)from->gravity;
    to->mass = (float)from->mass;
    to->pushes = from->pushes != 0;
    to->push_force = (float)from->push_force;
    unpack_vec3(&to->up, &from->up);
    to->physical = from->physical != 0;
    to->filter.groups = (uint32_t)from->collision_groups;
    to->filter.collides_with = (uint32_t)from->collides_with;
}

void pack_player_state(player_state_record *to, const km_player_state *from) {
    pack_position(&to->position, &from->position);
    pack_vec3(&to->velocity, &from->velocity);
    pack_vec3(&to->momentum, &from->momentum);
    to->height = from->height;
    to->crouching = from->crouching;
    to->grounded = from->grounded;
    to->hit_wall = from->hit_wall;
    to->hit_ceiling = from->hit_ceiling;
    to->squeezed = from->squeezed;
    pack_vec3(&to->ground_normal, &from->ground_normal);
    pack_vec3(&to->ground_velocity, &from->ground_velocity);
    to->ground_turn = from->ground_turn;
    to->fluid_depth = from->fluid_depth;
    pack_vec3(&to->fluid_velocity, &from->fluid_velocity);
    to->ground_material = from->ground_material;
    to->touch_count = from->touch_count;
    pack_vec3(&to->up, &from->up);
}

void pack_player_touch(player_touch_record *to, const km_player_touch *from) {
    to->instance = from->instance;
    pack_position(&to->point, &from->point);
    pack_vec3(&to->normal, &from->normal);
}

void pack_rig_node(rig_node_record *to, const km_rig_node *from) {
    to->physics = number_of_address(from->physics);
    to->part_count = from->part_count;
}

void pack_rig_part(rig_part_record *to, const km_rig_part *from) {
    to->physics = number_of_address(from->physics);
    pack_matrix(&to->transform, &from->transform);
    to->mesh = (int32_t)from->mesh;
}

void unpack_block_type(km_block_type *to, const block_type_record *from) {
    _Static_assert(LENGTH(to->tiles) == 6, "kinemesh.idl differs from the public headers");
    for (int i = 0; i < 6; i++)
        to->tiles[i] = (uint32_t)from->tiles[i];
    unpack_color(&to->color, &from->color);
    to->see_through = from->see_through != 0;
    to->solid = from->solid != 0;
}

void pack_property(property_record *to, const km_property *from) {
    to->name = number_of_address(from->name);
    to->kind = from->kind;
    _Static_assert(LENGTH(from->numbers) == 4, "kinemesh.idl differs from the public headers");
    _Static_assert(sizeof(from->numbers[0]) == sizeof(double), "kinemesh.idl differs from the public headers");
    memcpy(to->numbers, from->numbers, sizeof(from->numbers));
    to->string = number_of_address(from->string);
    to->value = number_of_address(from->value);
}

void unpack_property(km_property *to, const property_record *from) {
    to->name = address_of_number(from->name);
    to->kind = (km_property_kind)from->kind;
    _Static_assert(LENGTH(to->numbers) == 4, "kinemesh.idl differs from the public headers");
    _Static_assert(sizeof(to->numbers[0]) == sizeof(double), "kinemesh.idl differs from the public headers");
    memcpy(to->numbers, from->numbers, sizeof(to->numbers));
    to->string = address_of_number(from->string);
    to->value = address_of_number(from->value);
}

void pack_type_def(type_def_record *to, const km_type_def *from) {
    to->name = number_of_address(from->name);
    to->kind = from->kind;
    to->defaults = number_of_address(from->defaults);
    to->default_count = from->default_count;
}

void pack_placement(placement_record *to, const km_placement *from) {
    to->type = number_of_address(from->type);
    to->kind = from->kind;
    to->number = from->number;
    to->parent = (int32_t)from->parent;
    pack_pose(&to->pose, &from->pose);
    pack_vec3(&to->scale, &from->scale);
    to->properties = number_of_address(from->properties);
    to->property_count = from->property_count;
    to->declared_count = from->declared_count;
    to->extras = number_of_address(from->extras);
    to->solidity = from->solidity;
    pack_bounds(&to->box, &from->box);
}

void pack_terrain(terrain_record *to, const km_terrain *from) {
    pack_geometry(&to->mesh, &from->mesh);
    to->colors = number_of_address(from->colors);
}

void pack_look(look_record *to, const km_look *from) {
    to->given = from->given;
    _Static_assert(LENGTH(from->sky) == 3, "kinemesh.idl differs from the public headers");
    for (int i = 0; i < 3; i++)
        pack_color(&to->sky[i], &from->sky[i]);
    pack_color(&to->ambient_above, &from->ambient_above);
    pack_color(&to->ambient_below, &from->ambient_below);
    pack_vec3(&to->sun_direction, &from->sun_direction);
    pack_color(&to->sun_color, &from->sun_color);
    to->fog_start = from->fog_start;
    to->fog_end = from->fog_end;
    pack_color(&to->fog_color, &from->fog_color);
    to->shadows = from->shadows;
    to->lens_flare = from->lens_flare;
    _Static_assert(LENGTH(from->sky_box) == 6, "kinemesh.idl differs from the public headers");
    for (int i = 0; i < 6; i++)
        to->sky_box[i] = number_of_address(from->sky_box[i]);
    _Static_assert(LENGTH(from->environment) == 6, "kinemesh.idl differs from the public headers");
    for (int i = 0; i < 6; i++)
        to->environment[i] = number_of_address(from->environment[i]);
}

EXPORT void *ioAddress(void) { return glue_io_address(); }
EXPORT void *scratchAddress(void) { return glue_scratch_address(); }
EXPORT km_status errorStatus(void) { return glue_error_status(); }
EXPORT const char *errorMessage(void) { return glue_error_message(); }
EXPORT void *allocate(size_t size) { return glue_allocate(size); }
EXPORT void release(void *memory) { glue_release(memory); }
EXPORT bool reserveSlots(uint32_t count) { return glue_reserve_slots(count); }
EXPORT double slotId(slot handle) { return glue_slot_id(handle); }
EXPORT void slotAssign(km_world *world, handle_kind kind, slot target, double handle) { glue_slot_assign(world, kind, target, handle); }
EXPORT double nextId(const km_world *world, handle_kind kind, double previous) { return glue_next_id(world, kind, previous); }
EXPORT km_shape *shapeSphere(float radius) { return glue_shape_sphere(radius); }
EXPORT km_shape *shapeCapsule(float radius, float length) { return glue_shape_capsule(radius, length); }
EXPORT km_shape *shapeBox(float half_x, float half_y, float half_z) { return glue_shape_box(half_x, half_y, half_z); }
EXPORT km_shape *shapeCylinder(float radius, float height) { return glue_shape_cylinder(radius, height); }
EXPORT km_shape *shapeCone(float radius, float height) { return glue_shape_cone(radius, height); }
EXPORT km_shape *shapePlane(void) { return glue_shape_plane(); }
EXPORT km_shape *shapeHull(const float *positions, uint32_t vertex_count) { return glue_shape_hull(positions, vertex_count); }
EXPORT km_shape *shapeMesh(const float *positions, uint32_t vertex_count, const uint32_t *indices, uint32_t index_count, float margin) { return glue_shape_mesh(positions, vertex_count, indices, index_count, margin); }
EXPORT km_shape *shapeHeightfield(const float *heights, uint32_t rows, uint32_t columns, float cell_x, float cell_z, float thickness) { return glue_shape_heightfield(heights, rows, columns, cell_x, cell_z, thickness); }
EXPORT void shapeRelease(km_shape *shape) { glue_shape_release(shape); }
EXPORT km_shape_kind shapeKind(const km_shape *shape) { return glue_shape_kind(shape); }
EXPORT uint32_t shapeTriangleCount(const km_shape *shape) { return glue_shape_triangle_count(shape); }
EXPORT void shapeTriangle(const km_shape *shape, uint32_t index) { glue_shape_triangle(shape, index, &io.triangle); }
EXPORT km_status shapeHeight(const km_shape *shape, float x, float z) { return glue_shape_height(shape, x, z, &io.scalar); }
EXPORT int shapeDecompose(const float *positions, uint32_t vertex_count, const uint32_t *indices, uint32_t index_count, float tolerance, uint32_t max_parts) { return glue_shape_decompose(positions, vertex_count, indices, index_count, tolerance, max_parts); }
EXPORT km_status worldCreate(void) { return glue_world_create(&io.world_def, &io.world_addresses); }
EXPORT void worldDestroy(km_world *world, km_scene *scene) { glue_world_destroy(world, scene); }
EXPORT km_status worldSetGravity(km_world *world) { return glue_world_set_gravity(world, &io.vec3); }
EXPORT km_status worldSetSleepThreshold(km_world *world) { return glue_world_set_sleep_threshold(world, &io.sleep_threshold); }
EXPORT void worldSleepThreshold(const km_world *world) { glue_world_sleep_threshold(world, &io.sleep_threshold); }
EXPORT void worldGravity(const km_world *world) { glue_world_gravity(world, &io.vec3); }
EXPORT double worldStepCount(const km_world *world) { return glue_world_step_count(world); }
EXPORT uint64_t worldHash(const km_world *world) { return glue_world_hash(world); }
EXPORT void worldLimitFrame(const km_world *world) { glue_world_limit_frame(world, &io.scalar); }
EXPORT int worldPoses(const km_world *world, const km_scene *scene) { return glue_world_poses(world, scene); }
EXPORT uint32_t eventCount(const km_world *world, const km_player *player) { return glue_event_count(world, player); }
EXPORT km_event_kind eventRead(const km_world *world, const km_player *player, uint32_t index) { return glue_event_read(world, player, index, &io.event); }
EXPORT int worldLines(const km_world *world, uint32_t kinds) { return glue_world_lines(world, kinds); }
EXPORT bool stageColliders(uint32_t count) { return glue_stage_colliders(count); }
EXPORT void stageCollider(uint32_t index, km_shape *shape, slot collider) { glue_stage_collider(index, shape, collider, &io.collider_def); }
EXPORT km_status bodyCreate(km_world *world, slot body, uint32_t collider_count) { return glue_body_create(world, body, collider_count, &io.body_def); }
EXPORT void bodyDestroy(km_world *world, slot body) { glue_body_destroy(world, body); }
EXPORT void bodyRead(const km_world *world, slot body) { glue_body_read(world, body, &io.body_def); }
EXPORT km_status bodyWrite(km_world *world, km_scene *scene, slot body, uint32_t field) { return glue_body_write(world, scene, body, field, &io.body_def); }
EXPORT void bodyPose(const km_world *world, const km_scene *scene, slot body) { glue_body_pose(world, scene, body, &io.body_pose); }
EXPORT void bodyMass(const km_world *world, slot body) { glue_body_mass(world, body, &io.mass_properties); }
EXPORT bool bodyIsSleeping(const km_world *world, slot body) { return glue_body_is_sleeping(world, body); }
EXPORT void bodyWake(km_world *world, slot body) { glue_body_wake(world, body); }
EXPORT km_status bodyMoveTo(km_world *world, slot body) { return glue_body_move_to(world, body, &io.pose); }
EXPORT km_status bodyPairCollides(km_world *world, slot a, slot b, bool collides) { return glue_body_pair_collides(world, a, b, collides); }
EXPORT km_status bodyApplyLoad(km_world *world, slot body, bool is_impulse, bool is_angular, bool has_point) { return glue_body_apply_load(world, body, is_impulse, is_angular, has_point, &io.load); }
EXPORT void bodyObject(const km_scene *scene, slot body) { glue_body_object(scene, body, &io.body_object); }
EXPORT bool bodyIsRescaled(const km_scene *scene, slot body) { return glue_body_is_rescaled(scene, body); }
EXPORT km_status bodyRefit(km_scene *scene, slot body) { return glue_body_refit(scene, body); }
EXPORT km_status colliderCreate(km_world *world, slot body, km_shape *shape, slot collider) { return glue_collider_create(world, body, shape, collider, &io.collider_def); }
EXPORT void colliderDestroy(km_world *world, slot collider) { glue_collider_destroy(world, collider); }
EXPORT km_shape *colliderRead(const km_world *world, slot collider) { return glue_collider_read(world, collider, &io.collider_def); }
EXPORT km_status colliderWrite(km_world *world, slot collider) { return glue_collider_write(world, collider, &io.collider_def); }
EXPORT km_status colliderSetShape(km_world *world, slot collider, km_shape *shape) { return glue_collider_set_shape(world, collider, shape); }
EXPORT km_shape *shapeWithMaterials(km_shape *original, material_record *materials, uint32_t material_count, const uint8_t *indices, uint32_t index_count) { return glue_shape_with_materials(original, materials, material_count, indices, index_count); }
EXPORT double colliderNext(const km_world *world, slot body, double previous) { return glue_collider_next(world, body, previous); }
EXPORT const char *colliderExplain(const km_scene *scene, slot collider) { return glue_collider_explain(scene, collider); }
EXPORT int bodyContacts(const km_world *world, slot body) { return glue_body_contacts(world, body); }
EXPORT void worldSetHooked(km_world *world, bool hooked) { glue_world_set_hooked(world, hooked); }
EXPORT void termsRead(const km_world *world) { glue_terms_read(world, &io.contact_terms); }
EXPORT void termsWrite(void) { glue_terms_write(&io.contact_terms); }
EXPORT km_status worldExplode(km_world *world) { return glue_world_explode(world, &io.explosion); }
EXPORT void jointDefaults(km_joint_kind type) { glue_joint_defaults(type, &io.joint_def); }
EXPORT km_status jointCreate(km_world *world, slot joint, slot a, slot b) { return glue_joint_create(world, joint, a, b, &io.joint_def); }
EXPORT void jointDestroy(km_world *world, slot joint) { glue_joint_destroy(world, joint); }
EXPORT void jointRead(const km_world *world, double joint) { glue_joint_read(world, joint, &io.joint_def); }
EXPORT km_status jointWrite(km_world *world, slot joint) { return glue_joint_write(world, joint, &io.joint_def); }
EXPORT void jointBodies(const km_world *world, double joint) { glue_joint_bodies(world, joint, &io.joint_bodies); }
EXPORT void jointState(const km_world *world, slot joint) { glue_joint_state(world, joint, &io.joint_state); }
EXPORT km_status jointSetTarget(km_world *world, slot joint) { return glue_joint_set_target(world, joint, &io.position); }
EXPORT km_status jointSetMotor(km_world *world, slot joint, km_axis axis) { return glue_joint_set_motor(world, joint, axis, &io.joint_def); }
EXPORT bool stageWheels(uint32_t count) { return glue_stage_wheels(count); }
EXPORT void stageWheel(uint32_t index) { glue_stage_wheel(index, &io.wheel_def); }
EXPORT km_status vehicleCreate(km_world *world, slot vehicle, slot body) { return glue_vehicle_create(world, vehicle, body, &io.vehicle_def); }
EXPORT void vehicleDestroy(km_world *world, slot vehicle) { glue_vehicle_destroy(world, vehicle); }
EXPORT void vehicleRead(const km_world *world, double vehicle) { glue_vehicle_read(world, vehicle, &io.vehicle_def); }
EXPORT void wheelRead(const km_world *world, slot vehicle, uint32_t wheel) { glue_wheel_read(world, vehicle, wheel, &io.wheel_def); }
EXPORT km_status wheelWrite(km_world *world, slot vehicle, uint32_t wheel) { return glue_wheel_write(world, vehicle, wheel, &io.wheel_def); }
EXPORT void wheelState(const km_world *world, slot vehicle, uint32_t wheel) { glue_wheel_state(world, vehicle, wheel, &io.wheel_state); }
EXPORT km_scene *sceneCreate(void) { return glue_scene_create(); }
EXPORT km_status sceneStep(km_scene *scene) { return glue_scene_step(scene); }
EXPORT km_status sceneUpdate(km_scene *scene) { return glue_scene_update(scene, &io.scalar); }
EXPORT int sceneBeginUpdate(km_scene *scene) { return glue_scene_begin_update(scene, &io.scalar); }
EXPORT km_status sceneEndUpdate(km_scene *scene) { return glue_scene_end_update(scene); }
EXPORT bool sceneWarning(km_scene *scene, uint32_t index) { return glue_scene_warning(scene, index, &io.warning); }
EXPORT km_status scenePrepare(const km_scene *scene, slot object) { return glue_scene_prepare(scene, object); }
EXPORT int scenePrepareSlice(km_scene *scene, slot object, uint32_t triangles) { return glue_scene_prepare_slice(scene, object, triangles); }
EXPORT void sceneAgeTrees(km_scene *scene) { glue_scene_age_trees(scene); }
EXPORT size_t sceneCacheSize(const km_scene *scene) { return glue_scene_cache_size(scene); }
EXPORT size_t sceneCacheLimit(const km_scene *scene) { return glue_scene_cache_limit(scene); }
EXPORT void sceneSetCacheLimit(km_scene *scene, size_t bytes) { glue_scene_set_cache_limit(scene, bytes); }
EXPORT km_status meshAdd(km_scene *scene, slot mesh, const float *positions, uint32_t vertex_count, const uint32_t *indices, uint32_t index_count, km_shape *voxels, bool convex) { return glue_mesh_add(scene, mesh, positions, vertex_count, indices, index_count, voxels, convex); }
EXPORT void meshShareTree(km_scene *scene, slot mesh, km_scene *other, slot other_mesh) { glue_mesh_share_tree(scene, mesh, other, other_mesh); }
EXPORT void meshRemove(km_scene *scene, slot mesh) { glue_mesh_remove(scene, mesh); }
EXPORT km_status objectAdd(km_scene *scene, slot object, slot parent, const char *name, const char *alias, uint32_t batch_id) { return glue_object_add(scene, object, parent, name, alias, batch_id, &io.matrix); }
EXPORT void objectRemove(km_scene *scene, slot object) { glue_object_remove(scene, object); }
EXPORT km_status objectSetContent(km_scene *scene, slot object, slot mesh, const km_matrix *instances, uint32_t instance_count, const km_value *extras, uint32_t flags, uint32_t tags) { return glue_object_set_content(scene, object, mesh, instances, instance_count, extras, flags, tags); }
EXPORT void objectSetFilter(slot object, uint32_t layers, uint32_t passes) { glue_object_set_filter(object, layers, passes); }
EXPORT void objectSetHidden(km_scene *scene, slot object, bool hidden) { glue_object_set_hidden(scene, object, hidden); }
EXPORT km_status objectSetParent(km_scene *scene, slot object, slot parent) { return glue_object_set_parent(scene, object, parent); }
EXPORT km_status objectSetTransform(km_scene *scene, slot object, int instance) { return glue_object_set_transform(scene, object, instance, &io.matrix); }
EXPORT void objectTransform(const km_scene *scene, slot object, uint32_t instance) { glue_object_transform(scene, object, instance, &io.matrix); }
EXPORT void objectWorldTransform(const km_scene *scene, slot object) { glue_object_world_transform(scene, object, &io.matrix); }
EXPORT km_status objectAddBodies(km_scene *scene, km_world *world, slot object, bool scenery, bool strict) { return glue_object_add_bodies(scene, world, object, scenery, strict); }
EXPORT km_status objectAddBody(km_scene *scene, km_world *world, slot object, const km_value *physics) { return glue_object_add_body(scene, world, object, physics); }
EXPORT slot objectAsset(const km_scene *scene, slot object) { return glue_object_asset(scene, object); }
EXPORT bool objectWasSkipped(const km_scene *scene, slot object) { return glue_object_was_skipped(scene, object); }
EXPORT void objectRemoveBody(km_scene *scene, slot object) { glue_object_remove_body(scene, object); }
EXPORT bool objectAdoptBody(const km_scene *scene, km_world *world, slot object, uint32_t instance, slot body) { return glue_object_adopt_body(scene, world, object, instance, body); }
EXPORT km_status sceneJointAdd(km_scene *scene, km_world *world, slot holder, const char *name, slot a, slot b) { return glue_scene_joint_add(scene, world, holder, name, a, b, &io.joint_def); }
EXPORT double sceneJointGet(const km_scene *scene, slot holder) { return glue_scene_joint_get(scene, holder); }
EXPORT int objectJoints(const km_scene *scene, const km_world *world, slot object, bool incoming) { return glue_object_joints(scene, world, object, incoming); }
EXPORT bool nameConvention(const char *name, bool has_mesh) { return glue_name_convention(name, has_mesh, &io.convention); }
EXPORT const char *conventionOwner(const char *name, const char *parent, uint32_t attempt) { return glue_convention_owner(name, parent, attempt); }
EXPORT km_problems *sceneCheck(km_scene *scene) { return glue_scene_check(scene, &io.scalar); }
EXPORT bool problemRead(const km_problems *problems, const km_scene *scene, const km_world *world, uint32_t index) { return glue_problem_read(problems, scene, world, index, &io.problem); }
EXPORT void problemsDestroy(km_problems *problems) { glue_problems_destroy(problems); }
EXPORT km_status meshSetSkinWeights(km_scene *scene, slot mesh, const uint16_t *bones, const float *weights, uint32_t vertex_count) { return glue_mesh_set_skin_weights(scene, mesh, bones, weights, vertex_count); }
EXPORT km_status meshAddMorphTarget(km_scene *scene, slot mesh, const km_vec3 *offsets, uint32_t vertex_count) { return glue_mesh_add_morph_target(scene, mesh, offsets, vertex_count); }
EXPORT km_status objectSetSkin(km_scene *scene, slot object, double *bones, const km_matrix *inverse_binds, uint32_t count) { return glue_object_set_skin(scene, object, bones, inverse_binds, count); }
EXPORT km_status objectSetBoneMatrices(km_scene *scene, slot object, const km_matrix *matrices, uint32_t count) { return glue_object_set_bone_matrices(scene, object, matrices, count); }
EXPORT km_status objectSetMorphWeights(km_scene *scene, slot object, const float *weights, uint32_t count) { return glue_object_set_morph_weights(scene, object, weights, count); }
EXPORT void objectSetParts(km_scene *scene, slot object, uint32_t parts) { glue_object_set_parts(scene, object, parts, &io.trs); }
EXPORT bool ragdollRead(const km_scene *scene, slot ragdoll) { return glue_ragdoll_read(scene, ragdoll, &io.ragdoll_state); }
EXPORT slot ragdollBone(const km_scene *scene, slot ragdoll, uint32_t index) { return glue_ragdoll_bone(scene, ragdoll, index); }
EXPORT double ragdollJoint(const km_scene *scene, slot ragdoll, slot bone) { return glue_ragdoll_joint(scene, ragdoll, bone); }
EXPORT km_status ragdollSetMode(km_scene *scene, slot ragdoll, km_ragdoll_mode mode) { return glue_ragdoll_set_mode(scene, ragdoll, mode, &io.scalar); }
EXPORT km_status ragdollSetStrength(km_scene *scene, slot ragdoll, slot bone) { return glue_ragdoll_set_strength(scene, ragdoll, bone, &io.scalar); }
EXPORT void ragdollStrength(const km_scene *scene, slot ragdoll, slot bone) { glue_ragdoll_strength(scene, ragdoll, bone, &io.scalar); }
EXPORT void queryBegin(const km_scene *scene, const km_world *world, double *slots, uint32_t count, uint32_t groups, uint32_t skipped_tags, uint32_t layers, uint32_t flags) { glue_query_begin(scene, world, slots, count, groups, skipped_tags, layers, flags, &io.matrix); }
EXPORT int queryCast(cast_mode mode) { return glue_query_cast(mode, &io.ray); }
EXPORT int queryCastMany(ray_record *rays, uint32_t count) { return glue_query_cast_many(rays, count); }
EXPORT int querySweep(const km_shape *shape) { return glue_query_sweep(shape, &io.sweep); }
EXPORT int queryOverlaps(const km_shape *shape) { return glue_query_overlaps(shape, &io.pose); }
EXPORT int queryClosestPoint(void) { return glue_query_closest_point(&io.point_query); }
EXPORT km_status rayFromCamera(double x, double y) { return glue_ray_from_camera(x, y, &io.camera, &io.ray); }
EXPORT km_player *playerCreate(km_scene *scene, km_world *world, slot within, slot avatar) { return glue_player_create(scene, world, within, avatar, &io.player_def); }
EXPORT void playerDestroy(km_player *player) { glue_player_destroy(player); }
EXPORT km_status playerMove(km_player *player) { return glue_player_move(player, &io.player_move); }
EXPORT km_status playerJump(km_player *player, float speed) { return glue_player_jump(player, speed); }
EXPORT km_status playerSetPosition(km_player *player) { return glue_player_set_position(player, &io.position); }
EXPORT km_status playerSetMomentum(km_player *player) { return glue_player_set_momentum(player, &io.vec3); }
EXPORT km_status playerSetUp(km_player *player) { return glue_player_set_up(player, &io.vec3); }
EXPORT void playerDropThrough(km_player *player) { glue_player_drop_through(player); }
EXPORT void playerTouch(const km_player *player, const km_scene *scene, const km_world *world, uint32_t index) { glue_player_touch(player, scene, world, index, &io.player_touch); }
EXPORT km_status playerSetCrouching(km_player *player, bool crouching) { return glue_player_set_crouching(player, crouching); }
EXPORT km_status playerSetGravity(km_player *player) { return glue_player_set_gravity(player, &io.scalar); }
EXPORT void playerRead(const km_player *player, const km_scene *scene, const km_world *world) { glue_player_read(player, scene, world, &io.player_state); }
EXPORT void playerAdoptBody(const km_player *player, km_world *world, slot body) { glue_player_adopt_body(player, world, body); }
EXPORT km_snapshot *snapshotCreate(void) { return glue_snapshot_create(); }
EXPORT void snapshotDestroy(km_snapshot *snapshot) { glue_snapshot_destroy(snapshot); }
EXPORT km_status snapshotTransfer(km_snapshot *snapshot, bool restoring, km_world *world, km_scene *scene, km_player *const *players, uint32_t player_count, km_shape *const *shapes, uint32_t shape_count) { return glue_snapshot_transfer(snapshot, restoring, world, scene, players, player_count, shapes, shape_count); }
EXPORT void snapshotBytes(km_snapshot *snapshot) { glue_snapshot_bytes(snapshot, &io.bytes); }
EXPORT km_status snapshotSetBytes(km_snapshot *snapshot, const void *bytes, size_t size) { return glue_snapshot_set_bytes(snapshot, bytes, size); }
EXPORT km_rig *rigRead(const km_value *document) { return glue_rig_read(document); }
EXPORT void rigDestroy(km_rig *rig) { glue_rig_destroy(rig); }
EXPORT bool rigWarning(const km_rig *rig, uint32_t index) { return glue_rig_warning(rig, index, &io.warning); }
EXPORT bool rigGravity(const km_rig *rig) { return glue_rig_gravity(rig, &io.vec3); }
EXPORT void rigNode(const km_rig *rig, uint32_t index) { glue_rig_node(rig, index, &io.rig_node); }
EXPORT void rigPart(const km_rig *rig, uint32_t node, uint32_t index) { glue_rig_part(rig, node, index, &io.rig_part); }
EXPORT void rigJoint(const km_rig *rig, uint32_t node) { glue_rig_joint(rig, node, &io.joint_def); }
EXPORT km_shape *voxelsCreate(int x, int y, int z, const uint8_t *blocks, uint32_t sheet_columns, uint32_t sheet_rows, block_type_record *block_types) { return glue_voxels_create(x, y, z, blocks, sheet_columns, sheet_rows, block_types); }
EXPORT uint32_t voxelsGet(const km_shape *shape, int x, int y, int z) { return glue_voxels_get(shape, x, y, z); }
EXPORT km_status voxelsSet(km_shape *shape, int x, int y, int z, uint32_t type) { return glue_voxels_set(shape, x, y, z, type); }
EXPORT double voxelsVersion(const km_shape *shape, int x, int y, int z, int width) { return glue_voxels_version(shape, x, y, z, width); }
EXPORT int voxelsMesh(const km_shape *shape, int x, int y, int z, int width, uint32_t faces) { return glue_voxels_mesh(shape, x, y, z, width, faces); }
EXPORT km_types *typesCreate(uint32_t sheet_columns, uint32_t sheet_rows, block_type_record *block_types) { return glue_types_create(sheet_columns, sheet_rows, block_types); }
EXPORT void typesDestroy(km_types *types) { glue_types_destroy(types); }
EXPORT km_status typesAdd(km_types *types, const char *name, const property_record *defaults, uint32_t default_count, bool is_mesh) { return glue_types_add(types, name, defaults, default_count, is_mesh, &io.bounds); }
EXPORT km_status typesAddPrefab(km_types *types, const char *name, const km_value *prefab) { return glue_types_add_prefab(types, name, prefab); }
EXPORT bool typesGet(const km_types *types, uint32_t index) { return glue_types_get(types, index, &io.type_def); }
EXPORT void propertyRead(const km_property *properties, uint32_t index, const km_value *extras) { glue_property_read(properties, index, extras, &io.property); }
EXPORT km_level *levelRead(const km_types *types, const km_value *document) { return glue_level_read(types, document); }
EXPORT void levelDestroy(km_level *level) { glue_level_destroy(level); }
EXPORT bool levelWarning(const km_level *level, uint32_t index) { return glue_level_warning(level, index, &io.warning); }
EXPORT km_shape *levelVoxels(const km_level *level) { return glue_level_voxels(level); }
EXPORT bool levelPlacement(const km_level *level, uint32_t index) { return glue_level_placement(level, index, &io.placement); }
EXPORT void levelTerrain(const km_level *level) { glue_level_terrain(level, &io.terrain); }
EXPORT void levelLook(const km_level *level) { glue_level_look(level, &io.look); }

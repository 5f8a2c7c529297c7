// The records that pass between C and JavaScript, and the prototypes that the glue must define.
// Generated from js/binding/kinemesh.idl by `make binding`. Do not edit.
// clang-format off
#ifndef KINEMESH_BINDING_H
#define KINEMESH_BINDING_H

#include <kinemesh/kinemesh.h>

typedef uint32_t slot;

static inline double number_of_address(const void *address) { return (double)(uintptr_t)address; }
static inline void *address_of_number(double number) { return (void *)(uintptr_t)number; } // NOLINT(performance-no-int-to-ptr)

// The kinds of handle that JavaScript can list and assign slots to.
typedef enum handle_kind { HANDLE_KIND_BODY = 0, HANDLE_KIND_COLLIDER = 1, HANDLE_KIND_JOINT = 2, HANDLE_KIND_VEHICLE = 3 } handle_kind;

// What passes through an object's own mesh, though not through those under it.
typedef enum passer { PASSER_RAYS = 1, PASSER_PLAYERS = 2 } passer;

typedef enum trs_part { TRS_PART_TRANSLATION = 1, TRS_PART_ROTATION = 2, TRS_PART_SCALE = 4 } trs_part;

typedef enum cast_mode { CAST_MODE_CLOSEST = 0, CAST_MODE_ANY = 1, CAST_MODE_ALL = 2 } cast_mode;

typedef enum query_flag { QUERY_FLAG_ONLY_COLLIDERS = 1, QUERY_FLAG_HIDDEN = 2, QUERY_FLAG_SENSORS = 4, QUERY_FLAG_FRUSTUM = 8, QUERY_FLAG_LAYERS = 16 } query_flag;

typedef struct debug_line {
    float ends[6];
    uint32_t kind;
} debug_line;

typedef struct warning_record {
    double message;
    double code;
} warning_record;

typedef struct vec3_record {
    double x;
    double y;
    double z;
} vec3_record;

typedef struct position_record {
    double x;
    double y;
    double z;
} position_record;

typedef struct quat_record {
    double x;
    double y;
    double z;
    double w;
} quat_record;

typedef struct pose_record {
    position_record position;
    quat_record rotation;
} pose_record;

typedef struct matrix_record {
    double elements[16];
} matrix_record;

typedef struct bounds_record {
    position_record min;
    position_record max;
} bounds_record;

typedef struct color_record {
    double r;
    double g;
    double b;
    double a;
} color_record;

// One number. A fraction that is passed or returned directly may be boxed on the JavaScript heap.
typedef struct scalar_record {
    double value;
} scalar_record;

// Triangles with packed float positions and 32-bit indices.
typedef struct geometry_record {
    double positions;
    double vertex_count;
    double indices;
    double index_count;
} geometry_record;

typedef struct triangle_record {
    vec3_record corners[3];
    double source;
    double active_edges;
} triangle_record;

// A vertex of one hull of a convex decomposition.
typedef struct hull_vertex_record {
    double part;
    vec3_record position;
} hull_vertex_record;

typedef struct world_def_record {
    vec3_record gravity;
    double time_step;
    double max_steps;
    double hit_speed;
    double sleep;
} world_def_record;

typedef struct world_addresses_record {
    double world;
    double scene;
} world_addresses_record;

// A body's drawn pose and, if the body has an object, that object's transform from its parent.
typedef struct body_pose_record {
    double body;
    pose_record pose;
    matrix_record transform;
} body_pose_record;

typedef struct sleep_threshold_record {
    double speed;
    double time;
} sleep_threshold_record;

// A collider that has been destroyed has slot 0, and is known only by its id.
typedef struct event_record {
    double colliders[2];
    double collider_ids[2];
    double joint;
    position_record point;
    vec3_record normal;
    double speed;
    double impulse;
} event_record;

typedef struct body_def_record {
    double type;
    pose_record pose;
    vec3_record velocity;
    vec3_record angular_velocity;
    double mass;
    double linear_damping;
    double angular_damping;
    double gravity_scale;
    double locks;
    double bullet;
    double sleep_speed;
    double sleep_time;
    double disabled;
} body_def_record;

typedef struct mass_properties_record {
    vec3_record center;
    vec3_record moments;
} mass_properties_record;

// A force, torque or impulse, and the point where it acts.
typedef struct load_record {
    vec3_record vector;
    position_record point;
} load_record;

typedef struct body_object_record {
    double object;
    double instance;
} body_object_record;

typedef struct gravity_field_record {
    double kind;
    double strength;
    double unit_distance;
    vec3_record offset;
    quat_record rotation;
    vec3_record direction;
    vec3_record size;
    double radius;
    double rounding;
    vec3_record points[8];
    double point_count;
    double priority;
    double replace;
    double stop;
} gravity_field_record;

typedef struct collider_def_record {
    vec3_record offset;
    quat_record rotation;
    double density;
    double friction;
    double restitution;
    double rolling_resistance;
    double static_friction;
    double friction_combine;
    double restitution_combine;
    double collision_groups;
    double collides_with;
    double sensor;
    vec3_record surface_velocity;
    vec3_record one_way;
    double fluid;
    vec3_record flow;
    double has_inside;
    double hooked;
    gravity_field_record gravity;
} collider_def_record;

typedef struct material_record {
    double friction;
    double restitution;
    double rolling_resistance;
    double static_friction;
    double friction_combine;
    double restitution_combine;
} material_record;

typedef struct body_contact_record {
    double own_collider;
    double collider;
    position_record point;
    vec3_record normal;
    double impulse;
    double material;
} body_contact_record;

typedef struct contact_terms_record {
    double colliders[2];
    position_record point;
    vec3_record normal;
    double friction;
    double restitution;
    vec3_record surface_velocity;
} contact_terms_record;

typedef struct explosion_record {
    position_record position;
    double radius;
    double impulse;
    double groups;
} explosion_record;

// Users store JointDef as `userData.physicsJoint.values`, so its layout, with those of the records inside it, is a file format. New fields go at the end of JointDef.
typedef struct spring_def_record {
    double stiffness;
    double damping;
    double per_mass;
} spring_def_record;

typedef struct motor_record {
    double max_force;
    double max_acceleration;
    double speed;
    double position;
    spring_def_record spring;
} motor_record;

typedef struct joint_axis_record {
    double min;
    double max;
    spring_def_record spring;
    motor_record motor;
} joint_axis_record;

typedef struct joint_def_record {
    pose_record frames[2];
    double local_frames;
    vec3_record axis;
    double distance_axes;
    double swing_axes;
    double break_force;
    double break_torque;
    double collide;
    joint_axis_record axes[8];
} joint_def_record;

typedef struct joint_bodies_record {
    double a;
    double b;
} joint_bodies_record;

typedef struct joint_state_record {
    double positions[8];
    vec3_record force;
    vec3_record torque;
    double broken;
} joint_state_record;

typedef struct vehicle_def_record {
    double wheel_count;
    double collision_groups;
    double collides_with;
} vehicle_def_record;

typedef struct wheel_def_record {
    vec3_record position;
    vec3_record up;
    vec3_record forward;
    spring_def_record suspension;
    double radius;
    double travel;
    double grip;
    double steering;
    double drive;
    double brake;
    double width;
} wheel_def_record;

typedef struct wheel_state_record {
    vec3_record position;
    quat_record rotation;
    double extension;
    double spin;
    double ground;
    position_record point;
    vec3_record normal;
    double load;
    double sliding;
    double material;
} wheel_state_record;

// `wrapper` is 0 for a joint that JavaScript has not seen yet.
typedef struct scene_joint_record {
    double joint;
    double wrapper;
} scene_joint_record;

typedef struct convention_record {
    double extras;
    double has_owner;
} convention_record;

typedef struct problem_record {
    double kind;
    double body;
    double object;
    double instance;
    double message;
} problem_record;

typedef struct trs_record {
    position_record translation;
    quat_record rotation;
    position_record scale;
} trs_record;

typedef struct ragdoll_state_record {
    double mode;
    double blend;
} ragdoll_state_record;

typedef struct ray_record {
    position_record origin;
    vec3_record direction;
    double max_distance;
} ray_record;

typedef struct sweep_record {
    ray_record ray;
    quat_record rotation;
} sweep_record;

typedef struct point_query_record {
    position_record point;
    double max_distance;
} point_query_record;

typedef struct camera_record {
    matrix_record transform;
    matrix_record projection;
} camera_record;

// `target` is a scene's object or a world's collider, and 0 for a miss. `triangle` is -1 if there is none.
typedef struct hit_record {
    double target;
    double instance;
    double triangle;
    double distance;
    double u;
    double v;
    position_record point;
    vec3_record normal;
    double bone_index;
    double material;
} hit_record;

typedef struct player_def_record {
    position_record position;
    double radius;
    double height;
    double crouch_height;
    double step_height;
    double max_slope;
    double gravity;
    double mass;
    double pushes;
    double push_force;
    vec3_record up;
    double physical;
    double collision_groups;
    double collides_with;
} player_def_record;

typedef struct player_state_record {
    position_record position;
    vec3_record velocity;
    vec3_record momentum;
    double height;
    double gravity;
    double body;
    double crouching;
    double grounded;
    double hit_wall;
    double hit_ceiling;
    double squeezed;
    double ground_object;
    double ground_body;
    vec3_record ground_normal;
    vec3_record ground_velocity;
    double ground_turn;
    double fluid;
    double fluid_depth;
    vec3_record fluid_velocity;
    double ground_material;
    double touch_count;
    vec3_record up;
} player_state_record;

typedef struct player_touch_record {
    double object;
    double instance;
    double body;
    double collider;
    position_record point;
    vec3_record normal;
} player_touch_record;

typedef struct player_move_record {
    vec3_record velocity;
    double seconds;
} player_move_record;

typedef struct bytes_record {
    double address;
    double size;
} bytes_record;

// `connectedNode` is -1 if the node has no joint.
typedef struct rig_node_record {
    double physics;
    double part_count;
    double connected_node;
} rig_node_record;

// `mesh` is -1 if the part uses none of the document's, and `model` is empty if it has no triangles of its own.
typedef struct rig_part_record {
    double physics;
    matrix_record transform;
    double mesh;
    geometry_record model;
} rig_part_record;

// Without `hasColor`, only the alpha of `color` is used.
typedef struct block_type_record {
    double tiles[6];
    double has_color;
    color_record color;
    double see_through;
    double solid;
} block_type_record;

// `isOwn` says that `value` was written in the level, and is not the type's default.
typedef struct property_record {
    double name;
    double kind;
    double numbers[4];
    double string;
    double value;
    double is_own;
} property_record;

typedef struct type_def_record {
    double name;
    double kind;
    double defaults;
    double default_count;
} type_def_record;

// `parent` is an earlier placement, or -1.
typedef struct placement_record {
    double type;
    double kind;
    double number;
    double parent;
    pose_record pose;
    vec3_record scale;
    double properties;
    double property_count;
    double declared_count;
    double extras;
    double solidity;
    bounds_record box;
} placement_record;

// `colors` holds a VertexColor for each vertex.
typedef struct terrain_record {
    geometry_record mesh;
    double colors;
} terrain_record;

// `given` holds LookField bits.
typedef struct look_record {
    double given;
    color_record sky[3];
    color_record ambient_above;
    color_record ambient_below;
    vec3_record sun_direction;
    color_record sun_color;
    double fog_start;
    double fog_end;
    color_record fog_color;
    double shadows;
    double lens_flare;
    double sky_box[6];
    double environment[6];
} look_record;

// The buffer that holds a call's `in` record, and then its `out` record.
typedef union io_buffer {
    triangle_record triangle;
    scalar_record scalar;
    world_def_record world_def;
    world_addresses_record world_addresses;
    vec3_record vec3;
    sleep_threshold_record sleep_threshold;
    event_record event;
    collider_def_record collider_def;
    body_def_record body_def;
    body_pose_record body_pose;
    mass_properties_record mass_properties;
    pose_record pose;
    load_record load;
    body_object_record body_object;
    contact_terms_record contact_terms;
    explosion_record explosion;
    joint_def_record joint_def;
    joint_bodies_record joint_bodies;
    joint_state_record joint_state;
    position_record position;
    wheel_def_record wheel_def;
    vehicle_def_record vehicle_def;
    wheel_state_record wheel_state;
    warning_record warning;
    matrix_record matrix;
    convention_record convention;
    problem_record problem;
    trs_record trs;
    ragdoll_state_record ragdoll_state;
    ray_record ray;
    sweep_record sweep;
    point_query_record point_query;
    camera_record camera;
    player_def_record player_def;
    player_move_record player_move;
    player_touch_record player_touch;
    player_state_record player_state;
    bytes_record bytes;
    rig_node_record rig_node;
    rig_part_record rig_part;
    bounds_record bounds;
    type_def_record type_def;
    property_record property;
    placement_record placement;
    terrain_record terrain;
    look_record look;
} io_buffer;

extern io_buffer io;

void pack_vec3(vec3_record *to, const km_vec3 *from);
void unpack_vec3(km_vec3 *to, const vec3_record *from);
void pack_position(position_record *to, const km_position *from);
void unpack_position(km_position *to, const position_record *from);
void pack_quat(quat_record *to, const km_quat *from);
void unpack_quat(km_quat *to, const quat_record *from);
void pack_pose(pose_record *to, const km_pose *from);
void unpack_pose(km_pose *to, const pose_record *from);
void pack_matrix(matrix_record *to, const km_matrix *from);
void unpack_matrix(km_matrix *to, const matrix_record *from);
void pack_bounds(bounds_record *to, const km_bounds *from);
void unpack_bounds(km_bounds *to, const bounds_record *from);
void pack_color(color_record *to, const km_color *from);
void unpack_color(km_color *to, const color_record *from);
void pack_geometry(geometry_record *to, const km_geometry *from);
void pack_triangle(triangle_record *to, const km_triangle *from);
void unpack_world_def(km_world_def *to, const world_def_record *from);
void pack_sleep_threshold(sleep_threshold_record *to, const km_sleep_threshold *from);
void unpack_sleep_threshold(km_sleep_threshold *to, const sleep_threshold_record *from);
void pack_event(event_record *to, const km_event *from);
void pack_body_def(body_def_record *to, const km_body_def *from);
void unpack_body_def(km_body_def *to, const body_def_record *from);
void pack_mass_properties(mass_properties_record *to, const km_mass *from);
void pack_gravity_field(gravity_field_record *to, const km_gravity_field *from);
void unpack_gravity_field(km_gravity_field *to, const gravity_field_record *from);
void pack_collider_def(collider_def_record *to, const km_collider_def *from);
void unpack_collider_def(km_collider_def *to, const collider_def_record *from);
void unpack_material(km_material *to, const material_record *from);
void pack_body_contact(body_contact_record *to, const km_body_contact *from);
void pack_contact_terms(contact_terms_record *to, const km_contact_terms *from);
void unpack_contact_terms(km_contact_terms *to, const contact_terms_record *from);
void unpack_explosion(km_explosion *to, const explosion_record *from);
void pack_spring_def(spring_def_record *to, const km_spring *from);
void unpack_spring_def(km_spring *to, const spring_def_record *from);
void pack_motor(motor_record *to, const km_motor *from);
void unpack_motor(km_motor *to, const motor_record *from);
void pack_joint_axis(joint_axis_record *to, const km_joint_axis *from);
void unpack_joint_axis(km_joint_axis *to, const joint_axis_record *from);
void pack_joint_def(joint_def_record *to, const km_joint_def *from);
void unpack_joint_def(km_joint_def *to, const joint_def_record *from);
void pack_joint_state(joint_state_record *to, const km_joint_state *from);
void pack_vehicle_def(vehicle_def_record *to, const km_vehicle_def *from);
void unpack_vehicle_def(km_vehicle_def *to, const vehicle_def_record *from);
void pack_wheel_def(wheel_def_record *to, const km_wheel_def *from);
void unpack_wheel_def(km_wheel_def *to, const wheel_def_record *from);
void pack_wheel_state(wheel_state_record *to, const km_wheel_state *from);
void unpack_trs(km_trs *to, const trs_record *from);
void pack_ragdoll_state(ragdoll_state_record *to, const km_ragdoll_state *from);
void pack_ray(ray_record *to, const km_ray *from);
void unpack_ray(km_ray *to, const ray_record *from);
void pack_hit(hit_record *to, const km_hit *from);
void unpack_player_def(km_player_def *to, const player_def_record *from);
void pack_player_state(player_state_record *to, const km_player_state *from);
void pack_player_touch(player_touch_record *to, const km_player_touch *from);
void pack_rig_node(rig_node_record *to, const km_rig_node *from);
void pack_rig_part(rig_part_record *to, const km_rig_part *from);
void unpack_block_type(km_block_type *to, const block_type_record *from);
void pack_property(property_record *to, const km_property *from);
void unpack_property(km_property *to, const property_record *from);
void pack_type_def(type_def_record *to, const km_type_def *from);
void pack_placement(placement_record *to, const km_placement *from);
void pack_terrain(terrain_record *to, const km_terrain *from);
void pack_look(look_record *to, const km_look *from);

void *glue_io_address(void);
void *glue_scratch_address(void);
// The status of the last call that failed.
km_status glue_error_status(void);
const char *glue_error_message(void);
void *glue_allocate(size_t size);
void glue_release(void *memory);
// Grows the table of handles to `count` slots.
bool glue_reserve_slots(uint32_t count);
double glue_slot_id(slot handle);
// Stores a handle that native code made in a slot, and makes the slot its user pointer.
void glue_slot_assign(km_world *world, handle_kind kind, slot target, double handle);
// The body or joint after `previous`, which is 0 for the first; or the vehicle of the body `previous`. 0 if none.
double glue_next_id(const km_world *world, handle_kind kind, double previous);
km_shape *glue_shape_sphere(float radius);
km_shape *glue_shape_capsule(float radius, float length);
km_shape *glue_shape_box(float half_x, float half_y, float half_z);
km_shape *glue_shape_cylinder(float radius, float height);
km_shape *glue_shape_cone(float radius, float height);
km_shape *glue_shape_plane(void);
km_shape *glue_shape_hull(const float *positions, uint32_t vertex_count);
km_shape *glue_shape_mesh(const float *positions, uint32_t vertex_count, const uint32_t *indices, uint32_t index_count, float margin);
km_shape *glue_shape_heightfield(const float *heights, uint32_t rows, uint32_t columns, float cell_x, float cell_z, float thickness);
void glue_shape_release(km_shape *shape);
km_shape_kind glue_shape_kind(const km_shape *shape);
uint32_t glue_shape_triangle_count(const km_shape *shape);
void glue_shape_triangle(const km_shape *shape, uint32_t index, triangle_record *triangle);
km_status glue_shape_height(const km_shape *shape, float x, float z, scalar_record *height);
int glue_shape_decompose(const float *positions, uint32_t vertex_count, const uint32_t *indices, uint32_t index_count, float tolerance, uint32_t max_parts);
// Makes a world, and the scene that always goes with it.
km_status glue_world_create(const world_def_record *def, world_addresses_record *made);
void glue_world_destroy(km_world *world, km_scene *scene);
km_status glue_world_set_gravity(km_world *world, const vec3_record *gravity);
km_status glue_world_set_sleep_threshold(km_world *world, const sleep_threshold_record *threshold);
void glue_world_sleep_threshold(const km_world *world, sleep_threshold_record *threshold);
void glue_world_gravity(const km_world *world, vec3_record *gravity);
double glue_world_step_count(const km_world *world);
uint64_t glue_world_hash(const km_world *world);
void glue_world_limit_frame(const km_world *world, scalar_record *seconds);
// The poses of the bodies that have moved.
int glue_world_poses(const km_world *world, const km_scene *scene);
// Counts the player's events, or the world's if `player` is NULL.
uint32_t glue_event_count(const km_world *world, const km_player *player);
km_event_kind glue_event_read(const km_world *world, const km_player *player, uint32_t index, event_record *event);
// `kinds` holds LineKind bits.
int glue_world_lines(const km_world *world, uint32_t kinds);
// Reserves the colliders of the next bodyCreate, which stageCollider then fills in.
bool glue_stage_colliders(uint32_t count);
void glue_stage_collider(uint32_t index, km_shape *shape, slot collider, const collider_def_record *def);
km_status glue_body_create(km_world *world, slot body, uint32_t collider_count, const body_def_record *def);
void glue_body_destroy(km_world *world, slot body);
// The mass that comes back is the body's actual mass.
void glue_body_read(const km_world *world, slot body, body_def_record *def);
// Applies only the field of `def` whose offset is `field`.
km_status glue_body_write(km_world *world, km_scene *scene, slot body, uint32_t field, const body_def_record *def);
void glue_body_pose(const km_world *world, const km_scene *scene, slot body, body_pose_record *pose);
void glue_body_mass(const km_world *world, slot body, mass_properties_record *mass);
bool glue_body_is_sleeping(const km_world *world, slot body);
void glue_body_wake(km_world *world, slot body);
km_status glue_body_move_to(km_world *world, slot body, const pose_record *target);
km_status glue_body_pair_collides(km_world *world, slot a, slot b, bool collides);
km_status glue_body_apply_load(km_world *world, slot body, bool is_impulse, bool is_angular, bool has_point, const load_record *load);
// The object's slot is 0 if the scene did not make the body.
void glue_body_object(const km_scene *scene, slot body, body_object_record *owner);
bool glue_body_is_rescaled(const km_scene *scene, slot body);
km_status glue_body_refit(km_scene *scene, slot body);
km_status glue_collider_create(km_world *world, slot body, km_shape *shape, slot collider, const collider_def_record *def);
void glue_collider_destroy(km_world *world, slot collider);
// Returns the collider's shape, without a new reference.
km_shape *glue_collider_read(const km_world *world, slot collider, collider_def_record *def);
km_status glue_collider_write(km_world *world, slot collider, const collider_def_record *def);
km_status glue_collider_set_shape(km_world *world, slot collider, km_shape *shape);
// `materials` is overwritten.
km_shape *glue_shape_with_materials(km_shape *original, material_record *materials, uint32_t material_count, const uint8_t *indices, uint32_t index_count);
// The body's collider after `previous`, which is 0 for the first. 0 if none.
double glue_collider_next(const km_world *world, slot body, double previous);
// Why the scene chose the collider's shape, or "".
const char *glue_collider_explain(const km_scene *scene, slot collider);
int glue_body_contacts(const km_world *world, slot body);
// With `hooked`, a step calls the module's one import for each contact. The next two are for use within that.
void glue_world_set_hooked(km_world *world, bool hooked);
void glue_terms_read(const km_world *world, contact_terms_record *terms);
void glue_terms_write(const contact_terms_record *terms);
km_status glue_world_explode(km_world *world, const explosion_record *explosion);
void glue_joint_defaults(km_joint_kind type, joint_def_record *def);
// A body's slot is 0 for the world.
km_status glue_joint_create(km_world *world, slot joint, slot a, slot b, const joint_def_record *def);
void glue_joint_destroy(km_world *world, slot joint);
// The frames that come back are local.
void glue_joint_read(const km_world *world, double joint, joint_def_record *def);
km_status glue_joint_write(km_world *world, slot joint, const joint_def_record *def);
void glue_joint_bodies(const km_world *world, double joint, joint_bodies_record *bodies);
void glue_joint_state(const km_world *world, slot joint, joint_state_record *state);
km_status glue_joint_set_target(km_world *world, slot joint, const position_record *target);
// Applies only the motor of one axis of `def`.
km_status glue_joint_set_motor(km_world *world, slot joint, km_axis axis, const joint_def_record *def);
// Reserves the wheels of the next vehicleCreate, which stageWheel then fills in.
bool glue_stage_wheels(uint32_t count);
void glue_stage_wheel(uint32_t index, const wheel_def_record *def);
km_status glue_vehicle_create(km_world *world, slot vehicle, slot body, const vehicle_def_record *def);
void glue_vehicle_destroy(km_world *world, slot vehicle);
void glue_vehicle_read(const km_world *world, double vehicle, vehicle_def_record *def);
void glue_wheel_read(const km_world *world, slot vehicle, uint32_t wheel, wheel_def_record *def);
km_status glue_wheel_write(km_world *world, slot vehicle, uint32_t wheel, const wheel_def_record *def);
void glue_wheel_state(const km_world *world, slot vehicle, uint32_t wheel, wheel_state_record *state);
km_scene *glue_scene_create(void);
km_status glue_scene_step(km_scene *scene);
km_status glue_scene_update(km_scene *scene, const scalar_record *seconds);
// Returns the number of steps that are due, or -1.
int glue_scene_begin_update(km_scene *scene, const scalar_record *seconds);
km_status glue_scene_end_update(km_scene *scene);
// False after the last warning, and then they are all cleared.
bool glue_scene_warning(km_scene *scene, uint32_t index, warning_record *warning);
km_status glue_scene_prepare(const km_scene *scene, slot object);
// Returns 1 once all is built, 0 before then, or -1.
int glue_scene_prepare_slice(km_scene *scene, slot object, uint32_t triangles);
void glue_scene_age_trees(km_scene *scene);
size_t glue_scene_cache_size(const km_scene *scene);
size_t glue_scene_cache_limit(const km_scene *scene);
void glue_scene_set_cache_limit(km_scene *scene, size_t bytes);
// `voxels`, unless it is NULL, is used in place of the triangles.
km_status glue_mesh_add(km_scene *scene, slot mesh, const float *positions, uint32_t vertex_count, const uint32_t *indices, uint32_t index_count, km_shape *voxels, bool convex);
void glue_mesh_share_tree(km_scene *scene, slot mesh, km_scene *other, slot other_mesh);
void glue_mesh_remove(km_scene *scene, slot mesh);
// `batchId` is added to the instance that hits and bodies report.
km_status glue_object_add(km_scene *scene, slot object, slot parent, const char *name, const char *alias, uint32_t batch_id, const matrix_record *transform);
void glue_object_remove(km_scene *scene, slot object);
km_status glue_object_set_content(km_scene *scene, slot object, slot mesh, const km_matrix *instances, uint32_t instance_count, const km_value *extras, uint32_t flags, uint32_t tags);
// `passes` holds Passer bits.
void glue_object_set_filter(slot object, uint32_t layers, uint32_t passes);
void glue_object_set_hidden(km_scene *scene, slot object, bool hidden);
km_status glue_object_set_parent(km_scene *scene, slot object, slot parent);
// `instance` is -1 for the object itself.
km_status glue_object_set_transform(km_scene *scene, slot object, int instance, const matrix_record *transform);
// The transform of an instance or, if the object has no instances, of the object.
void glue_object_transform(const km_scene *scene, slot object, uint32_t instance, matrix_record *transform);
void glue_object_world_transform(const km_scene *scene, slot object, matrix_record *transform);
// Makes the bodies at and under an object.
km_status glue_object_add_bodies(km_scene *scene, km_world *world, slot object, bool scenery, bool strict);
km_status glue_object_add_body(km_scene *scene, km_world *world, slot object, const km_value *physics);
// 0 unless the object is an instance of an asset.
slot glue_object_asset(const km_scene *scene, slot object);
bool glue_object_was_skipped(const km_scene *scene, slot object);
void glue_object_remove_body(km_scene *scene, slot object);
// Stores the body of an object or instance in the slot `body`. False if there is no such body.
bool glue_object_adopt_body(const km_scene *scene, km_world *world, slot object, uint32_t instance, slot body);
// Has the scene make a joint between the bodies that objects `a` and `b` are part of, or warn of why it cannot. The slot `holder` gets a new object, called `name`, that holds the scene's binding of the joint.
km_status glue_scene_joint_add(km_scene *scene, km_world *world, slot holder, const char *name, slot a, slot b, const joint_def_record *def);
// The joint that a holder has, or 0 if it was not made or has been destroyed.
double glue_scene_joint_get(const km_scene *scene, slot holder);
int glue_object_joints(const km_scene *scene, const km_world *world, slot object, bool incoming);
// False if the name follows none.
bool glue_name_convention(const char *name, bool has_mesh, convention_record *convention);
// Null after the last attempt. The text lasts until the next call.
const char *glue_convention_owner(const char *name, const char *parent, uint32_t attempt);
km_problems *glue_scene_check(km_scene *scene, const scalar_record *seconds);
// False after the last.
bool glue_problem_read(const km_problems *problems, const km_scene *scene, const km_world *world, uint32_t index, problem_record *problem);
void glue_problems_destroy(km_problems *problems);
// Each vertex has four bones and weights.
km_status glue_mesh_set_skin_weights(km_scene *scene, slot mesh, const uint16_t *bones, const float *weights, uint32_t vertex_count);
km_status glue_mesh_add_morph_target(km_scene *scene, slot mesh, const km_vec3 *offsets, uint32_t vertex_count);
// `bones` lists slots, and is overwritten; it is NULL for a skin that is posed by matrices. A count of 0 removes the skin.
km_status glue_object_set_skin(km_scene *scene, slot object, double *bones, const km_matrix *inverse_binds, uint32_t count);
km_status glue_object_set_bone_matrices(km_scene *scene, slot object, const km_matrix *matrices, uint32_t count);
km_status glue_object_set_morph_weights(km_scene *scene, slot object, const float *weights, uint32_t count);
// Sets the parts of an object's playing pose that have a TrsPart bit in `parts`.
void glue_object_set_parts(km_scene *scene, slot object, uint32_t parts, const trs_record *trs);
// False if the object has no ragdoll.
bool glue_ragdoll_read(const km_scene *scene, slot ragdoll, ragdoll_state_record *state);
// 0 after the last.
slot glue_ragdoll_bone(const km_scene *scene, slot ragdoll, uint32_t index);
double glue_ragdoll_joint(const km_scene *scene, slot ragdoll, slot bone);
km_status glue_ragdoll_set_mode(km_scene *scene, slot ragdoll, km_ragdoll_mode mode, const scalar_record *seconds);
km_status glue_ragdoll_set_strength(km_scene *scene, slot ragdoll, slot bone, const scalar_record *strength);
void glue_ragdoll_strength(const km_scene *scene, slot ragdoll, slot bone, scalar_record *strength);
// `slots` lists a scene's objects to search or a world's bodies to skip, and is overwritten. `flags` holds QueryFlag bits.
void glue_query_begin(const km_scene *scene, const km_world *world, double *slots, uint32_t count, uint32_t groups, uint32_t skipped_tags, uint32_t layers, uint32_t flags, const matrix_record *frustum);
int glue_query_cast(cast_mode mode, const ray_record *ray);
// Finds the closest hit of each ray. `rays` is overwritten.
int glue_query_cast_many(ray_record *rays, uint32_t count);
int glue_query_sweep(const km_shape *shape, const sweep_record *sweep);
int glue_query_overlaps(const km_shape *shape, const pose_record *pose);
int glue_query_closest_point(const point_query_record *point);
km_status glue_ray_from_camera(double x, double y, const camera_record *camera, ray_record *ray);
// The player passes through `avatar`, unless that is 0, and all that is under it.
km_player *glue_player_create(km_scene *scene, km_world *world, slot within, slot avatar, const player_def_record *def);
void glue_player_destroy(km_player *player);
km_status glue_player_move(km_player *player, const player_move_record *move);
km_status glue_player_jump(km_player *player, float speed);
km_status glue_player_set_position(km_player *player, const position_record *position);
km_status glue_player_set_momentum(km_player *player, const vec3_record *momentum);
km_status glue_player_set_up(km_player *player, const vec3_record *up);
void glue_player_drop_through(km_player *player);
void glue_player_touch(const km_player *player, const km_scene *scene, const km_world *world, uint32_t index, player_touch_record *touch);
km_status glue_player_set_crouching(km_player *player, bool crouching);
km_status glue_player_set_gravity(km_player *player, const scalar_record *gravity);
void glue_player_read(const km_player *player, const km_scene *scene, const km_world *world, player_state_record *state);
// Stores the player's kinematic capsule in the slot `body`.
void glue_player_adopt_body(const km_player *player, km_world *world, slot body);
km_snapshot *glue_snapshot_create(void);
void glue_snapshot_destroy(km_snapshot *snapshot);
// Saves or restores.
km_status glue_snapshot_transfer(km_snapshot *snapshot, bool restoring, km_world *world, km_scene *scene, km_player *const *players, uint32_t player_count, km_shape *const *shapes, uint32_t shape_count);
void glue_snapshot_bytes(km_snapshot *snapshot, bytes_record *bytes);
km_status glue_snapshot_set_bytes(km_snapshot *snapshot, const void *bytes, size_t size);
km_rig *glue_rig_read(const km_value *document);
void glue_rig_destroy(km_rig *rig);
// False after the last warning.
bool glue_rig_warning(const km_rig *rig, uint32_t index, warning_record *warning);
// False if the document sets no gravity.
bool glue_rig_gravity(const km_rig *rig, vec3_record *gravity);
void glue_rig_node(const km_rig *rig, uint32_t index, rig_node_record *node);
void glue_rig_part(const km_rig *rig, uint32_t node, uint32_t index, rig_part_record *part);
// The node must have a joint.
void glue_rig_joint(const km_rig *rig, uint32_t node, joint_def_record *def);
// `blockTypes` has an entry for every value of a byte.
km_shape *glue_voxels_create(int x, int y, int z, const uint8_t *blocks, uint32_t sheet_columns, uint32_t sheet_rows, block_type_record *block_types);
uint32_t glue_voxels_get(const km_shape *shape, int x, int y, int z);
km_status glue_voxels_set(km_shape *shape, int x, int y, int z, uint32_t type);
// The edit count of the cubic chunk that starts at a cell.
double glue_voxels_version(const km_shape *shape, int x, int y, int z, int width);
// The faces of the cubic chunk that starts at a cell. `faces` holds Faces bits.
int glue_voxels_mesh(const km_shape *shape, int x, int y, int z, int width, uint32_t faces);
km_types *glue_types_create(uint32_t sheet_columns, uint32_t sheet_rows, block_type_record *block_types);
void glue_types_destroy(km_types *types);
km_status glue_types_add(km_types *types, const char *name, const property_record *defaults, uint32_t default_count, bool is_mesh, const bounds_record *box);
km_status glue_types_add_prefab(km_types *types, const char *name, const km_value *prefab);
// False after the last type.
bool glue_types_get(const km_types *types, uint32_t index, type_def_record *def);
// `extras` are the placement's, or NULL for a type's defaults.
void glue_property_read(const km_property *properties, uint32_t index, const km_value *extras, property_record *property);
km_level *glue_level_read(const km_types *types, const km_value *document);
void glue_level_destroy(km_level *level);
// False after the last warning.
bool glue_level_warning(const km_level *level, uint32_t index, warning_record *warning);
// Returns a new reference to the level's block map.
km_shape *glue_level_voxels(const km_level *level);
// False after the last placement.
bool glue_level_placement(const km_level *level, uint32_t index, placement_record *placement);
void glue_level_terrain(const km_level *level, terrain_record *terrain);
void glue_level_look(const km_level *level, look_record *look);

#endif

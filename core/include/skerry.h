/* Skerry for C99. Link with -lskerry_c. See docs/c-api.md.
 *
 * Each call and field means what its namesake in <skerry/skerry.h> means. These rules are added:
 *
 * Errors. A call returns a status, and skerry_last_error() explains a failure. A failed call
 *   changes nothing, unless memory ran out. A pointer may be NULL only where that is said, or for
 *   an array of no items.
 * Sizes. A struct that is marked "may grow" can gain fields at its end in a later release. A
 *   pointer to one, or to an array of them, is always followed by sizeof one struct.
 * Lists. A call that takes `capacity` and `count` sets *count to the list's length. If the list
 *   does not fit, it writes no items and fails with SKERRY_BUFFER_TOO_SMALL. Pass NULL and a
 *   capacity of 0 to ask for the length alone.
 * Ownership. Destroy each object that a call hands you through a pointer to a pointer. The
 *   destroy functions accept NULL. */
#ifndef SKERRY_H_
#define SKERRY_H_

/* NOLINTBEGIN(modernize-*, readability-*) */

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors and versions ---- */

/* Of this header, as 10000 * major + 100 * minor + patch. skerry_version() is the library's. */
#define SKERRY_VERSION 200

typedef int32_t skerry_status;
enum {
  SKERRY_OK = 0,
  SKERRY_INVALID_ARGUMENT = 1,
  SKERRY_STALE_HANDLE = 2,
  SKERRY_LIMIT_EXCEEDED = 3,
  SKERRY_CORRUPT_DATA = 4,
  SKERRY_UNSUPPORTED = 5,
  SKERRY_BUFFER_TOO_SMALL = 100,
  /* Memory or threads ran out. A world or solver that the call was changing is left broken. */
  SKERRY_OUT_OF_RESOURCES = 101,
  /* The world or solver can only be destroyed. */
  SKERRY_BROKEN = 102
};

/* Why this thread's last failed call failed. The text lasts until the next one. */
const char* skerry_last_error(void);
const char* skerry_version(void);
skerry_status skerry_simd_target(const char** name);

/* ---- Plain data, whose layout is fixed ---- */

typedef uint32_t skerry_bool; /* Zero is false, and all else is true. */

typedef struct skerry_optional_float {
  skerry_bool is_set;
  float value;
} skerry_optional_float;

typedef struct skerry_vec3 {
  float x, y, z;
} skerry_vec3;

typedef struct skerry_quat {
  float x, y, z, w;
} skerry_quat;

typedef struct skerry_pose {
  skerry_vec3 position;
  skerry_quat rotation;
} skerry_pose;

typedef struct skerry_optional_vec3 {
  skerry_bool is_set;
  skerry_vec3 value;
} skerry_optional_vec3;

typedef struct skerry_optional_pose {
  skerry_bool is_set;
  skerry_pose value;
} skerry_optional_pose;

typedef struct skerry_inertia {
  float xx, yy, zz, xy, xz, yz;
} skerry_inertia;

typedef struct skerry_optional_inertia {
  skerry_bool is_set;
  skerry_inertia value;
} skerry_optional_inertia;

typedef struct skerry_mass_properties {
  float mass;
  skerry_vec3 center;
  skerry_vec3 moments;
  skerry_quat principal_axes;
} skerry_mass_properties;

/* All zero names no body. */
typedef struct skerry_body_id {
  uint32_t index, generation;
} skerry_body_id;

typedef struct skerry_joint_id {
  uint32_t index, generation;
} skerry_joint_id;

typedef struct skerry_sleep_rule {
  skerry_optional_float linear, angular, time;
} skerry_sleep_rule;

typedef struct skerry_limits {
  float low, high;
} skerry_limits;

typedef struct skerry_optional_limits {
  skerry_bool is_set;
  skerry_limits value;
} skerry_optional_limits;

typedef struct skerry_drive {
  float stiffness, damping, target, speed, force;
  skerry_optional_float max_force;
} skerry_drive;

typedef struct skerry_optional_drive {
  skerry_bool is_set;
  skerry_drive value;
} skerry_optional_drive;

typedef struct skerry_rotation_drive {
  float stiffness, damping;
  skerry_quat target;
  skerry_vec3 spin;
  skerry_optional_float max_torque;
} skerry_rotation_drive;

typedef struct skerry_optional_rotation_drive {
  skerry_bool is_set;
  skerry_rotation_drive value;
} skerry_optional_rotation_drive;

typedef struct skerry_joint_axis {
  skerry_optional_limits limits;
  skerry_optional_drive drive;
  float friction, armature;
} skerry_joint_axis;

/* An axis that is not set is locked. */
typedef struct skerry_optional_joint_axis {
  skerry_bool is_set;
  skerry_joint_axis value;
} skerry_optional_joint_axis;

enum {
  SKERRY_ORDER_XYZ,
  SKERRY_ORDER_XZY,
  SKERRY_ORDER_YXZ,
  SKERRY_ORDER_YZX,
  SKERRY_ORDER_ZXY,
  SKERRY_ORDER_ZYX
};

typedef struct skerry_optional_order {
  skerry_bool is_set;
  int32_t value;
} skerry_optional_order;

typedef struct skerry_triangle {
  uint32_t a, b, c;
} skerry_triangle;

typedef struct skerry_grid_region {
  uint32_t first_x, first_z, count_x, count_z;
} skerry_grid_region;

typedef struct skerry_ray {
  skerry_vec3 origin, translation;
} skerry_ray;

typedef struct skerry_contact_point {
  skerry_vec3 position;
  float separation, impulse;
  uint32_t feature;
} skerry_contact_point;

typedef struct skerry_optional_uint32 {
  skerry_bool is_set;
  uint32_t value;
} skerry_optional_uint32;

typedef struct skerry_filter {
  uint32_t layers, mask;
  int32_t group;
} skerry_filter;

typedef struct skerry_optional_filter {
  skerry_bool is_set;
  skerry_filter value;
} skerry_optional_filter;

typedef struct skerry_material {
  float friction, restitution, rolling_resistance;
  skerry_vec3 surface_velocity;
  uint32_t id;
} skerry_material;

typedef struct skerry_optional_material {
  skerry_bool is_set;
  skerry_material value;
} skerry_optional_material;

enum {
  SKERRY_MIX_GEOMETRIC_MEAN,
  SKERRY_MIX_MEAN,
  SKERRY_MIX_MINIMUM,
  SKERRY_MIX_MAXIMUM,
  SKERRY_MIX_PRODUCT
};

/* One that is not set is the default. */
typedef struct skerry_optional_mixing {
  skerry_bool is_set;
  int32_t value;
} skerry_optional_mixing;

typedef struct skerry_drawn_line {
  skerry_vec3 from, to;
  uint32_t color;
} skerry_drawn_line;

typedef struct skerry_drawn_triangle {
  skerry_vec3 a, b, c;
  uint32_t color;
} skerry_drawn_triangle;

typedef struct skerry_shape skerry_shape;
typedef struct skerry_executor skerry_executor;
typedef struct skerry_snapshot skerry_snapshot;
typedef struct skerry_world skerry_world;
typedef struct skerry_batch skerry_batch;
typedef struct skerry_solver skerry_solver;

/* ---- Definitions, which may grow. Start each with its init call, which sets the defaults. ---- */

enum { SKERRY_REDUCTION_SIMPLE, SKERRY_REDUCTION_SCORED };

typedef struct skerry_settings {
  skerry_bool has_gravity;
  skerry_vec3 gravity;
  int32_t substeps;
  float length_unit;
  skerry_sleep_rule sleep_when;
  int32_t reduction;
  skerry_bool optimize_islands;
  skerry_optional_float restitution_threshold;
  skerry_optional_mixing friction_mixing, restitution_mixing;
  skerry_optional_float hit_threshold;
} skerry_settings;

enum { SKERRY_BODY_STATIC, SKERRY_BODY_KINEMATIC, SKERRY_BODY_DYNAMIC };
enum {
  SKERRY_LOCK_X = 1,
  SKERRY_LOCK_Y = 2,
  SKERRY_LOCK_Z = 4,
  SKERRY_LOCK_RX = 8,
  SKERRY_LOCK_RY = 16,
  SKERRY_LOCK_RZ = 32
};

typedef struct skerry_body_def {
  const skerry_shape* shape;
  uint64_t user_data;
  int32_t type;
  skerry_vec3 position;
  skerry_quat rotation;
  skerry_vec3 linear_velocity, angular_velocity;
  skerry_optional_float density, mass;
  float friction, restitution, linear_damping, angular_damping, gravity_scale;
  uint32_t lock;
  uint32_t layers, mask;
  int32_t group;
  skerry_bool sensor, bullet, can_sleep, asleep;
  skerry_sleep_rule sleep_when;
  uint32_t reserved; /* In place of padding. It must be zero, as must reserved_2. */
  skerry_optional_vec3 center_of_mass;
  skerry_optional_inertia inertia;
  uint32_t reserved_2;
  float rolling_resistance;
  skerry_vec3 surface_velocity;
  uint32_t material_id;
  skerry_optional_vec3 one_way;
  skerry_bool disabled; /* The opposite of C++'s `enabled`. */
} skerry_body_def;

typedef struct skerry_solver_body_def {
  uint64_t user_data;
  int32_t type;
  skerry_vec3 position;
  skerry_quat rotation;
  skerry_vec3 linear_velocity, angular_velocity;
  skerry_mass_properties mass;
  float radius, linear_damping, angular_damping, gravity_scale;
  uint32_t lock;
  skerry_bool can_sleep, asleep;
  skerry_sleep_rule sleep_when;
} skerry_solver_body_def;

enum {
  SKERRY_JOINT_FIXED,
  SKERRY_JOINT_BALL,
  SKERRY_JOINT_HINGE,
  SKERRY_JOINT_SLIDER,
  SKERRY_JOINT_DISTANCE,
  SKERRY_JOINT_GENERAL,
  SKERRY_JOINT_COUPLING
};

typedef struct skerry_joint_def {
  int32_t type;
  skerry_body_id a, b;
  skerry_vec3 anchor;
  skerry_bool has_anchor_b;
  skerry_vec3 anchor_b;
  skerry_vec3 axis;
  skerry_optional_pose frame_a, frame_b;
  skerry_joint_id joint_a, joint_b;
  skerry_optional_float ratio, offset;
  uint32_t reserved; /* In place of padding. It must be zero. */
  uint64_t user_data;
} skerry_joint_def;

typedef struct skerry_joint_tuning {
  skerry_bool has_limits;
  float limit_low, limit_high;
  skerry_optional_float cone, cone_damping;
  skerry_bool has_motor;
  float motor_speed, motor_max_force;
  skerry_bool has_spring;
  float spring_frequency, spring_damping_ratio;
  skerry_optional_float spring_target;
  skerry_optional_float break_force, break_torque;
  skerry_bool collide;
  skerry_optional_drive drive;
  skerry_optional_float friction, armature;
  skerry_optional_rotation_drive rotation_drive;
  skerry_optional_joint_axis x, y, z, rx, ry, rz;
  skerry_optional_order order;
} skerry_joint_tuning;

enum {
  SKERRY_AXIS_X,
  SKERRY_AXIS_Y,
  SKERRY_AXIS_Z,
  SKERRY_AXIS_RX,
  SKERRY_AXIS_RY,
  SKERRY_AXIS_RZ
};

typedef struct skerry_joint_target {
  skerry_joint_id joint;
  int32_t axis;
  float target, speed, force;
  skerry_quat rotation;
  skerry_vec3 spin;
} skerry_joint_target;

typedef struct skerry_query_filter {
  const skerry_body_id* ignore;
  size_t ignore_count;
  uint32_t mask;
  skerry_bool sensors;
  skerry_bool skip_initial_overlaps, every_part;
} skerry_query_filter;

/* Its defaults are zero, so it has no init call. */
typedef struct skerry_pair_point {
  skerry_vec3 position;
  float separation;
  uint32_t feature;
} skerry_pair_point;

typedef struct skerry_pair_def {
  uint64_t key;
  skerry_body_id a, b;
  const skerry_pair_point* points;
  uint32_t point_count;
  skerry_vec3 normal;
  float friction, restitution;
} skerry_pair_def;

typedef struct skerry_child_shape {
  const skerry_shape* shape;
  skerry_vec3 position;
  skerry_quat rotation;
  skerry_optional_material material;
  skerry_optional_filter filter;
  skerry_optional_float density;
  skerry_bool sensor;
} skerry_child_shape;

typedef struct skerry_pair_rule {
  skerry_bool collide;
  skerry_optional_float friction, restitution, rolling_resistance;
  skerry_optional_vec3 surface_velocity;
} skerry_pair_rule;

/* Its defaults are zero, so it has no init call. */
typedef struct skerry_blast {
  skerry_vec3 center;
  float radius, impulse_per_area;
} skerry_blast;

typedef struct skerry_fluid {
  skerry_vec3 point, normal;
  skerry_optional_float density;
  float linear_drag, angular_drag;
  skerry_vec3 velocity;
} skerry_fluid;

typedef struct skerry_character_def {
  uint64_t user_data;
  skerry_vec3 position, up;
  skerry_optional_float radius, height, step_height;
  float max_slope, mass;
  skerry_optional_float push_force;
  skerry_filter filter;
  uint32_t reserved; /* In place of padding. It must be zero. */
} skerry_character_def;

/* Its defaults are zero, so it has no init call. */
typedef struct skerry_character_move {
  skerry_body_id character;
  skerry_vec3 velocity;
  float jump;
  skerry_bool flying;
  skerry_optional_float height;
  skerry_optional_vec3 up;
} skerry_character_move;

/* Its wheels go beside it. */
typedef struct skerry_vehicle_def {
  skerry_vec3 forward, up;
} skerry_vehicle_def;

typedef struct skerry_wheel_def {
  skerry_vec3 position;
  skerry_optional_float radius, travel;
  float frequency, damping_ratio;
  skerry_optional_uint32 opposite;
  float anti_roll;
  skerry_optional_float inertia;
  float friction, rolling_resistance, longitudinal_stiffness, cornering_stiffness;
} skerry_wheel_def;

/* Its defaults are zero, so it has no init call. */
typedef struct skerry_wheel_control {
  float steer, drive_torque, brake_torque;
} skerry_wheel_control;

typedef struct skerry_draw_options {
  skerry_bool edges, faces, contacts, joints;
  skerry_bool has_region;
  skerry_vec3 region_min, region_max;
} skerry_draw_options;

skerry_status skerry_settings_init(skerry_settings* settings, size_t size);
skerry_status skerry_body_def_init(skerry_body_def* def, size_t size);
skerry_status skerry_solver_body_def_init(skerry_solver_body_def* def, size_t size);
skerry_status skerry_joint_def_init(skerry_joint_def* def, size_t size);
skerry_status skerry_joint_tuning_init(skerry_joint_tuning* tuning, size_t size);
skerry_status skerry_joint_target_init(skerry_joint_target* target, size_t size);
skerry_status skerry_query_filter_init(skerry_query_filter* filter, size_t size);
skerry_status skerry_pair_def_init(skerry_pair_def* def, size_t size);
skerry_status skerry_child_shape_init(skerry_child_shape* child, size_t size);
skerry_status skerry_pair_rule_init(skerry_pair_rule* rule, size_t size);
skerry_status skerry_fluid_init(skerry_fluid* fluid, size_t size);
skerry_status skerry_character_def_init(skerry_character_def* def, size_t size);
skerry_status skerry_vehicle_def_init(skerry_vehicle_def* def, size_t size);
skerry_status skerry_wheel_def_init(skerry_wheel_def* def, size_t size);
skerry_status skerry_draw_options_init(skerry_draw_options* options, size_t size);

/* ---- Reports, which may grow ---- */

enum {
  SKERRY_SHAPE_SPHERE,
  SKERRY_SHAPE_CAPSULE,
  SKERRY_SHAPE_BOX,
  SKERRY_SHAPE_CYLINDER,
  SKERRY_SHAPE_HULL,
  SKERRY_SHAPE_COMPOUND,
  SKERRY_SHAPE_MESH,
  SKERRY_SHAPE_HEIGHT_FIELD
};

typedef struct skerry_shape_info {
  int32_t type;
  float radius, half_height;
  skerry_vec3 half_extents;
  skerry_vec3 bounds_min, bounds_max;
  skerry_mass_properties mass_properties; /* At a density of one. */
  uint32_t vertex_count, triangle_count, child_count;
} skerry_shape_info;

typedef struct skerry_body_state {
  uint64_t user_data;
  skerry_vec3 position;
  skerry_quat rotation;
  skerry_vec3 linear_velocity, angular_velocity, center_of_mass;
  float mass;
  int32_t type;
  skerry_bool asleep;
  float sleep_timer;
  uint32_t island;
  uint32_t reserved; /* In place of padding. */
} skerry_body_state;

typedef struct skerry_joint_state {
  int32_t type;
  skerry_body_id a, b;
  skerry_vec3 anchor_a, anchor_b;
  float angle, travel;
  skerry_vec3 force, torque;
  int32_t turns;
  float speed;
  float coordinates[6], speeds[6];
  uint32_t reserved; /* In place of padding. */
  uint64_t user_data;
} skerry_joint_state;

typedef struct skerry_contact {
  skerry_body_id a, b;
  skerry_vec3 normal, friction_impulse;
  skerry_bool touching;
  uint32_t point_count;
  skerry_contact_point points[4];
  uint32_t part_a, part_b;
} skerry_contact;

typedef struct skerry_contact_begin {
  skerry_body_id a, b;
  skerry_vec3 point, normal;
  float approach_speed;
} skerry_contact_begin;

typedef struct skerry_contact_hit {
  skerry_body_id a, b;
  skerry_vec3 point, normal;
  float speed, impulse;
  uint32_t part_a, part_b, material_a, material_b;
} skerry_contact_hit;

typedef struct skerry_body_pair {
  skerry_body_id a, b;
} skerry_body_pair;

typedef struct skerry_hit {
  skerry_body_id body; /* All zero for a miss. */
  float fraction;
  skerry_vec3 point, normal;
  uint32_t part;
} skerry_hit;

typedef struct skerry_shape_contact {
  skerry_body_id body;
  skerry_vec3 point, normal;
  float depth;
  uint32_t part, own_part;
} skerry_shape_contact;

typedef struct skerry_closest_point {
  skerry_body_id body; /* All zero if none is in range. */
  skerry_vec3 point, normal;
  float distance;
  uint32_t part;
} skerry_closest_point;

typedef struct skerry_motion {
  skerry_pose from, to;
  skerry_bool teleported;
} skerry_motion;

enum { SKERRY_FOOTING_IN_AIR, SKERRY_FOOTING_ON_STEEP_SLOPE, SKERRY_FOOTING_ON_GROUND };

typedef struct skerry_character_state {
  skerry_vec3 position, velocity, up;
  float height;
  skerry_quat turn;
  int32_t footing;
  skerry_body_id ground;
  uint32_t ground_part, ground_material;
  skerry_vec3 ground_point, ground_normal, ground_velocity;
} skerry_character_state;

typedef struct skerry_wheel_state {
  skerry_pose pose;
  float radius, extension, spin;
  float steer, drive_torque, brake_torque;
  skerry_body_id ground;
  uint32_t ground_part, ground_material;
  skerry_vec3 ground_point, ground_normal;
  float load, longitudinal_force, lateral_force, longitudinal_slip, lateral_slip;
} skerry_wheel_state;

enum {
  SKERRY_DIFFERENCE_NONE,
  SKERRY_DIFFERENCE_BODY,
  SKERRY_DIFFERENCE_JOINT,
  SKERRY_DIFFERENCE_CONTACT,
  SKERRY_DIFFERENCE_WORLD
};

typedef struct skerry_difference {
  int32_t kind;
  skerry_body_id a, b;
  skerry_joint_id joint;
  char message[512]; /* It ends with a zero byte. */
} skerry_difference;

enum {
  SKERRY_AWAKE_NOT_AWAKE,
  SKERRY_AWAKE_MAY_NOT_SLEEP,
  SKERRY_AWAKE_TOO_FAST,
  SKERRY_AWAKE_SETTLING,
  SKERRY_AWAKE_GATHERING_SPEED,
  SKERRY_AWAKE_HELD_BY_KINEMATIC,
  SKERRY_AWAKE_DRIVEN,
  SKERRY_AWAKE_WAITING,
  SKERRY_AWAKE_CONVEYED,
  SKERRY_AWAKE_WHEEL_DRIVEN
};

typedef struct skerry_awake_report {
  int32_t reason; /* SKERRY_AWAKE_... */
  float linear_speed, linear_threshold, angular_speed, angular_threshold;
  float sleep_timer, sleep_time;
  skerry_body_id body;
  skerry_joint_id joint;
} skerry_awake_report;

typedef struct skerry_statistics {
  uint32_t bodies, awake_bodies, contacts, joints, islands;
} skerry_statistics;

typedef struct skerry_phase_time {
  const char* name;
  double milliseconds;
} skerry_phase_time;

/* The lists of events, and the type of their items. */
enum {
  SKERRY_EVENTS_CONTACT_BEGINS, /* skerry_contact_begin */
  SKERRY_EVENTS_CONTACT_ENDS,   /* skerry_body_pair */
  SKERRY_EVENTS_SENSOR_ENTERS,  /* skerry_body_pair */
  SKERRY_EVENTS_SENSOR_EXITS,   /* skerry_body_pair */
  SKERRY_EVENTS_SLEPT,          /* skerry_body_id */
  SKERRY_EVENTS_WOKE,           /* skerry_body_id */
  SKERRY_EVENTS_MOVED,          /* skerry_body_id */
  SKERRY_EVENTS_LOST,           /* skerry_body_id */
  SKERRY_EVENTS_BROKEN_JOINTS,  /* skerry_joint_id */
  SKERRY_EVENTS_CONTACT_HITS    /* skerry_contact_hit */
};

/* ---- Shapes. Bodies and compounds keep their own reference, so destroy yours at any time. ---- */

skerry_status skerry_shape_sphere(float radius, skerry_shape** shape);
skerry_status skerry_shape_box(skerry_vec3 half_extents, skerry_shape** shape);
skerry_status skerry_shape_capsule(float radius, float half_height, skerry_shape** shape);
skerry_status skerry_shape_cylinder(float radius, float half_height, skerry_shape** shape);
skerry_status skerry_shape_hull(const skerry_vec3* points, size_t count, skerry_shape** shape);
skerry_status skerry_shape_compound(skerry_shape* const* children, const skerry_pose* poses,
                                    size_t count, skerry_shape** shape);
skerry_status skerry_shape_mesh(const skerry_vec3* vertices, size_t vertex_count,
                                const skerry_triangle* triangles, size_t triangle_count,
                                skerry_shape** shape);
skerry_status skerry_shape_height_field(const float* heights, uint32_t count_x, uint32_t count_z,
                                        float cell, skerry_shape** shape);
skerry_status skerry_shape_cone(float radius, float half_height, skerry_shape** shape);
skerry_status skerry_shape_tapered_capsule(float bottom_radius, float top_radius, float half_height,
                                           skerry_shape** shape);
/* A compound whose children may have properties of their own. */
skerry_status skerry_shape_compound_of(const skerry_child_shape* children, size_t size,
                                       size_t count, skerry_shape** shape);
skerry_status skerry_shape_scaled(const skerry_shape* original, skerry_vec3 factors,
                                  skerry_shape** shape);
skerry_status skerry_shape_with_materials(const skerry_shape* original,
                                          const skerry_material* materials, size_t material_count,
                                          const uint16_t* indices, size_t index_count,
                                          skerry_shape** shape);
/* Each of these three takes an array of region.count_x * region.count_z items. */
skerry_status skerry_shape_with_heights(const skerry_shape* original, skerry_grid_region region,
                                        const float* heights, skerry_shape** shape);
skerry_status skerry_shape_with_holes(const skerry_shape* original, skerry_grid_region region,
                                      const uint8_t* holes, skerry_shape** shape);
skerry_status skerry_shape_read_heights(const skerry_shape* shape, skerry_grid_region region,
                                        float* heights);
void skerry_shape_destroy(skerry_shape* shape);

skerry_status skerry_shape_describe(const skerry_shape* shape, skerry_shape_info* info,
                                    size_t size);
skerry_status skerry_shape_vertices(const skerry_shape* shape, skerry_vec3* vertices,
                                    size_t capacity, size_t* count);
skerry_status skerry_shape_triangles(const skerry_shape* shape, skerry_triangle* triangles,
                                     size_t capacity, size_t* count);
skerry_status skerry_shape_children(const skerry_shape* shape, skerry_shape** children,
                                    skerry_pose* poses, size_t capacity, size_t* count);
/* It leaves each `shape` NULL: skerry_shape_children gives those. */
skerry_status skerry_shape_child_properties(const skerry_shape* shape, skerry_child_shape* children,
                                            size_t size, size_t capacity, size_t* count);
skerry_status skerry_shape_materials(const skerry_shape* shape, skerry_material* materials,
                                     size_t capacity, size_t* count);
skerry_status skerry_shape_material_indices(const skerry_shape* shape, uint16_t* indices,
                                            size_t capacity, size_t* count);

/* ---- Executors. Calls that take one accept NULL, for the calling thread alone. ---- */

typedef void (*skerry_task)(void* context, int index);
/* Calls task(context, i) once for each i below `count`, and returns when all have returned. */
typedef void (*skerry_run_tasks)(void* user_data, int count, skerry_task task, void* context);

skerry_status skerry_executor_thread_pool(int threads, skerry_executor** executor);
skerry_status skerry_executor_custom(int concurrency, skerry_run_tasks run, void* user_data,
                                     skerry_executor** executor);
void skerry_executor_destroy(skerry_executor* executor);

/* ---- Snapshots ---- */

skerry_status skerry_snapshot_create(skerry_snapshot** snapshot); /* An empty one, to fill. */
skerry_status skerry_snapshot_from_bytes(const void* bytes, size_t count,
                                         skerry_snapshot** snapshot);
skerry_status skerry_snapshot_to_bytes(const skerry_snapshot* snapshot, void* bytes,
                                       size_t capacity, size_t* count);
skerry_status skerry_snapshot_from_bytes_since(const void* base, size_t base_count,
                                               const void* bytes, size_t count,
                                               skerry_snapshot** snapshot);
skerry_status skerry_snapshot_to_bytes_since(const skerry_snapshot* snapshot, const void* base,
                                             size_t base_count, void* bytes, size_t capacity,
                                             size_t* count);
skerry_status skerry_snapshot_full_hash(const skerry_snapshot* snapshot, uint64_t* hash);
skerry_status skerry_first_difference(const skerry_snapshot* first, const skerry_snapshot* second,
                                      skerry_difference* difference, size_t size);
void skerry_snapshot_destroy(skerry_snapshot* snapshot);

/* ---- World ---- */

skerry_status skerry_world_create(skerry_world** world);
void skerry_world_destroy(skerry_world* world);
skerry_status skerry_world_settings(const skerry_world* world, skerry_settings* settings,
                                    size_t size);
skerry_status skerry_world_set_settings(skerry_world* world, const skerry_settings* settings,
                                        size_t size);
skerry_status skerry_world_set_gravity(skerry_world* world, skerry_vec3 gravity);
skerry_status skerry_world_shift_origin(skerry_world* world, skerry_vec3 origin);
skerry_status skerry_world_step(skerry_world* world, float time_step, skerry_executor* executor);
/* Copies one of the SKERRY_EVENTS_ lists. `size` is that of one item. */
skerry_status skerry_world_events(const skerry_world* world, int32_t kind, void* items, size_t size,
                                  size_t capacity, size_t* count);
skerry_status skerry_world_statistics(const skerry_world* world, skerry_statistics* statistics,
                                      size_t size);
skerry_status skerry_world_phase_times(const skerry_world* world, skerry_phase_time* phases,
                                       size_t size, size_t capacity, size_t* count);

skerry_status skerry_world_snapshot(const skerry_world* world, skerry_snapshot* snapshot);
skerry_status skerry_world_restore(skerry_world* world, const skerry_snapshot* snapshot);
skerry_status skerry_world_state_hash(const skerry_world* world, uint64_t* hash);

/* `tuning` may be NULL. */
skerry_status skerry_world_add_joint(skerry_world* world, const skerry_joint_def* def,
                                     size_t def_size, const skerry_joint_tuning* tuning,
                                     size_t tuning_size, skerry_joint_id* joint);
skerry_status skerry_world_remove_joint(skerry_world* world, skerry_joint_id joint);
skerry_status skerry_world_joints(const skerry_world* world, skerry_joint_id* joints,
                                  size_t capacity, size_t* count);
skerry_status skerry_world_joint(const skerry_world* world, skerry_joint_id joint,
                                 skerry_joint_state* state, size_t size);
skerry_status skerry_world_joint_tuning(const skerry_world* world, skerry_joint_id joint,
                                        skerry_joint_tuning* tuning, size_t size);
skerry_status skerry_world_tune_joint(skerry_world* world, skerry_joint_id joint,
                                      const skerry_joint_tuning* tuning, size_t size);
skerry_status skerry_world_get_joint_def(const skerry_world* world, skerry_joint_id joint,
                                         skerry_joint_def* def, size_t size);
skerry_status skerry_world_joint_states(const skerry_world* world, const skerry_joint_id* joints,
                                        size_t count, skerry_joint_state* states, size_t size);
skerry_status skerry_world_set_joint_targets(skerry_world* world,
                                             const skerry_joint_target* targets, size_t size,
                                             size_t count);

skerry_status skerry_world_remove_body(skerry_world* world, skerry_body_id body);
skerry_status skerry_world_bodies(const skerry_world* world, skerry_body_id* bodies,
                                  size_t capacity, size_t* count);
skerry_status skerry_world_body(const skerry_world* world, skerry_body_id body,
                                skerry_body_state* state, size_t size);
skerry_status skerry_world_poses(const skerry_world* world, const skerry_body_id* bodies,
                                 size_t count, skerry_pose* poses);
skerry_status skerry_world_contacts(const skerry_world* world, skerry_body_id body,
                                    skerry_contact* contacts, size_t size, size_t capacity,
                                    size_t* count);
skerry_status skerry_world_set_pose(skerry_world* world, skerry_body_id body,
                                    const skerry_pose* pose);
skerry_status skerry_world_set_velocity(skerry_world* world, skerry_body_id body,
                                        skerry_vec3 linear, skerry_vec3 angular);
/* `point` may be NULL, for the centre of mass. */
skerry_status skerry_world_apply_force(skerry_world* world, skerry_body_id body, skerry_vec3 force,
                                       const skerry_vec3* point);
skerry_status skerry_world_apply_impulse(skerry_world* world, skerry_body_id body,
                                         skerry_vec3 impulse, const skerry_vec3* point);
skerry_status skerry_world_apply_torque(skerry_world* world, skerry_body_id body,
                                        skerry_vec3 torque);
skerry_status skerry_world_apply_angular_impulse(skerry_world* world, skerry_body_id body,
                                                 skerry_vec3 impulse);
skerry_status skerry_world_wake(skerry_world* world, const skerry_body_id* bodies, size_t count);
skerry_status skerry_world_sleep(skerry_world* world, const skerry_body_id* bodies, size_t count);
skerry_status skerry_world_why_awake(const skerry_world* world, skerry_body_id body,
                                     skerry_awake_report* report, size_t size,
                                     skerry_body_id* waits_for, size_t capacity, size_t* count);

skerry_status skerry_world_add_body(skerry_world* world, const skerry_body_def* def, size_t size,
                                    skerry_body_id* body);
skerry_status skerry_world_add_bodies(skerry_world* world, const skerry_body_def* defs, size_t size,
                                      size_t count, skerry_body_id* bodies);
skerry_status skerry_world_load_chunk(skerry_world* world, const skerry_body_def* defs, size_t size,
                                      size_t count, skerry_body_id* bodies);
skerry_status skerry_world_unload_chunk(skerry_world* world, const skerry_body_id* bodies,
                                        size_t count);
skerry_status skerry_world_states(const skerry_world* world, const skerry_body_id* bodies,
                                  size_t count, skerry_body_state* states, size_t size);
/* The getter leaves `shape` NULL, which tells the setter to keep the body's shape. */
skerry_status skerry_world_get_body_def(const skerry_world* world, skerry_body_id body,
                                        skerry_body_def* def, size_t size);
skerry_status skerry_world_set_body_def(skerry_world* world, skerry_body_id body,
                                        const skerry_body_def* def, size_t size);
skerry_status skerry_world_body_shape(const skerry_world* world, skerry_body_id body,
                                      skerry_shape** shape);
skerry_status skerry_world_set_shape(skerry_world* world, skerry_body_id body,
                                     const skerry_shape* shape);
skerry_status skerry_world_set_type(skerry_world* world, skerry_body_id body, int32_t type);

/* `filter` may be NULL. */
skerry_status skerry_world_cast_ray(const skerry_world* world, const skerry_ray* ray,
                                    const skerry_query_filter* filter, size_t filter_size,
                                    skerry_hit* hit, size_t hit_size);
skerry_status skerry_world_cast_ray_all(const skerry_world* world, const skerry_ray* ray,
                                        const skerry_query_filter* filter, size_t filter_size,
                                        skerry_hit* hits, size_t hit_size, size_t capacity,
                                        size_t* count);
skerry_status skerry_world_cast_rays(const skerry_world* world, const skerry_ray* rays,
                                     size_t count, const skerry_query_filter* filter,
                                     size_t filter_size, skerry_hit* hits, size_t hit_size,
                                     skerry_executor* executor);
skerry_status skerry_world_cast_shape(const skerry_world* world, const skerry_shape* shape,
                                      const skerry_pose* pose, skerry_vec3 translation,
                                      const skerry_query_filter* filter, size_t filter_size,
                                      skerry_hit* hit, size_t hit_size);
skerry_status skerry_world_cast_shape_all(const skerry_world* world, const skerry_shape* shape,
                                          const skerry_pose* pose, skerry_vec3 translation,
                                          const skerry_query_filter* filter, size_t filter_size,
                                          skerry_hit* hits, size_t hit_size, size_t capacity,
                                          size_t* count);
skerry_status skerry_world_overlap(const skerry_world* world, const skerry_shape* shape,
                                   const skerry_pose* pose, const skerry_query_filter* filter,
                                   size_t filter_size, skerry_body_id* bodies, size_t capacity,
                                   size_t* count);
skerry_status skerry_world_collide(const skerry_world* world, const skerry_shape* shape,
                                   const skerry_pose* pose, float margin,
                                   const skerry_query_filter* filter, size_t filter_size,
                                   skerry_shape_contact* contacts, size_t contact_size,
                                   size_t capacity, size_t* count);
skerry_status skerry_world_closest_point(const skerry_world* world, skerry_vec3 point,
                                         float max_distance, const skerry_query_filter* filter,
                                         size_t filter_size, skerry_closest_point* closest,
                                         size_t closest_size);
skerry_status skerry_world_apply_blast(skerry_world* world, const skerry_blast* blast,
                                       size_t blast_size, const skerry_query_filter* filter,
                                       size_t filter_size);

skerry_status skerry_world_apply_buoyancy(skerry_world* world, skerry_body_id body,
                                          const skerry_fluid* fluid, size_t size, float time_step);
skerry_status skerry_world_motions(const skerry_world* world, const skerry_body_id* bodies,
                                   size_t count, skerry_motion* motions, size_t size);
skerry_status skerry_interpolate(const skerry_pose* from, const skerry_pose* to, float fraction,
                                 skerry_pose* pose);
skerry_status skerry_world_velocity_at(const skerry_world* world, skerry_body_id body,
                                       skerry_vec3 point, skerry_vec3* velocity);
skerry_status skerry_world_material(const skerry_world* world, skerry_body_id body, uint32_t part,
                                    skerry_material* material);
skerry_status skerry_world_set_enabled(skerry_world* world, skerry_body_id body,
                                       skerry_bool enabled);
skerry_status skerry_world_move_kinematic(skerry_world* world, skerry_body_id body,
                                          const skerry_pose* target, float time_step);
skerry_status skerry_world_set_pair_rule(skerry_world* world, skerry_body_id a, skerry_body_id b,
                                         const skerry_pair_rule* rule, size_t size);
skerry_status skerry_world_get_pair_rule(const skerry_world* world, skerry_body_id a,
                                         skerry_body_id b, skerry_pair_rule* rule, size_t size);
/* Two lists. It sets both counts, even if either list does not fit. */
skerry_status skerry_world_draw(const skerry_world* world, const skerry_draw_options* options,
                                size_t size, skerry_drawn_line* lines, size_t line_capacity,
                                size_t* line_count, skerry_drawn_triangle* triangles,
                                size_t triangle_capacity, size_t* triangle_count);

skerry_status skerry_world_add_character(skerry_world* world, const skerry_character_def* def,
                                         size_t size, skerry_body_id* character);
skerry_status skerry_world_character(const skerry_world* world, skerry_body_id character,
                                     skerry_character_state* state, size_t size);
skerry_status skerry_world_get_character_def(const skerry_world* world, skerry_body_id character,
                                             skerry_character_def* def, size_t size);
skerry_status skerry_world_move_characters(skerry_world* world, const skerry_character_move* moves,
                                           size_t size, size_t count, float time_step,
                                           skerry_executor* executor);

skerry_status skerry_world_set_vehicle(skerry_world* world, skerry_body_id body,
                                       const skerry_vehicle_def* def, size_t def_size,
                                       const skerry_wheel_def* wheels, size_t wheel_size,
                                       size_t count);
skerry_status skerry_world_get_vehicle_def(const skerry_world* world, skerry_body_id body,
                                           skerry_vehicle_def* def, size_t def_size,
                                           skerry_wheel_def* wheels, size_t wheel_size,
                                           size_t capacity, size_t* count);
skerry_status skerry_world_set_wheel_controls(skerry_world* world, skerry_body_id body,
                                              const skerry_wheel_control* controls, size_t size,
                                              size_t count);
skerry_status skerry_world_wheels(const skerry_world* world, skerry_body_id body,
                                  skerry_wheel_state* wheels, size_t size, size_t capacity,
                                  size_t* count);

skerry_status skerry_step_worlds(skerry_world* const* worlds, size_t count, float time_step,
                                 skerry_executor* executor);

/* ---- Recorder. Texts are UTF-8, and end in a zero. ---- */

typedef struct skerry_recorder skerry_recorder;
enum { SKERRY_RECORD_CONTACTS = 1 };

/* `flags` is a sum of SKERRY_RECORD_..., or 0. */
skerry_status skerry_recorder_create(const char* path, uint32_t flags, skerry_recorder** recorder);
void skerry_recorder_destroy(skerry_recorder* recorder);
skerry_status skerry_recorder_name_body(skerry_recorder* recorder, skerry_body_id body,
                                        const char* name);
skerry_status skerry_recorder_name_joint(skerry_recorder* recorder, skerry_joint_id joint,
                                         const char* name);
skerry_status skerry_recorder_mark(skerry_recorder* recorder, const char* text,
                                   skerry_body_id body);
skerry_status skerry_recorder_record(skerry_recorder* recorder, skerry_world* world, float elapsed);

/* ---- Batch. A call with the number of a world does to it what a world's own call does. ---- */

skerry_status skerry_batch_create(const skerry_world* original, size_t count, skerry_batch** batch);
void skerry_batch_destroy(skerry_batch* batch);
skerry_status skerry_batch_size(const skerry_batch* batch, size_t* size);
skerry_status skerry_batch_step(skerry_batch* batch, float time_step, skerry_executor* executor);
skerry_status skerry_batch_events(skerry_batch* batch, size_t world, int32_t kind, void* items,
                                  size_t size, size_t capacity, size_t* count);
skerry_status skerry_batch_reset(skerry_batch* batch, size_t world);
skerry_status skerry_batch_snapshot(const skerry_batch* batch, size_t world,
                                    skerry_snapshot* snapshot);
skerry_status skerry_batch_restore(skerry_batch* batch, size_t world,
                                   const skerry_snapshot* snapshot);
skerry_status skerry_batch_state_hash(const skerry_batch* batch, size_t world, uint64_t* hash);
skerry_status skerry_batch_settings(const skerry_batch* batch, size_t world,
                                    skerry_settings* settings, size_t size);
skerry_status skerry_batch_set_gravity(skerry_batch* batch, size_t world, skerry_vec3 gravity);
skerry_status skerry_batch_body(const skerry_batch* batch, size_t world, skerry_body_id body,
                                skerry_body_state* state, size_t size);
skerry_status skerry_batch_contacts(const skerry_batch* batch, size_t world, skerry_body_id body,
                                    skerry_contact* contacts, size_t size, size_t capacity,
                                    size_t* count);
skerry_status skerry_batch_get_body_def(const skerry_batch* batch, size_t world,
                                        skerry_body_id body, skerry_body_def* def, size_t size);
skerry_status skerry_batch_set_body_def(skerry_batch* batch, size_t world, skerry_body_id body,
                                        const skerry_body_def* def, size_t size);
skerry_status skerry_batch_set_pose(skerry_batch* batch, size_t world, skerry_body_id body,
                                    const skerry_pose* pose);
skerry_status skerry_batch_set_velocity(skerry_batch* batch, size_t world, skerry_body_id body,
                                        skerry_vec3 linear, skerry_vec3 angular);
skerry_status skerry_batch_apply_force(skerry_batch* batch, size_t world, skerry_body_id body,
                                       skerry_vec3 force, const skerry_vec3* point);
skerry_status skerry_batch_apply_impulse(skerry_batch* batch, size_t world, skerry_body_id body,
                                         skerry_vec3 impulse, const skerry_vec3* point);
skerry_status skerry_batch_apply_torque(skerry_batch* batch, size_t world, skerry_body_id body,
                                        skerry_vec3 torque);
skerry_status skerry_batch_apply_angular_impulse(skerry_batch* batch, size_t world,
                                                 skerry_body_id body, skerry_vec3 impulse);
skerry_status skerry_batch_joint(const skerry_batch* batch, size_t world, skerry_joint_id joint,
                                 skerry_joint_state* state, size_t size);
skerry_status skerry_batch_joint_tuning(const skerry_batch* batch, size_t world,
                                        skerry_joint_id joint, skerry_joint_tuning* tuning,
                                        size_t size);
skerry_status skerry_batch_tune_joint(skerry_batch* batch, size_t world, skerry_joint_id joint,
                                      const skerry_joint_tuning* tuning, size_t size);
skerry_status skerry_batch_set_joint_targets(skerry_batch* batch, size_t world,
                                             const skerry_joint_target* targets, size_t size,
                                             size_t count);

/* ---- Solver. A call that a world has too means the same. ---- */

skerry_status skerry_solver_create(skerry_solver** solver);
void skerry_solver_destroy(skerry_solver* solver);
skerry_status skerry_solver_settings(const skerry_solver* solver, skerry_settings* settings,
                                     size_t size);
skerry_status skerry_solver_set_settings(skerry_solver* solver, const skerry_settings* settings,
                                         size_t size);
skerry_status skerry_solver_set_gravity(skerry_solver* solver, skerry_vec3 gravity);
skerry_status skerry_solver_shift_origin(skerry_solver* solver, skerry_vec3 origin);
skerry_status skerry_solver_step(skerry_solver* solver, float time_step, skerry_executor* executor);
skerry_status skerry_solver_events(const skerry_solver* solver, int32_t kind, void* items,
                                   size_t size, size_t capacity, size_t* count);
skerry_status skerry_solver_statistics(const skerry_solver* solver, skerry_statistics* statistics,
                                       size_t size);
skerry_status skerry_solver_phase_times(const skerry_solver* solver, skerry_phase_time* phases,
                                        size_t size, size_t capacity, size_t* count);

skerry_status skerry_solver_snapshot(const skerry_solver* solver, skerry_snapshot* snapshot);
skerry_status skerry_solver_restore(skerry_solver* solver, const skerry_snapshot* snapshot);
skerry_status skerry_solver_state_hash(const skerry_solver* solver, uint64_t* hash);

skerry_status skerry_solver_add_joint(skerry_solver* solver, const skerry_joint_def* def,
                                      size_t def_size, const skerry_joint_tuning* tuning,
                                      size_t tuning_size, skerry_joint_id* joint);
skerry_status skerry_solver_remove_joint(skerry_solver* solver, skerry_joint_id joint);
skerry_status skerry_solver_joints(const skerry_solver* solver, skerry_joint_id* joints,
                                   size_t capacity, size_t* count);
skerry_status skerry_solver_joint(const skerry_solver* solver, skerry_joint_id joint,
                                  skerry_joint_state* state, size_t size);
skerry_status skerry_solver_joint_tuning(const skerry_solver* solver, skerry_joint_id joint,
                                         skerry_joint_tuning* tuning, size_t size);
skerry_status skerry_solver_tune_joint(skerry_solver* solver, skerry_joint_id joint,
                                       const skerry_joint_tuning* tuning, size_t size);
skerry_status skerry_solver_get_joint_def(const skerry_solver* solver, skerry_joint_id joint,
                                          skerry_joint_def* def, size_t size);
skerry_status skerry_solver_joint_states(const skerry_solver* solver, const skerry_joint_id* joints,
                                         size_t count, skerry_joint_state* states, size_t size);
skerry_status skerry_solver_set_joint_targets(skerry_solver* solver,
                                              const skerry_joint_target* targets, size_t size,
                                              size_t count);

skerry_status skerry_solver_remove_body(skerry_solver* solver, skerry_body_id body);
skerry_status skerry_solver_bodies(const skerry_solver* solver, skerry_body_id* bodies,
                                   size_t capacity, size_t* count);
skerry_status skerry_solver_body(const skerry_solver* solver, skerry_body_id body,
                                 skerry_body_state* state, size_t size);
skerry_status skerry_solver_poses(const skerry_solver* solver, const skerry_body_id* bodies,
                                  size_t count, skerry_pose* poses);
skerry_status skerry_solver_contacts(const skerry_solver* solver, skerry_body_id body,
                                     skerry_contact* contacts, size_t size, size_t capacity,
                                     size_t* count);
skerry_status skerry_solver_set_pose(skerry_solver* solver, skerry_body_id body,
                                     const skerry_pose* pose);
skerry_status skerry_solver_set_velocity(skerry_solver* solver, skerry_body_id body,
                                         skerry_vec3 linear, skerry_vec3 angular);
skerry_status skerry_solver_apply_force(skerry_solver* solver, skerry_body_id body,
                                        skerry_vec3 force, const skerry_vec3* point);
skerry_status skerry_solver_apply_impulse(skerry_solver* solver, skerry_body_id body,
                                          skerry_vec3 impulse, const skerry_vec3* point);
skerry_status skerry_solver_apply_torque(skerry_solver* solver, skerry_body_id body,
                                         skerry_vec3 torque);
skerry_status skerry_solver_apply_angular_impulse(skerry_solver* solver, skerry_body_id body,
                                                  skerry_vec3 impulse);
skerry_status skerry_solver_wake(skerry_solver* solver, const skerry_body_id* bodies, size_t count);
skerry_status skerry_solver_sleep(skerry_solver* solver, const skerry_body_id* bodies,
                                  size_t count);
skerry_status skerry_solver_why_awake(const skerry_solver* solver, skerry_body_id body,
                                      skerry_awake_report* report, size_t size,
                                      skerry_body_id* waits_for, size_t capacity, size_t* count);

skerry_status skerry_solver_add_body(skerry_solver* solver, const skerry_solver_body_def* def,
                                     size_t size, skerry_body_id* body);
skerry_status skerry_solver_add_bodies(skerry_solver* solver, const skerry_solver_body_def* defs,
                                       size_t size, size_t count, skerry_body_id* bodies);
skerry_status skerry_solver_states(const skerry_solver* solver, const skerry_body_id* bodies,
                                   size_t count, skerry_body_state* states, size_t size);
skerry_status skerry_solver_get_body_def(const skerry_solver* solver, skerry_body_id body,
                                         skerry_solver_body_def* def, size_t size);
skerry_status skerry_solver_set_body_def(skerry_solver* solver, skerry_body_id body,
                                         const skerry_solver_body_def* def, size_t size);
skerry_status skerry_solver_set_type(skerry_solver* solver, skerry_body_id body, int32_t type);

/* `point_size` is sizeof(skerry_pair_point). */
skerry_status skerry_solver_set_pairs(skerry_solver* solver, const skerry_pair_def* pairs,
                                      size_t pair_size, size_t point_size, size_t count,
                                      skerry_executor* executor);
skerry_status skerry_solver_remove_pairs(skerry_solver* solver, const uint64_t* keys, size_t count);
skerry_status skerry_solver_stale_pairs(const skerry_solver* solver, uint64_t* keys,
                                        size_t capacity, size_t* count);
skerry_status skerry_solver_pair_contacts(const skerry_solver* solver, const uint64_t* keys,
                                          size_t count, skerry_contact* contacts, size_t size);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*, readability-*) */

#endif /* SKERRY_H_ */

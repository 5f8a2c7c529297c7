// Generates test meshes, and makes shapes, worlds and bodies with any failure failing the test.
#include "models.h"

model *model_empty(void) {
    static model ring[16];
    static unsigned next;
    model *m = &ring[next++ % 16];
    m->vertex_count = m->index_count = 0;
    return m;
}

void model_add_triangle(model *m, vec3 a, vec3 b, vec3 c) {
    const vec3 corners[3] = {a, b, c};
    assert_true(m->vertex_count + 3 <= MODEL_CAPACITY);
    for (int k = 0; k < 3; k++) {
        m->indices[m->index_count++] = m->vertex_count;
        m->vertices[m->vertex_count++] = corners[k];
    }
}

static void add_quad(model *m, vec3 a, vec3 b, vec3 c, vec3 d) {
    model_add_triangle(m, a, b, c);
    model_add_triangle(m, a, c, d);
}

// Extrudes an anticlockwise outline along Z. Its ends are fans from the outline's first point.
static model *prism(const vec3 *outline, int count, float depth) {
    model *m = model_empty();
    vec3 half = v3(0, 0, depth / 2);
    for (int i = 0; i < count; i++) {
        vec3 a = outline[i], b = outline[(i + 1) % count];
        add_quad(m, v3_add(a, half), v3_sub(a, half), v3_sub(b, half), v3_add(b, half));
        if (i == 0 || i == count - 1)
            continue;
        model_add_triangle(m, v3_add(outline[0], half), v3_add(a, half), v3_add(b, half));
        model_add_triangle(m, v3_sub(outline[0], half), v3_sub(b, half), v3_sub(a, half));
    }
    return m;
}

model *model_box(float x, float y, float z) {
    return prism(
        (const vec3[]){
            {-x / 2, -y / 2, 0}, {x / 2, -y / 2, 0}, {x / 2, y / 2, 0}, {-x / 2, y / 2, 0}},
        4, z);
}

model *model_l_shape(void) {
    return prism((const vec3[]){{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}},
                 6, 1);
}

// Turns a profile's point about Y. The last side ends at sin(2π) and not at sin(0), which leaves
// the slightly open seam that real mesh generators do.
static vec3 lathe_point(vec3 point, int side, int sides) {
    double angle = 2 * KM_PI * side / sides;
    return v3((float)(point.x * sin(angle)), point.y, (float)(point.x * cos(angle)));
}

static model *lathe(const vec3 *profile, int count, int sides) {
    model *m = model_empty();
    for (int i = 0; i + 1 < count; i++)
        for (int s = 0; s < sides; s++)
            add_quad(m, lathe_point(profile[i], s, sides), lathe_point(profile[i], s + 1, sides),
                     lathe_point(profile[i + 1], s + 1, sides),
                     lathe_point(profile[i + 1], s, sides));
    return m;
}

model *model_capsule(float radius, float length, int sides, int rings) {
    vec3 profile[130];
    int count = 0;
    for (int half = 0; half < 2; half++)
        for (int i = 0; i <= rings / 2; i++) {
            double angle = KM_PI * (half / 2.0 + (double)i / rings);
            profile[count++] = v3((float)(radius * sin(angle)),
                                  (float)(length * (half - 0.5) - radius * cos(angle)), 0);
        }
    return lathe(profile, count, sides);
}

model *model_sphere(float radius, int sides, int rings) {
    return model_capsule(radius, 0, sides, rings);
}

model *model_frustum(float bottom, float top, float height, int sides) {
    float h = height / 2;
    return lathe((const vec3[]){{0, -h, 0}, {bottom, -h, 0}, {top, h, 0}, {0, h, 0}}, 4, sides);
}

model *model_sheet(float width, float depth, int across, int down,
                   float (*height)(float x, float z)) {
    model *m = model_empty();
    uint32_t row = (uint32_t)across + 1;
    for (int j = 0; j <= down; j++)
        for (int i = 0; i <= across; i++) {
            float x = width * ((float)i / (float)across - 0.5f),
                  z = depth * ((float)j / (float)down - 0.5f);
            uint32_t at = m->vertex_count++;
            m->vertices[at] = v3(x, height ? height(x, z) : 0, z);
            const uint32_t corners[6] = {at, at + row, at + 1, at + 1, at + row, at + row + 1};
            for (int k = 0; k < 6 && i < across && j < down; k++)
                m->indices[m->index_count++] = corners[k];
        }
    return m;
}

model *model_moved(model *m, vec3 by, quat rotation) {
    for (uint32_t i = 0; i < m->vertex_count; i++)
        m->vertices[i] = v3_add(quat_rotate(rotation, m->vertices[i]), by);
    return m;
}

model *model_flipped(model *m, uint32_t every) {
    for (uint32_t i = 3 * (every - 1); i < m->index_count; i += 3 * every) {
        uint32_t first = m->indices[i];
        m->indices[i] = m->indices[i + 1];
        m->indices[i + 1] = first;
    }
    return m;
}

model *model_joined(model *m, const model *other) {
    for (uint32_t i = 0; i < other->index_count; i++)
        m->indices[m->index_count++] = m->vertex_count + other->indices[i];
    for (uint32_t i = 0; i < other->vertex_count; i++)
        m->vertices[m->vertex_count++] = other->vertices[i];
    return m;
}

km_geometry geometry_of(const model *m) {
    km_geometry geometry = km_geometry_default();
    geometry.positions = m->vertices;
    geometry.vertex_count = m->vertex_count;
    geometry.indices = m->indices;
    geometry.index_count = m->index_count;
    geometry.index_format = KM_INDEX_UINT32;
    return geometry;
}

static km_shape *made;

km_shape *sphere_shape(float radius) {
    OK(km_shape_create_sphere(NULL, radius, &made, &error));
    return made;
}

km_shape *box_shape(float x, float y, float z) {
    OK(km_shape_create_box(NULL, v3(x / 2, y / 2, z / 2), &made, &error));
    return made;
}

km_shape *hull_shape(const model *m) {
    km_geometry geometry = geometry_of(m);
    OK(km_shape_create_hull(NULL, &geometry, &made, &error));
    return made;
}

km_shape *mesh_shape(const model *m) {
    km_geometry geometry = geometry_of(m);
    OK(km_shape_create_mesh(NULL, &geometry, 0, &made, &error));
    return made;
}

km_shape *plane_shape(void) {
    OK(km_shape_create_plane(NULL, &made, &error));
    return made;
}

km_shape *convex_shape(km_shape_kind kind, float size) {
    if (kind == KM_SHAPE_SPHERE)
        return sphere_shape(size / 2);
    if (kind == KM_SHAPE_BOX)
        return box_shape(size, size, size);
    if (kind == KM_SHAPE_HULL)
        return hull_shape(model_frustum(size / 2, size / 3, size, 7));
    if (kind == KM_SHAPE_CAPSULE)
        OK(km_shape_create_capsule(NULL, size / 4, size / 2, &made, &error));
    else
        OK((kind == KM_SHAPE_CONE ? km_shape_create_cone
                                  : km_shape_create_cylinder)(NULL, size / 2, size, &made, &error));
    return made;
}

static km_world *world_from(const km_allocator *allocator, bool sleep) {
    km_world_def def = km_world_def_default();
    km_world *world = NULL;
    def.allocator = allocator;
    def.sleep = sleep;
    OK(km_world_create(&def, &world, &error));
    return world;
}

km_world *new_world(bool sleep) { return world_from(NULL, sleep); }

km_world *new_counted_world(bool sleep, allocation_counts *counts) {
    km_allocator allocator = counting_allocator(counts);
    return world_from(&allocator, sleep);
}

km_body add_body(km_world *world, km_body_type type, km_shape *shape, spec s) {
    km_collider_def collider = km_collider_def_default(shape);
    collider.material = (km_material){.friction = s.friction == 0 ? 0.5f : maxf(s.friction, 0),
                                      .restitution = s.restitution,
                                      .rolling_resistance = s.rolling_resistance};
    collider.sensor = s.sensor;
    collider.density = s.density > 0 ? s.density : collider.density;
    collider.surface_velocity = s.belt;
    collider.one_way.y = s.one_way;
    collider.fluid_density = s.fluid;
    collider.flow = s.flow;
    collider.has_inside = s.has_inside;
    collider.hooked = s.hooked;
    km_body_def def = km_body_def_default();
    def.type = type;
    def.pose = (km_pose){s.at, quat_dot(s.rotation, s.rotation) > 0 ? s.rotation : QUAT_IDENTITY};
    def.velocity = (km_velocity){s.velocity, s.spin};
    def.mass = s.mass;
    def.gravity_scale = s.weightless ? 0 : 1;
    def.colliders = &collider;
    def.collider_count = 1;
    km_body body = {0};
    OK(km_body_create(world, &def, &body, &error));
    km_shape_release(shape);
    return body;
}

void run_for(km_world *world, double seconds) {
    for (long steps = lround(seconds / km_world_get_time_step(world)); steps > 0; steps--)
        OK(km_world_step(world, &error));
}

static km_body_def def_of(const km_world *world, km_body body) {
    km_body_def def = km_body_def_default();
    OK(km_body_get_def(world, body, &def, &error));
    return def;
}

km_pose pose_of(const km_world *world, km_body body) { return def_of(world, body).pose; }
dvec3 position_of(const km_world *world, km_body body) { return def_of(world, body).pose.position; }
vec3 velocity_of(const km_world *world, km_body body) {
    return def_of(world, body).velocity.linear;
}
vec3 spin_of(const km_world *world, km_body body) { return def_of(world, body).velocity.angular; }

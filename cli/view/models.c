// Each mesh is a display list, shaded flat, with its colours taken near its corners.
#include "view.h"

#include <stdlib.h>

static void add_triangle(const picture_subject *subject, km_object object, uint32_t number,
                         const km_vec3 corners[3]) {
    static const float spots[3][2] = {{0.15f, 0.15f}, {0.7f, 0.15f}, {0.15f, 0.7f}};
    vector normal = unit(cross(between(widen(corners[0]), widen(corners[1])),
                               between(widen(corners[0]), widen(corners[2]))));
    glNormal3d(normal.x, normal.y, normal.z);
    for (int k = 0; k < 3; k++) {
        km_color color =
            km_paint_get_color(subject->paint, object, number, spots[k][0], spots[k][1]);
        glColor4fv(&color.r);
        glVertex3fv(&corners[k].x);
    }
}

static void add_triangles(const picture_subject *subject, km_object object, km_mesh mesh) {
    km_geometry geometry = km_geometry_default();
    km_scene_get_mesh(subject->stage->scene, mesh, &geometry, NULL);
    const km_vec3 *at = geometry.positions;
    const uint32_t *index = geometry.indices;
    for (uint32_t i = 0; i < geometry.index_count / 3; i++, index += 3)
        add_triangle(subject, object, i,
                     (const km_vec3[]){at[index[0]], at[index[1]], at[index[2]]});
}

static bool add_blocks(const km_shape *voxels) {
    const km_cell from = {0, 0, 0}, to = km_voxels_get_size(voxels);
    uint32_t count = 0;
    km_voxels_get_mesh(voxels, from, to, KM_FACES_ALL, NULL, 0, &count, NULL);
    km_block_vertex *vertices = calloc((size_t)count + 1, sizeof(km_block_vertex));
    if (!vertices)
        return false;
    km_voxels_get_mesh(voxels, from, to, KM_FACES_ALL, vertices, count, &count, NULL);
    for (const km_block_vertex *vertex = vertices; vertex < vertices + count; vertex++) {
        glNormal3fv(&vertex->normal.x);
        glColor4fv(&vertex->color.r);
        glVertex3fv(&vertex->position.x);
    }
    free(vertices);
    return true;
}

// 0 if there is no memory. A level's objects share meshes but not colours.
static GLuint list_for(models *m, const picture_subject *subject, km_object object, km_mesh mesh) {
    const km_shape *voxels = km_scene_get_voxels(subject->stage->scene, mesh);
    const km_color color = km_paint_get_color(subject->paint, object, 0, 0, 0);
    char key[96];
    (void)snprintf(key, sizeof(key), "%llx %g %g %g %g", (unsigned long long)mesh.id, color.r,
                   color.g, color.b, color.a);
    if (json_object_get(m->lists, key))
        return (GLuint)json_integer_value(json_object_get(m->lists, key));
    GLuint list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    glBegin(voxels ? GL_QUADS : GL_TRIANGLES);
    bool whole = !voxels || add_blocks(voxels);
    if (!voxels)
        add_triangles(subject, object, mesh);
    glEnd();
    glEndList();
    return json_object_set_new(m->lists, key, json_integer(list)) == 0 && whole ? list : 0;
}

static bool is_drawn(const km_scene *scene, km_object_def def) {
    bool drawn = def.mesh.id != 0 && !(def.flags & KM_OBJECT_COLLISION_ONLY);
    do
        drawn &= !(def.flags & KM_OBJECT_HIDDEN);
    while (km_scene_get_object(scene, def.parent, &def, NULL) == KM_OK);
    return drawn;
}

bool make_models(models *m, const picture_subject *subject) {
    const km_scene *scene = subject->stage->scene;
    size_t most = 1;
    for (km_object object = {0}; (object = km_scene_get_next_object(scene, object)).id;)
        most++;
    *m = (models){calloc(most, sizeof(*m->items)), 0, json_object(), glGenLists(1)};
    for (km_object object = {0};
         m->items && (object = km_scene_get_next_object(scene, object)).id;) {
        km_object_def def = km_object_def_default();
        km_scene_get_object(scene, object, &def, NULL);
        if (!is_drawn(scene, def))
            continue;
        m->items[m->count] = (struct model){object, list_for(m, subject, object, def.mesh)};
        if (m->items[m->count++].list == 0)
            return false;
    }
    glNewList(m->still_lines, GL_COMPILE);
    draw_world_lines(subject->stage->world, KM_LINE_STATIC, subject->bounds.min);
    glEndList();
    return m->items != NULL;
}

void free_models(models *m) {
    const char *key;
    json_t *list;
    json_object_foreach (m->lists, key, list)
        glDeleteLists((GLuint)json_integer_value(list), 1);
    glDeleteLists(m->still_lines, 1);
    json_decref(m->lists);
    free(m->items);
}

static bool mirrors(const double m[16]) {
    return dot(cross((vector){m[0], m[1], m[2]}, (vector){m[4], m[5], m[6]}),
               (vector){m[8], m[9], m[10]}) < 0;
}

// About the eye, since OpenGL keeps only floats.
void draw_models(const models *m, const km_scene *scene, vector eye) {
    for (const struct model *model = m->items; model < m->items + m->count; model++) {
        km_object_def def = km_object_def_default();
        km_matrix world;
        km_scene_get_object(scene, model->object, &def, NULL);
        km_scene_get_world_transform(scene, model->object, &world, NULL);
        world.m[12] -= eye.x;
        world.m[13] -= eye.y;
        world.m[14] -= eye.z;
        for (uint32_t i = 0; i < (def.instances ? def.instance_count : 1); i++) {
            glPushMatrix();
            glMultMatrixd(world.m);
            if (def.instances)
                glMultMatrixd(def.instances[i].m);
            glFrontFace(mirrors(world.m) != (def.instances && mirrors(def.instances[i].m))
                            ? GL_CW
                            : GL_CCW);
            glCallList(model->list);
            glPopMatrix();
        }
    }
}

static void add_line(void *origin, km_position from, km_position to, km_line_kind kind) {
    const km_color color = line_color(kind);
    const km_vec3 ends[] = {narrow(between(*(vector *)origin, from)),
                            narrow(between(*(vector *)origin, to))};
    glColor4f(color.r, color.g, color.b, color.a * color.a);
    glVertex3fv(&ends[0].x);
    glVertex3fv(&ends[1].x);
}

void draw_world_lines(const km_world *world, uint32_t kinds, vector origin) {
    glBegin(GL_LINES);
    km_world_draw_lines(world, kinds, add_line, &origin);
    glEnd();
}

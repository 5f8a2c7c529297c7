// Compiles each mesh into a flat-shaded OpenGL display list, and draws the scene's objects with
// them. Textures are approximated by vertex colours, sampled near each triangle's corners.
#include "display_lists.h"

#include "../picture/palette.h"

#include <stdlib.h>

static void add_triangle(const drawable_scene *drawable, km_object object, uint32_t number,
                         const km_vec3 corners[3]) {
    static const float barycentrics[3][2] = {{0.15f, 0.15f}, {0.7f, 0.15f}, {0.15f, 0.7f}};
    vector normal = normalized(cross(between(widen(corners[0]), widen(corners[1])),
                                     between(widen(corners[0]), widen(corners[2]))));
    glNormal3d(normal.x, normal.y, normal.z);
    const bool is_fluid = km_scene_get_fluid_density(drawable->sim->scene, object) > 0;
    for (int k = 0; k < 3; k++) {
        km_color color = is_fluid ? FLUID_COLOR
                                  : km_paint_get_color(drawable->paint, object, number,
                                                       barycentrics[k][0], barycentrics[k][1]);
        glColor4fv(&color.r);
        glVertex3fv(&corners[k].x);
    }
}

static void add_triangles(const drawable_scene *drawable, km_object object) {
    km_geometry geometry = km_geometry_default();
    km_scene_get_posed_mesh(drawable->sim->scene, object, &geometry, NULL);
    const km_vec3 *at = geometry.positions;
    const uint32_t *index = geometry.indices;
    for (uint32_t i = 0; i < geometry.index_count / 3; i++, index += 3)
        add_triangle(drawable, object, i,
                     (const km_vec3[]){at[index[0]], at[index[1]], at[index[2]]});
}

// Emits a block map's faces as quads. False if there is no memory.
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

// Finds or compiles an object's display list, or returns 0 if there is no memory. The key includes
// the colour, since a level's objects share meshes but not colours.
static GLuint list_for(display_lists *cache, const drawable_scene *drawable, km_object object,
                       km_mesh mesh) {
    const km_shape *voxels = km_scene_get_voxels(drawable->sim->scene, mesh);
    const km_color color = km_paint_get_color(drawable->paint, object, 0, 0, 0);
    char key[96];
    (void)snprintf(key, sizeof(key), "%llx %g %g %g %g", (unsigned long long)mesh.id, color.r,
                   color.g, color.b, color.a);
    if (json_object_get(cache->lists, key))
        return (GLuint)json_integer_value(json_object_get(cache->lists, key));
    GLuint list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    glBegin(voxels ? GL_QUADS : GL_TRIANGLES);
    bool complete = !voxels || add_blocks(voxels);
    if (!voxels)
        add_triangles(drawable, object);
    glEnd();
    glEndList();
    return json_object_set_new(cache->lists, key, json_integer(list)) == 0 && complete ? list : 0;
}

// Whether an object has a visible mesh and no hidden ancestor.
static bool is_drawn(const km_scene *scene, km_object_def def) {
    bool drawn = def.mesh.id != 0 && !(def.flags & KM_OBJECT_COLLISION_ONLY);
    do
        drawn &= !(def.flags & KM_OBJECT_HIDDEN);
    while (km_scene_get_object(scene, def.parent, &def, NULL) == KM_OK);
    return drawn;
}

bool make_display_lists(display_lists *cache, const drawable_scene *drawable) {
    const km_scene *scene = drawable->sim->scene;
    size_t capacity = 1;
    for (km_object object = {0}; (object = km_scene_get_next_object(scene, object)).id;)
        capacity++;
    *cache =
        (display_lists){calloc(capacity, sizeof(*cache->items)), 0, json_object(), glGenLists(1)};
    for (km_object object = {0};
         cache->items && (object = km_scene_get_next_object(scene, object)).id;) {
        km_object_def def = km_object_def_default();
        km_scene_get_object(scene, object, &def, NULL);
        if (!is_drawn(scene, def))
            continue;
        const bool is_fluid = km_scene_get_fluid_density(scene, object) > 0,
                   is_unlisted = is_fluid || km_scene_is_deformed(scene, object);
        cache->items[cache->count] = (struct drawn_object){
            object, is_unlisted ? 0 : list_for(cache, drawable, object, def.mesh), is_fluid};
        if (cache->items[cache->count++].list == 0 && !is_unlisted)
            return false;
    }
    glNewList(cache->static_lines, GL_COMPILE);
    draw_world_lines(drawable->sim->world, KM_LINE_STATIC, drawable->bounds.min);
    glEndList();
    return cache->items != NULL;
}

void free_display_lists(display_lists *cache) {
    const char *key;
    json_t *list;
    json_object_foreach (cache->lists, key, list)
        glDeleteLists((GLuint)json_integer_value(list), 1);
    glDeleteLists(cache->static_lines, 1);
    json_decref(cache->lists);
    free(cache->items);
}

// Whether a transform has a negative determinant, and so reverses the winding.
static bool mirrors(const double m[16]) {
    return dot(cross((vector){m[0], m[1], m[2]}, (vector){m[4], m[5], m[6]}),
               (vector){m[8], m[9], m[10]}) < 0;
}

// A deformed object or a fluid has no list, and is drawn afresh.
static void draw_object(const drawable_scene *drawable, const struct drawn_object *drawn_object) {
    if (drawn_object->list != 0) {
        glCallList(drawn_object->list);
        return;
    }
    glBegin(GL_TRIANGLES);
    add_triangles(drawable, drawn_object->object);
    glEnd();
}

static void draw_objects(const display_lists *cache, const drawable_scene *drawable, vector eye,
                         bool fluids) {
    const km_scene *scene = drawable->sim->scene;
    for (const struct drawn_object *drawn_object = cache->items;
         drawn_object < cache->items + cache->count; drawn_object++) {
        if (drawn_object->is_fluid != fluids)
            continue;
        km_object_def def = km_object_def_default();
        km_matrix world;
        km_scene_get_object(scene, drawn_object->object, &def, NULL);
        km_scene_get_world_transform(scene, drawn_object->object, &world, NULL);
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
            draw_object(drawable, drawn_object);
            glPopMatrix();
        }
    }
}

void draw_display_lists(const display_lists *cache, const drawable_scene *drawable, vector eye) {
    draw_objects(cache, drawable, eye, false);
    glPushAttrib(GL_ENABLE_BIT | GL_DEPTH_BUFFER_BIT | GL_COLOR_BUFFER_BIT);
    glDisable(GL_ALPHA_TEST);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(GL_FALSE);
    draw_objects(cache, drawable, eye, true);
    glPopAttrib();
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

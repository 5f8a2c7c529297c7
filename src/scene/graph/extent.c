// How many triangles a scene draws, and their bounds in the world.
#include "scene/scene.h"

#include "geometry/shapes/voxel_faces.h"
#include "scene/graph/posing.h"

// The mesh that an object draws; NULL for a free slot, or if it has none or one only for collision.
static const km_mesh_record *drawn_mesh(const km_scene *scene, const km_object_record *object) {
    bool draws = object->generation != 0 && object->mesh != KM_NONE &&
                 !(object->own.flags & KM_OBJECT_COLLISION_ONLY);
    return draws ? &scene->meshes.items[object->mesh] : NULL;
}

uint64_t km_scene_get_triangle_count(const km_scene *scene) {
    uint64_t count = 0;
    for (uint32_t index = 1; scene && index < scene->objects.count; index++) {
        const km_mesh_record *mesh = drawn_mesh(scene, scene_object(scene, index));
        if (!mesh)
            continue;
        uint32_t corners = 0;
        if (mesh->voxels)
            km_voxels_get_mesh(mesh->voxels, (km_cell){0, 0, 0}, km_voxels_get_size(mesh->voxels),
                               KM_FACES_ALL, NULL, 0, &corners, NULL);
        count += (uint64_t)object_instance_count(scene_object(scene, index)) *
                 (mesh->soup.triangles.count + corners / 2);
    }
    return count;
}

typedef struct bounds_builder {
    affine transform;
    km_bounds bounds;
} bounds_builder;

static void include_vertex(void *context, vec3 vertex) {
    bounds_builder *builder = context;
    dvec3 point = affine_apply(&builder->transform, d3_from(vertex));
    if (isfinite(point.x + point.y + point.z))
        builder->bounds = bounds_include(builder->bounds, point);
}

static void include_face(void *builder, const int32_t cell[3], uint32_t side) {
    for (uint32_t corner = 0; corner < 4; corner++)
        include_vertex(builder, km_face_corner(cell, side, corner));
}

bool km_scene_get_bounds(const km_scene *scene, km_bounds *result) {
    bounds_builder builder = {.bounds = BOUNDS_EMPTY};
    for (uint32_t index = 1; scene && index < scene->objects.count; index++) {
        const km_object_record *object = scene_object(scene, index);
        const km_mesh_record *mesh = drawn_mesh(scene, object);
        for (uint32_t instance = 0; mesh && instance < object_instance_count(object); instance++) {
            const km_voxels *map = shape_voxels(mesh->voxels);
            builder.transform = instance_world_transform(object, instance);
            if (object->deformer)
                km_visit_posed_vertices(scene, object->deformer, include_vertex, &builder);
            for (uint32_t i = 0; !object->deformer && i < mesh->soup.vertices.count; i++)
                include_vertex(&builder, mesh->soup.vertices.items[i]);
            if (map)
                km_visit_faces(map, KM_FACES_DRAWN, km_cells_touching(map, mesh->bounds),
                               include_face, &builder);
        }
    }
    if (builder.bounds.min.x > builder.bounds.max.x)
        return false;
    if (result)
        *result = builder.bounds;
    return true;
}

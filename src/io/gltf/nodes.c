// Checks that a glTF's nodes form a forest, and adds those of its default scene as objects, parents
// first.
#include "io/gltf/nodes.h"

#include "base/assert.h"
#include "base/handle.h"
#include "io/gltf/animations.h"
#include "io/gltf/fields.h"
#include "io/gltf/meshes.h"
#include "io/gltf/physics.h"
#include "io/gltf/skins.h"
#include "io/gltf/transforms.h"

typedef struct node_state {
    uint32_t parent;
    uint32_t seen_from; // the start of the first search for a cycle that reached this node

} node_state;

typedef struct reader {
    km_gltf *gltf;
    km_scene *scene;
    const json_t *nodes;
    uint32_t count;
    node_state *states;
    km_object *objects; // by node: zero until it is read
    km_mesh *meshes;    // zero until read
    km_rig *rig;        // the physics extensions, or NULL
    km_indices stack;   // nodes waiting to be read, with capacity for all
    km_error *error;
} reader;

// Reads an item of a list as the index of a node, and checks that the node exists.
static km_status node_index(const reader *r, const json_t *list, size_t at, const char *what,
                            uint32_t *index) {
    uint64_t number;
    json_t *node;
    KM_TRY(km_gltf_integer(json_array_get(list, at), what, UINT32_MAX, &number, r->error));
    *index = (uint32_t)number;
    KM_TRY_IN(km_gltf_item(r->gltf, "nodes", *index, &node, r->error), r->error, "%s", what);
    return KM_OK;
}

static km_status link_children(const reader *r, uint32_t parent) {
    json_t *children;
    KM_TRY(km_gltf_list(json_array_get(r->nodes, parent), "children", &children, r->error));
    for (size_t i = 0; i < json_array_size(children); i++) {
        uint32_t child;
        KM_TRY(node_index(r, children, i, "a child", &child));
        if (r->states[child].parent != KM_NONE)
            return KM_BAD(r->error, "its child %u already has node %u as its parent", child,
                          r->states[child].parent);
        r->states[child].parent = parent;
    }
    return KM_OK;
}

// Finds each node's parent, and refuses a node with two or in a cycle.
static km_status find_parents(const reader *r) {
    for (uint32_t i = 0; i < r->count; i++)
        r->states[i] = (node_state){KM_NONE, KM_NONE};
    for (uint32_t i = 0; i < r->count; i++)
        KM_TRY_IN(link_children(r, i), r->error, "node %u", i);
    for (uint32_t start = 0; start < r->count; start++) {
        uint32_t at = start;
        for (; at != KM_NONE && r->states[at].seen_from == KM_NONE; at = r->states[at].parent)
            r->states[at].seen_from = start;
        if (at != KM_NONE && r->states[at].seen_from == start)
            return KM_BAD(r->error, "node %u is in a cycle: it is its own ancestor", at);
    }
    return KM_OK;
}

// Sets an object's mesh, reading it on first use. A node with morph weights of its own gets its own
// copy.
static km_status read_node_mesh(const reader *r, const json_t *node, km_object_def *def) {
    uint32_t index = KM_NONE;
    json_t *mesh;
    KM_TRY(km_gltf_index(node, "mesh", false, &index, r->error));
    if (index == KM_NONE)
        return KM_OK;
    KM_TRY_IN(km_gltf_item(r->gltf, "meshes", index, &mesh, r->error), r->error, "mesh");
    def->name = def->name ? def->name : json_string_value(json_object_get(mesh, "name"));
    const json_t *weights = json_object_get(node, "weights");
    km_mesh *handle = weights ? &def->mesh : &r->meshes[index];
    if (handle->id == 0)
        KM_TRY(km_gltf_read_mesh(r->gltf, index, weights, r->scene, handle, r->error));
    def->mesh = *handle;
    return KM_OK;
}

// Records which node an object came from, for baking and painting.
static km_status record_origin(const reader *r, uint32_t node) {
    km_gltf *gltf = r->gltf;
    km_object object = r->objects[node];
    if (!KM_RESERVE(gltf->allocator, gltf->origins, handle_index(object.id) + 1))
        return KM_NO_MEMORY(r->error, "nodes");
    while (gltf->origins.count <= handle_index(object.id))
        KM_PUSH(gltf->origins) = (km_gltf_origin){{0}, KM_NONE};
    gltf->origins.items[handle_index(object.id)] = (km_gltf_origin){object, node};
    return KM_OK;
}

static km_status read_node(const reader *r, uint32_t index) {
    const json_t *node = json_array_get(r->nodes, index);
    km_object_def def = km_object_def_default();
    def.name = json_string_value(json_object_get(node, "name"));
    if (r->states[index].parent != KM_NONE)
        def.parent = r->objects[r->states[index].parent];
    KM_TRY(km_gltf_read_transform(node, &def.transform, r->error));
    KM_TRY(read_node_mesh(r, node, &def));
    const json_t *visibility =
        json_object_get(json_object_get(node, "extensions"), "KHR_node_visibility");
    def.flags = json_is_false(json_object_get(visibility, "visible")) ? KM_OBJECT_HIDDEN : 0;
    char numbered[32];
    km_format(numbered, sizeof(numbered), "node %u", index);
    def.name = def.name ? def.name : numbered;

    km_matrix *instances = NULL;
    km_value *extras = NULL;
    km_status status =
        km_gltf_read_instances(r->gltf, node, &instances, &def.instance_count, r->error);
    if (status == KM_OK)
        status = km_gltf_extras(r->gltf, node, &extras, r->error);
    def.instances = instances;
    const km_rig_node *rig_node = km_rig_get_node(r->rig, index);
    km_value buffer[KM_KEPT_EXTRAS], replaced;
    def.extras = extras;
    if (rig_node && rig_node->physics) {
        replaced = km_gltf_replace_physics(extras, rig_node->physics, buffer);
        def.extras = &replaced;
        def.number = rig_node->number;
    }
    if (status == KM_OK)
        status = km_scene_add_object(r->scene, &def, &r->objects[index], r->error);
    km_free(r->gltf->allocator, instances);
    km_free(r->gltf->allocator, extras);
    if (status == KM_OK && rig_node)
        status =
            km_gltf_add_parts(r->gltf, r->scene, rig_node, r->objects[index], r->meshes, r->error);
    return status == KM_OK ? record_origin(r, index) : status;
}

// Reads a node and its descendants depth first, with no recursion.
static km_status read_tree(reader *r, uint32_t root) {
    KM_PUSH(r->stack) = root;
    while (r->stack.count > 0) {
        uint32_t index = r->stack.items[--r->stack.count];
        const json_t *node = json_array_get(r->nodes, index),
                     *children = json_object_get(node, "children");
        const char *name = json_string_value(json_object_get(node, "name"));
        KM_TRY_IN(read_node(r, index), r->error, "node %u \"%.100s\"", index, name ? name : "");
        KM_ASSERT(r->stack.count + json_array_size(children) <= r->count);
        for (size_t i = json_array_size(children); i-- > 0;)
            KM_PUSH(r->stack) = (uint32_t)json_number_value(json_array_get(children, i));
    }
    return KM_OK;
}

static km_status read_listed_roots(reader *r) {
    json_t *scene, *roots;
    KM_TRY(km_gltf_item(r->gltf, "scenes", r->gltf->scene, &scene, r->error));
    KM_TRY(km_gltf_list(scene, "nodes", &roots, r->error));
    for (size_t i = 0; i < json_array_size(roots); i++) {
        uint32_t root;
        KM_TRY(node_index(r, roots, i, "a root", &root));
        if (r->states[root].parent != KM_NONE)
            return KM_BAD(r->error, "its root, node %u, has node %u as its parent", root,
                          r->states[root].parent);
        if (r->objects[root].id == 0)
            KM_TRY(read_tree(r, root));
    }
    return KM_OK;
}

// Reads the default scene. A file that names none gets its first, and a file with no scenes gets
// all of its nodes.
static km_status read_roots(reader *r) {
    km_gltf *gltf = r->gltf;
    KM_TRY(find_parents(r));
    gltf->scene = json_array_size(json_object_get(gltf->root, "scenes")) > 0 ? 0 : KM_NONE;
    KM_TRY(km_gltf_index(gltf->root, "scene", false, &gltf->scene, r->error));
    if (gltf->scene != KM_NONE)
        KM_TRY_IN(read_listed_roots(r), r->error, "scene %u", gltf->scene);
    for (uint32_t i = 0; gltf->scene == KM_NONE && i < r->count; i++)
        if (r->states[i].parent == KM_NONE && json_is_object(json_array_get(r->nodes, i)))
            KM_TRY(read_tree(r, i));
    return KM_OK;
}

static km_status read_all(reader *r) {
    KM_TRY(km_gltf_read_rig(r->gltf, r->scene, &r->rig, r->error));
    KM_TRY(read_roots(r));
    const km_rig_node *node;
    for (uint32_t i = 0; (node = km_rig_get_node(r->rig, i)); i++)
        if (node->joint && r->objects[i].id)
            KM_TRY(km_gltf_add_joint(r->scene, node, r->objects[i],
                                     r->objects[node->connected_node], r->error));
    KM_TRY(km_gltf_read_skins(r->gltf, r->scene, r->objects, r->error));
    return km_gltf_read_animations(r->gltf, r->scene, r->objects, r->error);
}

km_status km_gltf_read_scene(km_gltf *gltf, km_scene *scene, km_error *error) {
    json_t *nodes;
    KM_TRY(km_gltf_list(gltf->root, "nodes", &nodes, error));
    if (json_array_size(nodes) > KM_SCENE_MAX_OBJECTS)
        return KM_FAIL(error, KM_LIMIT_PASSED, "it has more nodes than the limit of %d",
                       KM_SCENE_MAX_OBJECTS);
    KM_TRY(km_gltf_check_triangle_count(gltf, error));

    reader r = {.gltf = gltf,
                .scene = scene,
                .nodes = nodes,
                .count = (uint32_t)json_array_size(nodes),
                .error = error};
    r.states = KM_ALLOCATE(gltf->allocator, node_state, r.count);
    r.meshes = km_allocate_zeroed(
        gltf->allocator, json_array_size(json_object_get(gltf->root, "meshes")), sizeof(km_mesh));
    r.objects = km_allocate_zeroed(gltf->allocator, r.count, sizeof(km_object));
    bool enough =
        r.states && r.objects && r.meshes && KM_RESERVE(gltf->allocator, r.stack, r.count);
    km_status status = enough ? read_all(&r) : KM_NO_MEMORY(error, "nodes");
    km_rig_destroy(r.rig);
    km_free(gltf->allocator, r.states);
    km_free(gltf->allocator, r.objects);
    km_free(gltf->allocator, r.meshes);
    km_free(gltf->allocator, r.stack.items);
    return status;
}

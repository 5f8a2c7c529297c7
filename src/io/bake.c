// A recording as a glTF animation. Each tracked body's node is lifted to the root of the scene,
// where its pose is its own transform whatever its parents' scale was. An instance gets a node to
// itself.
#include "io/recording.h"

#include "base/check.h"
#include "base/handle.h"
#include "io/gltf/mesh_writer.h"

typedef struct baker {
    km_writer writer;
    const km_recording *recording;
    const km_scene *scene;
    km_mesh_writer meshes;
    km_indices nodes;  // under each object's index
    km_indices lifted; // 1 under each node that has left its parent
    km_indices roots;  // what those nodes have become
    uint32_t next_track, times;
    json_t *animation;
} baker;

// A slot of a table that is filed by index, which grows to hold it.
static uint32_t *slot(baker *b, km_indices *table, uint32_t index, uint32_t blank) {
    if (b->writer.failed || !KM_RESERVE(b->writer.allocator, *table, (uint64_t)index + 1)) {
        b->writer.failed = true;
        return &b->times; // somewhere harmless, since nothing will be written now
    }
    while (table->count <= index)
        KM_PUSH(*table) = blank;
    return &table->items[index];
}

static json_t *node_at(const baker *b, uint32_t index) {
    return writer_item(&b->writer, "nodes", index);
}

static void add_channel(baker *b, uint32_t node, const char *path, const void *first,
                        uint32_t width) {
    km_writer *w = &b->writer;
    const km_recording *r = b->recording;
    json_int_t output =
        km_writer_add_accessor(w, first, r->column_count * sizeof(km_key), r->times.count, width);
    json_int_t sampler =
        km_writer_add(w, b->animation, "samplers",
                      json_pack("{sI sI}", "input", (json_int_t)b->times, "output", output));
    km_writer_add(w, b->animation, "channels",
                  json_pack("{sI s{sI ss}}", "sampler", sampler, "target", "node", (json_int_t)node,
                            "path", path));
}

// Lifts the node if the next track is this copy of the object's.
static bool follow_track(baker *b, uint32_t node, km_object object, uint32_t instance) {
    const km_recording *r = b->recording;
    const km_track *track =
        b->next_track < r->tracks.count ? &r->tracks.items[b->next_track] : NULL;
    if (!track || track->object.id != object.id || track->instance != instance)
        return false;
    b->next_track++;
    *slot(b, &b->lifted, node, 0) = 1;
    uint32_t root = km_writer_place(&b->writer, node, track->start, track->stretch);
    *slot(b, &b->roots, b->roots.count, 0) = root;
    if (track->column != KM_NONE) {
        add_channel(b, root, "translation", &r->keys.items[track->column].position, 3);
        add_channel(b, root, "rotation", &r->keys.items[track->column].rotation, 4);
    }
    return true;
}

// Puts a node under a parent, or with KM_NONE at the root. One from the file keeps its own way of
// giving its transform, unless the object has been moved.
static void attach(baker *b, uint32_t node, uint32_t parent, const km_matrix *matrix) {
    km_matrix written;
    bool unchanged = km_gltf_read_transform(node_at(b, node), &written, NULL) == KM_OK;
    for (int i = 0; i < 15; i++)
        unchanged = unchanged && (i % 4 == 3 || written.m[i] == matrix->m[i]);
    if (!unchanged) {
        affine transform = affine_from_matrix(matrix);
        km_pose pose = {transform.translation, QUAT_IDENTITY};
        dmat3 stretch;
        if (!isfinite(d3_length(pose.position)) ||
            !km_split_rotation(transform.linear, &pose.rotation, &stretch))
            return; // it draws nothing
        node = km_writer_place(&b->writer, node, pose, stretch);
    }
    if (parent == KM_NONE)
        *slot(b, &b->roots, b->roots.count, 0) = node;
    else
        km_writer_add(&b->writer, node_at(b, parent), "children", json_integer(node));
}

static void expand_instances(baker *b, uint32_t index, km_object object, const km_object_def *def) {
    static const char *const moved[] = {"mesh", "weights", "extras"};
    km_writer *w = &b->writer;
    json_t *node = node_at(b, index);
    for (uint32_t i = 0; i < def->instance_count && !w->failed; i++) {
        uint32_t copy = km_writer_add(w, w->root, "nodes",
                                      json_pack("{sO*}", "name", json_object_get(node, "name")));
        for (size_t k = 0; k < KM_COUNT_OF(moved); k++)
            if (json_object_get(node, moved[k]))
                km_writer_set(w, node_at(b, copy), moved[k],
                              json_incref(json_object_get(node, moved[k])));
        if (!follow_track(b, copy, object, i))
            attach(b, copy, index, &def->instances[i]);
    }
    for (size_t k = 0; k < KM_COUNT_OF(moved); k++)
        json_object_del(node, moved[k]);
    json_object_del(node, "skin");
    json_object_del(json_object_get(node, "extensions"), "EXT_mesh_gpu_instancing");
}

static void write_object(baker *b, km_object object) {
    const km_gltf *source = &b->recording->file->gltf;
    km_writer *w = &b->writer;
    km_object_def def = km_object_def_default();
    km_scene_get_object(b->scene, object, &def, NULL);
    uint32_t at = handle_index(object.id), node;
    bool is_new = at >= source->origins.count || source->origins.items[at].object.id != object.id;
    if (is_new) {
        uint32_t mesh = km_mesh_writer_add(&b->meshes, object);
        node =
            km_writer_add(w, w->root, "nodes", json_pack("{so*}", "name", json_string(def.name)));
        if (mesh != KM_NONE)
            km_writer_set(w, node_at(b, node), "mesh", json_integer(mesh));
    } else {
        node = source->origins.items[at].node;
        json_object_del(node_at(b, node), "children"); // those that remain attach themselves
    }
    *slot(b, &b->nodes, at, KM_NONE) = node;

    const km_recording *r = b->recording;
    bool tracked =
        b->next_track < r->tracks.count && r->tracks.items[b->next_track].object.id == object.id;
    if (def.instances && (tracked || is_new))
        expand_instances(b, node, object, &def);
    else if (follow_track(b, node, object, 0))
        return;
    attach(b, node,
           def.parent.id ? *slot(b, &b->nodes, handle_index(def.parent.id), KM_NONE) : KM_NONE,
           &def.transform);
}

static bool is_lifted(const baker *b, const json_t *node) {
    double index = json_number_value(node);
    return json_is_number(node) && index >= 0 && index < b->lifted.count &&
           b->lifted.items[(size_t)index];
}

static bool moves_lifted_node(const baker *b, const json_t *channel) {
    return is_lifted(b, json_object_get(json_object_get(channel, "target"), "node"));
}

static bool has_no_channels(const baker *b, const json_t *animation) {
    (void)b;
    return json_array_size(json_object_get(animation, "channels")) == 0;
}

// glTF allows no empty lists, so one that is left so goes too.
static void remove_where(baker *b, json_t *object, const char *key,
                         bool (*unwanted)(const baker *, const json_t *)) {
    json_t *old = json_incref(json_object_get(object, key));
    json_object_del(object, key);
    for (size_t i = 0; i < json_array_size(old); i++)
        if (!unwanted(b, json_array_get(old, i)))
            km_writer_add(&b->writer, object, key, json_incref(json_array_get(old, i)));
    json_decref(old);
}

// A skinned mesh ignores its node's transform, and a lifted joint breaks its skeleton.
static bool breaks_a_skin(const baker *b) {
    const km_writer *w = &b->writer;
    for (uint32_t i = 0; i < b->lifted.count; i++)
        if (b->lifted.items[i] && json_object_get(node_at(b, i), "skin"))
            return true;
    for (uint32_t i = 0; writer_item(w, "skins", i); i++) {
        const json_t *joints = json_object_get(writer_item(w, "skins", i), "joints");
        for (size_t k = 0; k < json_array_size(joints); k++)
            if (is_lifted(b, json_array_get(joints, k)))
                return true;
    }
    return false;
}

static void tidy(baker *b) {
    km_writer *w = &b->writer;
    if (breaks_a_skin(b)) {
        for (uint32_t i = 0; node_at(b, i); i++)
            json_object_del(node_at(b, i), "skin");
        json_object_del(w->root, "skins");
    }

    json_t *scene = writer_item(w, "scenes", 0);
    json_object_del(scene, "nodes");
    for (uint32_t i = 0; i < b->roots.count; i++)
        km_writer_add(w, scene, "nodes", json_integer(b->roots.items[i]));

    for (uint32_t i = 0; writer_item(w, "animations", i); i++)
        remove_where(b, writer_item(w, "animations", i), "channels", moves_lifted_node);
    if (!json_is_array(json_object_get(w->root, "animations")))
        km_writer_set(w, w->root, "animations", json_array());
    w->failed |= json_array_insert(json_object_get(w->root, "animations"), 0, b->animation) != 0;
    remove_where(b, w->root, "animations", has_no_channels);
}

km_status km_recording_write(const km_recording *recording, const char *path, km_error *error) {
    KM_REQUIRE(recording, "recording", error);
    KM_REQUIRE(path, "recording: path", error);
    baker b = {.recording = recording,
               .scene = recording->file->scene,
               .animation = json_pack("{ss}", "name", "Kinemesh")};
    km_writer_begin(&b.writer, &recording->file->gltf);
    b.meshes = km_mesh_writer_begin(&b.writer, recording->file);
    if (recording->column_count > 0)
        b.times = km_writer_add_accessor(&b.writer, recording->times.items, sizeof(float),
                                         recording->times.count, 1);

    for (km_object object = {0};
         !b.writer.failed && (object = km_scene_get_next_object(b.scene, object)).id;) {
        // Objects that have been removed leave tracks that no longer have a turn.
        while (b.next_track < recording->tracks.count &&
               km_scene_get_world_transform(b.scene, recording->tracks.items[b.next_track].object,
                                            &(km_matrix){{0}}, NULL) != KM_OK)
            b.next_track++;
        write_object(&b, object);
    }
    tidy(&b);
    km_status status = km_writer_save(&b.writer, path, error);

    uint32_t *tables[] = {b.nodes.items, b.lifted.items, b.roots.items};
    for (size_t i = 0; i < KM_COUNT_OF(tables); i++)
        km_free(b.writer.allocator, tables[i]);
    json_decref(b.animation);
    km_mesh_writer_free(&b.meshes);
    km_writer_free(&b.writer);
    return status;
}

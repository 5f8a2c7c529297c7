// Bakes a recording into a .glb, as a glTF animation. Each tracked body's node is reparented to the
// root of the scene, where its transform is its world pose whatever its parents' scale was. Each
// tracked instance gets a node of its own. Bones and animated nodes stay where they are in the
// tree.
#include "io/recording.h"

#include "base/check.h"
#include "io/gltf/tree_writer.h"

typedef struct baker {
    km_tree_writer tree; // first, so that its callbacks can cast to the baker
    const km_recording *recording;
    km_indices reparented; // by node: 1 if it has been moved to the root
    uint32_t next_track;   // tracks come in the order in which the tree writer visits objects
    uint32_t times;        // the accessor of the frames' times
    uint32_t origin;       // the node that those hang from, or KM_NONE for the root itself
    json_t *animation;
} baker;

static void add_channel(baker *b, uint32_t node, const char *path, uint32_t output) {
    km_writer *w = &b->tree.writer;
    json_int_t sampler = km_writer_add(
        w, b->animation, "samplers",
        json_pack("{sI sI}", "input", (json_int_t)b->times, "output", (json_int_t)output));
    km_writer_add(w, b->animation, "channels",
                  json_pack("{sI s{sI ss}}", "sampler", sampler, "target", "node", (json_int_t)node,
                            "path", path));
}

// Animates a node's translation or rotation with one column of the keys, which starts at `first`.
static void add_body_channel(baker *b, uint32_t node, const char *path, const void *first,
                             uint32_t width) {
    const km_recording *r = b->recording;
    add_channel(b, node, path,
                km_writer_add_accessor(&b->tree.writer, first,
                                       r->column_count * sizeof(km_keyframe), r->times.count,
                                       width));
}

// Whether `width` numbers of the node tracks, from `first` on, differ in any frame.
static bool changes(const km_recording *r, const float *first, uint32_t width) {
    for (size_t frame = 1; frame < r->times.count; frame++)
        for (uint32_t i = 0; i < width; i++)
            if (first[frame * r->numbers_per_frame + i] != first[i])
                return true;
    return false;
}

// Gives a node a property as it was in the first frame, and a channel for it if it changes.
static void bake_property(baker *b, uint32_t node, const char *path, const float *first,
                          uint32_t width) {
    km_writer *w = &b->tree.writer;
    const km_recording *r = b->recording;
    json_object_del(tree_node(&b->tree, node), path);
    for (uint32_t i = 0; i < width; i++)
        km_writer_add(w, tree_node(&b->tree, node), path,
                      json_real(isfinite(first[i]) ? first[i] : 0));
    if (!changes(r, first, width))
        return;
    const size_t stride = r->numbers_per_frame * sizeof(float);
    add_channel(b, node, path,
                strcmp(path, "weights") == 0
                    ? km_writer_add_scalar_runs(w, first, stride, r->times.count, width)
                    : km_writer_add_accessor(w, first, stride, r->times.count, width));
}

// Writes the node tracks, once every object has its node.
static void bake_node_tracks(baker *b) {
    const km_recording *r = b->recording;
    for (uint32_t i = 0; i < r->node_tracks.count && !b->tree.writer.failed; i++) {
        const km_node_track *track = &r->node_tracks.items[i];
        if (km_scene_get_world_transform(r->file->scene, track->object, &(km_matrix){{0}}, NULL) !=
            KM_OK)
            continue;
        const uint32_t node = b->tree.nodes.items[handle_index(track->object.id)];
        const float *first = r->numbers.items + track->offset;
        json_object_del(tree_node(&b->tree, node), "matrix");
        bake_property(b, node, "translation", first, 3);
        bake_property(b, node, "rotation", first + 3, 4);
        bake_property(b, node, "scale", first + 7, 3);
        if (track->weight_count > 0 && json_object_get(tree_node(&b->tree, node), "mesh"))
            bake_property(b, node, "weights", first + KM_NODE_KEY_SIZE, track->weight_count);
    }
}

// Whether the next track belongs to this object.
static bool is_tracked(km_tree_writer *tree, km_object object) {
    baker *b = (baker *)tree;
    const km_recording *r = b->recording;
    // Skips the tracks of removed objects, which the tree writer will never visit.
    while (b->next_track < r->tracks.count &&
           km_scene_get_world_transform(tree->file->scene, r->tracks.items[b->next_track].object,
                                        &(km_matrix){{0}}, NULL) != KM_OK)
        b->next_track++;
    return b->next_track < r->tracks.count && r->tracks.items[b->next_track].object.id == object.id;
}

// If the next track is this instance's, moves its node to the root, animates it and returns true.
static bool animate_instance(km_tree_writer *tree, uint32_t node, km_object object,
                             uint32_t instance) {
    baker *b = (baker *)tree;
    const km_recording *r = b->recording;
    if (!is_tracked(tree, object) || r->tracks.items[b->next_track].instance != instance)
        return false;
    const km_track *track = &r->tracks.items[b->next_track++];
    tree->writer.failed |=
        node == KM_NONE || !KM_EXTEND(tree->writer.allocator, b->reparented, node + 1);
    if (tree->writer.failed)
        return true;
    b->reparented.items[node] = 1;
    const km_pose start = {d3_sub(track->start.position, r->origin), track->start.rotation};
    uint32_t root = km_writer_set_transform(&tree->writer, node, start, track->stretch);
    km_tree_writer_attach(tree, root, b->origin, NULL);
    if (track->column != KM_NONE) {
        add_body_channel(b, root, "translation", &r->keys.items[track->column].position, 3);
        add_body_channel(b, root, "rotation", &r->keys.items[track->column].rotation, 4);
    }
    return true;
}

static bool is_reparented(const baker *b, const json_t *node) {
    double index = json_number_value(node);
    return json_is_number(node) && index >= 0 && index < b->reparented.count &&
           b->reparented.items[(size_t)index];
}

static bool moves_reparented_node(const baker *b, const json_t *channel) {
    const json_t *target = json_object_get(channel, "target");
    const char *path = json_string_value(json_object_get(target, "path"));
    return is_reparented(b, json_object_get(target, "node")) &&
           !(path && strcmp(path, "weights") == 0);
}

static bool has_no_channels(const baker *b, const json_t *animation) {
    (void)b;
    return json_array_size(json_object_get(animation, "channels")) == 0;
}

// Removes the unwanted items of a list, and the list itself if that empties it, since glTF allows
// no empty lists.
static void remove_where(baker *b, json_t *object, const char *key,
                         bool (*unwanted)(const baker *, const json_t *)) {
    json_t *old = json_incref(json_object_get(object, key));
    json_object_del(object, key);
    for (size_t i = 0; i < json_array_size(old); i++)
        if (!unwanted(b, json_array_get(old, i)))
            km_writer_add(&b->tree.writer, object, key, json_incref(json_array_get(old, i)));
    json_decref(old);
}

// Removes the source's animation channels that reparenting has broken, and puts the new animation
// first.
static void finish_animations(baker *b) {
    km_writer *w = &b->tree.writer;
    for (uint32_t i = 0; writer_item(w, "animations", i); i++)
        remove_where(b, writer_item(w, "animations", i), "channels", moves_reparented_node);
    if (!json_is_array(json_object_get(w->root, "animations")))
        km_writer_set(w, w->root, "animations", json_array());
    w->failed |= json_array_insert(json_object_get(w->root, "animations"), 0, b->animation) != 0;
    remove_where(b, w->root, "animations", has_no_channels);
}

km_status km_recording_write(const km_recording *recording, const char *path, km_error *error) {
    KM_REQUIRE(recording, "recording", error);
    KM_REQUIRE(path, "recording: path", error);
    baker b = {
        .tree = {.file = recording->file, .needs_own_nodes = is_tracked, .visit = animate_instance},
        .recording = recording,
        .origin = KM_NONE,
        .animation = json_pack("{ss}", "name", "Kinemesh")};
    km_tree_writer_begin(&b.tree);
    const dvec3 origin = recording->origin;
    if (!d3_equals(origin, DVEC3_ZERO)) {
        b.origin =
            km_writer_add(&b.tree.writer, b.tree.writer.root, "nodes",
                          json_pack("{s[fff]}", "translation", origin.x, origin.y, origin.z));
        km_tree_writer_attach(&b.tree, b.origin, KM_NONE, NULL);
    }
    if (recording->column_count > 0 || recording->node_tracks.count > 0)
        b.times = km_writer_add_accessor(&b.tree.writer, recording->times.items, sizeof(float),
                                         recording->times.count, 1);
    km_tree_writer_add_objects(&b.tree);
    bake_node_tracks(&b);
    finish_animations(&b);
    km_free(b.tree.writer.allocator, b.reparented.items);
    json_decref(b.animation);
    return km_tree_writer_save(&b.tree, path, error);
}

// Builds a .glb in memory and saves it: JSON helpers, accessors, node transforms and the
// container's chunks.
#include "io/gltf/writer.h"

#include "io/large_integers.h"
#include "kinemesh/io.h"

void km_writer_set(km_writer *writer, json_t *object, const char *key, json_t *value) {
    writer->failed |= json_object_set_new(object, key, value) != 0;
}

uint32_t km_writer_add(km_writer *writer, json_t *object, const char *list, json_t *value) {
    if (!json_is_array(json_object_get(object, list)))
        km_writer_set(writer, object, list, json_array());
    json_t *items = json_object_get(object, list);
    writer->failed |= json_array_append_new(items, value) != 0;
    return (uint32_t)json_array_size(items) - 1;
}

// Shear below this fraction of the scale is dropped, which saves two nodes.
#define SHEAR_TOLERANCE 1e-5

// Appends zeroed space to the binary chunk, padded to a multiple of four bytes. NULL on failure.
static unsigned char *extend_binary(km_writer *writer, size_t size) {
    uint64_t padded = ((uint64_t)size + 3) / 4 * 4;
    writer->failed |= !KM_RESERVE_MORE(writer->allocator, writer->binary, padded + 1);
    if (writer->failed || !writer->binary.items)
        return NULL;
    unsigned char *space = memset(writer->binary.items + writer->binary.count, 0, (size_t)padded);
    writer->binary.count += (uint32_t)padded;
    return space;
}

uint32_t km_writer_append(km_writer *writer, const void *bytes, size_t size) {
    uint32_t offset = writer->binary.count;
    unsigned char *space = extend_binary(writer, size);
    if (space)
        memcpy(space, bytes, size);
    return offset;
}

uint32_t km_writer_add_view(km_writer *writer, uint32_t offset, size_t size) {
    return km_writer_add(writer, writer->root, "bufferViews",
                         json_pack("{si sI sI}", "buffer", 0, "byteOffset", (json_int_t)offset,
                                   "byteLength", (json_int_t)size));
}

// Gives an accessor the `min` and `max` of each component.
static void add_limits(km_writer *writer, json_t *accessor, const float *values, uint32_t count,
                       uint32_t width) {
    for (size_t k = 0; k < width; k++) {
        float low = FLT_MAX, high = -FLT_MAX;
        for (size_t i = 0; i < count; i++) {
            low = maxf(minf(values[i * width + k], low), -FLT_MAX);
            high = minf(maxf(values[i * width + k], high), FLT_MAX);
        }
        km_writer_add(writer, accessor, "min", json_real(low));
        km_writer_add(writer, accessor, "max", json_real(high));
    }
}

// Adds `count` runs, `stride` bytes apart, of `run_length` elements each.
static uint32_t add_runs(km_writer *writer, const void *first, size_t stride, uint32_t count,
                         uint32_t run_length, uint32_t width) {
    static const char *const types[] = {"SCALAR", "SCALAR", "VEC2", "VEC3", "VEC4"};
    size_t size = sizeof(float) * maxu(width, 1) * run_length;
    uint32_t offset = writer->binary.count;
    unsigned char *space = extend_binary(writer, count * size);
    if (!space)
        return 0;
    for (size_t i = 0; i < count; i++)
        memcpy(space + i * size, (const char *)first + i * stride, size);
    json_t *accessor = json_pack("{sI si ss sI}", "bufferView",
                                 (json_int_t)km_writer_add_view(writer, offset, count * size),
                                 "componentType", width == 0 ? KM_GLTF_UNSIGNED_INT : KM_GLTF_FLOAT,
                                 "type", types[width], "count", (json_int_t)count * run_length);
    add_limits(writer, accessor, (const float *)space, count * run_length, width);
    return km_writer_add(writer, writer->root, "accessors", accessor);
}

uint32_t km_writer_add_accessor(km_writer *writer, const void *first, size_t stride, uint32_t count,
                                uint32_t width) {
    return add_runs(writer, first, stride, count, 1, width);
}

uint32_t km_writer_add_scalar_runs(km_writer *writer, const float *first, size_t stride,
                                   uint32_t count, uint32_t run_length) {
    return add_runs(writer, first, stride, count, run_length, 1);
}

static void set_rotation(km_writer *writer, json_t *node, quat q) {
    km_writer_set(writer, node, "rotation", json_pack("[ffff]", q.x, q.y, q.z, q.w));
}

static void set_vector(km_writer *writer, json_t *node, const char *key, dvec3 v) {
    km_writer_set(writer, node, key, json_pack("[fff]", v.x, v.y, v.z));
}

static uint32_t add_parent(km_writer *writer, uint32_t child) {
    return km_writer_add(writer, writer->root, "nodes",
                         json_pack("{s[I]}", "children", (json_int_t)child));
}

uint32_t km_writer_set_transform(km_writer *writer, uint32_t index, km_pose pose, dmat3 stretch) {
    static const char *const keys[] = {"matrix", "translation", "rotation", "scale"};
    json_t *node = writer_item(writer, "nodes", index);
    for (size_t i = 0; i < KM_COUNT_OF(keys); i++)
        json_object_del(node, keys[i]);

    dvec3 scale = d3(stretch.x.x, stretch.y.y, stretch.z.z);
    if (fabs(stretch.y.x) + fabs(stretch.z.x) + fabs(stretch.z.y) >
        SHEAR_TOLERANCE * d3_length(scale)) {
        // The singular value decomposition: a rotation, a scale and another rotation.
        dmat3 inner;
        quat outer = QUAT_IDENTITY;
        km_dmat3_eigen(dmat3_mul(dmat3_transpose(stretch), stretch), &inner);
        km_split_rotation(dmat3_mul(stretch, inner), &outer, &stretch);
        set_rotation(writer, node, quat_inverse(km_quat_from_dmat3(inner)));
        index = add_parent(writer, index);
        set_rotation(writer, writer_item(writer, "nodes", index), outer);
        set_vector(writer, writer_item(writer, "nodes", index), "scale",
                   d3(stretch.x.x, stretch.y.y, stretch.z.z));
        index = add_parent(writer, index);
        node = writer_item(writer, "nodes", index);
    } else {
        set_vector(writer, node, "scale", scale);
    }
    set_vector(writer, node, "translation", pose.position);
    set_rotation(writer, node, pose.rotation);
    return index;
}

// Writes 32-bit little-endian numbers.
static km_status write_words(km_output *output, const uint32_t *words, int count, km_error *error) {
    for (int i = 0; i < count; i++) {
        const unsigned char bytes[4] = {(unsigned char)words[i], (unsigned char)(words[i] >> 8),
                                        (unsigned char)(words[i] >> 16),
                                        (unsigned char)(words[i] >> 24)};
        KM_TRY(km_output_write(output, bytes, sizeof(bytes), error));
    }
    return KM_OK;
}

static km_status write_chunks(const km_writer *writer, km_bytes json, km_output *output,
                              km_error *error) {
    uint32_t binary_size = writer->binary.count;
    uint64_t length = 20 + (uint64_t)json.size + (binary_size > 0 ? 8 + (uint64_t)binary_size : 0);
    if (length > UINT32_MAX)
        return KM_FAIL(error, KM_LIMIT_PASSED, "it would be larger than a .glb's limit of 4 GiB");
    KM_TRY(km_output_write(output, "glTF", 4, error));
    KM_TRY(write_words(output,
                       (const uint32_t[]){2, (uint32_t)length, (uint32_t)json.size, KM_GLB_JSON}, 4,
                       error));
    KM_TRY(km_output_write(output, json.data, json.size, error));
    KM_TRY(write_words(output, (const uint32_t[]){binary_size, KM_GLB_BIN}, binary_size > 0 ? 2 : 0,
                       error));
    return km_output_write(output, writer->binary.items, binary_size, error);
}

// Writes the JSON into `json`, which has room for its size and three more bytes, and pads it with
// spaces to a multiple of four. False if there is no memory.
static bool dump_json(const km_writer *writer, km_bytes *json) {
    if (json_dumpb(writer->root, (char *)json->data, json->size, JSON_COMPACT) != json->size)
        return false;
    if (writer->has_quoted_integers)
        json->size = km_unquote_large_integers(*json);
    while (json->size % 4 != 0)
        json->data[json->size++] = ' ';
    return true;
}

km_status km_writer_save(km_writer *writer, const char *path, km_error *error) {
    km_writer_set(writer, writer_item(writer, "buffers", 0), "byteLength",
                  json_integer(writer->binary.count));
    if (writer->binary.count == 0)
        json_object_del(writer->root, "buffers");
    size_t size = writer->failed ? 0 : json_dumpb(writer->root, NULL, 0, JSON_COMPACT);
    km_bytes json = {size > 0 ? KM_ALLOCATE(writer->allocator, unsigned char, size + 3) : NULL,
                     size};
    if (!json.data)
        return KM_FAIL(error, KM_OUT_OF_MEMORY,
                       "%.400s: out of memory, or past a .glb's limit of 4 GiB", path);

    km_output *output = NULL;
    km_status status = dump_json(writer, &json)
                           ? km_output_open(path, writer->allocator, &output, error)
                           : KM_NO_MEMORY(error, "JSON");
    if (status == KM_OK)
        status = write_chunks(writer, json, output, error);
    km_free(writer->allocator, json.data);
    if (status == KM_OK)
        return km_output_finish(output, error);
    km_output_abandon(output);
    return status;
}

void km_writer_free(km_writer *writer) {
    json_decref(writer->root);
    km_free(writer->allocator, writer->binary.items);
}

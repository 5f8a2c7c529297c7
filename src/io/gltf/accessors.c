// Decodes a glTF's accessors, whether interleaved, quantised or sparse, into packed floats or
// indices.
#include "io/gltf/accessors.h"

#include "base/assert.h"
#include "io/gltf/buffers.h"
#include "io/gltf/fields.h"

enum {
    MAX_ELEMENTS = 3 * KM_SCENE_MAX_STORED_TRIANGLES,
    // An accessor with no buffer view takes no space in the file, so a tiny file could otherwise
    // ask for any amount of memory. This limits the total of them all.
    MAX_UNSTORED_ELEMENTS = 10000000
};

// How an accessor's elements are stored, and whether they are read as indices or as floats.
typedef struct layout {
    uint32_t component, width;
    bool normalized, as_indices;
} layout;

// Evenly spaced elements in a buffer view.
typedef struct source {
    const unsigned char *first;
    size_t stride;
} source;

static size_t component_size(uint32_t component) {
    if (component == KM_GLTF_BYTE || component == KM_GLTF_UNSIGNED_BYTE)
        return 1;
    return component == KM_GLTF_SHORT || component == KM_GLTF_UNSIGNED_SHORT ? 2 : 4;
}

static km_status read_component(const json_t *object, layout *l, km_error *error) {
    KM_TRY(km_gltf_index(object, "componentType", true, &l->component, error));
    uint32_t c = l->component;
    if (c != KM_GLTF_UNSIGNED_BYTE && c != KM_GLTF_UNSIGNED_SHORT && c != KM_GLTF_UNSIGNED_INT &&
        (l->as_indices || (c != KM_GLTF_BYTE && c != KM_GLTF_SHORT && c != KM_GLTF_FLOAT)))
        return KM_BAD(error, "componentType %u is not one for %s", c,
                      l->as_indices ? "indices" : "numbers");
    return KM_OK;
}

static uint32_t bits_at(const unsigned char *at, uint32_t component) {
    if (component_size(component) == 1)
        return *at;
    return component_size(component) == 2 ? read_u16(at) : read_u32(at);
}

// One component as a float, scaled into -1..1 or 0..1 if the accessor is normalised.
static float float_at(const unsigned char *at, const layout *l) {
    uint32_t bits = bits_at(at, l->component);
    float value = (float)bits, full_scale = 1;
    if (l->component == KM_GLTF_FLOAT) {
        memcpy(&value, &bits, sizeof(value));
        return value;
    }
    if (l->component == KM_GLTF_BYTE || l->component == KM_GLTF_SHORT) {
        value = l->component == KM_GLTF_BYTE ? (float)(int8_t)bits : (float)(int16_t)bits;
        full_scale = l->component == KM_GLTF_BYTE ? INT8_MAX : INT16_MAX;
    } else if (l->component != KM_GLTF_UNSIGNED_INT) {
        full_scale = l->component == KM_GLTF_UNSIGNED_BYTE ? UINT8_MAX : UINT16_MAX;
    }
    return l->normalized ? maxf(value / full_scale, -1) : value;
}

static void copy_element(km_accessor_data *data, size_t index, const unsigned char *from,
                         const layout *l) {
    if (l->as_indices)
        data->indices[index] = bits_at(from, l->component);
    else
        for (size_t i = 0; i < l->width; i++)
            data->floats[index * l->width + i] =
                float_at(from + i * component_size(l->component), l);
}

// Finds an object's elements in its buffer view, and checks that `count` of them fit.
static km_status locate(km_gltf *gltf, const json_t *object, const layout *l, uint64_t count,
                        source *s, km_error *error) {
    uint32_t view = 0;
    uint64_t offset = 0, stride, size = l->width * component_size(l->component);
    km_bytes bytes;
    KM_TRY(km_gltf_index(object, "bufferView", true, &view, error));
    KM_TRY(km_gltf_size(object, "byteOffset", false, &offset, error));
    KM_TRY(km_gltf_view(gltf, view, &bytes, &stride, error));
    stride = stride > 0 ? stride : size;
    if (stride < size)
        return KM_BAD(error, "the byteStride of bufferView %u is less than an element's %zu bytes",
                      view, (size_t)size);
    if (offset > bytes.size || (count > 0 && (count - 1) * stride + size > bytes.size - offset))
        return KM_BAD(error, "its %zu elements run past the %zu bytes of bufferView %u",
                      (size_t)count, bytes.size, view);
    *s = (source){bytes.data + offset, (size_t)stride};
    return KM_OK;
}

// Overwrites the elements that a sparse accessor replaces.
static km_status apply_sparse(km_gltf *gltf, const json_t *sparse, const layout *l,
                              km_accessor_data *data, km_error *error) {
    const json_t *indices_json = json_object_get(sparse, "indices");
    layout index_layout = {.width = 1, .as_indices = true};
    uint64_t count = 0;
    source indices, values;
    KM_TRY(km_gltf_size(sparse, "count", true, &count, error));
    KM_TRY_IN(read_component(indices_json, &index_layout, error), error, "indices");
    KM_TRY_IN(locate(gltf, indices_json, &index_layout, count, &indices, error), error, "indices");
    KM_TRY_IN(locate(gltf, json_object_get(sparse, "values"), l, count, &values, error), error,
              "values");
    for (size_t i = 0; i < count; i++) {
        uint32_t index = bits_at(indices.first + i * indices.stride, index_layout.component);
        if (index >= data->count)
            return KM_BAD(error, "index %u is out of range; there are %u elements", index,
                          data->count);
        copy_element(data, index, values.first + i * values.stride, l);
    }
    return KM_OK;
}

static km_status read_elements(km_gltf *gltf, uint32_t index, layout l, km_accessor_data *data,
                               km_error *error) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4", [15] = "MAT4"};
    KM_ASSERT(l.width >= 1 && l.width <= KM_COUNT_OF(types) && types[l.width - 1]);
    json_t *accessor;
    KM_TRY(km_gltf_item(gltf, "accessors", index, &accessor, error));
    KM_TRY(read_component(accessor, &l, error));
    const char *type = json_string_value(json_object_get(accessor, "type"));
    if (!type || strcmp(type, types[l.width - 1]) != 0)
        return KM_BAD(error, "type is %.20s where %s is needed", type ? type : "missing",
                      types[l.width - 1]);
    l.normalized = json_is_true(json_object_get(accessor, "normalized"));

    bool stored = json_object_get(accessor, "bufferView") != NULL;
    uint64_t count;
    source s = {0};
    KM_TRY(
        km_gltf_integer(json_object_get(accessor, "count"), "count", MAX_ELEMENTS, &count, error));
    gltf->unstored_elements += stored ? 0 : count;
    if (gltf->unstored_elements > MAX_UNSTORED_ELEMENTS)
        return KM_FAIL(error, KM_LIMIT_PASSED,
                       "accessors with no bufferView pass the limit of %d elements",
                       MAX_UNSTORED_ELEMENTS);
    if (stored)
        KM_TRY(locate(gltf, accessor, &l, count, &s, error));
    *data = (km_accessor_data){
        .floats = km_allocate_zeroed(gltf->allocator, (size_t)count, l.width * sizeof(float)),
        .count = (uint32_t)count};
    if (!data->floats)
        return KM_NO_MEMORY(error, "elements");
    for (size_t i = 0; stored && i < count; i++)
        copy_element(data, i, s.first + i * s.stride, &l);
    const json_t *sparse = json_object_get(accessor, "sparse");
    if (sparse)
        KM_TRY_IN(apply_sparse(gltf, sparse, &l, data, error), error, "sparse");
    return KM_OK;
}

km_status km_gltf_read_floats(km_gltf *gltf, uint32_t accessor, uint32_t width,
                              km_accessor_data *data, km_error *error) {
    KM_TRY_IN(read_elements(gltf, accessor, (layout){.width = width}, data, error), error,
              "accessor %u", accessor);
    return KM_OK;
}

km_status km_gltf_read_indices(km_gltf *gltf, uint32_t accessor, km_accessor_data *data,
                               km_error *error) {
    KM_TRY_IN(read_elements(gltf, accessor, (layout){.width = 1, .as_indices = true}, data, error),
              error, "accessor %u", accessor);
    return KM_OK;
}

// Reads the base colour of each glTF primitive, and samples it at points on triangles.
#include "io/gltf/base_colors.h"

#include "base/assert.h"
#include "geometry/mesh/soup.h"
#include "io/gltf/buffers.h"
#include "io/gltf/draco.h"
#include "io/gltf/fields.h"
#include "io/gltf/primitives.h"
#include "io/gltf/uri.h"

enum { IMAGE_BYTES = 4 * KM_IMAGE_SIDE * KM_IMAGE_SIDE };

static const km_color default_color = {0.8f, 0.8f, 0.8f, 1};

// An index field, or KM_NONE if it is missing or malformed.
static uint32_t index_in(const json_t *object, const char *key) {
    uint32_t index = KM_NONE;
    return km_gltf_index(object, key, false, &index, NULL) == KM_OK ? index : KM_NONE;
}

static const json_t *item_of(const km_base_colors *c, const char *list, uint32_t index) {
    return json_array_get(json_object_get(c->gltf->root, list), index);
}

static float number_at(const json_t *list, size_t at, float otherwise) {
    const json_t *number = json_array_get(list, at);
    return json_is_number(number) ? (float)clampd(json_number_value(number), -1e6, 1e6) : otherwise;
}

static float to_srgb(float linear) { return powf(clampf(linear, 0, 1), 1 / 2.2f); }

// The number of components of a vector accessor, or 0 for any other.
static uint32_t width_of(const km_base_colors *c, uint32_t accessor) {
    const char *type =
        json_string_value(json_object_get(item_of(c, "accessors", accessor), "type"));
    return type && strncmp(type, "VEC", 3) == 0 ? (uint32_t)(type[3] - '0') : 0;
}

// An accessor's floats, or its indices if `width` is 0; empty if it is unusable. Primitives often
// share accessors, so each is read once.
static km_accessor_data read_accessor(km_base_colors *c, uint32_t index, uint32_t width) {
    if (index >= c->accessors.count || width != width_of(c, index) ||
        !json_object_get(item_of(c, "accessors", index), "bufferView"))
        return (km_accessor_data){0};
    km_accessor_data *data = &c->accessors.items[index];
    if (data->floats)
        return *data;
    km_status status = width > 0 ? km_gltf_read_floats(c->gltf, index, width, data, NULL)
                                 : km_gltf_read_indices(c->gltf, index, data, NULL);
    c->out_of_memory |= status == KM_OUT_OF_MEMORY;
    data->count = status == KM_OK ? data->count : 0;
    return *data;
}

// An image's pixels, decoded once. One that cannot be read is white. NULL if there is no such image
// or no decoder.
static const uint8_t *read_image(km_base_colors *c, uint32_t index) {
    if (index >= c->images.count || !c->decode || c->images.items[index])
        return index < c->images.count ? c->images.items[index] : NULL;
    const json_t *image = item_of(c, "images", index);
    const char *uri = json_string_value(json_object_get(image, "uri"));
    km_bytes bytes = {0};
    uint64_t stride;
    km_status status =
        uri ? km_gltf_fetch(c->gltf, uri, UINT64_MAX, &bytes, NULL)
            : km_gltf_view(c->gltf, index_in(image, "bufferView"), &bytes, &stride, NULL);
    uint8_t *pixels = c->images.items[index] =
        KM_ALLOCATE(c->gltf->allocator, uint8_t, IMAGE_BYTES);
    c->out_of_memory |= !pixels || status == KM_OUT_OF_MEMORY;
    if (pixels && !(status == KM_OK && c->decode(c->user, bytes.data, bytes.size, pixels)))
        memset(pixels, UINT8_MAX, IMAGE_BYTES);
    if (uri)
        km_free(c->gltf->allocator, bytes.data);
    return pixels;
}

// Returns the name of the attribute that has its texture's coordinates, or NULL with no texture.
static const char *read_material(km_base_colors *c, const json_t *material, km_base_color *base) {
    const json_t *specular_glossiness =
        gltf_extension(material, "KHR_materials_pbrSpecularGlossiness");
    const json_t *model = specular_glossiness ? specular_glossiness
                                              : json_object_get(material, "pbrMetallicRoughness");
    const json_t *factor =
        json_object_get(model, specular_glossiness ? "diffuseFactor" : "baseColorFactor");
    const json_t *texture =
        json_object_get(model, specular_glossiness ? "diffuseTexture" : "baseColorTexture");
    const char *mode = json_string_value(json_object_get(material, "alphaMode"));
    base->opaque = !mode || strcmp(mode, "OPAQUE") == 0;
    if (material)
        base->factor =
            (km_color){to_srgb(number_at(factor, 0, 1)), to_srgb(number_at(factor, 1, 1)),
                       to_srgb(number_at(factor, 2, 1)), number_at(factor, 3, 1)};
    if (!texture)
        return NULL;
    const json_t *transform = gltf_extension(texture, "KHR_texture_transform");
    for (size_t i = 0; i < 2; i++) {
        base->uv_offset[i] = number_at(json_object_get(transform, "offset"), i, 0);
        base->uv_scale[i] = number_at(json_object_get(transform, "scale"), i, 1);
    }
    base->pixels =
        read_image(c, index_in(item_of(c, "textures", index_in(texture, "index")), "source"));
    return index_in(texture, "texCoord") == 1 ? "TEXCOORD_1" : "TEXCOORD_0";
}

// Reads a primitive's indices, vertex colours and texture coordinates, each from Draco if that has
// it and otherwise from its accessor.
static void read_vertices(km_base_colors *c, const km_gltf_primitive *p, const char *uv_name,
                          km_base_color *base) {
    base->color_width = width_of(c, index_in(p->attributes, "COLOR_0")) == 4 ? 4 : 3;
    const km_draco_request wanted[2] = {{"COLOR_0", base->color_width, &base->colors},
                                        {uv_name, 2, &base->uvs}};
    km_draco_request compressed[2];
    uint32_t count = 0;
    for (size_t i = 0; i < 2 && wanted[i].name; i++)
        if (json_object_get(json_object_get(p->draco, "attributes"), wanted[i].name))
            compressed[count++] = wanted[i];
        else
            *wanted[i].data =
                read_accessor(c, index_in(p->attributes, wanted[i].name), wanted[i].width);
    if (!p->draco) {
        base->indices = read_accessor(c, p->indices, 0);
        return;
    }
    c->out_of_memory |= km_gltf_read_draco(c->gltf, p->json, compressed, count, &base->indices,
                                           NULL) == KM_OUT_OF_MEMORY;
    KM_PUSH(c->decoded) = base->indices.indices;
    for (uint32_t i = 0; i < count; i++)
        KM_PUSH(c->decoded) = compressed[i].data->floats;
}

// Adds a primitive to the last mesh that was started.
static km_status read_primitive(void *context, const km_gltf_primitive *p) {
    km_base_colors *c = context;
    c->out_of_memory |= !KM_RESERVE_MORE(c->gltf->allocator, c->primitives, 1) ||
                        !KM_RESERVE_MORE(c->gltf->allocator, c->decoded, 3);
    if (c->out_of_memory)
        return KM_OUT_OF_MEMORY;
    km_base_color base = {.topology = p->topology, .factor = default_color};
    const json_t *material = item_of(c, "materials", index_in(p->json, "material"));
    read_vertices(c, p, read_material(c, material, &base), &base);
    const uint32_t corners =
        p->draco ? base.indices.count : index_in(item_of(c, "accessors", p->corners), "count");
    base.end = topology_triangle_count(p->topology, corners);
    if (c->primitives.count > c->mesh_starts.items[c->mesh_starts.count - 1])
        base.end += c->primitives.items[c->primitives.count - 1].end;
    KM_PUSH(c->primitives) = base;
    return KM_OK;
}

static uint32_t length_of(const km_base_colors *c, const char *list) {
    return (uint32_t)json_array_size(json_object_get(c->gltf->root, list));
}

bool km_read_base_colors(km_base_colors *c) {
    const km_allocator *allocator = c->gltf->allocator;
    const uint32_t mesh_count = length_of(c, "meshes"), accessor_count = length_of(c, "accessors"),
                   image_count = length_of(c, "images");
    if (!KM_RESERVE(allocator, c->mesh_starts, mesh_count + 1) ||
        !KM_EXTEND(allocator, c->accessors, accessor_count) ||
        !KM_EXTEND(allocator, c->images, image_count))
        return false;
    for (uint32_t mesh = 0; mesh <= mesh_count; mesh++) {
        KM_PUSH(c->mesh_starts) = c->primitives.count;
        km_gltf_visit_primitives(c->gltf, item_of(c, "meshes", mesh), read_primitive, c, NULL);
    }
    return !c->out_of_memory;
}

void km_free_base_colors(km_base_colors *c) {
    const km_allocator *allocator = c->gltf->allocator;
    for (uint32_t i = 0; i < c->accessors.count; i++)
        km_free(allocator, c->accessors.items[i].floats);
    for (uint32_t i = 0; i < c->images.count; i++)
        km_free(allocator, c->images.items[i]);
    for (uint32_t i = 0; i < c->decoded.count; i++)
        km_free(allocator, c->decoded.items[i]);
    km_free(allocator, c->accessors.items);
    km_free(allocator, (void *)c->decoded.items);
    km_free(allocator, (void *)c->images.items);
    km_free(allocator, c->primitives.items);
    km_free(allocator, c->mesh_starts.items);
}

// Interpolates a vertex attribute over a triangle. Leaves `mixed` alone if the data lacks a corner.
static void interpolate(km_accessor_data data, uint32_t width, km_triangle_indices corners,
                        const float weights[3], float *result) {
    if (maxu(maxu(corners.index[0], corners.index[1]), corners.index[2]) >= data.count)
        return;
    for (uint32_t i = 0; i < width; i++) {
        result[i] = 0;
        for (int k = 0; k < 3; k++)
            result[i] += weights[k] * data.floats[(size_t)corners.index[k] * width + i];
    }
}

// The nearest texel along one axis of a repeating texture.
static size_t texel_of(float coordinate) {
    return (size_t)minf(maxf((coordinate - floorf(coordinate)) * KM_IMAGE_SIDE, 0),
                        KM_IMAGE_SIDE - 1);
}

km_color km_sample_base_color(const km_base_colors *c, uint32_t mesh, uint32_t triangle, float u,
                              float v) {
    KM_ASSERT(mesh + 1 < c->mesh_starts.count);
    uint32_t at = c->mesh_starts.items[mesh], first = 0;
    for (; at < c->mesh_starts.items[mesh + 1] && c->primitives.items[at].end <= triangle; at++)
        first = c->primitives.items[at].end;
    if (at == c->mesh_starts.items[mesh + 1])
        return default_color;
    const km_base_color *base = &c->primitives.items[at];
    km_triangle_indices corners = topology_corners(base->topology, triangle - first);
    for (int k = 0; k < 3; k++)
        corners.index[k] = corners.index[k] < base->indices.count
                               ? base->indices.indices[corners.index[k]]
                               : corners.index[k];

    const float weights[3] = {1 - u - v, u, v};
    float color[4] = {1, 1, 1, 1}, uv[2] = {0.5f, 0.5f};
    interpolate(base->colors, base->color_width, corners, weights, color);
    interpolate(base->uvs, 2, corners, weights, uv);
    size_t texel = texel_of(uv[1] * base->uv_scale[1] + base->uv_offset[1]) * KM_IMAGE_SIDE +
                   texel_of(uv[0] * base->uv_scale[0] + base->uv_offset[0]);
    for (size_t i = 0; i < 4; i++) {
        color[i] = i < 3 && base->colors.count > 0 ? to_srgb(color[i]) : color[i];
        color[i] *= base->pixels ? (float)base->pixels[4 * texel + i] / UINT8_MAX : 1;
    }
    const km_color f = base->factor;
    return (km_color){f.r * color[0], f.g * color[1], f.b * color[2],
                      base->opaque ? 1 : f.a * color[3]};
}

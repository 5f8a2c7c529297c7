// Copies a glTF document into a writer, and embeds all of its buffers and images in the binary
// chunk.
#include "io/gltf/embed.h"

#include "io/gltf/fields.h"
#include "io/gltf/uri.h"

// Where one of the source's buffers lies in the output.
typedef struct relocation {
    uint32_t buffer, offset;
} relocation;

// Rewrites an object's `buffer` and `byteOffset` to point at its data's new place.
static void relocate(km_writer *writer, json_t *slice, const relocation *relocations,
                     uint32_t count) {
    uint32_t buffer = KM_NONE, offset = 0;
    if (km_gltf_index(slice, "buffer", true, &buffer, NULL) != KM_OK || buffer >= count)
        return;
    km_gltf_index(slice, "byteOffset", false, &offset, NULL);
    km_writer_set(writer, slice, "buffer", json_integer(relocations[buffer].buffer));
    km_writer_set(writer, slice, "byteOffset",
                  json_integer((json_int_t)offset + relocations[buffer].offset));
}

// Concatenates the source's buffers into buffer 0. Those with no data are kept as they are, for the
// compressed views that name them.
static void merge_buffers(km_writer *writer, const km_gltf *source) {
    relocation *relocations = KM_ALLOCATE(writer->allocator, relocation, source->buffers.count);
    writer->failed |= !relocations;
    km_writer_set(writer, writer->root, "buffers", json_pack("[{}]"));
    for (uint32_t i = 0; relocations && i < source->buffers.count; i++) {
        km_bytes bytes = source->buffers.items[i];
        if (bytes.data) {
            relocations[i] = (relocation){0, km_writer_append(writer, bytes.data, bytes.size)};
            continue;
        }
        json_t *buffer =
            json_deep_copy(json_array_get(json_object_get(source->root, "buffers"), i));
        json_object_del(buffer, "uri");
        relocations[i] = (relocation){km_writer_add(writer, writer->root, "buffers", buffer), 0};
    }
    for (uint32_t i = 0; relocations && i < source->unpacked.count; i++) {
        json_t *view = writer_item(writer, "bufferViews", i);
        relocate(writer, view, relocations, source->buffers.count);
        relocate(writer, gltf_meshopt(view), relocations, source->buffers.count);
    }
    km_free(writer->allocator, relocations);
}

// An image's MIME type by its magic number, or NULL.
static const char *image_type(km_bytes image) {
    static const char *const types[][2] = {{"\x89PNG", "image/png"},
                                           {"\xFF\xD8\xFF", "image/jpeg"},
                                           {"RIFF", "image/webp"},
                                           {"\xABKTX 20", "image/ktx2"},
                                           {"DDS ", "image/vnd-ms.dds"}};
    for (size_t i = 0; i < KM_COUNT_OF(types); i++)
        if (bytes_start_with(image, types[i][0]))
            return types[i][1];
    return image.size >= 12 && memcmp(image.data + 4, "ftypavif", 8) == 0 ? "image/avif" : NULL;
}

// Makes the textures that use an image through an extension use it directly. An extension such as
// EXT_texture_webp would reject a placeholder that is not in its own format.
static void use_as_plain_image(km_writer *writer, uint32_t image) {
    for (uint32_t i = 0; writer_item(writer, "textures", i); i++) {
        json_t *texture = writer_item(writer, "textures", i),
               *extensions = json_object_get(texture, "extensions");
        for (void *at = json_object_iter(extensions); at;
             at = json_object_iter_next(extensions, at)) {
            const json_t *source = json_object_get(json_object_iter_value(at), "source");
            if (!source || json_number_value(source) != image)
                continue;
            if (!json_object_get(texture, "source"))
                km_writer_set(writer, texture, "source", json_integer(image));
            json_object_del(extensions, json_object_iter_key(at));
            break;
        }
    }
}

// Moves an image that has a URI into the binary chunk. One that is missing or unrecognised becomes
// a white pixel, so that every viewer opens the file.
static void embed_image(km_writer *writer, const km_gltf *source, uint32_t index) {
    static const char white_pixel[] = "data:image/"
                                      "png;base64,"
                                      "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4"
                                      "DwABAQEAsTj2FAAAAABJRU5ErkJggg==";
    json_t *image = writer_item(writer, "images", index);
    const char *uri = json_string_value(json_object_get(image, "uri"));
    km_bytes bytes = {0};
    if (!uri)
        return;
    km_status status = km_gltf_fetch(source, uri, UINT64_MAX, &bytes, NULL);
    if (status != KM_OUT_OF_MEMORY && !image_type(bytes)) {
        km_free(writer->allocator, bytes.data);
        bytes = (km_bytes){0};
        use_as_plain_image(writer, index);
        status = km_gltf_fetch(source, white_pixel, UINT64_MAX, &bytes, NULL);
    }
    writer->failed |= status != KM_OK;
    if (status != KM_OK)
        return;
    km_writer_set(writer, image, "mimeType", json_string(image_type(bytes)));
    km_writer_set(writer, image, "bufferView",
                  json_integer(km_writer_add_view(
                      writer, km_writer_append(writer, bytes.data, bytes.size), bytes.size)));
    json_object_del(image, "uri");
    km_free(writer->allocator, bytes.data);
}

void km_writer_begin(km_writer *writer, const km_gltf *source) {
    const json_t *root = source->quoted_root ? source->quoted_root : source->root;
    *writer = (km_writer){.allocator = source->allocator,
                          .has_quoted_integers = source->quoted_root != NULL};
    writer->root = root ? json_deep_copy(root) : json_pack("{s{ss}}", "asset", "version", "2.0");
    km_writer_set(writer, json_object_get(writer->root, "asset"), "generator",
                  json_string("Kinemesh " KM_VERSION));
    merge_buffers(writer, source);
    for (uint32_t i = 0; writer_item(writer, "images", i); i++)
        embed_image(writer, source, i);

    json_t *scene = source->root ? json_incref(writer_item(writer, "scenes", source->scene)) : NULL;
    km_writer_set(writer, writer->root, "scenes", json_pack("[o]", scene ? scene : json_object()));
    km_writer_set(writer, writer->root, "scene", json_integer(0));
}

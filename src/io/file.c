// Loads a file of any kind: tells a .glb, .gltf, level or OBJ by its content, and hands it to that
// reader.
#include "io/file.h"

#include "base/check.h"
#include "io/core_check.h"
#include "io/encoding.h"
#include "io/gltf/nodes.h"
#include "io/level_file.h"
#include "io/obj.h"

// Fails with advice for the formats that people often try by mistake.
static km_status refuse_unknown(km_bytes raw, km_error *error) {
    static const struct {
        const char *magic, *what;
    } known[] = {{"BLENDER", "a .blend file; export it as glTF"},
                 {"Kaydara FBX", "an FBX file; convert it to glTF"},
                 {"PK\x03\x04", "a zip archive; unpack it"},
                 {"\x1F\x8B", "compressed with gzip; unpack it"}};
    for (size_t i = 0; i < KM_COUNT_OF(known); i++)
        if (bytes_start_with(raw, known[i].magic))
            return KM_FAIL(error, KM_UNSUPPORTED, "it is %s", known[i].what);
    return KM_FAIL(
        error, KM_UNSUPPORTED, "it is not a glTF file, a level, or an OBJ file with vertices%s",
        memchr(raw.data, 0, raw.size) ? "; it has zero bytes, as binary data and UTF-16 do" : "");
}

static km_status read_json(km_file *file, const char *path, const km_file_def *def, km_bytes text,
                           km_error *error) {
    json_t *root;
    KM_TRY(km_parse_json(text, &root, error));
    if (km_looks_like_level(root, path)) {
        km_status status = km_read_level(file, root, def->types, error);
        json_decref(root);
        return status;
    }
    KM_TRY(km_gltf_open(&file->gltf, root, text, error));
    return km_gltf_read_scene(&file->gltf, file->scene, error);
}

static km_status read_text(km_file *file, const char *path, const km_file_def *def, km_bytes text,
                           km_error *error) {
    size_t first = 0;
    while (first < text.size && is_space((char)text.data[first]))
        first++;
    if (first == text.size)
        return KM_BAD(error, "the file is empty");
    if (text.data[first] == '{' || text.data[first] == '[')
        return read_json(file, path, def, text, error);
    if (km_looks_like_obj(text))
        return km_read_obj(text, "mesh", file->scene, &file->allocator, error);
    // JSON that starts with a comment goes to the parser, which refuses it by its line.
    if ((text.data[first] == '/' || text.data[first] == '#') && memchr(text.data, '{', text.size))
        return read_json(file, path, def, text, error);
    return refuse_unknown(file->gltf.file, error);
}

static km_status copy_bytes(km_file *file, km_bytes given, km_error *error) {
    if (given.size > KM_MAX_FILE_SIZE)
        return KM_FAIL(error, KM_LIMIT_PASSED, "it is larger than the limit of 4 GiB");
    file->gltf.file =
        (km_bytes){KM_ALLOCATE(&file->allocator, unsigned char, given.size), given.size};
    if (!file->gltf.file.data)
        return KM_NO_MEMORY(error, "reading");
    memcpy(file->gltf.file.data, given.data, given.size);
    return KM_OK;
}

static km_status load(km_file *file, km_bytes given, const char *path, const km_file_def *def,
                      km_error *error) {
    km_gltf *gltf = &file->gltf;
    KM_TRY(km_scene_create(&file->allocator, &file->scene, error));
    KM_TRY(km_gltf_begin(gltf, &file->allocator, path, error));
    gltf->may_leave_folder = def->allow_outside_files;
    KM_TRY(given.data ? copy_bytes(file, given, error)
                      : km_read_file(path, UINT64_MAX, &file->allocator, &gltf->file, error));
    KM_TRY(km_check_not_lfs(gltf->file, error));
    if (gltf->file.size > 0 &&
        memcmp(gltf->file.data, "glTF", gltf->file.size < 4 ? gltf->file.size : 4) == 0) {
        KM_TRY(km_gltf_parse_binary(gltf, error));
        return km_gltf_read_scene(gltf, file->scene, error);
    }

    km_bytes text;
    KM_TRY(km_decode_text(gltf->file, &file->allocator, &text, error));
    km_status status = read_text(file, path, def, text, error);
    km_free(&file->allocator, text.data);
    km_free(&file->allocator, gltf->file.data);
    gltf->file.data = NULL;
    return status;
}

static km_status scale_scene(km_scene *scene, double scale, km_error *error) {
    km_object_def def = km_object_def_default();
    km_object parent;
    def.name = "scale";
    def.transform.m[0] = def.transform.m[5] = def.transform.m[10] = scale;
    KM_TRY(km_scene_add_object(scene, &def, &parent, error));
    for (km_object first;
         (first = km_scene_get_next_object(scene, (km_object){0})).id != parent.id;)
        KM_TRY(km_scene_set_parent(scene, first, parent, error));
    return KM_OK;
}

static km_status finish_loading(km_file *file, const km_file_def *def, km_error *error) {
    for (uint32_t i = 0; i < file->gltf.origins.count; i++) {
        const km_gltf_origin origin = file->gltf.origins.items[i];
        if (origin.node == KM_NONE)
            continue;
        if (!KM_EXTEND(&file->allocator, file->node_objects, origin.node + 1))
            return KM_NO_MEMORY(error, "nodes");
        file->node_objects.items[origin.node] = origin.object;
    }
    return def->scale == 1 ? KM_OK : scale_scene(file->scene, def->scale, error);
}

// Makes a km_file from the bytes, or from the file at `path` if `bytes.data` is NULL.
static km_status open_file(km_bytes bytes, const char *path, const km_file_def *given,
                           km_file **file, km_error *error) {
    km_file_def def = km_file_def_default();
    km_allocator allocator;
    KM_TRY(km_check_core_matches(error));
    KM_REQUIRE(path, "file: path", error);
    KM_REQUIRE(file, "file: the place for the result", error);
    if (given)
        KM_TRY(km_read_def(&def, given, "file", error));
    def.scale = def.scale == 0 ? 1 : def.scale;
    KM_TRY(km_check_range(def.scale, 1e-6, 1e6, "file: scale", error));
    KM_TRY(km_choose_allocator(def.allocator, &allocator, error));
    km_file *made = KM_NEW(&allocator, km_file);
    if (!made)
        return KM_NO_MEMORY(error, "file");
    made->allocator = allocator;

    km_status status = load(made, bytes, path, &def, error);
    if (status == KM_OK)
        status = finish_loading(made, &def, error);
    if (status == KM_OK) {
        *file = made;
        return KM_OK;
    }
    km_file_destroy(made);
    // An argument that the scene refuses came from the file, so it is the file that is bad.
    status = status == KM_INVALID_ARGUMENT ? KM_BAD_FILE : status;
    km_add_context(error, "%.400s", path);
    if (error)
        error->status = status;
    return status;
}

km_status km_file_load(const char *path, const km_file_def *def, km_file **file, km_error *error) {
    return open_file((km_bytes){NULL, 0}, path, def, file, error);
}

km_status km_file_read(const void *bytes, size_t size, const char *path, const km_file_def *def,
                       km_file **file, km_error *error) {
    KM_REQUIRE(bytes, "file: bytes", error);
    return open_file((km_bytes){(unsigned char *)bytes, size}, path, def, file, error);
}

void km_file_destroy(km_file *file) {
    if (!file)
        return;
    const km_allocator allocator = file->allocator;
    km_scene_destroy(file->scene);
    km_gltf_free(&file->gltf);
    km_level_destroy(file->level);
    km_free(&allocator, file->node_objects.items);
    km_free(&allocator, file->document);
    km_free(&allocator, file);
}

km_scene *km_file_get_scene(const km_file *file) { return file ? file->scene : NULL; }

bool km_file_get_gravity(const km_file *file, km_vec3 *gravity) {
    if (file && file->gltf.has_gravity && gravity)
        *gravity = file->gltf.gravity;
    return file && file->gltf.has_gravity;
}

const km_level *km_file_get_level(const km_file *file) { return file ? file->level : NULL; }

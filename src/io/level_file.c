// Reads levels from files, and registers files as the prefabs and mesh types that levels place.
#include "io/level_file.h"

#include "io/core_check.h"
#include "io/encoding.h"
#include "level/types.h"
#include "scene/graph/objects.h"
#include "scene/graph/posing.h"
#include "scene/markup/lenient.h"
#include "scene/scene.h"

// Whether the object has any of the keys, which end with NULL.
static bool has_any(const json_t *root, const char *const *keys) {
    while (*keys && !json_object_get(root, *keys))
        keys++;
    return *keys != NULL;
}

static bool has_level_keys(const json_t *root) {
    return has_any(root, (const char *const[]){"littlejs3D", "objects", "prefabs", "voxels",
                                               "terrain", NULL}) ||
           json_is_object(json_object_get(root, "scene"));
}

bool km_looks_like_level(const json_t *root, const char *path) {
    const char *extension = strrchr(path, '.');
    if (json_object_get(root, "littlejs3D"))
        return true;
    if (!json_is_object(root) ||
        has_any(root, (const char *const[]){"asset", "nodes", "meshes", "scenes", "accessors",
                                            "buffers", NULL}))
        return false;
    return has_level_keys(root) ||
           !(km_lenient_equals(extension, ".gltf") || km_lenient_equals(extension, ".glb"));
}

km_status km_read_level(km_file *file, json_t *root, const km_types *types, km_error *error) {
    km_types *built_in = NULL;
    km_value *document;
    KM_TRY(km_convert_json(root, JSON_PARSER_MAX_DEPTH, &file->allocator, &document, error));
    km_status status = types ? KM_OK : km_types_create(&file->allocator, &built_in, error);
    if (status == KM_OK)
        status = km_level_read(types ? types : built_in, document, &file->level, error);
    km_types_destroy(built_in);
    km_free(&file->allocator, document);
    KM_TRY(status);
    if (json_object_size(root) > 0 && !has_level_keys(root))
        km_warnings_add(
            &file->scene->warnings, &file->allocator, KM_WARNING_UNSUPPORTED,
            "it is JSON with none of the keys of a glTF or of a level, so it is an empty level");
    return km_level_build(file->level, file->scene, error);
}

static km_status load_prefab(km_types *types, const char *name, const char *path, km_error *error) {
    km_bytes raw = {0}, text = {0};
    json_t *root = NULL;
    km_value *prefab = NULL;
    km_status status = km_read_file(path, UINT64_MAX, &types->allocator, &raw, error);
    if (status == KM_OK)
        status = km_check_not_lfs(raw, error);
    if (status == KM_OK)
        status = km_decode_text(raw, &types->allocator, &text, error);
    if (status == KM_OK)
        status =
            text.size > 0 ? km_parse_json(text, &root, error) : KM_BAD(error, "the file is empty");
    if (status == KM_OK)
        status =
            km_looks_like_level(root, path)
                ? km_convert_json(root, JSON_PARSER_MAX_DEPTH, &types->allocator, &prefab, error)
                : KM_BAD(error, "it is not a level, which a prefab must be");
    if (status == KM_OK && json_number_value(json_object_get(root, "littlejs3D")) > 1)
        status = KM_FAIL(error, KM_UNSUPPORTED, "its littlejs3D version is later than 1");
    if (status == KM_OK)
        status = km_types_add_prefab(types, name, prefab, error);
    km_free(&types->allocator, raw.data);
    km_free(&types->allocator, text.data);
    km_free(&types->allocator, prefab);
    json_decref(root);
    return status;
}

km_status km_types_load_prefab(km_types *types, const char *name, const char *path,
                               km_error *error) {
    KM_TRY(km_check_core_matches(error));
    KM_REQUIRE(types, "types", error);
    KM_REQUIRE(path, "prefab: path", error);
    KM_TRY_IN(load_prefab(types, name, path, error), error, "%.400s", path);
    return KM_OK;
}

// Appends every drawn triangle of a scene to the soup, in world space.
static km_status flatten(const km_scene *scene, km_soup *soup, km_error *error) {
    for (uint32_t at = KM_ROOT; at != KM_NONE; at = km_next_object(scene, at, KM_ROOT, true)) {
        const km_object_record *object = scene_object(scene, at);
        if (object->mesh == KM_NONE ||
            object->attributes.flags & (KM_OBJECT_HIDDEN | KM_OBJECT_COLLISION_ONLY))
            continue;
        const km_soup *posed = km_posed_soup(scene, object);
        if (!posed)
            return KM_NO_MEMORY(error, "posing");
        for (uint32_t instance = 0; instance < object_instance_count(object); instance++) {
            affine transform = instance_world_transform(object, instance);
            KM_TRY(km_soup_add_transformed(soup, &scene->allocator, posed, &transform, error));
        }
    }
    return KM_OK;
}

km_status km_types_load_mesh(km_types *types, const char *name, const char *path,
                             const km_file_def *given, km_error *error) {
    KM_TRY(km_check_core_matches(error));
    KM_REQUIRE(types, "types", error);
    km_file_def file_def = km_file_def_default();
    km_file *file;
    if (given)
        KM_TRY(km_read_def(&file_def, given, "file", error));
    file_def.allocator = &types->allocator;
    KM_TRY(km_file_load(path, &file_def, &file, error));
    km_soup soup = {0};
    km_status status = flatten(file->scene, &soup, error);
    km_geometry mesh = km_soup_geometry(&soup);
    km_type_def def = km_type_def_default(name);
    def.mesh = &mesh;
    if (status == KM_OK)
        status = soup.triangles.count > 0
                     ? km_types_add(types, &def, error)
                     : KM_BAD(error, "it draws no triangles to make a type of");
    km_soup_free(&soup, &types->allocator);
    km_file_destroy(file);
    KM_TRY_IN(status, error, "%.400s", path);
    return KM_OK;
}

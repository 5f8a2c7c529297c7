// Files to scenes and back. This is libkinemesh-io, which holds all the outside dependencies.
//
// It reads local files only and opens no URL. The JSON library allocates with malloc, whatever
// allocator is given for the rest.
//
// It must come from the same build as libkinemesh. With any other, the calls that read a file fail
// with KM_UNSUPPORTED.
#ifndef KINEMESH_IO_H
#define KINEMESH_IO_H

#include "level.h"

// A scene, with the rest of the file that it came from.
typedef struct km_file km_file;

// The poses of a scene's bodies through time.
typedef struct km_recording km_recording;

// Bytes in a file, or in a file and its side files together.
#define KM_MAX_FILE_SIZE UINT32_MAX

typedef struct km_file_def {
    uint32_t size;
    const km_allocator *allocator;
    const km_types *types; // for a level; default NULL: only those that are built in
    // Lets the file name side files that are not in or under its own folder. Default false, since a
    // file from a stranger could otherwise have any file of yours copied into what is baked from
    // it.
    bool allow_outside_files;
    // Multiplies its lengths, by hanging all of its objects from a new one. From 1e-6 to 1e6;
    // default 1, which like 0 adds none.
    double scale;
} km_file_def;

static inline km_file_def km_file_def_default(void) {
    km_file_def def = {sizeof(km_file_def), NULL, NULL, false, 1};
    return def;
}

// Reads a .glb, .gltf, .obj or level .json, told by its content. A NULL definition means the
// defaults.
KM_API km_status km_file_load(const char *path, const km_file_def *def, km_file **file,
                              km_error *error);

// Like km_file_load, from bytes in memory, which are copied. `path` names the file in errors, and
// says where its side files are.
KM_API km_status km_file_read(const void *bytes, size_t size, const char *path,
                              const km_file_def *def, km_file **file, km_error *error);

// Destroys the file and its scene. Accepts NULL.
KM_API void km_file_destroy(km_file *file);

// The file's scene, which the file owns. It may be changed and added to like any other.
KM_API km_scene *km_file_get_scene(const km_file *file);

// The level that the scene was built from, or NULL if the file is not a level. The file owns it.
KM_API const km_level *km_file_get_level(const km_file *file);

// Whether the file sets the world's gravity, as a glTF may with OMI_physics_gravity. If so, and
// `gravity` is not NULL, it is written there in m/s². Otherwise that is left alone.
KM_API bool km_file_get_gravity(const km_file *file, km_vec3 *gravity);

// What a glTF says of its objects. km_scene_find_object finds one by name, and km_scene_copy_object
// spawns it in another scene. What these give is the file's, and lasts as long as that does.

#define KM_NO_INDEX UINT32_MAX

// The object that was made from a node, or zero if that is not in the scene, or no longer is.
KM_API km_object km_file_get_node_object(const km_file *file, uint32_t node);
// The reverse: KM_NO_INDEX for an object that came from no node.
KM_API uint32_t km_file_get_node_index(const km_file *file, km_object object);

// Gives the `extras` of an object's node, or else of its mesh, or else NULL.
KM_API km_status km_file_get_extras(km_file *file, km_object object, const km_value **extras,
                                    km_error *error);

// A run of an object's triangles, as a km_hit numbers them, and the material that they have.
typedef struct km_file_material {
    uint32_t size;
    uint32_t first_triangle, triangle_count;
    uint32_t index;        // among the file's materials, or KM_NO_INDEX for glTF's default
    const char *name;      // "" if it has none
    const km_value *value; // the material's whole JSON, `extras` and all; NULL for the default
} km_file_material;

static inline km_file_material km_file_material_default(void) {
    km_file_material material = {sizeof(km_file_material), 0, 0, KM_NO_INDEX, "", NULL};
    return material;
}

// Gives the run that has one of an object's triangles. To list them all, start from triangle 0 and
// go on from the end of each run; past the last, `triangle_count` is 0.
KM_API km_status km_file_get_material(km_file *file, km_object object, uint32_t triangle,
                                      km_file_material *material, km_error *error);

// Registers a level file as a prefab, or all that any file draws as one mesh type. `def` may be
// NULL.
KM_API km_status km_types_load_prefab(km_types *types, const char *name, const char *path,
                                      km_error *error);
KM_API km_status km_types_load_mesh(km_types *types, const char *name, const char *path,
                                    const km_file_def *def, km_error *error);

// Writes the scene as one .glb, with its bodies, their colliders and the joints between them as
// KHR_physics_rigid_bodies, and a gravity that is not the default as OMI_physics_gravity. What
// those cannot hold gives the scene a KM_WARNING_EXPORT_LOSS. The file at `path` is replaced whole
// or not at all. This, and creating a recording, give the scene a warning for each image that is
// outside its folder and so is left out.
KM_API km_status km_file_export(const km_file *file, const km_world *world, const char *path,
                                km_error *error);

// Starts to record the scene's present bodies that are not static, and the objects and morph
// weights that its animations move, and takes the first frame. The file and the world must outlive
// the recording.
KM_API km_status km_recording_create(const km_file *file, const km_world *world,
                                     km_recording **recording, km_error *error);
// Accepts NULL.
KM_API void km_recording_destroy(km_recording *recording);

// Gives KM_LIMIT_PASSED if this many more frames would pass a .glb's limit of 4 GiB, at 28 bytes a
// frame for each moving body, 40 for each bone or animated object, and 4 for each morph weight and
// for the time. Ask before a long simulation.
KM_API km_status km_recording_check_room(const km_recording *recording, uint64_t frames,
                                         km_error *error);

// Takes a frame at the world's time, if the world has stepped since the last frame.
KM_API km_status km_recording_add_frame(km_recording *recording, km_error *error);

// Writes the scene as one .glb, with its materials and textures, and the frames as its first
// animation. The file at `path` is replaced whole or not at all.
KM_API km_status km_recording_write(const km_recording *recording, const char *path,
                                    km_error *error);

// This header's inline functions as exported ones: see ffi.h.
KM_API km_status km_file_def_init(km_file_def *result, size_t size);
KM_API km_status km_file_material_init(km_file_material *result, size_t size);

// A file that is written whole or not at all. Bytes go to a temporary file beside it, which takes
// its place on finishing. A symbolic link is followed, and a device or pipe is written directly.
typedef struct km_output km_output;

// Starts an output to a UTF-8 path. The caller finishes or abandons it.
KM_API km_status km_output_open(const char *path, const km_allocator *allocator, km_output **output,
                                km_error *error);
// Appends bytes. After a failure, abandon the output.
KM_API km_status km_output_write(km_output *output, const void *bytes, size_t size,
                                 km_error *error);

// Each of these frees the output, whatever happens. Abandoning accepts NULL.
KM_API km_status km_output_finish(km_output *output, km_error *error);
KM_API void km_output_abandon(km_output *output);

#endif

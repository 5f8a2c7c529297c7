// Resolves a glTF's URIs: decodes data URIs, and reads side files while keeping their paths inside
// the scene's folder.
#include "io/gltf/uri.h"

#include "scene/scene.h"

// The position of a character in `digits`, or -1.
static int digit_in(const char *digits, char c) {
    const char *found = c ? strchr(digits, c) : NULL;
    return found ? (int)(found - digits) : -1;
}

// Decodes %XX escapes, and returns the length. A percent sign that starts no escape is kept.
static size_t percent_decode(const char *text, char *decoded) {
    size_t length = 0;
    for (; *text; text++) {
        int high = *text == '%' ? digit_in("0123456789abcdef", to_lower(text[1])) : -1;
        int low = high >= 0 ? digit_in("0123456789abcdef", to_lower(text[2])) : -1;
        decoded[length++] = (char)(low >= 0 ? high * 16 + low : *text);
        text += low >= 0 ? 2 : 0;
    }
    decoded[length] = '\0';
    return length;
}

// The value of a letter or a digit, or -1.
static int base64_digit(unsigned char c) {
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    return is_digit((char)c) ? c - '0' + 52 : -1;
}

// Decodes standard or URL-safe base64 in place, skipping white space. False if it is invalid.
static bool base64_decode(km_bytes *bytes) {
    size_t length = bytes->size;
    uint32_t bits = 0;
    int bit_count = 0;
    bytes->size = 0;
    for (size_t i = 0; i < length && bytes->data[i] != '='; i++) {
        int digit = base64_digit(bytes->data[i]);
        if (digit < 0 && is_space((char)bytes->data[i]))
            continue;
        int symbol = digit < 0 ? digit_in("+/-_", (char)bytes->data[i]) : 0;
        if (symbol < 0)
            return false;
        bits = (bits & 0xFF) << 6 | (uint32_t)(digit < 0 ? 62 + symbol % 2 : digit);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes->data[bytes->size++] = (unsigned char)(bits >> bit_count);
        }
    }
    return true;
}

// Whether the text starts with a lower-case prefix, in either case.
static bool has_prefix(const char *text, const char *prefix) {
    while (*prefix && to_lower(*text) == *prefix) {
        text++;
        prefix++;
    }
    return !*prefix;
}

static km_status decode_data(const km_gltf *gltf, const char *uri, km_bytes *bytes,
                             km_error *error) {
    const char *comma = strchr(uri, ',');
    if (!comma)
        return KM_BAD(error, "its data URI has no comma");
    km_bytes data = {KM_ALLOCATE(gltf->allocator, unsigned char, strlen(comma)), 0};
    if (!data.data)
        return KM_NO_MEMORY(error, "data URI");
    data.size = percent_decode(comma + 1, (char *)data.data);
    if (comma - uri >= 7 && has_prefix(comma - 7, ";base64") && !base64_decode(&data)) {
        km_free(gltf->allocator, data.data);
        return KM_BAD(error, "its data URI is not valid base64");
    }
    *bytes = data;
    return KM_OK;
}

// Whether a URI has a scheme or names a host. A single letter before a colon is a Windows drive.
static bool is_url(const char *uri) {
    size_t scheme = strcspn(uri, ":/\\?# ");
    return (uri[scheme] == ':' && scheme > 1) ||
           (strchr("/\\", uri[0]) && uri[0] && uri[1] == uri[0]);
}

static bool is_absolute(const char *path) {
    return path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':');
}

// Whether a path may lead to another computer, as one that starts with \\ or \? does on Windows.
static bool may_be_remote(const char *path) {
#ifdef _WIN32
    return strspn(path, "/\\") > 0 && strspn(path + 1, "/\\?") > 0;
#else
    (void)path;
    return false;
#endif
}

// Normalises a relative path in place, and returns false if it is absolute or climbs out of its
// folder. Each ".." is removed with the name before it, so that it cannot lead out through a
// symbolic link. Windows takes either slash, and ignores spaces after dots.
static bool confine(char *path) {
    if (is_absolute(path))
        return false;
    char *kept = path;
    for (const char *next = path; *next;) {
        size_t length = strcspn(next, "/\\"), with_slash = length + (next[length] != 0);
        bool dots = strspn(next, ". ") >= length;
        if (dots && next[0] == '.' && next[1] == '.') {
            if (kept == path)
                return false;
            for (kept--; kept > path && kept[-1] != '/';)
                kept--;
        } else if (!dots) {
            memmove(kept, next, with_slash);
            kept += with_slash;
            if (with_slash > length)
                kept[-1] = '/';
        }
        next += with_slash;
    }
    *kept = '\0';
    return !is_absolute(path);
}

#define OUTSIDE_MESSAGE                                                              \
    "it is outside the scene's folder; allow_outside_files, or on the command line " \
    "--allow-outside-files, lets it be read"

// Reads `path`, which is the document's folder followed by a side file's name.
static km_status read_named(const km_gltf *gltf, char *path, uint64_t max_size, km_bytes *bytes,
                            km_error *error) {
    char *name = path + strlen(gltf->folder);
    if (!gltf->may_leave_folder && !confine(name))
        return KM_FAIL(error, KM_FILE_ACCESS, OUTSIDE_MESSAGE);
    if (may_be_remote(name))
        return KM_FAIL(error, KM_UNSUPPORTED, "it is a network path; only local files are read");
    return km_read_file(is_absolute(name) ? name : path, max_size, gltf->allocator, bytes, error);
}

// `path` is scratch space for the folder and the URI together.
static km_status read_side_file(const km_gltf *gltf, const char *uri, char *path, uint64_t max_size,
                                km_bytes *bytes, km_error *error) {
    size_t folder = strlen(gltf->folder);
    memcpy(path, gltf->folder, folder);
    if (percent_decode(uri, path + folder) != strlen(path + folder))
        return KM_BAD(error, "its name holds a zero byte");
    km_status status = read_named(gltf, path, max_size, bytes, error);
    if (status != KM_FILE_ACCESS || !strpbrk(uri, "%\\"))
        return status;

    // Some writers leave names unescaped, or with Windows's slashes.
    memcpy(path + folder, uri, strlen(uri) + 1);
    for (char *slash = path + folder; (slash = strchr(slash, '\\')) != NULL;)
        *slash = '/';
    return read_named(gltf, path, max_size, bytes, NULL) == KM_OK ? KM_OK : status;
}

km_status km_gltf_fetch(const km_gltf *gltf, const char *uri, uint64_t max_size, km_bytes *bytes,
                        km_error *error) {
    if (has_prefix(uri, "data:"))
        return decode_data(gltf, uri, bytes, error);
    if (is_url(uri))
        return KM_FAIL(error, KM_UNSUPPORTED, "\"%.200s\" is a URL; only local files are read",
                       uri);
    char *path = KM_ALLOCATE(gltf->allocator, char, strlen(gltf->folder) + strlen(uri) + 1);
    if (!path)
        return KM_NO_MEMORY(error, "path");
    km_status status = read_side_file(gltf, uri, path, max_size, bytes, error);
    km_free(gltf->allocator, path);
    if (status != KM_OK)
        km_add_context(error, "side file \"%.200s\"", uri);
    return status;
}

km_status km_gltf_warn_of_outside_images(const km_gltf *gltf, km_scene *scene, km_error *error) {
    const json_t *images = json_object_get(gltf->root, "images");
    for (size_t i = 0; !gltf->may_leave_folder && i < json_array_size(images); i++) {
        const char *uri = json_string_value(json_object_get(json_array_get(images, i), "uri"));
        if (!uri || has_prefix(uri, "data:") || is_url(uri))
            continue;
        char *name = KM_ALLOCATE(gltf->allocator, char, strlen(uri) + 1);
        if (!name)
            return KM_NO_MEMORY(error, "path");
        percent_decode(uri, name);
        if (!confine(name))
            km_warnings_add(&scene->warnings, &scene->allocator, KM_WARNING_RESOURCE_NOT_LOADED,
                            "image \"%.200s\" is left out: " OUTSIDE_MESSAGE, uri);
        km_free(gltf->allocator, name);
    }
    return scene->warnings.lost ? KM_NO_MEMORY(error, "warnings") : KM_OK;
}

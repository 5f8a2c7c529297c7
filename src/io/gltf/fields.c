// Typed reading of glTF JSON fields, with errors that name them.
#include "io/gltf/fields.h"

km_status km_gltf_list(const json_t *object, const char *key, json_t **list, km_error *error) {
    *list = json_object_get(object, key);
    return !*list || json_is_array(*list) ? KM_OK : KM_BAD(error, "%s is not a list", key);
}

km_status km_gltf_item(const km_gltf *gltf, const char *list, uint32_t index, json_t **item,
                       km_error *error) {
    json_t *items;
    KM_TRY(km_gltf_list(gltf->root, list, &items, error));
    *item = json_array_get(items, index);
    if (!*item)
        return KM_BAD(error, "index %u is out of range; there are %zu %s", index,
                      json_array_size(items), list);
    return json_is_object(*item) ? KM_OK : KM_BAD(error, "%s[%u] is not an object", list, index);
}

km_status km_gltf_integer(const json_t *value, const char *key, uint64_t max, uint64_t *number,
                          km_error *error) {
    double real = json_number_value(value);
    if (!json_is_number(value))
        return KM_BAD(error, "%s is %s", key, value ? "not a number" : "missing");
    if (real < 0 || real != floor(real))
        return KM_BAD(error, "%s is %.12g; it must be a whole number from 0", key, real);
    if (real > (double)max)
        return KM_FAIL(error, KM_LIMIT_PASSED, "%s is %.12g, past the limit of %.12g", key, real,
                       (double)max);
    *number = (uint64_t)real;
    return KM_OK;
}

km_status km_gltf_size(const json_t *object, const char *key, bool required, uint64_t *size,
                       km_error *error) {
    const json_t *value = json_object_get(object, key);
    return value || required ? km_gltf_integer(value, key, UINT32_MAX - 1, size, error) : KM_OK;
}

km_status km_gltf_index(const json_t *object, const char *key, bool required, uint32_t *index,
                        km_error *error) {
    uint64_t number = *index;
    KM_TRY(km_gltf_size(object, key, required, &number, error));
    *index = (uint32_t)number;
    return KM_OK;
}

km_status km_gltf_numbers(const json_t *object, const char *key, size_t count, double *numbers,
                          km_error *error) {
    const json_t *list = json_object_get(object, key);
    for (size_t i = 0; list && i < count; i++) {
        if (json_array_size(list) != count || !json_is_number(json_array_get(list, i)))
            return KM_BAD(error, "%s is not a list of %zu numbers", key, count);
        numbers[i] = json_number_value(json_array_get(list, i));
    }
    return KM_OK;
}

km_status km_gltf_extras(const km_gltf *gltf, const json_t *object, km_value **extras,
                         km_error *error) {
    enum { MARKUP_DEPTH = 8 }; // down to the spring of a motor on an axis of one of its joints
    json_t *json = json_object_get(object, "extras");
    *extras = NULL;
    return json_is_object(json)
               ? km_convert_json(json, MARKUP_DEPTH, gltf->allocator, extras, error)
               : KM_OK;
}

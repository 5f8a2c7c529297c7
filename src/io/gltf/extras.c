#include "io/gltf/document.h"

// Extras, `physics`, a field and its numbers. Anything deeper is kept as an empty list or object.
enum { MARKUP_DEPTH = 3 };

// Fills `value` and takes its items from `spare`. With both NULL it only counts.
static size_t convert(json_t *json, const char *key, int depth, km_value *value, km_value *spare) {
    size_t count = depth < MARKUP_DEPTH ? json_object_size(json) + json_array_size(json) : 0,
           used = count;
    void *field = json_object_iter(json);
    for (size_t i = 0; i < count; i++, field = json_object_iter_next(json, field))
        used += convert(field ? json_object_iter_value(field) : json_array_get(json, i),
                        json_object_iter_key(field), depth + 1, spare ? spare + i : NULL,
                        spare ? spare + used : NULL);
    if (!value)
        return used;

    static const km_value_kind kinds[] = {
        [JSON_OBJECT] = KM_VALUE_OBJECT, [JSON_ARRAY] = KM_VALUE_ARRAY,
        [JSON_STRING] = KM_VALUE_STRING, [JSON_INTEGER] = KM_VALUE_NUMBER,
        [JSON_REAL] = KM_VALUE_NUMBER,   [JSON_TRUE] = KM_VALUE_BOOL,
        [JSON_FALSE] = KM_VALUE_BOOL,    [JSON_NULL] = KM_VALUE_NULL};
    *value = (km_value){
        key,   kinds[json_typeof(json)], (uint32_t)count,
        spare, json_string_value(json),  json_is_true(json) ? 1 : json_number_value(json)};
    return used;
}

km_status km_gltf_extras(const km_gltf *gltf, const json_t *object, km_value **extras,
                         km_error *error) {
    json_t *json = json_object_get(object, "extras");
    *extras = NULL;
    if (!json_is_object(json))
        return KM_OK;
    *extras = KM_ALLOCATE(gltf->allocator, km_value, 1 + convert(json, NULL, 0, NULL, NULL));
    if (!*extras)
        return KM_NO_MEMORY(error, "extras");
    convert(json, NULL, 0, *extras, *extras + 1);
    return KM_OK;
}

// Parses JSON with errors that tell truncation from bad syntax, and converts it to km_value.
#include "io/json.h"

// Whether a syntax error is really truncation: jansson reports a cut through a number or a keyword
// as bad syntax.
static bool is_cut_short(const json_error_t *fault, km_bytes text) {
    return json_error_code(fault) == json_error_invalid_syntax &&
           (size_t)fault->position == text.size && !strchr("}] \r\n", text.data[text.size - 1]);
}

// Sets a fault's line and column from its position, since jansson takes no lone CR for a line end.
static void locate(json_error_t *fault, km_bytes text) {
    fault->line = 1;
    fault->column = 0;
    for (size_t at = 0; at < (size_t)fault->position && at < text.size; at++) {
        const unsigned char byte = text.data[at];
        const bool ends_line =
            byte == '\n' || (byte == '\r' && (at + 1 == text.size || text.data[at + 1] != '\n'));
        fault->line += ends_line;
        fault->column = ends_line ? 0 : fault->column + ((byte & 0xC0) != 0x80);
    }
}

// The cause of a syntax error: plainly for what editors allow and JSON does not, and otherwise in
// jansson's words.
static const char *describe(const json_error_t *fault, km_bytes text) {
    if (strstr(fault->text, " near '/'") || strstr(fault->text, " near '#'"))
        return "comments are not allowed";
    if (!strstr(fault->text, " near '}'") && !strstr(fault->text, " near ']'"))
        return fault->text;
    size_t end = (size_t)fault->position - 1;
    while (end > 0 && end <= text.size && is_space((char)text.data[end - 1]))
        end--;
    return end > 0 && end <= text.size && text.data[end - 1] == ','
               ? "a comma is not allowed after the last item"
               : fault->text;
}

static km_status refuse_json(json_error_t *fault, km_bytes text, km_error *error) {
    locate(fault, text);
    switch (is_cut_short(fault, text) ? json_error_premature_end_of_input
                                      : json_error_code(fault)) {
    case json_error_out_of_memory:
        return KM_NO_MEMORY(error, "JSON");
    case json_error_stack_overflow:
        return KM_FAIL(error, KM_LIMIT_PASSED,
                       "line %d: the JSON is nested deeper than the limit of %d", fault->line,
                       JSON_PARSER_MAX_DEPTH);
    case json_error_premature_end_of_input:
        return KM_BAD(error, "line %d: the JSON is truncated", fault->line);
    default:
        return KM_BAD(error, "line %d, column %d: JSON syntax error: %s", fault->line,
                      fault->column, describe(fault, text));
    }
}

km_status km_parse_json(km_bytes text, json_t **root, km_error *error) {
    json_error_t fault;
    *root = json_loadb((const char *)text.data, text.size, JSON_ALLOW_NUL, &fault);
    // JSON allows integers of any size, so all numbers are read as reals if one overflows. For
    // writing them back, see large_integers.h.
    if (!*root && json_error_code(&fault) == json_error_numeric_overflow)
        *root = json_loadb((const char *)text.data, text.size,
                           JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &fault);
    return *root ? KM_OK : refuse_json(&fault, text, error);
}

// Fills `value`, taking the storage for its descendants from `spare`, and returns how many values
// that used. With both NULL it only counts.
static size_t convert(json_t *json, const char *key, int depth, km_value *value, km_value *spare) {
    size_t count = depth > 0 ? json_object_size(json) + json_array_size(json) : 0, used = count;
    void *field = json_object_iter(json);
    for (size_t i = 0; i < count; i++, field = json_object_iter_next(json, field))
        used += convert(field ? json_object_iter_value(field) : json_array_get(json, i),
                        json_object_iter_key(field), depth - 1, spare ? spare + i : NULL,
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

km_status km_convert_json(json_t *json, int depth, const km_allocator *allocator, km_value **value,
                          km_error *error) {
    *value = KM_ALLOCATE(allocator, km_value, 1 + convert(json, NULL, depth, NULL, NULL));
    if (!*value)
        return KM_NO_MEMORY(error, "JSON");
    convert(json, NULL, depth, *value, *value + 1);
    return KM_OK;
}

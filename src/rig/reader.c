// Reading the numbers and indices of the physics extensions, with a warning for each that is wrong.
#include "rig/reader.h"

#include "scene/markup/lenient.h"

// More than any object of the extensions has. It bounds the warnings of one that many nodes share.
enum { MAX_CHECKED_FIELDS = 16 };

void km_rig_warn(km_rig_reader *r, km_warning_code code, const char *format, ...) {
    const km_value *name = km_value_field(km_value_item(r->nodes, r->node), "name");
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    km_format_list(text, sizeof(text), format, arguments);
    va_end(arguments);
    if (r->node == KM_NONE)
        km_warnings_add(&r->rig->warnings, &r->rig->arena.allocator, code, "the document: %s",
                        text);
    else
        km_warnings_add(&r->rig->warnings, &r->rig->arena.allocator, code, "node %u \"%.200s\": %s",
                        r->node, value_is(name, KM_VALUE_STRING) ? name->string : "", text);
}

void km_rig_warn_of_value(km_rig_reader *r, const char *key, const km_value *value,
                          const char *fault) {
    char given[KM_LENIENT_TEXT];
    km_lenient_describe(value, given, sizeof(given));
    km_rig_warn(r, KM_WARNING_INVALID_VALUE, "%s is %s, which %s, so it is ignored", key, given,
                fault);
}

static bool is_among(const char *key, const char *words) {
    for (size_t length; *words; words += length + 1) {
        length = strcspn(words, " ");
        if (strncmp(key, words, length) == 0 && key[length] == 0)
            return true;
    }
    return false;
}

void km_rig_check_fields(km_rig_reader *r, const km_value *object, const char *what,
                         const char *known) {
    for (uint32_t i = 0; i < minu(value_count(object, KM_VALUE_OBJECT), MAX_CHECKED_FIELDS); i++) {
        const char *key = object->items[i].key;
        if (key && !is_among(key, known) && !is_among(key, "name extras extensions "))
            km_rig_warn(r, KM_WARNING_UNKNOWN_FIELD,
                        "%s.%.80s is not a known field, so it is ignored", what, key);
    }
}

double km_rig_number(km_rig_reader *r, const km_value *object, const char *key, double fallback) {
    const km_value *value = km_value_field(object, key);
    if (value && !km_value_to_number(value, &fallback))
        km_rig_warn_of_value(r, key, value, "is no number");
    return clampd(fallback, -FLT_MAX, FLT_MAX);
}

double km_rig_amount(km_rig_reader *r, const km_value *object, const char *key, double fallback) {
    const double amount = km_rig_number(r, object, key, fallback);
    if (amount >= 0)
        return amount;
    km_rig_warn_of_value(r, key, km_value_field(object, key), "is negative");
    return fallback;
}

uint32_t km_rig_index(km_rig_reader *r, const km_value *object, const char *key, uint32_t count) {
    double index = km_rig_number(r, object, key, -1);
    if (index >= 0 && index < count && index == floor(index))
        return (uint32_t)index;
    if (index != -1)
        km_rig_warn_of_value(r, key, km_value_field(object, key), "is not in the file");
    return KM_NONE;
}

const km_value *km_rig_list(const km_rig_reader *r, const char *extension, const char *list) {
    return km_value_field(extension_of(r->document, extension), list);
}

const km_value *km_rig_item(km_rig_reader *r, const km_value *object, const char *key,
                            const km_value *list) {
    return km_value_item(list, km_rig_index(r, object, key, value_count(list, KM_VALUE_ARRAY)));
}

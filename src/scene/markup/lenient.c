// A small, forgiving parser for numbers, flags, lists and objects that were typed as text.
#include "scene/markup/lenient.h"

#include "base/math.h"
#include "base/number.h"
#include "base/text.h"

#include <string.h>

static const char *skip_spaces(const char *at) {
    while (is_space(*at))
        at++;
    return at;
}

// What follows `word` in `text`, ignoring case and spaces; NULL if `text` does not begin with it.
static const char *after_word(const char *text, const char *word) {
    const char *at = skip_spaces(text ? text : "");
    for (; *word; word++, at++)
        if (to_lower(*at) != to_lower(*word))
            return NULL;
    return skip_spaces(at);
}

bool km_lenient_equals(const char *text, const char *word) {
    const char *rest = after_word(text, word);
    return rest && !*rest;
}

const char *km_lenient_after_prefix(const char *text, const char *word) {
    const char *rest = after_word(text, word);
    return rest && *rest == '.' ? rest + 1 : NULL;
}

static const char *parse_hexadecimal(const char *at, double *number) {
    static const char digits[] = "0123456789abcdef";
    const char *start = at;
    for (*number = 0; *at && strchr(digits, to_lower(*at)); at++)
        *number = *number * 16 + (double)(strchr(digits, to_lower(*at)) - digits);
    return at > start ? at : NULL;
}

bool km_lenient_number(const km_value *value, double *number) {
    double read = value->number;
    if (value->kind == KM_VALUE_STRING && value->string) {
        const char *at = skip_spaces(value->string), *hexadecimal = after_word(at, "0x");
        at = hexadecimal ? parse_hexadecimal(hexadecimal, &read)
                         : km_parse_number(at, at + strlen(at), &read);
        if (!at || *skip_spaces(at))
            return false;
    } else if (value->kind != KM_VALUE_NUMBER) {
        return false;
    }
    *number = read;
    return true;
}

bool km_lenient_bool(const km_value *value, bool *truth) {
    double number = value->number;
    bool is_string = value->kind == KM_VALUE_STRING;
    if (is_string &&
        (km_lenient_equals(value->string, "true") || km_lenient_equals(value->string, "false")))
        number = km_lenient_equals(value->string, "true");
    else if (value->kind != KM_VALUE_BOOL && !km_lenient_number(value, &number))
        return false;
    if (number != 0 && number != 1)
        return false;
    *truth = number == 1;
    return true;
}

// A piece of text, without the quotes or spaces round it.
typedef struct token {
    const char *start, *end;
    bool quoted;
} token;

static bool is_quote(char c) { return c == '"' || c == '\''; }

// The quote that ends a string, skipping escaped ones; NULL if there is none.
static const char *closing_quote(const char *opening) {
    const char *at = opening + 1;
    for (; *at && *at != *opening; at++)
        at += *at == '\\' && at[1];
    return *at ? at : NULL;
}

// The first character of `stops` that is outside brackets, or the end; NULL if one stays open.
static const char *bare_token_end(const char *at, const char *stops) {
    size_t depth = 0;
    for (char last = 0; *at && (depth > 0 || !strchr(stops, *at)); at++) {
        if (depth > 0 && is_quote(*at) && strchr("[({,:", last) && !(at = closing_quote(at)))
            return NULL;
        depth += strchr("[({", *at) != NULL;
        depth -= depth > 0 && strchr("])}", *at);
        last = is_space(*at) ? last : *at;
    }
    return depth == 0 ? at : NULL;
}

// Reads a quoted string or a bare token. Returns what follows, or NULL if the text is malformed.
static const char *read_token(const char *at, const char *stops, token *t) {
    at = skip_spaces(at);
    t->quoted = is_quote(*at);
    t->start = at + t->quoted;
    t->end = at = t->quoted ? closing_quote(at) : bare_token_end(at, stops);
    if (!at || (at == t->start && !t->quoted))
        return NULL;
    while (t->end > t->start && is_space(t->end[-1]))
        t->end--;
    return skip_spaces(at + t->quoted);
}

// The four digits of an escape such as \u00e9, or 0 if there is none here.
static uint32_t code_unit_at(const char *at, const char *end) {
    char digits[5] = "";
    double unit = 0;
    if (end - at >= 6 && at[0] == '\\' && at[1] == 'u')
        memcpy(digits, at + 2, 4);
    return parse_hexadecimal(digits, &unit) == digits + 4 ? (uint32_t)unit : 0;
}

static char *write_utf8(char *to, uint32_t code) {
    const uint32_t more = (uint32_t)((code > 0x7F) + (code > 0x7FF) + (code > 0xFFFF));
    *to++ = (char)(more ? (0xFF80u >> more | code >> 6 * more) & 0xFF : code);
    for (uint32_t i = more; i-- > 0;)
        *to++ = (char)(0x80 | (code >> 6 * i & 0x3F));
    return to;
}

// Copies a token into the arena. In a quoted one, it resolves \u and escaped quotes and slashes.
static const char *text_of(token t, km_arena *arena) {
    char *text = KM_ARENA_ALLOCATE(arena, char, (size_t)(t.end - t.start) + 1), *to = text;
    for (const char *at = t.start; text && at < t.end;) {
        uint32_t code = t.quoted ? code_unit_at(at, t.end) : 0;
        const uint32_t low = code >> 10 == 0x36 ? code_unit_at(at + 6, t.end) : 0;
        if (low >> 10 == 0x37)
            code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
        if (code != 0 && code >> 11 != 0x1B) {
            to = write_utf8(to, code);
            at += code > 0xFFFF ? 12 : 6;
        } else {
            at += t.quoted && *at == '\\' && at + 1 < t.end && strchr("\"'\\/", at[1]);
            *to++ = *at++;
        }
    }
    return text;
}

// Parses a list, or with `keyed` an object. With no `items` it only counts them. Returns KM_NONE if
// the text is malformed.
static uint32_t parse_items(const char *at, bool keyed, km_value *items, km_arena *arena) {
    const char *brackets = keyed ? "{}" : "[]()";
    at = skip_spaces(at);
    while (*brackets && *brackets != *at)
        brackets += 2;
    const char closer = *brackets ? brackets[1] : '\0';
    uint32_t count = 0;
    for (at += closer != '\0'; *(at = skip_spaces(at)) != closer; count++) {
        token key, item;
        if (keyed) {
            at = read_token(at, ":,}", &key);
            if (!at || *at != ':')
                return KM_NONE;
            at++;
        }
        at = read_token(at, keyed ? ",}" : ",])", &item);
        if (!at || (*at != ',' && *at != closer))
            return KM_NONE;
        at += *at == ',';
        if (items)
            items[count] =
                km_value_string(keyed ? text_of(key, arena) : NULL, text_of(item, arena));
    }
    return closer && *skip_spaces(at + 1) ? KM_NONE : count;
}

static const km_value *as_kind(const km_value *value, km_value_kind kind, km_arena *arena) {
    if (value->kind == kind)
        return value;
    const bool keyed = kind == KM_VALUE_OBJECT;
    const uint32_t count =
        value_is(value, KM_VALUE_STRING) ? parse_items(value->string, keyed, NULL, arena) : KM_NONE;
    km_value *parsed = count == KM_NONE ? NULL : KM_ARENA_ALLOCATE(arena, km_value, count + 1u);
    if (!parsed)
        return NULL;
    *parsed = (km_value){.key = value->key, .kind = kind, .count = count, .items = parsed + 1};
    parse_items(value->string, keyed, parsed + 1, arena);
    return arena->failed ? NULL : parsed;
}

const km_value *km_lenient_list(const km_value *value, km_arena *arena) {
    return as_kind(value, KM_VALUE_ARRAY, arena);
}

const km_value *km_lenient_object(const km_value *value, km_arena *arena) {
    return as_kind(value, KM_VALUE_OBJECT, arena);
}

bool km_lenient_numbers(const km_value *value, km_arena *arena, uint32_t count, double *numbers) {
    const km_value *list = km_lenient_list(value, arena);
    bool read = value_count(list, KM_VALUE_ARRAY) == count;
    for (uint32_t i = 0; read && i < count; i++)
        read = km_lenient_number(&list->items[i], &numbers[i]);
    return read;
}

char km_lenient_opening(const km_value *value) {
    return *skip_spaces(value_is(value, KM_VALUE_STRING) ? value->string : "");
}

void km_lenient_describe(const km_value *value, char *text, size_t size) {
    switch (value->kind) {
    case KM_VALUE_BOOL:
        km_format(text, size, "%s", value->number != 0 ? "true" : "false");
        break;
    case KM_VALUE_NUMBER:
        km_format(text, size, "%.10g", value->number);
        break;
    case KM_VALUE_STRING:
        km_format(text, size, "\"%.80s\"", value->string ? value->string : "");
        break;
    case KM_VALUE_ARRAY:
        km_format(text, size, "a list of %u", value->count);
        break;
    case KM_VALUE_OBJECT:
        km_format(text, size, "an object");
        break;
    default:
        km_format(text, size, "null");
        break;
    }
}

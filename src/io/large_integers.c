// Rewrites JSON text so that its large integers are strings, and back. A marked string is a NUL
// character followed by the integer.
#include "io/large_integers.h"

static const char mark[] = "\"\\u0000";
enum { MARK_LENGTH = sizeof(mark) - 1, MIN_LARGE_LENGTH = 19 };

// The string, the number, or else the one byte that starts at an offset.
static km_bytes token_at(km_bytes text, size_t at) {
    size_t end = at + 1;
    if (text.data[at] == '"') {
        while (end + 1 < text.size && text.data[end] != '"')
            end += text.data[end] == '\\' ? 2 : 1;
        end += end < text.size;
    } else if (text.data[at] == '-' || is_digit((char)text.data[at])) {
        while (end < text.size && strchr("0123456789+-.eE", text.data[end]))
            end++;
    }
    return (km_bytes){text.data + at, end - at};
}

static bool is_large_integer(km_bytes token) {
    if (token.size < MIN_LARGE_LENGTH)
        return false;
    size_t at = token.data[0] == '-';
    while (at < token.size && is_digit((char)token.data[at]))
        at++;
    return at == token.size;
}

// Copies bytes to an offset of `to`, unless that is NULL. Returns the offset after them.
static size_t put(unsigned char *to, size_t at, const void *bytes, size_t size) {
    if (to)
        memmove(to + at, bytes, size);
    return at + size;
}

// Copies the text with its large integers marked, and returns the size of the copy. With `to` NULL
// it only measures.
static size_t quote(km_bytes text, unsigned char *to) {
    size_t size = 0;
    for (size_t at = 0; at < text.size;) {
        const km_bytes token = token_at(text, at);
        const bool large = is_large_integer(token);
        size = put(to, size, mark, large ? MARK_LENGTH : 0);
        size = put(to, size, token.data, token.size);
        size = put(to, size, "\"", large);
        at += token.size;
    }
    return size;
}

km_status km_parse_quoting_large_integers(km_bytes text, const km_allocator *allocator,
                                          json_t **root, km_error *error) {
    km_bytes quoted = {NULL, quote(text, NULL)};
    *root = NULL;
    if (quoted.size == text.size)
        return KM_OK;
    quoted.data = KM_ALLOCATE(allocator, unsigned char, quoted.size);
    if (!quoted.data)
        return KM_NO_MEMORY(error, "JSON");
    quote(text, quoted.data);
    const km_status status = km_parse_json(quoted, root, error);
    km_free(allocator, quoted.data);
    return status;
}

size_t km_unquote_large_integers(km_bytes text) {
    size_t size = 0;
    for (size_t at = 0; at < text.size;) {
        km_bytes token = token_at(text, at);
        at += token.size;
        if (token.size > MARK_LENGTH && bytes_start_with(token, mark)) {
            const km_bytes inside = {token.data + MARK_LENGTH, token.size - MARK_LENGTH - 1};
            token = is_large_integer(inside) ? inside : token;
        }
        size = put(text.data, size, token.data, token.size);
    }
    return size;
}

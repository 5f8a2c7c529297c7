// Formatting that is the same in every locale and needs no stdio, which would bloat a wasm build.
#ifndef KM_BASE_TEXT_H
#define KM_BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __GNUC__
#define KM_PRINTF(format_index) \
    __attribute__((format(__printf__, format_index, (format_index) + 1)))
#else
#define KM_PRINTF(format_index)
#endif

// Knows %s, %.Ns, %d, %u, %zu, %g, %.Ng and %%. Text that is cut is cut between UTF-8 characters.
// Always terminates, and returns the length written.
size_t km_format(char *text, size_t size, const char *format, ...) KM_PRINTF(3);
size_t km_format_list(char *text, size_t size, const char *format, va_list arguments);

// Reads a decimal number such as -1.5e3 that starts at `text` and stops by `end`. Returns where it
// stopped, or NULL if there is none. One too large for a double is infinite.
const char *km_parse_number(const char *text, const char *end, double *number);

// The C library's versions of these depend on the locale.
static inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static inline char to_lower(char c) { return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c); }

#endif

// A small printf and character classes, which are the same in every locale and need no stdio. That
// would bloat a WebAssembly build.
#ifndef KM_BASE_TEXT_H
#define KM_BASE_TEXT_H

#include "base/platform.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

// Formats like snprintf, with %s, %.Ns, %d, %u, %zu, %g, %.Ng and %%. Text that does not fit is cut
// between UTF-8 characters. Always terminates the text, and returns the length written.
size_t km_format(char *text, size_t size, const char *format, ...) KM_PRINTF(3);
size_t km_format_list(char *text, size_t size, const char *format, va_list arguments);

// ASCII character classes. The C library's depend on the locale.
static inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static inline char to_lower(char c) { return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c); }

#endif

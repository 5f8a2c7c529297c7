// Files of rays: six numbers to a line, as scripts, spreadsheets and Windows shells write them.
#include "ray_file.h"

#include "options.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LINE_LENGTH = 4096, MAX_RAYS = 100000000 };

#define BLANKS " \t"
#define SEPARATORS BLANKS ",;"

typedef struct reader {
    FILE *file;
    enum { BYTES, UTF16_LITTLE, UTF16_BIG } units;
    int last_mark_byte;
    bool started;  // the byte-order mark, if any, is behind
    bool after_cr; // an LF now belongs to the last line's end
    char line[MAX_LINE_LENGTH + 1];
    char fault[160];
} reader;

const char *make_ray(km_position origin, km_position direction, km_ray *ray) {
    double size = fmax(fabs(direction.x), fmax(fabs(direction.y), fabs(direction.z)));
    *ray = km_ray_default(origin, (km_vec3){0, 0, 0});
    if (!(fabs(origin.x) <= MAX_COORDINATE && fabs(origin.y) <= MAX_COORDINATE &&
          fabs(origin.z) <= MAX_COORDINATE))
        return "the origin must be three numbers within ±1e9";
    if (!isfinite(direction.x) || !isfinite(direction.y) || !isfinite(direction.z))
        return "the direction is not a number, or is infinite";
    if (size == 0)
        return "the direction is zero";
    // Scaling by a power of two brings any length into a float's range, and keeps the direction
    // exactly.
    int shift = -ilogb(size);
    ray->direction = (km_vec3){(float)scalbn(direction.x, shift), (float)scalbn(direction.y, shift),
                               (float)scalbn(direction.z, shift)};
    return NULL;
}

// The next byte or UTF-16 unit, or EOF. The bytes of a byte-order mark are given as zeroes, and a
// unit that is not ASCII as a question mark.
static int read_character(reader *r) {
    int c = getc(r->file);
    if (c != EOF && r->units != BYTES) {
        const int second = getc(r->file);
        c = r->units == UTF16_BIG ? c * 256 + second : second * 256 + c;
        if (second == EOF)
            return EOF;
        return c < 0x80 ? c : '?';
    }
    if (r->started || c < 0xBB) {
        r->started |= c != 0;
        return c;
    }
    if (c >= 0xFE && r->last_mark_byte == (c ^ 1))
        r->units = c == 0xFF ? UTF16_BIG : UTF16_LITTLE;
    r->last_mark_byte = c;
    return 0;
}

// Reads up to an LF, a CR or both, and returns false if the line is too long. Zeroes are skipped,
// which also reads UTF-16 digits that have no byte-order mark.
static bool read_line(reader *r) {
    size_t length = 0;
    for (int seen = 0; seen < MAX_LINE_LENGTH; seen++) {
        const int c = read_character(r);
        if (c == 0)
            continue;
        const bool completes_crlf = r->after_cr && c == '\n';
        r->after_cr = c == '\r';
        if (completes_crlf)
            continue;
        if (c == EOF || c == '\n' || c == '\r') {
            r->line[length] = 0;
            return true;
        }
        r->line[length++] = (char)c;
    }
    return false;
}

// Rewrites the part of a line before any `#` in the plain form. Where semicolons separate six cells
// and there is no point, commas become points. Quotes become spaces, and the commas between quoted
// cells semicolons, so that a comma inside a cell is not taken for one of those.
static void normalize_cells(char *line) {
    const size_t length = strcspn(line, "#");
    int semicolons = 0;
    for (size_t i = 0; i < length; i++)
        semicolons += line[i] == ';' && i > 0 && line[i - 1] != ';';
    const bool decimal_commas = semicolons >= 5 && !memchr(line, '.', length),
               has_quotes = memchr(line, '"', length) != NULL;
    bool quoted = false;
    for (size_t i = 0; i < length; i++) {
        quoted ^= line[i] == '"';
        if (line[i] == '"')
            line[i] = ' ';
        else if (line[i] == ',' && decimal_commas && isdigit((unsigned char)line[i + 1]))
            line[i] = '.';
        else if (line[i] == ',' && has_quotes && !quoted)
            line[i] = ';';
    }
}

static size_t cell_length(const char *cell) { return strcspn(cell, SEPARATORS "\""); }

static const char *next_cell(const char *cell) {
    cell += cell_length(cell);
    return cell + strspn(cell, SEPARATORS "\"");
}

static bool is_number(const char *cell) {
    char *end;
    (void)strtod(cell, &end);
    return end > cell && end == cell + cell_length(cell);
}

// Whether the cells after a line's first complete a row: five numbers or error values, or more if
// decimal commas may have split some. A row with no number could be headings, such as #X,#Y,#Z.
static bool is_rest_of_row(const char *line) {
    const size_t length = cell_length(line);
    const char *cell = next_cell(line);
    bool has_values = line[length - 1] == '!';
    int count = 0;
    for (; is_number(cell) || *cell == '#'; cell = next_cell(cell), count++)
        has_values |= *cell != '#' || strncmp(cell, line, length) == 0;
    return *cell == 0 && has_values && (count == 5 || (count > 5 && line[length] != ' '));
}

// Whether a line that starts with `#` is a row whose first formula failed, and not a comment. An
// English error value is known by name, unless words follow it. Any other, such as #WERT! or #####,
// is known by having no small letters, and by the rest of its row.
static bool starts_with_error_value(const char *line) {
    static const char *const english[] = {"#DIV/0!", "#N/A",    "#NAME?",  "#NULL!", "#NUM!",
                                          "#REF!",   "#VALUE!", "#SPILL!", "#CALC!", "#ERROR!"};
    const size_t length = cell_length(line);
    for (size_t i = 0; i < sizeof(english) / sizeof(*english); i++)
        if (length == strlen(english[i]) && strncmp(line, english[i], length) == 0)
            return line[length] != ' ' || !isalpha((unsigned char)*next_cell(line));
    return length > 1 && !is_number(line + 1) &&
           strcspn(line, "abcdefghijklmnopqrstuvwxyz") >= length && is_rest_of_row(line);
}

// Whether a line is blank, a row of empty cells or a comment.
static bool has_no_ray(const char *line) {
    const char *first = line + strspn(line, SEPARATORS "\v\f");
    return *first == 0 || (*first == '#' && !starts_with_error_value(first));
}

// Says what stands where a ray's number, counted from 0, should be.
static const char *refuse_cell(reader *r, const char *cell, int index, bool is_first_row) {
    const int length = (int)cell_length(cell);
    if (*cell == ',' || *cell == ';')
        (void)snprintf(r->fault, sizeof(r->fault), "cell %d is empty; a ray is six numbers",
                       index + 1);
    else if (length == 0 || (*cell == '#' && length == 1))
        (void)snprintf(r->fault, sizeof(r->fault),
                       "it must be six numbers, an origin and a direction, and has only %d", index);
    else
        (void)snprintf(r->fault, sizeof(r->fault),
                       "\"%.*s\" is not a number; a ray is six numbers%s",
                       length < 32 ? length : 32, cell,
                       is_first_row && index == 0 && *cell != '#' && !is_number(next_cell(cell))
                           ? ", and a heading must start with #"
                           : "");
    return r->fault;
}

// Parses the line's six numbers, and returns what is wrong, or NULL. Commas may separate all six,
// or the three of each vector; any other pattern could be decimals or thousands, and is refused.
static const char *read_numbers(reader *r, bool is_first_row, double numbers[6]) {
    const char *text = r->line;
    unsigned commas = 0; // bit i: a comma follows number i
    for (int i = 0; i < 6; i++) {
        char *end;
        text += strspn(text, BLANKS);
        numbers[i] = strtod(text, &end);
        if (end == text || !strchr(SEPARATORS "#", *end))
            return refuse_cell(r, text, i, is_first_row);
        text = end + strspn(end, BLANKS);
        commas |= (unsigned)(*text == ',' && i < 5) << i;
        text += *text == ',' || *text == ';';
    }
    if (commas != 0 && (commas | 4) != 31)
        return "it must be six numbers, with points for decimals, or with decimal commas and "
               "semicolons between the numbers";
    text += strspn(text, SEPARATORS);
    return *text == 0 || *text == '#'
               ? NULL
               : "it must be six numbers, an origin and a direction, and has more cells";
}

// Parses the line and appends its ray, if it has one. Returns what is wrong, or NULL.
static const char *add_ray(reader *r, ray_list *list) {
    double n[6];
    normalize_cells(r->line);
    if (has_no_ray(r->line))
        return NULL;
    const char *fault = read_numbers(r, list->count == 0, n);
    if (fault)
        return fault;
    if (list->count == MAX_RAYS)
        return "there are more rays than the limit of 100,000,000";
    if (list->count == list->capacity) {
        km_ray *more = realloc(list->rays, (2 * (size_t)list->capacity + 64) * sizeof(km_ray));
        if (!more)
            return "out of memory";
        list->rays = more;
        list->capacity = 2 * list->capacity + 64;
    }
    return make_ray((km_position){n[0], n[1], n[2]}, (km_position){n[3], n[4], n[5]},
                    &list->rays[list->count++]);
}

static bool cannot_read(const char *path, km_error *error) {
    (void)snprintf(error->message, sizeof(error->message), "%.300s: %s", path,
                   errno == ENOENT ? "not found" : strerror(errno));
    return false;
}

bool read_ray_stream(FILE *file, const char *name, ray_list *list, km_error *error) {
    reader r = {.file = file};
    for (unsigned long number = 1; !feof(file); number++) {
        const bool fits = read_line(&r);
        if (ferror(file))
            return cannot_read(name, error);
        const char *fault = fits ? add_ray(&r, list) : "it is too long to be a ray";
        if (fault) {
            (void)snprintf(error->message, sizeof(error->message), "%.300s: line %lu: %s", name,
                           number, fault);
            return false;
        }
    }
    return true;
}

bool read_rays(const char *path, ray_list *list, km_error *error) {
    if (strcmp(path, "-") == 0)
        return read_ray_stream(stdin, "standard input", list, error);
    FILE *file = fopen(path, "rb");
    if (!file)
        return cannot_read(path, error);
    bool done = read_ray_stream(file, path, list, error);
    (void)fclose(file);
    return done;
}

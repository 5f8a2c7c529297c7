// Files of rays: six numbers to a line, as scripts, spreadsheets and Windows shells write them.
#include "cli.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LINE = 4096, MOST_RAYS = 100000000 };

const char *make_ray(km_position origin, km_position direction, km_ray *ray) {
    double size = fmax(fabs(direction.x), fmax(fabs(direction.y), fabs(direction.z)));
    *ray = km_ray_default(origin, (km_vec3){0, 0, 0});
    if (!(fabs(origin.x) <= FURTHEST && fabs(origin.y) <= FURTHEST && fabs(origin.z) <= FURTHEST))
        return "the origin must be three numbers within ±1e9";
    if (!isfinite(direction.x) || !isfinite(direction.y) || !isfinite(direction.z))
        return "the direction is not a number, or is infinite";
    if (size == 0)
        return "the direction is zero";
    // A power of two brings any length into a float's range and leaves the direction as it is.
    int shift = -ilogb(size);
    ray->direction = (km_vec3){(float)scalbn(direction.x, shift), (float)scalbn(direction.y, shift),
                               (float)scalbn(direction.z, shift)};
    return NULL;
}

// Leaving out byte-order marks and zero bytes turns UTF-16 digits into ASCII. Returns the length,
// which is LONGEST_LINE for a line that is too long, or -1 at the end.
static int read_line(FILE *file, bool first, char line[LONGEST_LINE + 1]) {
    int length = 0, seen = 0, c = 0;
    while (seen++ < 2 * LONGEST_LINE && length < LONGEST_LINE && (c = getc(file)) != EOF &&
           c != '\n')
        if (c != 0 && !(first && length == 0 && c >= 0xBB))
            line[length++] = (char)c;
    line[length] = 0;
    if (c == EOF)
        return length > 0 ? length : -1;
    return c == '\n' ? length : LONGEST_LINE;
}

// Commas may stand between all six, or within each vector; anywhere else one is a decimal comma.
static bool read_numbers(const char *text, double numbers[6]) {
    unsigned commas = 0;
    for (int i = 0; i < 6; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        const char *next = end + strspn(end, " \t\r");
        commas |= (unsigned)(*next == ',' && i < 5) << i;
        next += *next == ',' || *next == ';';
        if (end == text || (next == end && i < 5))
            return false;
        text = next;
    }
    text += strspn(text, " \t\r");
    return (*text == 0 || *text == '#') && (commas == 0 || (commas | 4) == 31);
}

static const char *add_ray(ray_list *list, const char *line) {
    double n[6];
    if (!read_numbers(line, n))
        return "it must be six numbers, an origin and a direction, with points for decimals";
    if (list->count == MOST_RAYS)
        return "there are more rays than the limit of 100,000,000";
    if (list->count == list->room) {
        km_ray *more = realloc(list->rays, (2 * (size_t)list->room + 64) * sizeof(km_ray));
        if (!more)
            return "out of memory";
        list->rays = more;
        list->room = 2 * list->room + 64;
    }
    return make_ray((km_position){n[0], n[1], n[2]}, (km_position){n[3], n[4], n[5]},
                    &list->rays[list->count++]);
}

bool read_rays(const char *path, ray_list *list, km_error *error) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    char line[LONGEST_LINE + 1];
    const char *fault = NULL;
    unsigned long number = 0;
    for (int length; file && !fault && (length = read_line(file, number++ == 0, line)) >= 0;) {
        char start = line[strspn(line, " \t\r")];
        if (length == LONGEST_LINE)
            fault = "it is too long to be a ray";
        else if (start != 0 && start != '#')
            fault = add_ray(list, line);
    }
    bool unreadable = !file || ferror(file);
    if (unreadable)
        (void)snprintf(error->message, sizeof(error->message), "%.300s: %s", path,
                       errno == ENOENT ? "not found" : strerror(errno));
    else if (fault)
        (void)snprintf(error->message, sizeof(error->message), "%.300s: line %lu: %s", path, number,
                       fault);
    if (file && file != stdin)
        (void)fclose(file);
    return !unreadable && !fault;
}

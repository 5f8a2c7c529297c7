// Parses and checks the command line with popt, from one table of flags.
#include "options.h"

#include "help.h"
#include "ray_file.h"
#include "text.h"

#include <math.h>
#include <popt.h>
#include <stdlib.h>
#include <string.h>

// Sets of verbs, as bit masks.
enum {
    INSPECT = 1 << VERB_INSPECT,
    RUN = 1 << VERB_RUN,
    RAY = 1 << VERB_RAY,
    WALK = 1 << VERB_WALK,
    CHECK = 1 << VERB_CHECK,
    EXPORT = 1 << VERB_EXPORT,
    RENDER = 1 << VERB_RENDER,
    VIEW = 1 << VERB_VIEW,
    ANY = (1 << VERB_COUNT) - 1
};

// The names of all verbs but `view`, which messages add after "or" or "and".
#define VERB_NAMES "inspect, run, ray, walk, check, export, render"

static const char *const verb_names[VERB_COUNT] = {
    [VERB_INSPECT] = "inspect", [VERB_RUN] = "run",     [VERB_RAY] = "ray",
    [VERB_WALK] = "walk",       [VERB_CHECK] = "check", [VERB_EXPORT] = "export",
    [VERB_RENDER] = "render",   [VERB_VIEW] = "view"};

typedef enum flag_kind {
    SWITCH,
    NUMBER,
    INTEGER,
    VECTOR,
    SIZE,
    PATH,
    TYPE,
    PREFAB,
    PLAY
} flag_kind;

typedef struct flag {
    const char *name;
    char letter;
    unsigned verbs; // that take it
    flag_kind kind;
    size_t offset;    // of its field in `options`
    double low, high; // the range of each number
} flag;

#define AT(member) offsetof(options, member)

static const flag flags[] = {
    {"help", 'h', ANY, SWITCH, AT(help), 0, 0},
    {"version", 0, ANY, SWITCH, AT(version), 0, 0},
    {"json", 0, ANY, SWITCH, AT(json), 0, 0},
    {"scenery", 0, ANY, SWITCH, AT(scenery), 0, 0},
    {"strict", 0, ANY, SWITCH, AT(strict), 0, 0},
    {"no-sleep", 0, ANY, SWITCH, AT(no_sleep), 0, 0},
    {"allow-outside-files", 0, ANY, SWITCH, AT(allow_outside_files), 0, 0},
    {"conventions", 0, ANY, SWITCH, AT(conventions), 0, 0},
    {"scale", 0, ANY, NUMBER, AT(scale), 1e-6, 1e6},
    {"gravity", 0, ANY, VECTOR, AT(gravity), -1e6, 1e6},
    {"rate", 0, ANY, NUMBER, AT(rate), 1, 100000},
    {"threads", 0, ANY, INTEGER, AT(threads), 1, 1024},
    {"type", 0, ANY, TYPE, 0, 0, 0},
    {"prefab", 0, ANY, PREFAB, 0, 0, 0},
    {"play", 0, ANY, PLAY, 0, 0, 0},
    {"seconds", 0, RUN | WALK | CHECK, NUMBER, AT(seconds), 0, 1e7},
    {"trace", 0, RUN | WALK, PATH, AT(trace_path), 0, 0},
    {"profile", 0, RUN, SWITCH, AT(profile), 0, 0},
    {"drop", 0, RUN | RENDER | VIEW, INTEGER, AT(drop_count), 0, 1e6},
    {"output", 'o', RUN | EXPORT | RENDER | VIEW, PATH, AT(output_path), 0, 0},
    {"from", 0, RAY | WALK | RENDER | VIEW, VECTOR, AT(from), -MAX_COORDINATE, MAX_COORDINATE},
    {"radius", 0, RAY | WALK, NUMBER, AT(radius), 0, 1e6},
    {"dir", 0, RAY, VECTOR, AT(direction), -DBL_MAX, DBL_MAX},
    {"rays", 0, RAY, PATH, AT(rays_path), 0, 0},
    {"max-distance", 0, RAY, NUMBER, AT(max_distance), 0, 1e30},
    {"only-colliders", 0, RAY, SWITCH, AT(only_colliders), 0, 0},
    {"velocity", 0, WALK, VECTOR, AT(velocity), -10000, 10000},
    {"height", 0, WALK, NUMBER, AT(height), 0.02, 1000},
    {"step", 0, WALK, NUMBER, AT(step), 0, 1000},
    {"slope", 0, WALK, NUMBER, AT(slope), 0, 90},
    {"push", 0, WALK, SWITCH, AT(push), 0, 0},
    {"physical", 0, WALK, SWITCH, AT(physical), 0, 0},
    {"to", 0, RENDER | VIEW, VECTOR, AT(to), -MAX_COORDINATE, MAX_COORDINATE},
    {"fov", 0, RENDER | VIEW, NUMBER, AT(field_of_view), 1, 170},
    {"size", 0, RENDER | VIEW, SIZE, AT(size), 1, 8192},
    {"at", 0, INSPECT | RAY | RENDER | VIEW, NUMBER, AT(start_time), 0, 1e7},
    {"no-colliders", 0, RENDER | VIEW, SWITCH, AT(no_colliders), 0, 0},
    {"contacts", 0, RENDER | VIEW, SWITCH, AT(contacts), 0, 0},
};

enum { FLAG_COUNT = sizeof(flags) / sizeof(flags[0]) };

// Prints a usage error about one word of the command line, which may be NULL. Returns false.
static bool usage_error(const char *word, const char *problem) {
    print_message(word, NULL, problem);
    (void)fputs("Try `kinemesh --help`.\n", stderr);
    return false;
}

static bool flag_error(const flag *f, const char *problem) {
    char name[32];
    (void)snprintf(name, sizeof(name), "--%s", f->name);
    return usage_error(name, problem);
}

// Parses a flag's one, two or three numbers. False if any is malformed or out of range.
static bool read_numbers(const flag *f, const char *text, double *numbers) {
    const int count = 1 + (f->kind == SIZE) + 2 * (f->kind == VECTOR),
              separator = f->kind == SIZE ? 'x' : ',';
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text || !(numbers[i] >= f->low && numbers[i] <= f->high) ||
            ((f->kind == INTEGER || f->kind == SIZE) && numbers[i] != floor(numbers[i])))
            return false;
        text = end + strspn(end, " ");
        if (*text++ != (i + 1 < count ? separator : 0))
            return false;
    }
    return true;
}

static bool wrong_value(const flag *f, const char *text) {
    static const char *const wanted[] = {[NUMBER] = "a number",
                                         [INTEGER] = "a whole number",
                                         [VECTOR] = "three numbers X,Y,Z",
                                         [SIZE] = "two whole numbers WxH"};
    char problem[200], range[80] = "";
    if (f->high < DBL_MAX)
        (void)snprintf(range, sizeof(range), " from %.10g to %.10g", f->low, f->high);
    (void)snprintf(problem, sizeof(problem), "\"%.40s\" is not %s%s", text, wanted[f->kind], range);
    return flag_error(f, problem);
}

static bool read_registration(const flag *f, const char *text, options *parsed) {
    size_t length = strcspn(text, "=");
    if (length == 0 || !text[length] || !text[length + 1])
        return flag_error(f, "it needs NAME=FILE");
    type_registration *grown = realloc(parsed->registrations, (parsed->registration_count + 1) *
                                                                  sizeof(type_registration));
    parsed->registrations = grown ? grown : parsed->registrations;
    char *name = grown ? strdup(text) : NULL;
    if (!name)
        return flag_error(f, "out of memory");
    name[length] = 0;
    grown[parsed->registration_count++] =
        (type_registration){name, name + length + 1, f->kind == PREFAB};
    return true;
}

static bool read_played(const flag *f, const char *text, options *parsed) {
    char **grown =
        (char **)realloc((void *)parsed->played, (parsed->played_count + 1) * sizeof(char *));
    parsed->played = grown ? grown : parsed->played;
    char *name = grown ? strdup(text) : NULL;
    if (!name)
        return flag_error(f, "out of memory");
    grown[parsed->played_count++] = name;
    return true;
}

// Stores one flag's value in its field.
static bool read_flag(const flag *f, const char *text, options *parsed) {
    if (f->kind == TYPE || f->kind == PREFAB)
        return read_registration(f, text, parsed);
    if (f->kind == PLAY)
        return read_played(f, text, parsed);
    void *field = (char *)parsed + f->offset;
    double numbers[3] = {0};
    if (f->kind == SWITCH) {
        *(bool *)field = true;
    } else if (f->kind == PATH) {
        char **path = (char **)field;
        free(*path);
        *path = strdup(text);
        return (*path && *text) || flag_error(f, "it needs a file name");
    } else if (!read_numbers(f, text, numbers)) {
        return wrong_value(f, text);
    } else if (f->kind == VECTOR || f->kind == SIZE) {
        *(km_position *)field = (km_position){numbers[0], numbers[1], numbers[2]};
    } else if (f->kind == INTEGER) {
        *(uint32_t *)field = (uint32_t)numbers[0];
    } else {
        *(double *)field = numbers[0];
    }
    return true;
}

// Checks that the flags of `ray` go together, and fills in its default radius.
static bool check_ray(options *o) {
    bool has_from = !isnan(o->from.x), has_direction = !isnan(o->direction.x);
    if (o->rays_path ? has_from || has_direction : !has_from || !has_direction)
        return usage_error("ray", "it needs either --from and --dir, or --rays");
    o->radius = isnan(o->radius) ? 0 : o->radius;
    if (o->radius > 0 && o->radius < 1e-5)
        return usage_error("--radius", "it must be 0, or at least 0.00001");
    km_ray ray;
    const char *fault = o->rays_path ? NULL : make_ray(o->from, o->direction, &ray);
    return !fault || usage_error("--dir", fault);
}

// Checks that the flags of `walk` go together, and fills in its default radius.
static bool check_walk(options *o) {
    if (isnan(o->from.x) || isnan(o->velocity.x))
        return usage_error("walk", "it needs --from and --velocity");
    o->radius = isnan(o->radius) ? 0.3 : o->radius;
    if (o->radius < 0.01 || o->radius > 100)
        return usage_error("--radius", "a player's must be from 0.01 to 100");
    return o->height >= 2 * o->radius ||
           usage_error("--height", "it must be at least twice the radius");
}

// Reads the verb and the file, and checks that the verb takes every flag that was given.
static bool read_positionals(poptContext context, const bool given[FLAG_COUNT], options *parsed) {
    const char *name = poptGetArg(context), *path = poptGetArg(context),
               *extra = poptGetArg(context);
    if (!name)
        return usage_error(NULL, "it needs a verb: " VERB_NAMES " or view");
    unsigned chosen = 0;
    while (chosen < VERB_COUNT && strcmp(name, verb_names[chosen]) != 0)
        chosen++;
    if (chosen == VERB_COUNT)
        return usage_error(name, "unknown verb; there are " VERB_NAMES " and view");
    if (!path)
        return usage_error(name, "it needs a file");
    if (extra)
        return usage_error(extra, "only one file can be given");
    for (int i = 0; i < FLAG_COUNT; i++)
        if (given[i] && !(flags[i].verbs >> chosen & 1)) {
            char problem[64];
            (void)snprintf(problem, sizeof(problem), "`%s` does not take this flag", name);
            return flag_error(&flags[i], problem);
        }
    parsed->verb = (verb)chosen;
    if ((parsed->verb == VERB_EXPORT || parsed->verb == VERB_RENDER) && !parsed->output_path)
        return usage_error(name, "it needs -o FILE");
    if (parsed->from.x == parsed->to.x && parsed->from.y == parsed->to.y &&
        parsed->from.z == parsed->to.z)
        return usage_error("--to", "it must be somewhere other than --from");
    parsed->path = strdup(path);
    return parsed->path && (parsed->verb != VERB_RAY || check_ray(parsed)) &&
           (parsed->verb != VERB_WALK || check_walk(parsed));
}

static bool read_arguments(poptContext context, options *parsed, int *exit_status) {
    bool given[FLAG_COUNT] = {false};
    int number;
    *exit_status = EXIT_USAGE;
    while ((number = poptGetNextOpt(context)) > 0) {
        char *text = poptGetOptArg(context);
        bool understood = read_flag(&flags[number - 1], text ? text : "", parsed);
        free(text);
        if (!understood)
            return false;
        if (parsed->help || parsed->version) {
            (void)(parsed->help ? fputs(help_text, stdout) : printf("kinemesh %s\n", km_version()));
            *exit_status = EXIT_DONE;
            return false;
        }
        given[number - 1] = true;
    }
    if (number != -1)
        return usage_error(poptBadOption(context, 0), poptStrerror(number));
    if (!read_positionals(context, given, parsed))
        return false;
    *exit_status = EXIT_DONE;
    return true;
}

bool parse_options(int argc, const char **argv, options *parsed, int *exit_status) {
    *parsed = (options){.scale = 1,
                        .gravity.x = NAN,
                        .rate = 60,
                        .seconds = 5,
                        .field_of_view = 45,
                        .size = {1280, 720, 0},
                        .from.x = NAN,
                        .to.x = NAN,
                        .direction.x = NAN,
                        .velocity.x = NAN,
                        .radius = NAN,
                        .max_distance = FLT_MAX,
                        .height = 1.8,
                        .step = 0.45,
                        .slope = 45};
    struct poptOption table[FLAG_COUNT + 1] = {POPT_TABLEEND};
    for (int i = 0; i < FLAG_COUNT; i++)
        table[i] = (struct poptOption){flags[i].name,
                                       flags[i].letter,
                                       flags[i].kind == SWITCH ? POPT_ARG_NONE : POPT_ARG_STRING,
                                       NULL,
                                       i + 1,
                                       NULL,
                                       NULL};
    poptContext context = poptGetContext("kinemesh", argc, argv, table, POPT_CONTEXT_NO_EXEC);
    bool has_verb = read_arguments(context, parsed, exit_status);
    poptFreeContext(context);
    return has_verb;
}

void free_options(options *parsed) {
    free(parsed->path);
    free(parsed->output_path);
    free(parsed->trace_path);
    free(parsed->rays_path);
    for (size_t i = 0; i < parsed->registration_count; i++)
        free(parsed->registrations[i].name);
    free(parsed->registrations);
    for (size_t i = 0; i < parsed->played_count; i++)
        free(parsed->played[i]);
    free((void *)parsed->played);
}

#include "cli.h"

#include <math.h>
#include <popt.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: kinemesh VERB FILE [flags]\n"
    "\n"
    "Physics from a scene. FILE is a .glb, .gltf or .obj.\n"
    "\n"
    "Verbs:\n"
    "  inspect           list the bodies that the scene gets, with each collider's reason\n"
    "  run               simulate it, and list where the moving bodies end up\n"
    "\n"
    "Flags:\n"
    "  --scenery         make every unmarked mesh a still body\n"
    "  --strict          refuse the file if there is any warning\n"
    "  --json            print one JSON object in place of the table\n"
    "  --rate HZ         steps a second (default 60)\n"
    "  --threads N       the most threads to use; this version uses one\n"
    "  --no-sleep        keep still bodies awake\n"
    "  -h, --help        print this\n"
    "  --version         print the version\n"
    "\n"
    "Flags for run:\n"
    "  --seconds S       how long to simulate (default 5)\n"
    "  --drop N          add N small bodies a little above the scene's surfaces\n"
    "  -o, --output FILE write the scene as a .glb, with the motion as an animation\n"
    "  --trace FILE      write a line of JSON after each step\n"
    "\n"
    "Exit status: 0 done, 1 a file was refused, 2 wrong usage.\n";

enum {
    HELP = 1,
    VERSION,
    JSON,
    SCENERY,
    STRICT,
    NO_SLEEP,
    RATE,
    THREADS,
    SECONDS, // this and the rest are for `run`
    DROP,
    OUTPUT,
    TRACE
};

// In the order of the values above.
static const struct poptOption flags[] = {
    {"help", 'h', POPT_ARG_NONE, NULL, HELP, NULL, NULL},
    {"version", 0, POPT_ARG_NONE, NULL, VERSION, NULL, NULL},
    {"json", 0, POPT_ARG_NONE, NULL, JSON, NULL, NULL},
    {"scenery", 0, POPT_ARG_NONE, NULL, SCENERY, NULL, NULL},
    {"strict", 0, POPT_ARG_NONE, NULL, STRICT, NULL, NULL},
    {"no-sleep", 0, POPT_ARG_NONE, NULL, NO_SLEEP, NULL, NULL},
    {"rate", 0, POPT_ARG_STRING, NULL, RATE, NULL, NULL},
    {"threads", 0, POPT_ARG_STRING, NULL, THREADS, NULL, NULL},
    {"seconds", 0, POPT_ARG_STRING, NULL, SECONDS, NULL, NULL},
    {"drop", 0, POPT_ARG_STRING, NULL, DROP, NULL, NULL},
    {"output", 'o', POPT_ARG_STRING, NULL, OUTPUT, NULL, NULL},
    {"trace", 0, POPT_ARG_STRING, NULL, TRACE, NULL, NULL},
    POPT_TABLEEND};

static bool misused(const char *word, const char *problem) {
    print_message(word, NULL, problem);
    (void)fputs("Try `kinemesh --help`.\n", stderr);
    return false;
}

static bool flag_misused(int flag, const char *problem) {
    char name[32];
    (void)snprintf(name, sizeof(name), "--%s", flags[flag - 1].longName);
    return misused(name, problem);
}

static bool read_number(int flag, const char *text, double low, double high, bool whole,
                        double *number) {
    char *end, problem[160];
    *number = strtod(text, &end);
    if (end > text && !*end && *number >= low && *number <= high &&
        (!whole || *number == floor(*number)))
        return true;
    (void)snprintf(problem, sizeof(problem), "\"%.40s\" is not a %snumber from %.0f to %.0f", text,
                   whole ? "whole " : "", low, high);
    return flag_misused(flag, problem);
}

static bool read_path(int flag, const char *text, char **path) {
    free(*path);
    *path = strdup(text);
    return (*path && *text) || flag_misused(flag, "it needs a file name");
}

static bool read_flag(int flag, const char *text, options *parsed) {
    double number = 0;
    parsed->json |= flag == JSON;
    parsed->scenery |= flag == SCENERY;
    parsed->strict |= flag == STRICT;
    parsed->no_sleep |= flag == NO_SLEEP;
    switch (flag) {
    case RATE:
        return read_number(flag, text, 1, 100000, false, &parsed->rate);
    case THREADS:
        return read_number(flag, text, 1, 1024, true, &number);
    case SECONDS:
        return read_number(flag, text, 0, 1e7, false, &parsed->seconds);
    case DROP:
        if (!read_number(flag, text, 0, 1e6, true, &number))
            return false;
        parsed->drop_count = (uint32_t)number;
        return true;
    case OUTPUT:
        return read_path(flag, text, &parsed->baked_path);
    case TRACE:
        return read_path(flag, text, &parsed->trace_path);
    default:
        return true;
    }
}

static bool read_words(poptContext context, int run_flag, options *parsed) {
    const char *name = poptGetArg(context), *path = poptGetArg(context),
               *extra = poptGetArg(context);
    if (!name)
        return misused(NULL, "it needs a verb: inspect or run");
    if (strcmp(name, "inspect") != 0 && strcmp(name, "run") != 0)
        return misused(name, "unknown verb; there are inspect and run");
    parsed->verb = strcmp(name, "run") == 0 ? VERB_RUN : VERB_INSPECT;
    if (!path)
        return misused(name, "it needs a file");
    if (extra)
        return misused(extra, "only one file can be given");
    if (run_flag && parsed->verb != VERB_RUN)
        return flag_misused(run_flag, "only `run` takes this flag");
    parsed->path = strdup(path);
    return parsed->path != NULL;
}

static bool read_all(poptContext context, options *parsed, int *exit_status) {
    int flag, run_flag = 0;
    *exit_status = EXIT_USAGE;
    while ((flag = poptGetNextOpt(context)) > 0) {
        if (flag == HELP || flag == VERSION) {
            (void)(flag == HELP ? fputs(help, stdout) : printf("kinemesh %s\n", km_version()));
            *exit_status = EXIT_DONE;
            return false;
        }
        char *text = poptGetOptArg(context);
        bool understood = read_flag(flag, text ? text : "", parsed);
        free(text);
        if (!understood)
            return false;
        run_flag = flag >= SECONDS ? flag : run_flag;
    }
    if (flag != -1)
        return misused(poptBadOption(context, 0), poptStrerror(flag));
    if (!read_words(context, run_flag, parsed))
        return false;
    *exit_status = EXIT_DONE;
    return true;
}

bool parse_options(int argc, const char **argv, options *parsed, int *exit_status) {
    *parsed = (options){.rate = 60, .seconds = 5};
    poptContext context = poptGetContext("kinemesh", argc, argv, flags, POPT_CONTEXT_NO_EXEC);
    bool go_on = read_all(context, parsed, exit_status);
    poptFreeContext(context);
    return go_on;
}

void free_options(options *parsed) {
    free(parsed->path);
    free(parsed->baked_path);
    free(parsed->trace_path);
}

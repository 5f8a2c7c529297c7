// A verb's errors, warnings and JSON result. Warnings go to standard error as they arise, and are
// kept with their codes for --json.
#include "report.h"

#include "json_values.h"
#include "text.h"

const char no_bodies_hint[] = "The scene has no bodies. Blender exports `physics` markup only with "
                              "Include > Custom Properties ticked; "
                              "--scenery makes every unmarked mesh solid.";

bool fail(simulation *sim, const char *message) {
    char text[sizeof(sim->error.message)];
    (void)snprintf(text, sizeof(text), "%.300s: %.700s", sim->options->path, message);
    (void)snprintf(sim->error.message, sizeof(sim->error.message), "%s", text);
    return false;
}

static bool check_strict(simulation *sim) {
    if (!sim->options->strict || json_array_size(sim->warnings) == 0)
        return true;
    return fail(sim, "refused, since --strict allows no warnings");
}

// Adds to both lists or to neither, so that they stay in step.
static void record_warning(simulation *sim, km_warning_code code, const char *message) {
    print_message(sim->options->path, "warning", message);
    if (json_array_append_new(sim->warnings, json_string(message)) == 0 &&
        json_array_append_new(sim->warning_codes, json_string(km_warning_code_name(code))) != 0)
        json_array_remove(sim->warnings, json_array_size(sim->warnings) - 1);
}

bool warn(simulation *sim, km_warning_code code, const char *message) {
    record_warning(sim, code, message);
    return check_strict(sim);
}

void add_note(simulation *sim, json_t *text) {
    if (text)
        print_message(sim->options->path, "note", json_string_value(text));
    json_array_append_new(sim->notes, text);
}

bool report_scene_warnings(simulation *sim) {
    for (uint32_t i = 0; i < km_scene_get_warning_count(sim->scene); i++)
        record_warning(sim, km_scene_get_warning_code(sim->scene, i),
                       km_scene_get_warning(sim->scene, i));
    km_scene_clear_warnings(sim->scene);
    return check_strict(sim);
}

// The fields that end every result. Empty lists of codes and notes are left out, so that a result
// with neither is exactly what programs written for earlier versions compare against.
static json_t *last_fields(const simulation *sim) {
    return json_pack("{sO sO* sO*}", "warnings", sim->warnings, "warningCodes",
                     json_array_size(sim->warning_codes) > 0 ? sim->warning_codes : NULL, "notes",
                     json_array_size(sim->notes) > 0 ? sim->notes : NULL);
}

bool print_report(simulation *sim, json_t *report) {
    const bool complete = json_object_update_new(report, last_fields(sim)) == 0;
    if (complete) {
        json_dumpf(report, stdout, JSON_STYLE);
        (void)putchar('\n');
    }
    json_decref(report);
    return complete || fail(sim, "out of memory");
}

void finish_streamed_report(const simulation *sim) {
    json_t *fields = last_fields(sim);
    (void)putchar(',');
    json_dumpf(fields, stdout, JSON_STYLE | JSON_EMBED);
    (void)puts("}");
    json_decref(fields);
}

#include "view.h"

#include <stdarg.h>
#include <stdlib.h>

void say(viewer *v, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(v->message, sizeof(v->message), format, arguments);
    va_end(arguments);
    print_text(stdout, v->message);
    (void)putchar('\n');
    (void)fflush(stdout);
}

static km_snapshot_def parts_of(const show *s) {
    return km_snapshot_def_default(s->stage.scene, s->stage.world);
}

static bool make_ready(show *s) {
    stage *st = &s->stage;
    if (!open_stage(st) || !check_outputs(st) || !open_subject(&s->subject, st))
        return false;
    km_snapshot_def parts = parts_of(s);
    if (km_snapshot_create(NULL, &s->start, &st->error) != KM_OK ||
        km_snapshot_save(s->start, &parts, &st->error) != KM_OK)
        return fail(st, st->error.message);
    return make_models(&s->models, &s->subject) || fail(st, "out of memory");
}

show *open_show(viewer *v) {
    show *s = calloc(1, sizeof(show));
    if (s)
        s->stage.options = v->options;
    if (s && make_ready(s))
        return s;
    (void)snprintf(v->message, sizeof(v->message), "%s",
                   s ? s->stage.error.message : "out of memory");
    print_message(NULL, "error", v->message);
    close_show(s);
    return NULL;
}

void close_show(show *s) {
    if (!s)
        return;
    km_player_destroy(s->player);
    km_snapshot_destroy(s->start);
    free_models(&s->models);
    close_subject(&s->subject);
    close_stage(&s->stage);
    free(s);
}

void reset_show(viewer *v) {
    show *s = v->show;
    km_snapshot_def parts = parts_of(s);
    if (s->player)
        toggle_walking(v);
    let_go(s);
    say(v, "%s",
        km_snapshot_restore(s->start, &parts, &s->stage.error) == KM_OK ? "Reset."
                                                                        : s->stage.error.message);
}

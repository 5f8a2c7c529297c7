// `kinemesh render`
#include "picture/picture.h"

#include <stdlib.h>

static bool report(stage *s, const lens *l, vector target) {
    if (s->options->json)
        return print_json(s, json_pack("{si si so so}", "width", l->width, "height", l->height,
                                       "from", position_json(l->eye), "to", position_json(target)));
    printf("%d x %d, --from %.7g,%.7g,%.7g --to %.7g,%.7g,%.7g. Written to ", l->width, l->height,
           l->eye.x, l->eye.y, l->eye.z, target.x, target.y, target.z);
    print_text(stdout, s->options->output_path);
    (void)putchar('\n');
    return true;
}

static bool take_picture(const picture_subject *subject) {
    stage *s = subject->stage;
    const camera c = first_camera(subject);
    const lens l = lens_of(&c);
    const size_t count = (size_t)c.width * c.height;
    image picture = {c.width, c.height, malloc(3 * count), malloc(count * sizeof(float))};
    bool done = (picture.pixels && picture.depths && shade_image(subject, &l, &picture)) ||
                fail(s, "out of memory");
    if (done) {
        draw_lines(s->world, line_kinds(!s->options->no_colliders, s->options->contacts), &l,
                   &picture);
        done = write_png(s, &picture, s->options->output_path) && report(s, &l, c.target);
    }
    free(picture.pixels);
    free(picture.depths);
    return done;
}

bool render(stage *s) {
    picture_subject subject = {0};
    bool done = check_outputs(s) && open_subject(&subject, s) && take_picture(&subject);
    close_subject(&subject);
    return done;
}

// `kinemesh export`
#include "cli.h"

bool export_scene(stage *s) {
    size_t colliders = 0, joints = 0;
    if (!check_outputs(s))
        return false;
    for (size_t i = 0; i < s->entry_count; i++)
        for (km_collider c = km_body_get_first_collider(s->world, s->entries[i].body); c.id;
             c = km_collider_get_next(s->world, c), colliders++) {
            km_collider_def def = km_collider_def_default(NULL);
            km_collider_get_def(s->world, c, &def, NULL);
            if (km_shape_get_kind(def.shape) == KM_SHAPE_VOXELS &&
                !warn(s, "glTF has no block maps, so this one is written as its triangles."))
                return false;
        }
    for (km_joint joint = {0}; (joint = km_world_get_next_joint(s->world, joint)).id;)
        joints++;
    if ((s->entry_count == 0 && !warn(s, no_bodies_hint)) ||
        km_file_export(s->file, s->world, s->options->output_path, &s->error) != KM_OK ||
        !take_warnings(s))
        return false;
    if (s->options->json)
        return print_json(s,
                          json_pack("{sI sI sI}", "bodies", (json_int_t)s->entry_count, "colliders",
                                    (json_int_t)colliders, "joints", (json_int_t)joints));
    printf("Bodies: %zu, colliders: %zu, joints: %zu. Written to ", s->entry_count, colliders,
           joints);
    print_text(stdout, s->options->output_path);
    (void)putchar('\n');
    return true;
}

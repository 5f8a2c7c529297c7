// `kinemesh export`: writes a scene as a .glb with its physics in KHR extensions.
#include "export.h"

#include "../common/outputs.h"
#include "../common/report.h"
#include "../common/text.h"

bool export_command(simulation *sim) {
    size_t colliders = 0, joints = 0;
    if (!check_outputs(sim))
        return false;
    for (size_t i = 0; i < sim->body_count; i++)
        for (km_collider c = km_body_get_first_collider(sim->world, sim->bodies[i].body); c.id;
             c = km_collider_get_next(sim->world, c))
            colliders++;
    for (km_joint joint = {0}; (joint = km_world_get_next_joint(sim->world, joint)).id;)
        joints++;
    if ((sim->body_count == 0 && !warn(sim, KM_WARNING_NO_BODIES, no_bodies_hint)) ||
        km_file_export(sim->file, sim->world, sim->options->output_path, &sim->error) != KM_OK ||
        !report_scene_warnings(sim))
        return false;
    if (sim->options->json)
        return print_report(sim, json_pack("{sI sI sI}", "bodies", (json_int_t)sim->body_count,
                                           "colliders", (json_int_t)colliders, "joints",
                                           (json_int_t)joints));
    printf("Bodies: %zu, colliders: %zu, joints: %zu. Written to ", sim->body_count, colliders,
           joints);
    print_text(stdout, sim->options->output_path);
    (void)putchar('\n');
    return true;
}

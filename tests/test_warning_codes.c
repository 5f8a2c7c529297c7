// Each source of warnings gives the right code, and a code survives being passed on to a scene.
#include "support/scenes.h"

#include "kinemesh/io.h"

#define VALUES(...) (const km_value[]){__VA_ARGS__}, KM_COUNT_OF(((const km_value[]){__VA_ARGS__}))
#define OBJECT(key, ...) km_value_object(key, VALUES(__VA_ARGS__))
#define ARRAY(key, ...) km_value_array(key, VALUES(__VA_ARGS__))

// The code of the first warning that holds the words.
static km_warning_code code_of(const km_scene *scene, const char *words) {
    uint32_t i = 0;
    while (km_scene_get_warning(scene, i) && !strstr(km_scene_get_warning(scene, i), words))
        i++;
    return km_scene_get_warning_code(scene, i);
}

static km_file *load_text(const char *text) {
    km_file *file;
    OK(km_file_read(text, strlen(text), "scene.json", NULL, &file, &error));
    return file;
}

TEST(codes_keep_their_numbers_and_names) {
    static const char *const names[] = {"NONE",
                                        "INVALID_MARKUP",
                                        "UNKNOWN_FIELD",
                                        "INVALID_FLAG",
                                        "INVALID_VALUE",
                                        "UNKNOWN_TYPE",
                                        "OBJECT_SKIPPED",
                                        "BODY_SKIPPED",
                                        "COLLIDER_SKIPPED",
                                        "COLLIDER_CHANGED",
                                        "JOINT_SKIPPED",
                                        "JOINT_CHANGED",
                                        "UNSUPPORTED",
                                        "RESOURCE_NOT_LOADED",
                                        "INVALID_GEOMETRY",
                                        "NO_BODIES",
                                        "NOTHING_DROPPED",
                                        "EXPORT_LOSS",
                                        "INVALID_ANIMATION",
                                        "INVALID_SKIN",
                                        "UNKNOWN"};
    for (uint32_t i = 0; i < KM_COUNT_OF(names); i++)
        assert_string_equal(km_warning_code_name((km_warning_code)i), names[i]);
#define CHECK_NAME(code, name) assert_string_equal(#code, "KM_WARNING_" name);
    KM_WARNING_LIST(CHECK_NAME)
    assert_int_equal(km_scene_get_warning_code(NULL, 0), KM_WARNING_NONE);
    assert_int_equal(km_level_get_warning_code(NULL, 0), KM_WARNING_NONE);
    assert_int_equal(km_rig_get_warning_code(NULL, 0), KM_WARNING_NONE);
}

TEST(faults_in_markup) {
    stage s = new_stage();
    add_prop(s, (prop){.physics = "{mass: 'heavy', bounce: 1}"});
    add_prop(s, (prop){.physics = "{"});
    assert_int_equal(code_of(s.scene, "physics.mass"), KM_WARNING_INVALID_MARKUP);
    assert_int_equal(code_of(s.scene, "physics.bounce"), KM_WARNING_UNKNOWN_FIELD);
    assert_int_equal(code_of(s.scene, "physics is"), KM_WARNING_INVALID_MARKUP);
    km_scene_clear_warnings(s.scene);
    assert_int_equal(km_scene_get_warning_code(s.scene, 0), KM_WARNING_NONE);

    // A mesh keeps the faults in its markup until an object draws it.
    const km_value extras =
        OBJECT(NULL, km_value_number("collider", 7), km_value_number("collisionOnly", 7),
               km_value_number("raycastBoundsOnly", 7));
    km_mesh_def def = km_mesh_def_default(NULL, 0);
    def.extras = &extras;
    km_mesh mesh;
    OK(km_scene_add_mesh(s.scene, &def, &mesh, &error));
    add_prop(s, (prop){.mesh = mesh});
    for (uint32_t i = 0; i < 3; i++)
        assert_int_equal(km_scene_get_warning_code(s.scene, i), KM_WARNING_INVALID_FLAG);
    assert_int_equal(km_scene_get_warning_code(s.scene, 3), KM_WARNING_NONE);
    free_stage(s);
}

TEST(faults_in_making_bodies) {
    stage s = new_stage();
    km_mesh box = add_mesh(s, model_box(1, 1, 1));
    add_prop(s, (prop){.physics = "{mass: 1}"});
    km_object crate = add_prop(s, (prop){.mesh = box, .physics = "{mass: 1}"});
    add_prop(s, (prop){.parent = crate, .mesh = box, .scale = {1, 0, 1}});
    add_prop(s, (prop){.parent = crate, .physics = "{part: true}"});
    add_prop(s, (prop){.mesh = box, .physics = "{mass: 1, collider: 'sphere', exact: true}"});
    add_prop(s, (prop){.mesh = box, .physics = "{mass: 1, collider: 'mesh', exact: true}"});
    add_prop(s, (prop){.mesh = box, .physics = "{mass: 1, collider: 'plane'}"});
    km_joint_def def = km_joint_def_default(KM_JOINT_BALL, (km_body){0}, (km_body){0}, DVEC3_ZERO);
    OK(km_scene_add_joint(s.scene, crate, crate, &def, &error));
    add_bodies(s);
    assert_int_equal(code_of(s.scene, "gets no body"), KM_WARNING_BODY_SKIPPED);
    assert_int_equal(code_of(s.scene, "left out of the body"), KM_WARNING_COLLIDER_SKIPPED);
    assert_int_equal(code_of(s.scene, "no collider"), KM_WARNING_COLLIDER_SKIPPED);
    assert_int_equal(code_of(s.scene, "gets its hull"), KM_WARNING_COLLIDER_CHANGED);
    assert_int_equal(code_of(s.scene, "it is decomposed"), KM_WARNING_COLLIDER_CHANGED);
    assert_int_equal(code_of(s.scene, "\"plane\""), KM_WARNING_INVALID_MARKUP);
    assert_int_equal(code_of(s.scene, "gets no joint"), KM_WARNING_JOINT_SKIPPED);
    free_stage(s);
}

TEST(faults_in_a_level_reach_its_scene) {
    const km_value document = OBJECT(
        NULL,
        ARRAY("objects", OBJECT(NULL, km_value_string("type", "Box"), km_value_number("pos", 1)),
              OBJECT(NULL, km_value_string("type", "Box"), km_value_number("position", 1)),
              OBJECT(NULL, km_value_string("type", "Dragon")),
              OBJECT(NULL, km_value_number("type", 1))));
    const km_warning_code codes[] = {KM_WARNING_INVALID_VALUE, KM_WARNING_UNKNOWN_FIELD,
                                     KM_WARNING_UNKNOWN_TYPE, KM_WARNING_OBJECT_SKIPPED,
                                     KM_WARNING_NONE};
    stage s = new_stage();
    km_types *types;
    km_level *level;
    OK(km_types_create(NULL, &types, &error));
    OK(km_level_read(types, &document, &level, &error));
    OK(km_level_build(level, s.scene, &error));
    for (uint32_t i = 0; i < KM_COUNT_OF(codes); i++) {
        assert_int_equal(km_level_get_warning_code(level, i), codes[i]);
        assert_int_equal(km_scene_get_warning_code(s.scene, i), codes[i]);
    }
    km_level_destroy(level);
    km_types_destroy(types);
    free_stage(s);
}

TEST(faults_in_a_rig) {
    const km_value document = OBJECT(
        NULL, ARRAY("nodes",
                    OBJECT(NULL, OBJECT("extensions", OBJECT("OMI_physics_body",
                                                             km_value_string("type", "rigid"))))));
    km_rig *rig;
    OK(km_rig_read(&document, NULL, &rig, &error));
    assert_int_equal(km_rig_get_warning_code(rig, 0), KM_WARNING_UNSUPPORTED);
    assert_int_equal(km_rig_get_warning_code(rig, 1), KM_WARNING_NONE);
    km_rig_destroy(rig);
}

TEST(faults_in_a_file_reach_its_scene) {
    km_file *file = load_text(
        "{\"asset\": {\"version\": \"2.0\"}, \"images\": [{\"uri\": \"../outside.png\"}],"
        "\"extensions\": {\"KHR_implicit_shapes\": {\"shapes\": [{\"type\": \"torus\"}]},"
        "\"KHR_physics_rigid_bodies\": {\"physicsJoints\": [{\"drives\": [{}]}]}}, \"nodes\": ["
        "{\"extensions\": {\"KHR_physics_rigid_bodies\": {\"motion\": {\"mass\": \"heavy\"},"
        "\"collider\": {\"geometry\": {\"shape\": 0}}, \"joint\": {}}}},"
        "{\"extensions\": {\"KHR_physics_rigid_bodies\": {"
        "\"joint\": {\"joint\": 0, \"connectedNode\": 0}}}}]}");
    km_scene *scene = km_file_get_scene(file);
    km_world *world = new_world(true);
    km_recording *recording;
    OK(km_recording_create(file, world, &recording, &error));
    assert_int_equal(code_of(scene, "is no number"), KM_WARNING_INVALID_VALUE);
    assert_int_equal(code_of(scene, "no known type"), KM_WARNING_COLLIDER_SKIPPED);
    assert_int_equal(code_of(scene, "needs both"), KM_WARNING_JOINT_SKIPPED);
    assert_int_equal(code_of(scene, "a drive"), KM_WARNING_JOINT_CHANGED);
    assert_int_equal(code_of(scene, "outside.png"), KM_WARNING_RESOURCE_NOT_LOADED);
    km_recording_destroy(recording);
    km_world_destroy(world);
    km_file_destroy(file);

    file = load_text("{\"recipe\": 1}");
    assert_int_equal(code_of(km_file_get_scene(file), "empty level"), KM_WARNING_UNSUPPORTED);
    km_file_destroy(file);
}

RUN(CASE(codes_keep_their_numbers_and_names), CASE(faults_in_markup), CASE(faults_in_making_bodies),
    CASE(faults_in_a_level_reach_its_scene), CASE(faults_in_a_rig),
    CASE(faults_in_a_file_reach_its_scene))

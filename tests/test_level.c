// Reading and building levels: object types, prefabs, block maps, terrain paint and warnings.
#include "support/scenes.h"

#include "io/json.h"
#include "kinemesh/io.h"

// Reads a level whose JSON has single quotes, to spare the backslashes. It destroys `types`, which
// checks that a level outlives its registry.
static km_level *read_level(km_types *types, const char *source) {
    char text[1024];
    size_t size = strlen(source);
    for (size_t i = 0; i < size; i++)
        text[i] = (char)(source[i] == '\'' ? '"' : source[i]);
    json_t *root;
    km_value *document;
    km_allocator allocator;
    km_level *level;
    OK(km_choose_allocator(NULL, &allocator, &error));
    OK(km_parse_json((km_bytes){(unsigned char *)text, size}, &root, &error));
    OK(km_convert_json(root, 99, &allocator, &document, &error));
    if (!types)
        OK(km_types_create(NULL, &types, &error));
    OK(km_level_read(types, document, &level, &error));
    km_types_destroy(types);
    km_free(&allocator, document);
    json_decref(root);
    return level;
}

static km_status make_post(void *user, km_scene *scene, const km_placement *placement,
                           km_object *made, km_error *fault) {
    km_object_def def = km_object_def_default();
    def.transform = matrix_of((prop){.scale = {2, 2, 2}});
    def.mesh = *(km_mesh *)user;
    OK(km_scene_add_object(scene, &def, made, fault));
    return km_placement_get(placement, "rotten") ? KM_INVALID(fault, "it is rotten") : KM_OK;
}

TEST(a_callback_gets_decoded_properties_and_its_object_is_placed) {
    stage s = new_stage();
    km_mesh mesh = add_mesh(s, model_box(1, 1, 1));
    const km_property defaults[] = {{.name = "tint", .kind = KM_PROPERTY_COLOR},
                                    {.name = "to", .kind = KM_PROPERTY_VECTOR2, .numbers = {7, 8}}};
    km_types *types;
    OK(km_types_create(NULL, &types, &error));
    km_type_def def = km_type_def_default("Post");
    OK(km_types_add(types, &def, &error));
    def.make = make_post;
    def.user = &mesh;
    def.defaults = defaults;
    def.default_count = 2;
    def.icon = "post.png";
    OK(km_types_add(types, &def, &error));
    assert_int_equal(km_types_get_count(types), 5);
    OK(km_types_get(types, 4, &def, &error));
    assert_string_equal(def.icon, "post.png");

    km_level *level =
        read_level(types, "{'objects': [{'type': 'Post', 'properties': {'rotten': true}}, {'type': "
                          "'Post', 'pos': [5, 0, 0], 'scale': [1, 3, 1],"
                          "'properties': {'tint': '#FF000080', 'to': [1, 2, 3], 'solid': true, "
                          "'tags': ['a']}}, {'type': 'Start', 'pos': [0, 0, 9]}]}");
    OK(km_level_build(level, s.scene, &error));
    add_bodies(s);
    const km_placement *post = km_level_get_placement(level, 1);
    NEAR(km_placement_get(post, "tint")->numbers[3], 128 / 255.0, 0);
    NEAR(km_placement_get(post, "to")->numbers[1], 8, 0);
    assert_string_equal(km_placement_get(post, "tags")->value->items[0].string, "a");
    km_bounds bounds;
    OK(km_body_get_bounds(s.world, body_of(s, post->object), &bounds, &error));
    NEAR3(bounds.max, 6, 3, 1, 1e-5);
    assert_int_equal(km_scene_get_triangle_count(s.scene), 12);
    NEAR(km_level_get_placement(level, 2)->pose.position.z, 9, 0);
    assert_true(warned(s, "Post", "it is rotten") &&
                warned(s, "objects[1].properties.to", "two numbers") &&
                warned(s, "objects[2]", "Start"));
    km_level_destroy(level);
    free_stage(s);
}

TEST(spawning_turns_in_radians_and_shares_meshes) {
    stage s = new_stage();
    km_level *level =
        read_level(NULL, "{'prefabs': {'P': {'objects': [{'type': 'Box', 'pos': [1, 2, 3]}]}}}");
    km_types *types;
    OK(km_types_create(NULL, &types, &error));
    km_spawn_def def = km_spawn_def_default("P");
    km_object made;
    OK(km_level_spawn(types, &def, s.scene, &made, &error));
    assert_true(made.id == 0 && warned(s, "\"P\"", "registered"));
    def.level = level;
    def.rotation = v3_scale(v3(-20, 110, 35), (float)KM_PI / 180);
    km_object_def parts[2] = {km_object_def_default(), km_object_def_default()};
    for (int i = 0; i < 2; i++) {
        OK(km_level_spawn(types, &def, s.scene, &made, &error));
        made = km_scene_get_next_object(s.scene, made);
        OK(km_scene_get_object(s.scene, made, &parts[i], &error));
        NEAR3(world_transform(s, made).translation, 2.050365, 3.104548, -0.397221, 1e-5);
    }
    assert_true(parts[0].mesh.id == parts[1].mesh.id);
    def.scale.y = NAN;
    REFUSED(km_level_spawn(types, &def, s.scene, &made, &error), KM_INVALID_ARGUMENT, "scale");
    km_types_destroy(types);
    km_level_destroy(level);
    free_stage(s);
}

TEST(an_attached_prefab_shears_and_is_boxed_round_its_parts) {
    km_level *level = read_level(
        NULL, "{'prefabs': {'A': {'attached': 'yes', 'objects': [{'type': 'B', 'rotation': [0, 90, "
              "0]}, {'type': 'Light', 'pos': [0, 4.5, 0], 'properties': {'cone': 90}}]},"
              "'B': {'objects': [{'type': 'Sphere', 'pos': [2, 0, 0]}]}}, 'objects': [{'type': "
              "'A', 'scale': [2, 1, 1]}]}");
    stage s = new_stage();
    OK(km_level_build(level, s.scene, &error));
    add_bodies(s);
    NEAR3(km_level_get_placement(level, 0)->pose.position, 0, 2, -1.25, 1e-5);
    NEAR3(km_level_get_placement(level, 0)->box.max, 0.5, 2.5, 1.25, 1e-5);
    km_bounds bounds;
    assert_true(km_scene_get_bounds(s.scene, &bounds));
    NEAR3(bounds.min, -1, -0.5, -2.5, 1e-5);
    assert_true(body_of(s, km_level_get_placement(level, 2)->object).id == 0);
    NEAR3(km_level_get_light(level, 0)->position, 0, 4.5, 0, 1e-5);
    NEAR(km_level_get_light(level, 0)->cone, KM_PI / 2, 1e-6);
    km_level_destroy(level);
    free_stage(s);
}

TEST(runs_of_blocks_are_decoded_as_far_as_they_make_sense) {
    static const char *const cases[][2] = {{"1.9, 3, 0, 4, 1, 256, 9, 5", "3055"},
                                           {"1, 2, -1, 3, 2, 4", "2000"},
                                           {"2, 1.5, 1, 7, 1", "0070"},
                                           {"1, 1, 1, 'x', 1, 1", "1000"}};
    for (size_t i = 0; i < KM_COUNT_OF(cases); i++) {
        char text[128];
        km_format(text, sizeof(text), "{'voxels': {'size': [4, 1, 1], 'blocks': [%s]}}",
                  cases[i][0]);
        km_level *level = read_level(NULL, text);
        for (int32_t x = 0; x < 4; x++)
            assert_int_equal(km_voxels_get_block(km_level_get_voxels(level), (km_cell){x, 0, 0}),
                             cases[i][1][x] - '0');
        assert_non_null(km_level_get_warning(level, 0));
        km_level_destroy(level);
    }
}

TEST(paint_is_all_or_nothing) {
    static const char *const cells[] = {"1, 0, 3, 1", "1, 0, 2, 1", "1, 0, 3, 2", "0, 0, 4, 1",
                                        "4, 1, 1"};
    for (size_t i = 0; i < KM_COUNT_OF(cells); i++) {
        char text[256];
        km_format(text, sizeof(text),
                  "{'terrain': {'size': [2, 4], 'heights': [[0, 0], [0, 1]], 'color': '#000000', "
                  "'paint': {'colors': ['#ff0000'], 'cells': [%s]}}}",
                  cells[i]);
        km_level *level = read_level(NULL, text);
        NEAR(km_level_get_terrain(level)->colors[0].r, 0, 0);
        NEAR(km_level_get_terrain(level)->colors[1].r, i == 0, 0);
        assert_int_equal(km_level_get_warning(level, 0) != NULL, i > 0);
        km_level_destroy(level);
    }
}

TEST(the_look_says_which_settings_were_given) {
    km_level *level =
        read_level(NULL, "{'scene': {'sky': ['#ff0000', '#00ff00', '#0000ff'], 'ambient': 0.25, "
                         "'sunDirection': [0, 0, 0], 'shadows': 1, 'lensFlare': false, 'skyBox': "
                         "['a', 'b', 'c', 'd', 'e', 'f'], 'environment': ['a']}}");
    const km_look *look = km_level_get_look(level);
    assert_int_equal(look->given,
                     KM_LOOK_SKY | KM_LOOK_FOG_COLOR | KM_LOOK_LENS_FLARE | KM_LOOK_SKY_BOX);
    NEAR(look->ambient_below.b + look->fog_color.g, 1.25, 0);
    assert_string_equal(look->sky_box[5], "f");
    assert_true(km_level_get_warning(level, 2) && !km_level_get_warning(level, 3));
    km_level_destroy(level);
}

TEST(loading_fails_cleanly_at_each_allocation) {
    km_status status = KM_OUT_OF_MEMORY;
    for (size_t refuse = 1; status != KM_OK; refuse++) {
        allocation_counts counts = {.refuse = refuse};
        km_allocator allocator = counting_allocator(&counts);
        km_file *file = NULL;
        status = km_file_load("examples/village.json",
                              &(km_file_def){sizeof(km_file_def), &allocator, NULL, false, 1},
                              &file, &error);
        assert_true(status == KM_OUT_OF_MEMORY || (status == KM_OK && counts.requests < refuse));
        km_file_destroy(file);
        assert_int_equal(counts.blocks, 0);
    }
}

TEST(placements_are_found_by_name_or_type_and_misspelt_fields_warn) {
    static const char text[] =
        "{\"prefabs\": {\"Hut\": {\"attached\": true, \"objects\": [{\"type\": \"Box\", \"pos\": "
        "[1, 0, 0], \"properties\": {\"name\": \"door\"}}]}},"
        " \"objects\": [{\"type\": \"Sphere\", \"scael\": [2, 2, 2], \"id\": 7}, {\"type\": "
        "\"Hut\", \"pos\": [0, 0, 5], \"rotation\": [0, 90, 0]}]}";
    km_file *file;
    OK(km_file_read(text, sizeof(text) - 1, "level.json", NULL, &file, &error));
    const km_level *level = km_file_get_level(file);
    const km_placement *door = km_level_find(level, "door"), *ball = km_level_find(level, "Sphere");
    stage s = {km_file_get_scene(file), NULL};
    dvec3 drawn = world_transform(s, door->object).translation;
    NEAR3(km_level_get_position(level, door), drawn.x, drawn.y, drawn.z, 1e-6);
    NEAR(drawn.z, 5, 1.01);
    assert_null(km_level_find(level, "window"));
    assert_true(km_scene_get_warning_count(s.scene) == 1 &&
                warned(s, "objects[0].scael", "meant for scale"));
    OK(km_scene_set_position(s.scene, ball->object, d3(1, 2, 3), &error));
    NEAR3(world_transform(s, ball->object).translation, 1, 2, 3, 0);
    km_file_destroy(file);
}

RUN(CASE(placements_are_found_by_name_or_type_and_misspelt_fields_warn),
    CASE(a_callback_gets_decoded_properties_and_its_object_is_placed),
    CASE(spawning_turns_in_radians_and_shares_meshes),
    CASE(an_attached_prefab_shears_and_is_boxed_round_its_parts),
    CASE(runs_of_blocks_are_decoded_as_far_as_they_make_sense), CASE(paint_is_all_or_nothing),
    CASE(the_look_says_which_settings_were_given), CASE(loading_fails_cleanly_at_each_allocation))

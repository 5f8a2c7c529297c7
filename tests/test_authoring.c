// What an artist marks up with no code: joints, empties, instances of assets, naming conventions
// and thin floors.
#include "support/scenes.h"

#include "kinemesh/conventions.h"
#include "kinemesh/query.h"
#include "kinemesh/snapshot.h"

// A bar that reaches 1 m along +X from its origin.
static km_mesh add_bar(stage s) {
    return add_mesh(s, model_moved(model_box(1, 0.1f, 0.1f), v3(0.5f, 0, 0), QUAT_IDENTITY));
}

static km_joint_def def_of(stage s, km_object object) {
    km_joint_def def = km_joint_def_default(KM_JOINT_FIXED, (km_body){0}, (km_body){0}, DVEC3_ZERO);
    OK(km_joint_get_def(s.world, km_scene_get_joint(s.scene, object), &def, &error));
    return def;
}

static km_bounds bounds_of(stage s, km_object object) {
    km_bounds bounds;
    OK(km_body_get_bounds(s.world, body_of(s, object), &bounds, &error));
    return bounds;
}

static float mass_of(stage s, km_object object) {
    km_mass mass;
    OK(km_body_get_mass(s.world, body_of(s, object), &mass, &error));
    return mass.mass;
}

static uint32_t joint_count(stage s) {
    uint32_t count = 0;
    for (km_joint joint = {0}; (joint = km_world_get_next_joint(s.world, joint)).id;)
        count++;
    return count;
}

TEST(a_marked_joint_moves_in_its_objects_axes_under_any_turn_or_mirror) {
    seed(1);
    for (int i = 0; i < 16; i++) {
        const stage s = new_stage();
        const prop place = {.at = {3, 2, 1},
                            .rotation = random_rotation(),
                            .scale = {i & 1 ? -2 : 2, i & 2 ? -2 : 2, i & 4 ? -2 : 2}};
        const km_object bar = add_prop(
            s, (prop){.parent = add_prop(s, place),
                      .mesh = add_bar(s),
                      .physics =
                          i & 8 ? "mass: 1, gravityScale: 0, joint: {type: slider, axis: "
                                  "[0, 1, 0], min: -3, max: 0.5, motor: {speed: 1}}"
                                : "mass: 1, gravityScale: 0, joint: {type: hinge, axis: "
                                  "[0, 0, 1], min: -3, max: 0.5, motor: {speed: 1, maxForce: 9}}"});
        const affine start = world_transform(s, bar);
        add_bodies(s);
        for (int step = 0; step < 120; step++)
            OK(km_scene_step(s.scene, &error));
        const affine end = world_transform(s, bar);
        const dvec3 want = affine_apply(&start, i & 8 ? d3(1, 0.25, 0) : d3(cos(0.5), sin(0.5), 0));
        NEAR3(affine_apply(&end, d3(1, 0, 0)), want.x, want.y, want.z, 0.01);
        assert_int_equal(km_scene_get_warning_count(s.scene), 0);
        free_stage(s);
    }
}

TEST(every_way_of_typing_a_joint_reads_the_same) {
    static const char *const ways[] = {
        "{\"mass\": 1, \"joint\": {\"type\": \"hinge\", \"to\": \"Caf\\u00e9 {\\ud83d\\ude00\", "
        "\"breakForce\": 9, \"axes\": {\"turnX\": {\"max\": 2, \"motor\": {\"position\": 1, "
        "\"spring\": {\"stiffness\": 30, \"damping\": 4}}}}}}",
        "{'mass': 1, 'joint': [{'type': 'Hinge', 'to': 'Café {😀', 'breakForce': '9', 'max': 2, "
        "'min': None, 'motor': {'position': 1, 'spring': {'stiffness': 30, 'damping': 4}}}]}",
        "mass: 1, Joint.Type: hinge, joint.to: 'Café {😀', joint.max: 2, joint.breakforce: 9, "
        "joint.motor.position: 1, joint.motor.spring: {stiffness: 30, damping: 4}",
        "joint.max: 2, mass: 1, joint: {type: hinge, to: 'Café {😀', max: 1, breakForce: 9}, "
        "joint.motor: {position: 1, spring: {stiffness: 30, damping: 4}}",
        "mass: 1, joint: hinge, joint.to: 'Café {😀', joint.max: 2, joint.axis: {x: 1, y: 0, z: "
        "0}, "
        "joint.breakForce: 9, joint.motor: {position: 1, spring: {stiffness: 30, damping: 4}}"};
    for (size_t i = 0; i < KM_COUNT_OF(ways); i++) {
        const stage s = new_stage();
        const km_object wall = add_prop(s, (prop){"Café {😀", .mesh = add_bar(s), .physics = ""}),
                        door = add_prop(s, (prop){.mesh = add_bar(s), .physics = ways[i]});
        add_bodies(s);
        const km_joint_def def = def_of(s, door);
        const km_joint_axis *turn = &def.axes[KM_AXIS_TURN_X];
        assert_int_equal(km_scene_get_warning_count(s.scene), 0);
        assert_true(def.bodies[0].id == body_of(s, wall).id &&
                    def.bodies[1].id == body_of(s, door).id);
        assert_true(def.break_force == 9 && turn->max == 2 && turn->min < -1e30f);
        assert_true(turn->motor.position == 1 && turn->motor.spring.stiffness == 30 &&
                    turn->motor.spring.damping == 4);
        assert_int_equal(km_scene_get_joints(s.scene, wall, true, NULL, 0), 1);
        free_stage(s);
    }
}

TEST(a_fault_in_a_joint_names_the_object_and_the_field) {
    static const struct {
        const char *physics, *words;
        uint32_t joints;
    } cases[] = {{"mass: 1, joint: hing", "physics.joint is \"hing\"", 0},
                 {"mass: 1, joint: {to: door}", "physics.joint.type is null", 0},
                 {"mass: 1, joint: {type: ball, to: wal}", "physics.joint.to is \"wal\"", 0},
                 {"mass: 1, joint: {type: hinge, min: 2, max: 1}", "max is 1", 0},
                 {"mass: 1, joint: {type: hinge, axis: [0, 0, 0]}", "physics.joint.axis", 1},
                 {"mass: 1, joint: {type: hinge, motor: {sped: 1}}", "physics.joint.motor.sped", 1},
                 {"mass: 1, joint: {type: ball, breakForce: -1}", "physics.joint.breakForce", 1}};
    for (size_t i = 0; i < KM_COUNT_OF(cases); i++) {
        const stage s = new_stage();
        const km_object door =
            add_prop(s, (prop){"door", .mesh = add_bar(s), .physics = cases[i].physics});
        add_bodies(s);
        assert_true(body_of(s, door).id != 0 && warned(s, "\"door\"", cases[i].words));
        assert_int_equal(joint_count(s), cases[i].joints);
        free_stage(s);
    }
}

TEST(a_joint_goes_to_the_nearest_object_of_its_name) {
    enum { COPIES = 50 };
    const stage s = new_stage();
    const km_mesh bar = add_bar(s);
    km_object frames[COPIES], doors[COPIES];
    for (int i = 0; i < COPIES; i++) {
        // Some pairs have a group of their own, and the rest are told apart only by where they are.
        const km_object group = i % 3 ? add_prop(s, (prop){.at = {0, 0, 0}}) : (km_object){0};
        const dvec3 at = {0, 0, i % 3 ? 0 : 5.0 * i};
        const prop frame = {"frame", group, bar, "", .at = at},
                   door = {"door", group, bar, "mass: 1, joint: {type: ball, to: frame}", .at = at};
        frames[i] = i % 2 ? add_prop(s, frame) : frames[0];
        doors[i] = add_prop(s, door);
        frames[i] = i % 2 ? frames[i] : add_prop(s, frame);
    }
    add_bodies(s);
    for (int i = 0; i < COPIES; i++)
        assert_true(def_of(s, doors[i]).bodies[0].id == body_of(s, frames[i]).id);
    free_stage(s);
}

TEST(a_rope_runs_from_the_other_objects_origin) {
    const stage s = new_stage();
    add_prop(s, (prop){"hook", .at = {0, 5, 0}});
    const km_object lamp =
        add_prop(s, (prop){.mesh = add_mesh(s, model_box(0.2f, 0.2f, 0.2f)),
                           .at = {0, 4, 0},
                           .physics = "mass: 1, joint: {type: distance, to: hook, max: 3}"});
    add_bodies(s);
    run_for(s.world, 3);
    NEAR3(position_of(s.world, body_of(s, lamp)), 0, 2, 0, 0.005);
    free_stage(s);
}

TEST(a_marked_joint_comes_and_goes_with_its_bodies_and_is_made_once) {
    const stage s = new_stage();
    const prop wall = {"wall", .mesh = add_bar(s), .physics = ""};
    const km_object first = add_prop(s, wall),
                    door = add_prop(s, (prop){.mesh = wall.mesh, .physics = "mass: 1"});
    add_prop(s, (prop){.parent = door,
                       .at = {1, 0, 0},
                       .physics = "part: 1, joint: {type: ball, to: wall}"});
    add_bodies(s);
    add_bodies(s);
    assert_int_equal(joint_count(s), 1);

    km_snapshot *snapshot;
    const km_snapshot_def def = km_snapshot_def_default(s.scene, s.world);
    OK(km_snapshot_create(NULL, &snapshot, &error));
    OK(km_snapshot_save(snapshot, &def, &error));
    OK(km_scene_remove_body(s.scene, door, &error));
    assert_int_equal(joint_count(s), 0);
    OK(km_snapshot_restore(snapshot, &def, &error));
    add_bodies(s);
    assert_int_equal(joint_count(s), 1);
    km_snapshot_destroy(snapshot);

    OK(km_scene_remove_object(s.scene, first, &error));
    assert_int_equal(joint_count(s), 0);
    const km_object second = add_prop(s, wall);
    add_bodies(s);
    assert_int_equal(km_scene_get_joints(s.scene, second, true, NULL, 0), 1);
    assert_int_equal(km_scene_get_warning_count(s.scene), 0);
    free_stage(s);
}

TEST(an_empty_spans_one_each_way_and_only_the_player_and_bodies_meet_it) {
    const stage s = new_stage();
    const km_object box = add_prop(
                        s, (prop){.at = {5, 0, 0}, .scale = {1, 2, 3}, .physics = "collider: box"}),
                    ball = add_prop(s, (prop){.scale = {2, 2, 2},
                                              .at = {0, 9, 0},
                                              .physics = "collider: sphere, type: dynamic"}),
                    egg = add_prop(
                        s,
                        (prop){.scale = {1, 2, 1}, .at = {0, 0, 9}, .physics = "collider: sphere"});
    add_bodies(s);
    assert_int_equal(km_scene_get_warning_count(s.scene), 0);
    NEAR3(bounds_of(s, box).min, 4, -2, -3, 1e-5);
    NEAR3(bounds_of(s, egg).max, 1, 2, 10, 0.02);
    NEAR(mass_of(s, ball), 1000 * 4.18879 * 8, 5);

    km_query query = km_query_default(s.scene, s.world);
    const km_ray ray = km_ray_default(d3(5, 9, 0), v3(0, -1, 0));
    km_hit hit;
    OK(km_query_closest_hit(&query, &ray, &hit, &error));
    assert_false(hit.found);
    query.only_colliders = true;
    OK(km_query_closest_hit(&query, &ray, &hit, &error));
    assert_true(hit.object.id == box.id);
    NEAR(hit.distance, 7, 1e-5);
    free_stage(s);
}

TEST(an_instance_of_an_asset_is_one_body_with_its_fields_over_the_assets) {
    const stage s = new_stage();
    const km_mesh bar = add_bar(s);
    const km_object
        outer = add_prop(s, (prop){"Crate.002", .physics = "restitution: 0.5, joint: slider"}),
        instance =
            add_prop(s, (prop){"Crate.001", outer, .physics = "mass: 100, restitution: 0.1"}),
        asset = add_prop(s, (prop){"Crate", add_prop(s, (prop){.parent = instance}), bar,
                                   .physics = "mass: 5, friction: 0.2, joint: [ball, ball]"}),
        tag = add_prop(
            s, (prop){.mesh = bar, .physics = "mass: 1, joint: {type: ball, to: Crate.001}"});
    add_bodies(s);
    assert_int_equal(km_scene_get_warning_count(s.scene), 0);
    assert_true(body_of(s, outer).id == 0 && body_of(s, instance).id == 0);
    const km_material material = first_collider(s, body_of(s, asset)).material;
    assert_true(material.friction == 0.2f && material.restitution == 0.5f);
    NEAR(mass_of(s, asset), 100, 1e-3);
    assert_int_equal(joint_count(s), 2);
    assert_true(def_of(s, outer).bodies[1].id == body_of(s, asset).id);
    assert_true(def_of(s, tag).bodies[0].id == body_of(s, asset).id);

    const km_object pair = add_prop(s, (prop){"pair", .physics = "mass: 100"});
    add_prop(s, (prop){.parent = pair, .mesh = bar, .physics = "mass: 5"});
    const km_object second = add_prop(s, (prop){.parent = pair, .mesh = bar, .physics = "mass: 5"});
    add_bodies(s);
    assert_true(warned(s, "\"pair\"", "gets no body"));
    NEAR(mass_of(s, second), 5, 1e-3);
    free_stage(s);
}

TEST(an_instance_that_names_no_type_of_gravity_keeps_its_assets) {
    static const struct {
        const char *instance, *asset;
        km_gravity_kind kind;
    } cases[] = {{"gravity: {strength: 3}", "gravity: {type: point}", KM_GRAVITY_POINT},
                 {"gravity: {strength: 3, type: disc}", "gravity: {type: point}", KM_GRAVITY_DISC},
                 {"gravity: {strength: 3}", "", KM_GRAVITY_DIRECTIONAL},
                 {"", "gravity: {strength: 3}", KM_GRAVITY_DIRECTIONAL}};
    for (size_t i = 0; i < KM_COUNT_OF(cases); i++) {
        const stage s = new_stage();
        const km_object instance = add_prop(s, (prop){.physics = cases[i].instance}),
                        asset = add_prop(s, (prop){.parent = instance,
                                                   .mesh = add_bar(s),
                                                   .physics = cases[i].asset});
        add_bodies(s);
        const km_gravity_field field = first_collider(s, body_of(s, asset)).gravity;
        assert_int_equal(field.kind, cases[i].kind);
        NEAR(field.strength, 3, 0);
        free_stage(s);
    }
}

TEST(a_collision_meshs_own_shape_goes_over_its_prefixs) {
    static const struct {
        const char *name, *own;
        km_shape_kind kind;
    } cases[] = {{"UBX_Wall", "sphere", KM_SHAPE_SPHERE},
                 {"USP_Wall", "box", KM_SHAPE_BOX},
                 {"UBX_Wall", "convex", KM_SHAPE_HULL}};
    for (size_t i = 0; i < KM_COUNT_OF(cases); i++) {
        const stage s = new_stage();
        const km_value own = {.key = "collisionOnly",
                              .kind = KM_VALUE_STRING,
                              .string = cases[i].own},
                       extras = {.kind = KM_VALUE_OBJECT, .count = 1, .items = &own};
        km_object_def def = km_object_def_default();
        def.name = cases[i].name;
        def.mesh = add_mesh(s, model_l_shape());
        def.extras = &extras;
        OK(km_scene_add_object(s.scene, &def, NULL, &error));
        const km_object wall = add_prop(s, (prop){"Wall", .mesh = def.mesh});
        OK(km_scene_apply_conventions(s.scene, &error));
        add_bodies(s);
        assert_int_equal(km_shape_get_kind(first_collider(s, body_of(s, wall)).shape),
                         cases[i].kind);
        free_stage(s);
    }
}

TEST(names_give_bodies_under_any_markup_of_their_own) {
    const stage s = new_stage();
    const km_mesh ell = add_mesh(s, model_l_shape()), rough = add_mesh(s, model_sphere(1, 6, 4));
    const km_object wall = add_prop(s, (prop){"Wall-col.001", .mesh = ell}),
                    rock = add_prop(s, (prop){"Rock_ConvCol", .mesh = ell}),
                    crate = add_prop(s, (prop){"Crate-rigid", .mesh = ell, .physics = "mass: 7"}),
                    guard = add_prop(s, (prop){"Guard-colonly", .mesh = ell}),
                    stop = add_prop(s, (prop){.name = "Stop-colonly"}),
                    plain = add_prop(s, (prop){"Protocol", .mesh = ell});
    add_prop(s, (prop){"Leaf", add_prop(s, (prop){.name = "Bush-noimp"}), ell, .physics = ""});
    add_prop(s, (prop){"USP_Statue_01_00", .mesh = rough, .at = {20, 5, 0}});
    const km_object statue =
        add_prop(s, (prop){"Statue_01", .mesh = ell, .at = {20, 0, 0}, .scale = {2, 2, 2}});
    add_prop(s, (prop){"UCX_Statue_01_01", .mesh = ell, .at = {20, -3, 0}});
    OK(km_scene_apply_conventions(s.scene, &error));
    add_bodies(s);

    assert_int_equal(km_scene_get_warning_count(s.scene), 0);
    assert_int_equal(km_shape_get_kind(first_collider(s, body_of(s, wall)).shape), KM_SHAPE_MESH);
    assert_int_equal(km_shape_get_kind(first_collider(s, body_of(s, rock)).shape), KM_SHAPE_HULL);
    assert_int_equal(km_shape_get_kind(first_collider(s, body_of(s, stop)).shape), KM_SHAPE_BOX);
    assert_int_equal(km_shape_get_kind(first_collider(s, body_of(s, statue)).shape),
                     KM_SHAPE_SPHERE);
    NEAR(mass_of(s, crate), 7, 1e-3);
    NEAR(bounds_of(s, statue).max.y, 6, 1e-3);
    NEAR(bounds_of(s, statue).min.y, -3, 1e-3);
    assert_true(body_of(s, guard).id != 0 && body_of(s, plain).id == 0);
    assert_true(km_scene_find_object(s.scene, "Leaf", (km_object){0}).id == 0);
    assert_int_equal(km_scene_get_triangle_count(s.scene), 5 * model_l_shape()->index_count / 3);
    free_stage(s);
}

TEST(a_copy_of_a_collision_mesh_goes_with_the_copy_of_its_owner) {
    static const struct {
        const char *owner, *stand_in;
        bool is_child;
    } pairs[] = {{"Statue", "UBX_Statue_00", false},
                 {"Statue.001", "UBX_Statue_00.001", false},
                 {"Statue.002", "UBX_Statue_00.007", true},
                 {"Rock", "ubx_Rock.001", false},
                 {"Keg-col", "UBX_Keg-col_00", false}};
    const stage s = new_stage();
    const km_mesh ell = add_mesh(s, model_l_shape()), cube = add_mesh(s, model_box(8, 8, 8));
    km_object owners[KM_COUNT_OF(pairs)];
    for (size_t i = 0; i < KM_COUNT_OF(pairs); i++) {
        owners[i] =
            add_prop(s, (prop){pairs[i].owner, .mesh = ell, .at = {20.0 * (double)i, 0, 0}});
        add_prop(s, pairs[i].is_child
                        ? (prop){pairs[i].stand_in, owners[i], .mesh = cube}
                        : (prop){pairs[i].stand_in, .mesh = cube, .at = {20.0 * (double)i, 0, 0}});
    }
    OK(km_scene_apply_conventions(s.scene, &error));
    add_bodies(s);
    for (size_t i = 0; i < KM_COUNT_OF(pairs); i++) {
        NEAR(bounds_of(s, owners[i]).min.x, 20.0 * (double)i - 4, 1e-3);
        NEAR(bounds_of(s, owners[i]).max.x, 20.0 * (double)i + 4, 1e-3);
    }
    free_stage(s);
}

TEST(nested_links_of_one_name_each_hang_from_their_parent) {
    const stage s = new_stage();
    km_object links[4] = {add_prop(s, (prop){"link", .mesh = add_bar(s), .physics = ""})};
    for (int i = 1; i < 4; i++)
        links[i] = add_prop(s, (prop){"link", links[i - 1], add_bar(s), .at = {1, 0, 0},
                                      .physics = "mass: 1, joint: {type: ball, to: link}"});
    add_bodies(s);
    for (int i = 1; i < 4; i++)
        assert_true(def_of(s, links[i]).bodies[0].id == body_of(s, links[i - 1]).id);
    free_stage(s);
}

TEST(a_named_box_or_cylinder_is_as_thin_as_its_mesh) {
    static const float thicknesses[] = {0.01f, 0.001f, 0};
    for (size_t i = 0; i < 2 * KM_COUNT_OF(thicknesses); i++) {
        const stage s = new_stage();
        const float thickness = thicknesses[i / 2];
        const km_object floor =
            add_prop(s, (prop){.mesh = add_mesh(s, i % 2 ? model_frustum(100, 100, thickness, 32)
                                                         : model_box(200, thickness, 200)),
                               .physics = i % 2 ? "collider: cylinder" : "collider: box"});
        add_bodies(s);
        NEAR(bounds_of(s, floor).max.y, thickness > 0 ? thickness / 2 : 0.005, 1e-4);
        free_stage(s);
    }
}

RUN(CASE(a_marked_joint_moves_in_its_objects_axes_under_any_turn_or_mirror),
    CASE(every_way_of_typing_a_joint_reads_the_same),
    CASE(a_fault_in_a_joint_names_the_object_and_the_field),
    CASE(a_joint_goes_to_the_nearest_object_of_its_name),
    CASE(a_rope_runs_from_the_other_objects_origin),
    CASE(a_marked_joint_comes_and_goes_with_its_bodies_and_is_made_once),
    CASE(an_empty_spans_one_each_way_and_only_the_player_and_bodies_meet_it),
    CASE(an_instance_of_an_asset_is_one_body_with_its_fields_over_the_assets),
    CASE(an_instance_that_names_no_type_of_gravity_keeps_its_assets),
    CASE(a_collision_meshs_own_shape_goes_over_its_prefixs),
    CASE(names_give_bodies_under_any_markup_of_their_own),
    CASE(a_named_box_or_cylinder_is_as_thin_as_its_mesh),
    CASE(a_copy_of_a_collision_mesh_goes_with_the_copy_of_its_owner),
    CASE(nested_links_of_one_name_each_hang_from_their_parent))

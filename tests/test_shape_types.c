// The table of shape kinds: every row is complete, and agrees with closed forms.
#include "support/distance_oracle.h"
#include "support/models.h"

#include "geometry/shapes/outline.h"
#include "geometry/shapes/ray.h"

// One example of each kind. The hull and the mesh are the same box as the box.
static const struct example {
    const char *name;
    km_shape_family family;
    km_core core;
    bool round, primitive, scalable;
    vec3 sizes;
    double volume;
    double top, bottom; // where the line x = 0.25, z = 0.5 enters and leaves
} examples[KM_SHAPE_KIND_COUNT] = {
    // clang-format off
    [KM_SHAPE_SPHERE] = {"sphere", KM_FAMILY_CONVEX, KM_CORE_POINT, true, true, true,
                         {0.75f, 0, 0}, KM_PI * 9 / 16, 0.5, -0.5},
    [KM_SHAPE_CAPSULE] = {"capsule", KM_FAMILY_CONVEX, KM_CORE_SEGMENT, true, true, true,
                          {0.75f, 2, 0}, KM_PI * 45 / 16, 2.5, -2.5},
    [KM_SHAPE_BOX] = {"box", KM_FAMILY_CONVEX, KM_CORE_BOX, false, true, true,
                      {1, 2, 3}, 48, 2, -2},
    [KM_SHAPE_CYLINDER] = {"cylinder", KM_FAMILY_CONVEX, KM_CORE_FRUSTUM, true, true, true,
                           {1, 2, 0}, KM_PI * 4, 2, -2},
    [KM_SHAPE_CONE] = {"cone", KM_FAMILY_CONVEX, KM_CORE_FRUSTUM, true, true, true,
                       {1, 2, 0}, KM_PI * 4 / 3, -0.2360680, -2}, // 2 - √5
    [KM_SHAPE_HULL] = {"convex", KM_FAMILY_CONVEX, KM_CORE_HULL, false, false, true,
                       {1, 2, 3}, 48, 2, -2},
    [KM_SHAPE_MESH] = {"mesh", KM_FAMILY_MESH, KM_CORE_TRIANGLE, false, false, true,
                       {1, 2, 3}, 0, 2, -2},
    [KM_SHAPE_HEIGHTFIELD] = {"heightfield", KM_FAMILY_FIELD, KM_CORE_TRIANGLE, false, false, false,
                              {1, 2, 3}, 0, 2, -2},
    [KM_SHAPE_PLANE] = {"plane", KM_FAMILY_HALF_SPACE, KM_CORE_NONE, false, true, false,
                        {0, 0, 0}, 0, 0, 0},
    [KM_SHAPE_VOXELS] = {"voxels", KM_FAMILY_FIELD, KM_CORE_TRIANGLE, false, false, false,
                         {0.5f, 0.5f, 0.5f}, 0, 1, 0},
    // clang-format on
};

static km_shape *example_shape(km_shape_kind kind, const km_allocator *allocator) {
    km_shape *shape = NULL;
    km_geometry box = geometry_of(model_box(2, 4, 6));
    const float heights[4] = {2, 2, 2, 2};
    km_heightfield_def grid = {sizeof(grid), heights, 2, 2, 2, 6, 4};
    km_voxels_def map = km_voxels_def_default((km_cell){1, 1, 1});
    map.blocks = (const uint8_t[]){1};
    if (kind == KM_SHAPE_HULL)
        OK(km_shape_create_hull(allocator, &box, &shape, &error));
    else if (kind == KM_SHAPE_MESH)
        OK(km_shape_create_mesh(allocator, &box, 0, &shape, &error));
    else if (kind == KM_SHAPE_HEIGHTFIELD)
        OK(km_shape_create_heightfield(allocator, &grid, &shape, &error));
    else if (kind == KM_SHAPE_VOXELS)
        OK(km_shape_create_voxels(allocator, &map, &shape, &error));
    else
        OK(km_make_primitive(allocator, kind, examples[kind].sizes, &shape, &error));
    return shape;
}

// The example as the oracle defines it. It is not for the plane.
static oracle_shape defined_example(km_shape_kind kind, quat rotation) {
    vec3 center = kind == KM_SHAPE_VOXELS ? v3_splat(0.5f) : VEC3_ZERO;
    return (oracle_shape){examples[kind].primitive ? kind : KM_SHAPE_BOX, examples[kind].sizes,
                          .pose = {d3_from(quat_rotate(rotation, center)), rotation}};
}

TEST(every_kind_has_a_complete_row) {
    for (km_shape_kind kind = 0; kind_exists(kind); kind++) {
        const km_shape_type *type = kind_type(kind);
        const struct example *want = &examples[kind];
        assert_non_null(type);
        assert_string_equal(km_shape_kind_name(kind), want->name);
        assert_true(type->bounds && type->tight_bounds && type->cast_ray && type->outline);
        assert_int_equal(type->scale != NULL, want->scalable);
        assert_int_equal(type->free_arrays == NULL, want->primitive);
        assert_int_equal(type->primitive && type->primitive->init, want->primitive);

        const km_surface_type *surface = type->surface;
        const km_field_type *field = type->field;
        assert_int_equal(surface && surface->visit && surface->get_triangle &&
                             surface->has_triangle,
                         want->core == KM_CORE_TRIANGLE);
        assert_true(!surface || !surface->listed_count == !surface->get_listed);
        assert_int_equal(field && field->visit && field->traverse && field->exit_triangle,
                         want->family == KM_FAMILY_FIELD);
    }
}

TEST(predicates_agree_for_kinds_and_their_shapes) {
    for (km_shape_kind kind = 0; kind_exists(kind); kind++) {
        const struct example *want = &examples[kind];
        km_shape *shape = example_shape(kind, NULL);
        bool convex = want->family == KM_FAMILY_CONVEX;
        assert_int_equal(shape->traits.core, want->core);
        assert_int_equal(kind_is_convex(kind), convex);
        assert_int_equal(kind_is_surface(kind), !convex);
        assert_int_equal(kind_is_primitive(kind), want->primitive);
        assert_int_equal(kind_is_convex_primitive(kind), convex && want->primitive);
        assert_int_equal(kind_has_triangles(kind), shape_has_triangles(shape));
        assert_int_equal(shape_is_convex(shape), convex);
        assert_int_equal(shape_is_mesh(shape), want->family == KM_FAMILY_MESH);
        assert_int_equal(shape_is_field(shape), want->family == KM_FAMILY_FIELD);
        assert_int_equal(shape_is_half_space(shape), want->family == KM_FAMILY_HALF_SPACE);
        assert_int_equal(shape_is_round(shape), want->round);
        assert_int_equal(shape_is_swept_sphere(shape),
                         kind == KM_SHAPE_SPHERE || kind == KM_SHAPE_CAPSULE);
        NEAR(km_shape_get_volume(shape), want->volume, 1e-5);
        km_shape_release(shape);
    }
    const km_shape_kind none = (km_shape_kind)KM_SHAPE_KIND_COUNT;
    assert_string_equal(km_shape_kind_name(none), "unknown");
    assert_false(kind_is_convex(none) || kind_is_surface(none) || kind_is_primitive(none) ||
                 kind_has_triangles(none));
}

TEST(bare_shapes_have_the_traits_and_radii_of_real_ones) {
    km_shape *real[2] = {sphere_shape(2), box_shape(2, 4, 4)};
    const km_shape bare[3] = {bare_sphere(2), bare_box(v3(1, 2, 2)), km_point_shape};
    for (int i = 0; i < 3; i++) {
        const km_shape *like = real[i % 2];
        assert_int_equal(bare[i].kind, like->kind);
        assert_int_equal(bare[i].traits.family, like->traits.family);
        assert_int_equal(bare[i].traits.core, like->traits.core);
        assert_int_equal(bare[i].traits.round, like->traits.round);
        NEAR(bare[i].convex_radius, i < 2 ? like->convex_radius : 0, 0);
        NEAR(bare[i].outer_radius, i < 2 ? like->outer_radius : 0, 0);
    }
    km_shape_release(real[0]);
    km_shape_release(real[1]);
}

TEST(tight_bounds_are_exact_and_quick_bounds_hold_them) {
    seed(1);
    for (km_shape_kind kind = 0; kind_exists(kind); kind++) {
        km_shape *shape = example_shape(kind, NULL);
        for (int trial = 0; trial < 20 && kind != KM_SHAPE_PLANE; trial++) {
            oracle_shape defined = defined_example(kind, random_rotation());
            mat3 rotation = mat3_from_quat(defined.pose.rotation);
            aabb tight = km_shape_tight_bounds(shape, &rotation);
            aabb quick = km_shape_bounds(shape, &rotation);
            for (int axis = 0; axis < 3; axis++) {
                NEAR(v3_at(tight.max, axis), oracle_extent(&defined, d3_from(v3_axis(axis, 1))),
                     1e-5);
                NEAR(v3_at(tight.min, axis), -oracle_extent(&defined, d3_from(v3_axis(axis, -1))),
                     1e-5);
                BELOW(v3_at(tight.max, axis) - v3_at(quick.max, axis), 1e-5);
                BELOW(v3_at(quick.min, axis) - v3_at(tight.min, axis), 1e-5);
            }
        }
        km_shape_release(shape);
    }
}

typedef struct hit_range {
    km_ray_collector base;
    float first, last;
} hit_range;

static void note_hit(km_ray_collector *collector, const km_ray_hit *hit) {
    hit_range *range = (hit_range *)collector;
    range->first = minf(range->first, hit->distance);
    range->last = maxf(range->last, hit->distance);
}

static void check_ray(const km_shape *shape, double scale) {
    hit_range range = {{100, note_hit}, FLT_MAX, -FLT_MAX};
    km_shape_cast_ray(shape, d3(0.25 * scale, 10, 0.5 * scale), v3(0, -1, 0), &range.base);
    NEAR(10 - range.first, examples[shape->kind].top * scale, 1e-5);
    NEAR(10 - range.last, examples[shape->kind].bottom * scale, 1e-5);
}

TEST(a_ray_enters_and_leaves_every_kind_and_its_scaled_copy) {
    allocation_counts counts = {0};
    km_allocator allocator = counting_allocator(&counts);
    for (km_shape_kind kind = 0; kind_exists(kind); kind++) {
        km_shape *shape = example_shape(kind, &allocator), *copy = NULL;
        check_ray(shape, 1);
        if (examples[kind].scalable)
            OK(km_shape_create_scaled(shape, 2, &copy, &error));
        else
            REFUSED(km_shape_create_scaled(shape, 2, &copy, &error), KM_INVALID_ARGUMENT,
                    "cannot be scaled");
        km_shape_release(shape);
        if (copy) {
            check_ray(copy, 2);
            NEAR(km_shape_get_volume(copy), 8 * examples[kind].volume, 1e-4);
        }
        km_shape_release(copy);
        assert_int_equal(counts.blocks, 0);
    }
}

typedef struct outline_check {
    km_shape_kind kind;
    int lines;
} outline_check;

static void check_line(void *context, vec3 from, vec3 to, bool active) {
    outline_check *check = context;
    check->lines++;
    assert_true(!active || kind_has_triangles(check->kind));
    oracle_shape defined = defined_example(check->kind, QUAT_IDENTITY);
    for (int end = 0; end < 2; end++) {
        oracle_shape dot = {KM_SHAPE_SPHERE, .pose = {d3_from(end ? to : from), QUAT_IDENTITY}};
        dvec3 normal;
        NEAR(check->kind == KM_SHAPE_PLANE ? dot.pose.position.y
                                           : oracle_distance(&defined, &dot, 1, &normal),
             0, 1e-6);
    }
}

TEST(outlines_lie_on_the_surface) {
    for (km_shape_kind kind = 0; kind_exists(kind); kind++) {
        km_shape *shape = example_shape(kind, NULL);
        outline_check check = {kind, 0};
        km_shape_outline(shape, check_line, &check);
        assert_true(check.lines >= 6);
        km_shape_release(shape);
    }
}

typedef struct triangle_check {
    const km_shape *shape;
    double area;
} triangle_check;

static void check_triangle(void *context, const km_surface_triangle *triangle) {
    triangle_check *check = context;
    assert_true(km_surface_has_triangle(check->shape, triangle->index));
    km_surface_triangle again = km_surface_get_triangle(check->shape, triangle->index);
    assert_memory_equal(again.corners, triangle->corners, sizeof(again.corners));
    check->area += v3_length(triangle_area_vector(triangle->corners)) / 2;
}

TEST(visited_triangles_cover_the_surface_and_can_be_looked_up) {
    for (km_shape_kind kind = 0; kind_exists(kind); kind++) {
        if (!kind_has_triangles(kind))
            continue;
        km_shape *shape = example_shape(kind, NULL);
        triangle_check check = {shape, 0};
        if (shape_is_field(shape)) {
            field_visit(shape, KM_FACES_SOLID, shape->bounds, check_triangle, &check);
            uint32_t exit_triangle = field_exit_triangle(shape, v3(0.25f, 0.75f, 0.5f));
            NEAR(km_surface_get_triangle(shape, exit_triangle).corners[0].y, examples[kind].top, 0);
            assert_int_equal(field_exit_triangle(shape, v3(0.25f, 5, 0.5f)), KM_NONE);
        } else {
            km_surface_visit(shape, shape->bounds, NULL, check_triangle, &check);
        }
        vec3 half = examples[kind].sizes;
        NEAR(check.area, 8 * (half.x * half.y + half.y * half.z + half.z * half.x), 1e-5);
        assert_false(km_surface_has_triangle(shape, 1000));
        km_shape_release(shape);
    }
}

TEST(sizes_are_valid_only_where_the_kind_uses_them) {
    for (km_shape_kind kind = 0; kind_exists(kind); kind++) {
        const vec3 good = examples[kind].sizes;
        assert_int_equal(km_primitive_sizes_are_valid(kind, good), examples[kind].primitive);
        for (int i = 0; i < 3 && examples[kind].primitive; i++) {
            bool used = v3_at(good, i) > 0, optional = kind == KM_SHAPE_CAPSULE && i == 1;
            const float sizes[] = {0, 1, -1, 1e8f, NAN};
            const bool valid[] = {!used || optional, used, false, false, false};
            for (size_t k = 0; k < KM_COUNT_OF(sizes); k++) {
                float tried[3] = {good.x, good.y, good.z};
                tried[i] = sizes[k];
                assert_int_equal(
                    km_primitive_sizes_are_valid(kind, v3(tried[0], tried[1], tried[2])), valid[k]);
            }
        }
    }
}

// Snapshots store both, so these values are those of the first release.
TEST(primitives_keep_their_sizes_and_hashes) {
    km_shape *shapes[6];
    OK(km_shape_create_sphere(NULL, 0.75f, &shapes[0], &error));
    OK(km_shape_create_capsule(NULL, 0.75f, 4, &shapes[1], &error));
    OK(km_shape_create_box(NULL, v3(1, 2, 3), &shapes[2], &error));
    OK(km_shape_create_cylinder(NULL, 1, 4, &shapes[3], &error));
    OK(km_shape_create_cone(NULL, 1, 4, &shapes[4], &error));
    OK(km_shape_create_plane(NULL, &shapes[5], &error));
    const uint64_t hashes[6] = {0xB916B11A7EE65502, 0x3BFB63BDDE03786F, 0x3B7158FF0D063601,
                                0xBEC06438255499DB, 0x6923B4114D54DFA9, 0x4E39179683498D82};
    for (int i = 0; i < 6; i++) {
        vec3 want = examples[shapes[i]->kind].sizes;
        NEAR3(shapes[i]->sizes, want.x, want.y, want.z, 0);
        assert_int_equal(shapes[i]->hash, hashes[i]);
        km_shape_release(shapes[i]);
    }
}

RUN(CASE(every_kind_has_a_complete_row), CASE(predicates_agree_for_kinds_and_their_shapes),
    CASE(bare_shapes_have_the_traits_and_radii_of_real_ones),
    CASE(tight_bounds_are_exact_and_quick_bounds_hold_them),
    CASE(a_ray_enters_and_leaves_every_kind_and_its_scaled_copy), CASE(outlines_lie_on_the_surface),
    CASE(visited_triangles_cover_the_surface_and_can_be_looked_up),
    CASE(sizes_are_valid_only_where_the_kind_uses_them),
    CASE(primitives_keep_their_sizes_and_hashes))

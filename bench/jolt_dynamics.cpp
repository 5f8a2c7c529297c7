#include "jolt.h"

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

using namespace JPH;

namespace {

struct Simulation : JoltWorld {
    using JoltWorld::JoltWorld;
    JobSystemSingleThreaded jobs{cMaxPhysicsJobs};
    std::vector<BodyID> bodies;
};

ShapeRefC ground_shape(const bench_ground *ground) {
    return jolt_mesh(ground->vertices, std::size(ground->vertices), ground->triangles,
                     std::size(ground->triangles));
}

void build_ground(const bench_ground *ground) {
    start_jolt();
    ground_shape(ground);
}

void *create(const bench_scene *scene) {
    start_jolt();
    auto *s = new Simulation(scene->body_count);
    if (scene->ground)
        s->add(ground_shape(scene->ground), STILL, {0, 0, 0});
    else
        s->add(new BoxShape(Vec3(100, 1, 100)), STILL, {0, -1, 0});

    Array<Vec3> points;
    for (const km_vec3 &p : scene->hull)
        points.emplace_back(p.x, p.y, p.z);
    const ShapeRefC shapes[BENCH_SHAPE_COUNT] = {
        new SphereShape(0.5f), new BoxShape(Vec3::sReplicate(0.5f)), new CapsuleShape(0.3f, 0.3f),
        ConvexHullShapeSettings(points).Create().Get(), new CylinderShape(0.5f, 0.5f)};
    for (uint32_t i = 0; i < scene->body_count; i++)
        s->bodies.push_back(
            s->add(shapes[scene->bodies[i].shape], MOVING, scene->bodies[i].position));
    s->system.OptimizeBroadPhase();
    return s;
}

void step(void *world) {
    auto *s = static_cast<Simulation *>(world);
    if (s->system.Update(1.0f / 60, 1, &s->scratch, &s->jobs) != EPhysicsUpdateError::None) {
        (void)fputs("Jolt ran out of room for contacts\n", stderr);
        exit(1);
    }
}

km_vec3 position(void *world, uint32_t body) {
    auto *s = static_cast<Simulation *>(world);
    RVec3 at = s->system.GetBodyInterface().GetPosition(s->bodies[body]);
    return {at.GetX(), at.GetY(), at.GetZ()};
}

void destroy(void *world) { delete static_cast<Simulation *>(world); }

} // namespace

const bench_engine bench_jolt = {create, step, position, destroy, build_ground};

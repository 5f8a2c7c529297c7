// Jolt at its default solver settings, on one thread, with its damping and sleep turned off.
#include "bench.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

using namespace JPH;

namespace {

enum : ObjectLayer { STILL, MOVING };

struct Layers final : BroadPhaseLayerInterface,
                      ObjectVsBroadPhaseLayerFilter,
                      ObjectLayerPairFilter {
    uint GetNumBroadPhaseLayers() const override { return 2; }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override {
        return BroadPhaseLayer(uint8(layer));
    }
    bool ShouldCollide(ObjectLayer a, BroadPhaseLayer b) const override {
        return a == MOVING || b.GetValue() == MOVING;
    }
    bool ShouldCollide(ObjectLayer a, ObjectLayer b) const override {
        return a == MOVING || b == MOVING;
    }
};

struct Simulation {
    Layers layers;
    TempAllocatorImpl scratch{size_t(256) << 20};
    JobSystemSingleThreaded jobs{cMaxPhysicsJobs};
    PhysicsSystem system;
    std::vector<BodyID> bodies;
};

void start_jolt() {
    if (Factory::sInstance)
        return;
    RegisterDefaultAllocator();
    Factory::sInstance = new Factory;
    RegisterTypes();
}

ShapeRefC ground_shape(const bench_ground *ground) {
    VertexList vertices;
    IndexedTriangleList triangles;
    for (const km_vec3 &v : ground->vertices)
        vertices.emplace_back(v.x, v.y, v.z);
    for (const auto &corners : ground->triangles)
        triangles.emplace_back(corners[0], corners[1], corners[2], 0);
    return MeshShapeSettings(std::move(vertices), std::move(triangles)).Create().Get();
}

void build_ground(const bench_ground *ground) {
    start_jolt();
    ground_shape(ground);
}

BodyID add_body(Simulation *s, const Shape *shape, ObjectLayer layer, km_vec3 at) {
    BodyCreationSettings settings(shape, RVec3(at.x, at.y, at.z), Quat::sIdentity(),
                                  layer == MOVING ? EMotionType::Dynamic : EMotionType::Static,
                                  layer);
    settings.mFriction = 0.5f;
    settings.mLinearDamping = settings.mAngularDamping = 0;
    settings.mAllowSleeping = false;
    return s->system.GetBodyInterface().CreateAndAddBody(
        settings, layer == MOVING ? EActivation::Activate : EActivation::DontActivate);
}

void *create(const bench_scene *scene) {
    start_jolt();
    auto *s = new Simulation;
    s->system.Init(scene->body_count + 1, 0, 32 * scene->body_count, 16 * scene->body_count,
                   s->layers, s->layers, s->layers);
    if (scene->ground)
        add_body(s, ground_shape(scene->ground), STILL, {0, 0, 0});
    else
        add_body(s, new BoxShape(Vec3(100, 1, 100)), STILL, {0, -1, 0});

    Array<Vec3> points;
    for (const km_vec3 &p : scene->hull)
        points.emplace_back(p.x, p.y, p.z);
    const ShapeRefC shapes[BENCH_SHAPE_COUNT] = {
        new SphereShape(0.5f), new BoxShape(Vec3::sReplicate(0.5f)), new CapsuleShape(0.3f, 0.3f),
        ConvexHullShapeSettings(points).Create().Get(), new CylinderShape(0.5f, 0.5f)};
    for (uint32_t i = 0; i < scene->body_count; i++)
        s->bodies.push_back(
            add_body(s, shapes[scene->bodies[i].shape], MOVING, scene->bodies[i].position));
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

// Things fall on hills, with their colliders drawn over them. Given a file name, it saves a picture
// of the scene after two seconds and stops.
#include "physics.h"

#include <cstdio>
#include <exception>

using namespace irr;

namespace {

void addThings(scene::ISceneManager *scene, Physics &physics) {
    const scene::IGeometryCreator *shapes = scene->getGeometryCreator();
    physics.add(scene->addAnimatedMeshSceneNode(
        scene->addHillPlaneMesh("hills", {1, 1}, {14, 14}, nullptr, 0.6f, {1, 1})));

    scene::IMesh *meshes[] = {shapes->createCubeMesh({1, 0.6f, 0.8f}),
                              shapes->createSphereMesh(0.45f, 32, 16),
                              shapes->createCylinderMesh(0.4f, 0.9f, 24),
                              shapes->createArrowMesh(8, 8, 1.4f, 0.8f, 0.15f, 0.4f)};
    for (int i = 0; i < 16; i++) {
        int row = i / 4;
        core::vector3df at(2.0f * f32(i % 4) - 3, 2 + 0.2f * f32(i), 2.0f * f32(row) - 3);
        physics.add(scene->addMeshSceneNode(meshes[(i + row) % 4], nullptr, -1, at,
                                            {20.0f * f32(i), 0, 35}),
                    "mass: 5, rollingResistance: 0.1");
    }
    for (scene::IMesh *mesh : meshes)
        mesh->drop();
    scene->addLightSceneNode(nullptr, {-6, 12, -8}, video::SColorf(0.6f, 0.55f, 0.5f), 30);
    scene->addCameraSceneNode(nullptr, {0, 5.5f, -7.5f}, {0, -0.5f, 0});
}

bool play(IrrlichtDevice *device, const char *picture) {
    video::IVideoDriver *driver = device->getVideoDriver();
    Physics physics;
    addThings(device->getSceneManager(), physics);
    u32 last = device->getTimer()->getTime();
    for (int frame = 0; device->run(); frame++) {
        u32 now = device->getTimer()->getTime();
        physics.update(picture ? 1.0 / 30 : (now - last) / 1000.0);
        last = now;
        driver->beginScene(true, true, 0xFF20242C);
        device->getSceneManager()->drawAll();
        physics.drawLines(driver, KM_LINE_ALL & ~KM_LINE_STATIC);
        driver->endScene();
        if (picture && frame == 60) {
            video::IImage *image = driver->createScreenShot();
            bool saved = image && driver->writeImageToFile(image, picture);
            if (image)
                image->drop();
            return saved;
        }
    }
    return true;
}

} // namespace

int main(int argc, char **argv) {
    IrrlichtDevice *device = createDevice(video::EDT_OPENGL, {960, 600}, 32, false, false, true);
    bool played = false;
    try {
        played = device && play(device, argc > 1 ? argv[1] : nullptr);
    } catch (const std::exception &failure) {
        (void)std::fprintf(stderr, "%s\n", failure.what());
    }
    if (device)
        device->drop();
    return played ? 0 : 1;
}

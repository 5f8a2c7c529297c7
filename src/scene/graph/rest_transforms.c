// Keeps a copy of each instance's local transform.
#include "scene/graph/rest_transforms.h"

bool km_reserve_rest_transforms(km_scene *scene, km_object_record *object) {
    uint32_t count = object_instance_count(object);
    if (count <= object->rest_transforms.capacity)
        return true;
    affine *grown = KM_ALLOCATE(&scene->allocator, affine, count);
    if (!grown)
        return false;
    for (uint32_t instance = 0; instance < object->rest_transforms.count; instance++)
        grown[instance] = object->rest_transforms.items[instance];
    km_free(&scene->allocator, object->rest_transforms.items);
    object->rest_transforms.items = grown;
    object->rest_transforms.capacity = count;
    return true;
}

void km_record_rest_transforms(km_object_record *object) {
    const uint32_t count = object_instance_count(object);
    if (object->rest_transforms.count == count)
        return;
    KM_ASSERT(count <= object->rest_transforms.capacity);
    for (uint32_t instance = 0; instance < count; instance++)
        object->rest_transforms.items[instance] = instance_local_transform(object, instance);
    object->rest_transforms.count = count;
}

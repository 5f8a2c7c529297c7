// Wraps Draco's C++ decoder for C, and keeps its exceptions from crossing into C.
#include "io/gltf/draco_shim.h"

#include <draco/compression/decode.h>

struct km_draco_mesh {
    draco::Mesh mesh;
};

km_draco_mesh *km_draco_decode(const unsigned char *data, size_t size, uint32_t *vertex_count,
                               uint32_t *triangle_count) {
    try {
        auto decoded = std::make_unique<km_draco_mesh>();
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(data), size);
        if (!draco::Decoder().DecodeBufferToGeometry(&buffer, &decoded->mesh).ok())
            return nullptr;
        *vertex_count = decoded->mesh.num_points();
        *triangle_count = decoded->mesh.num_faces();
        return decoded.release();
    } catch (const std::exception &) {
        return nullptr;
    }
}

bool km_draco_copy_attribute(const km_draco_mesh *decoded, uint32_t attribute, bool normalized,
                             uint32_t width, float *numbers) {
    const draco::Mesh &mesh = decoded->mesh;
    const draco::PointAttribute *stored = mesh.GetAttributeByUniqueId(attribute);
    if (!stored || stored->num_components() != width)
        return false;
    // The glTF accessor, not the Draco stream, says whether integers stand for fractions.
    draco::GeometryAttribute values = *stored;
    values.set_normalized(normalized);
    for (draco::PointIndex i(0); i < mesh.num_points(); ++i, numbers += width)
        if (stored->mapped_index(i).value() >= stored->size() ||
            !values.ConvertValue(stored->mapped_index(i), static_cast<int8_t>(width), numbers))
            return false;
    return true;
}

void km_draco_copy_indices(const km_draco_mesh *decoded, uint32_t *indices) {
    const draco::Mesh &mesh = decoded->mesh;
    for (draco::FaceIndex i(0); i < mesh.num_faces(); ++i)
        for (const draco::PointIndex &corner : mesh.face(i))
            *indices++ = corner.value();
}

void km_draco_free(km_draco_mesh *mesh) { delete mesh; }

"""Changes vectors and rotations between Blender's axes (Z up) and glTF's (Y up)."""
from typing import Sequence

from mathutils import Quaternion


def rounded(number: float) -> float:
    """The number without the noise of Blender's 32-bit floats, and without a negative zero."""
    return float(f"{number:.7g}") + 0.0


def vector_to_gltf(vector: Sequence[float]) -> list[float]:
    x, y, z = vector
    return [rounded(round(part, 7)) for part in (x, z, -y)]


def vector_from_gltf(vector: Sequence[float]) -> list[float]:
    x, y, z = vector
    return [x, 0.0 - z, y]


def rotation_to_gltf(rotation: Quaternion) -> list[float]:
    return [*vector_to_gltf(rotation[1:]), rounded(round(rotation.w, 7))]


def rotation_from_gltf(rotation: Sequence[float]) -> Quaternion:
    return Quaternion([rotation[3], *vector_from_gltf(rotation[:3])]).normalized()

"""Drops a ball on a plane through ctypes, and prints where it comes to rest: drop.py LIBRARY"""

import sys
from ctypes import CDLL, POINTER, Structure, byref, c_char, c_double, c_float, c_int, c_size_t
from ctypes import c_uint32, c_uint64, c_void_p, pointer, sizeof


class Error(Structure):
    _fields_ = [("status", c_int), ("message", c_char * 1020)]


class Pose(Structure):
    _fields_ = [("position", c_double * 3), ("rotation", c_float * 4)]


# A definition need only go as far as the last field that is used.
class ColliderDef(Structure):
    _fields_ = [("size", c_uint32), ("shape", c_void_p)]


class BodyDef(Structure):
    _fields_ = [("size", c_uint32), ("type", c_int), ("pose", Pose), ("velocity", c_float * 6),
                ("colliders", POINTER(ColliderDef)), ("collider_count", c_uint32), ("mass", c_float)]


STATIC, DYNAMIC = 0, 2
km = CDLL(sys.argv[1])


def call(name: str, *arguments: object) -> None:
    error = Error()
    if getattr(km, name)(*arguments, byref(error)):
        raise RuntimeError(error.message.decode())


def add_body(world: c_void_p, body_type: int, shape: c_void_p, height: float) -> c_uint64:
    collider, definition, body = ColliderDef(), BodyDef(), c_uint64()
    km.km_collider_def_init(byref(collider), c_size_t(sizeof(collider)), shape)
    km.km_body_def_init(byref(definition), c_size_t(sizeof(definition)))
    definition.type = body_type
    definition.pose.position[1] = height
    definition.colliders, definition.collider_count = pointer(collider), 1
    call("km_body_create", world, byref(definition), byref(body))
    km.km_shape_release(shape)
    return body


world, plane, sphere, pose = c_void_p(), c_void_p(), c_void_p(), Pose()
call("km_world_create", None, byref(world))
call("km_shape_create_plane", None, byref(plane))
call("km_shape_create_sphere", None, c_float(0.5), byref(sphere))
add_body(world, STATIC, plane, 0)
ball = add_body(world, DYNAMIC, sphere, 3)
for _ in range(120):
    call("km_world_step", world)
call("km_body_get_pose", world, ball, byref(pose))
print(f"The ball rests at a height of {pose.position[1]:.2f} m.")
km.km_world_destroy(world)

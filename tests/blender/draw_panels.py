"""Draws the panels and menus in a real window, saves a picture of them, and tests undo, which needs a window."""
import os
import sys
import traceback
from types import TracebackType
from typing import Iterator, Optional

import bpy

sys.dont_write_bytecode = True
sys.path.insert(0, os.path.dirname(__file__))

from kinemesh import fields, panels  # noqa: E402
from support import box, choose, empty, mark, set_fields, stored  # noqa: E402

drawn: set[str] = set()


def fail(kind: type[BaseException], error: BaseException, trace: Optional[TracebackType]) -> None:
    """Ends the test. Blender only prints what a draw function or a timer raises."""
    os.write(2, "".join(traceback.format_exception(error)).encode())
    os._exit(1)


def watch(cls: type[bpy.types.Panel]) -> None:
    draw = cls.draw

    def draw_and_note(self: bpy.types.Panel, context: bpy.types.Context) -> None:
        draw(self, context)
        drawn.add(cls.__name__)

    cls.draw = draw_and_note


def build_scene() -> list[bpy.types.Object]:
    """An object for each state that the panel can be in."""
    full = mark(box("Full", (9, 0, 0)))
    bpy.ops.kinemesh.add_joint(type="hinge")
    for name in fields.BY_NAME:
        bpy.ops.kinemesh.add_field(field=name)
    garbled, shared = box("Garbled", (12, 0, 0)), box("Shared", (15, 0, 0))
    garbled["physics"], shared.data["physics"] = "{mass", {"mass": "heavy", "joint": {"motor": {}, "to": [1]}}
    zone = mark(empty("Zone", (18, 0, 0), empty_display_size=2), collider="box")
    post, door = box("Post", (-2, 0, 0)), box("Door")
    door["physics"] = "mass: 20, collider: box, frction: 1, collisionGroups: 5, joint: ball"
    choose(mark(post), door)
    bpy.ops.kinemesh.add_joint(type="hinge")
    set_fields(door, "joint", axis=(0, 0, 1))
    set_fields(door, "turning", min=0, max=1.5)
    return [box("Plain", (21, 0, 0)), full, garbled, shared, zone, door]


def steps() -> Iterator[None]:
    """Yields whenever the window has to redraw."""
    window = bpy.context.window_manager.windows[0]
    area = max(window.screen.areas, key=lambda area: int(area.width * area.height))
    with bpy.context.temp_override(window=window, area=area):
        objects = build_scene()
        bpy.ops.kinemesh.check()
    area.type = "PROPERTIES"
    yield
    area.spaces.active.context = "PHYSICS"
    for obj in objects:
        choose(obj)
        drawn.clear()
        area.tag_redraw()
        yield
        assert drawn == {"KINEMESH_PT_object", "KINEMESH_PT_scene"}, f"{obj.name} drew only {drawn}"
    with bpy.context.temp_override(window=window, area=area):
        bpy.ops.screen.screenshot_area(filepath=os.path.abspath(sys.argv[-1]))
        for menu in ("KINEMESH_MT_body_fields", "KINEMESH_MT_joint_fields", "KINEMESH_MT_axis_fields"):
            bpy.ops.wm.call_menu(name=menu)
            assert menu in drawn, f"{menu} was not drawn"
        bpy.ops.ed.undo_push()
        bpy.data.objects["Door"].kinemesh_body_mass = 3
        bpy.data.objects["Post"].name = "Pillar"
        bpy.context.view_layer.update()
        assert stored(bpy.data.objects["Door"])["joint"][1]["to"] == "Pillar"
        bpy.ops.ed.undo_push()
        bpy.ops.ed.undo()
    yield
    physics = stored(bpy.data.objects["Door"])
    assert (physics["mass"], physics["joint"][1]["to"]) == (20, "Post"), f"undo left {physics}"
    print("The panels were drawn", file=sys.stderr, flush=True)
    os._exit(0)


def advance() -> float:
    next(remaining)
    return 0.5


sys.excepthook = fail
for each in panels.CLASSES:
    watch(each)
remaining = steps()
bpy.app.timers.register(advance, first_interval=0.5)

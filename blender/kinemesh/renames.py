"""Keeps each joint's `to` up to date when the object that it names is renamed."""
import bpy
from bpy.app import handlers

from . import markup

# Each object's name at the last update, by its address.
_names: dict[int, str] = {}


@handlers.persistent
def _remember(*_: object) -> None:
    _names.clear()
    _names.update((obj.as_pointer(), obj.name) for obj in bpy.data.objects)


@handlers.persistent
def _follow(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    updated = (update.id.original for update in depsgraph.updates if isinstance(update.id, bpy.types.Object))
    if len(_names) == len(bpy.data.objects) and all(_names.get(obj.as_pointer()) == obj.name for obj in updated):
        return
    before = dict(_names)
    _remember()
    renamed = {old: _names[address] for address, old in before.items() if _names.get(address, old) != old}
    if renamed:
        _retarget(renamed)


def _retarget(renamed: dict[str, str]) -> None:
    for owner, obj in {markup.owner_of(obj): obj for obj in bpy.data.objects}.items():
        try:
            physics = markup.read(obj)
        except markup.Unreadable:
            continue
        stale = [joint for joint in markup.joints_of(physics) if str(markup.get(joint, ("to",))) in renamed]
        for joint in stale:
            markup.put(joint, ("to",), renamed[str(markup.get(joint, ("to",)))])
        if stale and owner.library is None:
            markup.write(owner, physics)


HOOKS = [(handlers.depsgraph_update_post, _follow), (handlers.load_post, _remember),
         (handlers.undo_post, _remember), (handlers.redo_post, _remember)]


def register() -> None:
    for hooks, hook in HOOKS:
        hooks.append(hook)
    # Blender hides its data while an add-on registers.
    bpy.app.timers.register(_remember)


def unregister() -> None:
    if bpy.app.timers.is_registered(_remember):
        bpy.app.timers.unregister(_remember)
    for hooks, hook in HOOKS:
        hooks.remove(hook)
    _names.clear()

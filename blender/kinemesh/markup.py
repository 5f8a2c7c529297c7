"""Reads and writes the `physics` custom property, which is the only place where markup is kept."""
import json
from contextlib import contextmanager
from typing import Any, Iterator, Optional

from bpy.types import ID, Object

from . import typed_text

Group = dict[str, Any]
Path = tuple[str, ...]


class Unreadable(ValueError):
    """The markup is malformed, so editing it would lose what was typed."""


def same_word(typed: object, word: str) -> bool:
    return isinstance(typed, str) and typed.strip().lower() == word.lower()


def property_names(owner: ID) -> list[str]:
    """The custom properties that hold markup: `physics`, then dotted ones such as `physics.mass`."""
    names = [name for name in owner.keys() if same_word(name.partition(".")[0], "physics")]
    return sorted(names, key=lambda name: "." in name)


def owner_of(obj: Object) -> ID:
    """The object, or its mesh if only that has markup."""
    return obj.data if obj.type == "MESH" and not property_names(obj) and property_names(obj.data) else obj


def is_marked(obj: Object) -> bool:
    return bool(property_names(owner_of(obj)))


def read(obj: Object) -> Group:
    """The object's markup, with `joint` as a list of groups."""
    owner = owner_of(obj)
    physics: Group = {}
    try:
        for name in property_names(owner):
            value = _plain(owner[name])
            fields = {name.partition(".")[2].strip(): value} if "." in name else _as_group(value)
            for key, field in fields.items():
                put(physics, (key.strip(),), field)
        if get(physics, ("joint",)) is not None:
            put(physics, ("joint",), _as_joints(get(physics, ("joint",))))
    except ValueError as error:
        raise Unreadable(f'The physics of "{obj.name}" cannot be read: {error}') from error
    return physics


def write(owner: ID, physics: Group) -> None:
    """Replaces the markup with one JSON string, which stays editable under Custom Properties."""
    stored = dict(physics)
    joints = joints_of(stored)
    if len(joints) == 1:
        put(stored, ("joint",), joints[0])
    elif not joints:
        drop(stored, ("joint",))
    text = json.dumps(stored, ensure_ascii=False)
    erase(owner)
    owner["physics"] = text


def erase(owner: ID) -> None:
    for name in property_names(owner):
        del owner[name]


@contextmanager
def editing(obj: Object) -> Iterator[Group]:
    physics = read(obj)
    yield physics
    write(owner_of(obj), physics)


def joints_of(physics: Group) -> list[Group]:
    return get(physics, ("joint",)) or []


def get(group: Group, path: Path) -> Any:
    """The value at a path of keys in any letter case, or None."""
    value: Any = group
    for key in path:
        value = value.get(_typed_key(value, key)) if isinstance(value, dict) else None
    return value


def put(group: Group, path: Path, value: object) -> None:
    key = _typed_key(group, path[0]) or path[0]
    if len(path) == 1:
        group[key] = value
        return
    if not isinstance(group.get(key), dict):
        group[key] = {}
    put(group[key], path[1:], value)


def drop(group: Group, path: Path) -> None:
    """Removes the value at a path, and the groups that this leaves empty."""
    key = _typed_key(group, path[0])
    if key is None:
        return
    if len(path) > 1 and isinstance(group[key], dict):
        drop(group[key], path[1:])
    if len(path) == 1 or group[key] == {}:
        del group[key]


def leaves(group: Group, above: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Each value that is not itself a group of values, with its path."""
    for key, value in group.items():
        if isinstance(value, dict) and value:
            yield from leaves(value, (*above, key.strip()))
        else:
            yield (*above, key.strip()), value


def _typed_key(group: Group, key: str) -> Optional[str]:
    return next((typed for typed in group if same_word(typed, key)), None)


def _plain(value: Any) -> Any:
    if isinstance(value, ID):
        return value.name
    if hasattr(value, "to_list"):
        return value.to_list()
    if hasattr(value, "items"):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list) else value


def _as_group(value: object) -> Group:
    if isinstance(value, str):
        return typed_text.parse_group(value)
    if not isinstance(value, dict):
        raise ValueError(f"{value} is not a group of fields")
    return value


def _as_joints(value: object) -> list[Group]:
    if isinstance(value, str) and value.lstrip().startswith("["):
        value = typed_text.parse_list(value)
    joints = value if isinstance(value, list) else [value]
    return [{"type": joint} if isinstance(joint, str) and ":" not in joint else _as_group(joint) for joint in joints]

"""The kinds of value that a field holds: each one's widget, and how it is shown and stored."""
import math
from dataclasses import dataclass, field
from typing import Any, Callable

from bpy import props
from mathutils import Euler

from . import axes, markup, typed_text


@dataclass(frozen=True)
class Kind:
    widget: Callable[..., Any]
    blank: Any  # what the widget holds when the field is added
    show: Callable[[Any], Any]  # raises ValueError for a stored value that the widget cannot hold
    store: Callable[[Any], Any]
    options: dict[str, Any] = field(default_factory=dict)


def _number(value: object) -> float:
    text = str(value).strip().lower()
    number = float(int(text, 16) if text.startswith("0x") else text)
    if not math.isfinite(number):
        raise ValueError(f"{value} is not finite")
    return number


def _flag(value: object) -> bool:
    word = str(value).strip().lower()
    return word == "true" if word in ("true", "false") else bool([0.0, 1.0].index(_number(value)))


def _items(value: object, count: int) -> list[Any]:
    items = typed_text.parse_list(value) if isinstance(value, str) else value
    if not isinstance(items, list) or len(items) != count:
        raise ValueError(f"{value} is not a list of {count}")
    return items


def _numbers(value: object, count: int) -> list[float]:
    return [_number(item) for item in _items(value, count)]


def _swap_y_and_z(items: Any) -> list[Any]:
    return [items[0], items[2], items[1]]


def _locks(value: object) -> list[bool]:
    if isinstance(value, str) and set(value.lower()) <= set("xyz, "):
        return [letter in value.lower() for letter in "xzy"]
    if isinstance(value, list) or "," in str(value):
        return _swap_y_and_z([_flag(item) for item in _items(value, 3)])
    return [_flag(value)] * 3


def _name(value: object) -> str:
    if isinstance(value, (list, dict)):
        raise ValueError(f"{value} is not a name")
    return str(value)


def number(sign: int = 1, **options: Any) -> Kind:
    """A number, which a sign of -1 stores negated."""
    return Kind(props.FloatProperty, 0.0, lambda stored: sign * _number(stored) + 0.0,
                lambda shown: axes.rounded(sign * shown), {"precision": 3, **options})


def choice(*words: str) -> Kind:
    items = [(word, word[0].upper() + word[1:].replace("Axis", "-axis"), "") for word in words]
    return Kind(props.EnumProperty, 0, lambda stored: [markup.same_word(stored, word) for word in words].index(True),
                lambda shown: words[shown], {"items": items})


NUMBER = number()
FLAG = Kind(props.BoolProperty, True, _flag, bool)
NAME = Kind(props.StringProperty, "", _name, str)
VECTOR = Kind(props.FloatVectorProperty, (0.0, 0.0, 0.0), lambda stored: axes.vector_from_gltf(_numbers(stored, 3)),
              axes.vector_to_gltf, {"subtype": "XYZ", "precision": 3})
MOMENTS = Kind(props.FloatVectorProperty, (1.0, 1.0, 1.0), lambda stored: _swap_y_and_z(_numbers(stored, 3)),
               lambda shown: [axes.rounded(moment) for moment in _swap_y_and_z(shown)], {"subtype": "XYZ"})
ROTATION = Kind(props.FloatVectorProperty, (0.0, 0.0, 0.0),
                lambda stored: axes.rotation_from_gltf(_numbers(stored, 4)).to_euler()[:],
                lambda shown: axes.rotation_to_gltf(Euler(shown).to_quaternion()), {"subtype": "EULER"})
LOCKS = Kind(props.BoolVectorProperty, (True, True, True), _locks,
             lambda shown: "".join(letter for letter, locked in zip("xyz", _swap_y_and_z(shown)) if locked) or False,
             {"subtype": "XYZ"})
MASK = Kind(props.BoolVectorProperty, (True,) + (False,) * 31,
            lambda stored: [bool(int(_number(stored)) >> bit & 1) for bit in range(32)],
            lambda shown: sum(1 << bit for bit in range(32) if shown[bit]), {"size": 32})

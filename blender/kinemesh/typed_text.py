"""Reads markup that was typed as text: JSON, a Python dict, or bare keys and words."""
import ast
import json
import re
from typing import Any

TOKEN = re.compile(r"""\s*("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[][(){}:,]|[^][(){}:,"'\s][^][(){}:,]*)""")
CLOSERS = {"{": "}", "[": "]", "(": ")"}


def parse_group(text: str) -> dict[str, Any]:
    """The fields in the text, which may lack its braces. Raises ValueError if it is malformed."""
    group: dict[str, Any] = _parse(text if text.lstrip().startswith("{") else "{" + text + "}")
    return group


def parse_list(text: str) -> list[Any]:
    """The items in the text, which may lack its brackets. Raises ValueError if it is malformed."""
    items: list[Any] = _parse(text if text.lstrip().startswith(("[", "(")) else "[" + text + "]")
    return items


def _parse(text: str) -> Any:
    if TOKEN.sub("", text).strip():
        raise ValueError("a quote is not closed")
    tokens = [token.strip() for token in reversed(TOKEN.findall(text))]
    value = _take_value(tokens)
    if tokens:
        raise ValueError(f"{tokens[-1]} follows the end")
    return value


def _take(tokens: list[str]) -> str:
    if not tokens:
        raise ValueError("a bracket is not closed")
    return tokens.pop()


def _take_value(tokens: list[str]) -> Any:
    token = _take(tokens)
    if token not in CLOSERS:
        return _scalar(token)
    items, closer = [], [CLOSERS[token]]
    while tokens[-1:] != closer:
        item = _take_value(tokens)
        if token == "{":
            if _take(tokens) != ":":
                raise ValueError(f"{item} has no colon after it")
            item = (str(item), _take_value(tokens))
        items.append(item)
        if tokens[-1:] != closer and _take(tokens) != ",":
            raise ValueError("a comma is missing")
    tokens.pop()
    return dict(items) if token == "{" else items


def _scalar(token: str) -> Any:
    if token in ("]", ")", "}", ":", ","):
        raise ValueError(f"a value is missing before {token}")
    try:
        return json.loads(token.lower() if token in ("True", "False") else token)
    except ValueError:
        if token[0] not in "\"'":
            return token
    try:
        return ast.literal_eval(token)
    except SyntaxError as error:
        raise ValueError(f"{token} is not a valid string") from error

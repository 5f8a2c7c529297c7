"""Runs `kinemesh check` and reads its answer."""
import json
import re
import subprocess
from typing import Collection, Sequence

from .findings import Entry

TIME_LIMIT = 120


class Failure(Exception):
    """The command gave no answer. The message is for the artist."""


def check(command: str, path: str, flags: Sequence[str], names: Collection[str]) -> list[Entry]:
    """The problems, warnings and notes for a file. `names` are the objects that a warning may be about."""
    output = _run([command, "check", path, *flags, "--json"])
    try:
        answer = json.loads(output)
        problems = [Entry("problem", problem["name"], problem["message"]) for problem in answer["problems"]]
        warnings = [Entry("warning", _subject_of(text, names), text) for text in answer["warnings"]]
        return problems + warnings + [Entry("note", _subject_of(text, names), text) for text in answer.get("notes", [])]
    except (ValueError, KeyError, TypeError) as error:
        raise Failure(f'"{command}" did not answer as kinemesh does. '
                      "Set its path in the add-on's preferences") from error


def _run(words: list[str]) -> str:
    command = words[0]
    try:
        done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8",
                              errors="replace", timeout=TIME_LIMIT)
    except FileNotFoundError as error:
        raise Failure(f'"{command}" was not found. Set its path in the add-on\'s preferences') from error
    except OSError as error:
        raise Failure(f'"{command}" could not be run: {error.strerror}') from error
    except subprocess.TimeoutExpired as error:
        raise Failure(f'"{command}" was stopped after {TIME_LIMIT} seconds. '
                      "Run its check on the exported file in a terminal") from error
    if done.returncode != 0:
        raise Failure(f'"{command}" failed: {done.stderr.strip() or f"its exit status was {done.returncode}"}')
    return done.stdout


def _subject_of(text: str, names: Collection[str]) -> str:
    # A name may hold quotes, so each later quote is tried as its end.
    rest = text.partition('object "')[2]
    candidates = [rest[:quote.start()] for quote in re.finditer('"', rest)]
    return next((name for name in reversed(candidates) if name in names), "")

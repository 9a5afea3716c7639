"""``mote.watch``, which checks and records an array at every step."""

import json
import operator
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from mote._libraries import describe
from mote._library import (
    DONE,
    HAS_FINDINGS,
    MUST_BE_REPEATED,
    checked,
    last_text,
    library,
)
from mote._native_array import keep_until_read, native_array

_THEN = {"continue": 0, "raise": 1, "trap": 2, "pause": 3}
# During a pause, Python looks for Ctrl+C at this interval.
_PAUSE_MS = 50


@dataclass(frozen=True)
class Finding:
    """The first time that the condition held in a watched array."""

    name: str
    step: int
    #: The first element for which it held, counted from 0. A last axis of 2 to 16 numbers is one
    #: element, so for points this is the row.
    index: int
    #: That element's index along each axis, so that ``array[finding.at]`` is the element.
    at: tuple[int, ...]
    #: The number of elements for which it held.
    count: int
    message: str


class FindingError(RuntimeError):
    """Raised for a finding, with ``then="raise"``. Its steps have been saved by then."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding)
        self.finding = finding
        self.name = finding.name
        self.step = finding.step
        self.index = finding.index
        self.at = finding.at

    def __str__(self) -> str:
        return self.finding.message


_findings: list[Finding] = []
# The names whose array is a single number, which the recording does not tell from a list of one.
_scalars: set[str] = set()
os.register_at_fork(after_in_child=_findings.clear)


def watch(
    name: str,
    array: Any,
    *,
    step: int | None = None,
    condition: str | None = None,
    then: Literal["continue", "raise", "pause", "trap"] = "continue",
    blocking: bool = False,
    keep_all: bool = False,
    stream: object = None,
) -> Finding | None:
    """Checks an array for NaN and infinity, or for ``condition``, and records it under ``name``.

    The call does not wait for the GPU unless it is ``blocking``, so a later call may be the one
    that returns or raises a finding. That is the earliest one that is new, under any name.
    ``step`` is by default the number of earlier calls under the name. With ``keep_all``, the call
    waits for a slow disk instead of dropping steps. ``stream`` replaces the library's own stream.
    """
    if then not in _THEN:
        raise ValueError(f"'then' cannot be {then!r}; the choices are {', '.join(_THEN)}")
    if step is not None and not 0 <= operator.index(step) < 2**63:
        raise ValueError(f"the step cannot be {step}; it must be from 0 to 2**63 - 1")
    if not isinstance(name, str):
        raise TypeError(f"the name comes first, and must be a string, not {type(name).__name__}")
    described = describe(array, stream)
    (_scalars.discard if described.shape else _scalars.add)(name)
    described.must_be_awaited |= bool(blocking)
    arguments = (
        native_array(name, described, condition),
        -1 if step is None else operator.index(step),
        None if condition is None else condition.encode(),
        _THEN[then],
        bool(keep_all),
    )
    found = None
    while (result := checked(library().mote_python_watch(*arguments))) == MUST_BE_REPEATED:
        found = _attend_to(result) or found
    keep_until_read(described)
    later = None if result == DONE else _attend_to(result)
    return found or later


def flush() -> list[Finding]:
    """Waits until every call so far has been checked and written, and returns all findings."""
    _attend_to(checked(library().mote_python_flush()))
    return list(_findings)


def recording_folder() -> Path | None:
    """Returns the folder in which this process records, or None if it has watched nothing."""
    checked(library().mote_python_find_recording())
    return Path(os.fsdecode(last_text())) if last_text() else None


def _attend_to(result: int) -> Finding | None:
    """Collects findings, and waits while a viewer has the program paused."""
    known = len(_findings)
    while result != DONE:
        if result == HAS_FINDINGS:
            _collect_findings()
        result = checked(library().mote_python_wait_in_pause(_PAUSE_MS))
    return _findings[known] if len(_findings) > known else None


def _take_reports() -> list[dict[str, Any]]:
    checked(library().mote_python_take_findings())
    reports: list[dict[str, Any]] = json.loads(last_text())
    return reports


def _collect_findings() -> None:
    reports = _take_reports()
    if any(report["raises"] for report in reports):
        # An earlier call may be at fault too, in a stream that has not got so far.
        checked(library().mote_python_flush())
        reports = sorted(reports + _take_reports(), key=operator.itemgetter("order"))
    findings = [_finding_from(report) for report in reports]
    _findings.extend(findings)
    for finding, report in zip(findings, reports, strict=True):
        if report["raises"]:
            raise FindingError(finding)


def _finding_from(report: dict[str, Any]) -> Finding:
    index, shape = report["index"], report["shape"]
    at = tuple(int(i) for i in np.unravel_index(index, shape)) if shape else (index,)
    if report["name"] in _scalars:
        at = ()
    return Finding(report["name"], report["step"], index, at, report["count"], report["message"])

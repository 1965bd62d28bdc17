"""Runs `bazel test` and counts its test cases."""

import json
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree

from project import BAZEL, Tally, run


def count_cases(report: Path) -> Tally:
    """Counts the cases in a JUnit report. Skipped and disabled cases count as neither result."""
    tally = Tally()
    for case in ElementTree.parse(report).iter("testcase"):
        name = ".".join(filter(None, [case.get("classname"), case.get("name")]))
        if case.find("failure") is not None or case.find("error") is not None:
            tally.record(name, False)
        elif case.find("skipped") is None and case.get("status") != "notrun":
            tally.record(name, True)
    return tally


def count_program(result: dict[str, Any]) -> Tally:
    """Counts the cases of one run of a test program, from its build event."""
    outputs = {output["name"]: output["uri"] for output in result.get("testActionOutput", [])}
    try:
        tally = count_cases(Path(unquote(urlparse(outputs["test.xml"]).path)))
    except (KeyError, OSError, ElementTree.ParseError):
        return Tally(failures=[f"{result.get('status')}, with no readable report"])
    # A program can fail after all its cases have passed, as when it leaks.
    if result.get("status") != "PASSED" and not tally.failures:
        tally.record(str(result.get("status")), False)
    return tally


def count_events(events: Path) -> Tally:
    tally = Tally()
    for line in events.read_text(encoding="utf-8").splitlines():
        event = json.loads(line)
        if "testResult" in event:
            tally.add(count_program(event["testResult"]), event["id"]["testResult"]["label"])
        elif "completed" in event and not event["completed"].get("success"):
            tally.record(f"{event['id']['targetCompleted']['label']}: does not build", False)
    return tally


def bazel_test(*arguments: str) -> Tally:
    with tempfile.NamedTemporaryFile(suffix=".json") as events:
        status = run(
            BAZEL, "test", "--keep_going", f"--build_event_json_file={events.name}", *arguments
        )
        tally = count_events(Path(events.name))
    if status != 0 and not tally.failures:
        tally.record(f"Bazel exited with status {status}", False)
    return tally

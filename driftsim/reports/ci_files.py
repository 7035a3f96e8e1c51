"""A gate's checks as JUnit XML and as Markdown, for a CI system to show."""

import re
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from driftsim.core import writing
from driftsim.reports.display import Table
from driftsim.reports.gate import Check
from driftsim.reports.printing import tables_as

_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")


def _junit(checks: Sequence[Check]) -> str:
    counts = {"name": "driftsim", "tests": str(len(checks)), "failures": str(sum(not one.passed for one in checks))}
    suite = ElementTree.SubElement(root := ElementTree.Element("testsuites", counts), "testsuite", counts)
    for check in checks:
        name, finding = (_NOT_IN_XML.sub("", text) for text in (check.name, check.finding))
        case = ElementTree.SubElement(suite, "testcase", classname="driftsim", name=name)
        if not check.passed:
            ElementTree.SubElement(case, "failure", message=f"{name} {finding}")
        ElementTree.SubElement(case, "system-out").text = f"{name} {finding}"
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True)).decode()


def as_a_table(checks: Sequence[Check]) -> Table:
    failed = sum(not check.passed for check in checks)
    title = f"driftsim: {failed} of {len(checks)} checks failed" if failed else "driftsim: every check passed"
    rows = [[check.name, "passed" if check.passed else "FAILED", check.finding] for check in checks]
    return Table(title, ["check", "result", "finding"], rows)


def write_ci_files(checks: Sequence[Check], junit: Path | None, summary: Path | None) -> None:
    """The summary is added to its file, as CI systems expect."""
    if junit:
        with writing.failures_named(junit):
            writing.write_signed(junit, [_junit(checks)])
    if summary:
        with writing.failures_named(summary):
            writing.add_markdown(summary, f"\n{tables_as('markdown', [as_a_table(checks)])}")

"""The shape of the package: no import cycle, and studies that can be taken out."""

import graphlib
import re
import shutil
import subprocess
import sys

import pytest

from driftsim.studies import STUDIES
from tests.test_docs import ROOT

pytestmark = pytest.mark.slow


def test_no_modules_import_each_other_in_a_cycle():
    import grimp

    graph = grimp.build_graph("driftsim", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) > 300


@pytest.mark.parametrize("gone", [name for name, public in STUDIES.items() if public])
def test_without_a_studys_folder_and_its_line_the_rest_works(gone, tmp_path):
    shutil.copytree(ROOT / "driftsim", tmp_path / "driftsim", ignore=shutil.ignore_patterns(gone, "__pycache__"))
    table = tmp_path / "driftsim/studies/__init__.py"
    table.write_text(re.sub(rf'    "{gone}":.*\n', "", table.read_text()))
    texts = (path for path in tmp_path.rglob("*") if path.suffix in (".py", ".jinja", ".js", ".css"))
    assert [path.name for path in texts if re.search(rf"(?i)\b{gone}\b", path.read_text())] == []
    code = f"""
import importlib, pkgutil, driftsim
from driftsim.studies import STUDIES

assert {gone!r} not in STUDIES
for module in pkgutil.walk_packages(driftsim.__path__, "driftsim."):
    # verifiers has an environment of its own.
    module.name.endswith(("__main__", ".verifiers")) or importlib.import_module(module.name)
[getattr(driftsim, name) for name in driftsim.__all__]
for job in ("evaluate", *(name for name in STUDIES if STUDIES[name])):
    driftsim.export(getattr(driftsim, job)(agent=lambda messages, tools: "Bye.", limit=1, out=job).folder, out="set")
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr

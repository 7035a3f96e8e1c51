import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import driftsim
from driftsim import InputError
from driftsim.core.records import Task
from driftsim.importers.registry import read_tasks
from driftsim.text import wording
from tests.conftest import assert_references_behave

SETS = wording.bundled("driftsim.importers", "public_sets.yaml")
TABLE = {"table_name": "pets", "table_info": {"columns": [{"name": "Name"}], "rows": [["Rex"], ["Tom"]]}}
ROW = {"description": "Delete the pet named Rex.", "table": TABLE, "label": ["DELETE FROM pets WHERE Name = 'Rex'"]}


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """The path at which a server on loopback serves DBBench."""
    entry = SETS["dbbench"]
    folder = tmp_path / "www" / entry["repository"] / entry["commit"] / entry["folder"]
    folder.mkdir(parents=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "www")) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("DRIFTSIM_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr("driftsim.importers.catalogue.user_cache_path", lambda name: tmp_path / "cache")
        yield folder / "standard.jsonl"
        server.shutdown()


def test_a_set_is_downloaded_once_and_its_licence_is_shown(mirror, tmp_path):
    mirror.write_text(json.dumps(ROW))
    assert "Apache-2.0" in driftsim.perturb("dbbench", out=tmp_path / "a").notices[0]
    mirror.unlink()
    assert driftsim.perturb("dbbench", out=tmp_path / "b").tasks == 1


@pytest.mark.parametrize("served", [None, "<html>Sign in</html>"])
def test_a_failed_download_says_how_to_pass_a_path_and_caches_nothing(mirror, tmp_path, served):
    if served:
        mirror.write_text(served)
    with pytest.raises(InputError, match="pass its local path"):
        driftsim.perturb("dbbench", out=tmp_path / "a")
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize("name", SETS)
def test_the_listed_files_are_those_of_the_public_copy(public, name):
    found = {path.relative_to(public / name).as_posix() for path in (public / name).rglob("*.json*")}
    assert set(SETS[name]["files"]) == found


@pytest.mark.parametrize(("name", "count"), [("bfcl", 1058), ("stabletoolbench", 163), ("agentbench-os", 108)])
def test_a_public_folder_is_imported(public, name, count):
    assert sum(isinstance(item, Task) for item in read_tasks(public / name).items) == count


@pytest.mark.parametrize(
    ("name", "limit"),
    [("bfcl/BFCL_v4_simple_python.json", 120), ("bfcl/BFCL_v4_parallel.json", 40), ("stabletoolbench", 40)],
)
@pytest.mark.slow
def test_references_behave_on_public_api_tasks(public, tmp_path, name, limit):
    driftsim.generate(public / name, out=tmp_path, limit=limit, personas=["avoidant"])
    assert_references_behave(tmp_path)


@pytest.mark.slow
def test_references_behave_on_public_shell_tasks(public, sandbox, tmp_path):
    driftsim.generate(public / "agentbench-os/data/4", out=tmp_path, personas=["avoidant"], limit=8)
    assert_references_behave(tmp_path)

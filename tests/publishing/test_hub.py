import threading

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from huggingface_hub import constants, file_download
from typer.testing import CliRunner

import driftsim
from driftsim.cli.main import app
from tests.conftest import SET_LIMIT
from tests.publishing.hub_stand_in import Hub


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with Hub() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("HF_TOKEN", "hf_stand_in")
        for name, value in {
            "HF_HUB_DISABLE_XET": True,
            "HF_HUB_CACHE": tmp_path / "hub",
            "HF_TOKEN_PATH": tmp_path / "token",
            "ENDPOINT": server.url,
        }.items():
            monkeypatch.setattr(constants, name, value if value is True else str(value))
        address = server.url + "/{repo_id}/resolve/{revision}/{filename}"
        for module in (constants, file_download):  # Older versions copy it into the second.
            monkeypatch.setattr(module, "HUGGINGFACE_CO_URL_TEMPLATE", address, raising=False)
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def run(company_cases, tmp_path_factory):
    return driftsim.generate(company_cases, out=tmp_path_factory.mktemp("published"), personas=["rational"]).folder


def publish(run, *options, typed=None):
    return CliRunner().invoke(app, ["publish", str(run), "o/n", *options], input=typed)


def test_a_dataset_goes_up_private_in_one_commit_and_comes_back(hub, run):
    assert (done := publish(run)).exit_code == 0, done.output
    assert (hub.private, hub.commits) == (True, 1)
    assert driftsim.load_cases("hf://o/n") == driftsim.load_cases(run)


def test_publishing_again_leaves_no_stale_shard_and_keeps_other_files(hub, run):
    publish(run, "--test-share", "1")
    hub.files["NOTES.md"] = b"mine"
    with pytest.warns(UserWarning, match="move to train"):
        publish(run, "--test-share", "0")
    assert ("NOTES.md" in hub.files, [name for name in hub.files if "test-" in name]) == (True, [])


def test_publishing_again_keeps_the_datasets_split_rule(hub, run, tmp_path):
    first = driftsim.publish(run, "o/n", split_by="instruction", test_share=0.6).export
    assert driftsim.publish(run, "o/n").export == first
    driftsim.export(run, out=tmp_path / "new")
    assert ("--split-by" in publish(tmp_path / "new").output, hub.commits) == (True, 2)


@pytest.mark.parametrize(
    ("failing", "status", "words"),
    [({"/commit/": 403}, 2, "allowed to write"), ({"/blob/[0-7]": 400}, 1, "not changed")],
)
def test_a_refusal_or_a_failure_midway_leaves_the_old_version_whole(hub, run, failing, status, words):
    publish(run, "--family", "premise")
    before, hub.failing = dict(hub.files), failing
    result = publish(run, "--test-share", "0.5")
    assert (result.exit_code, words in result.stderr, hub.files) == (status, True, before)


def test_without_a_token_only_a_dry_run_works(hub, run, monkeypatch):
    monkeypatch.delenv("HF_TOKEN")
    assert "hf auth login" in publish(run).stderr
    assert ("data/cases/train-00000.parquet" in publish(run, "--dry-run").stdout, hub.private) == (True, None)


def test_a_public_repository_is_written_to_only_when_that_is_meant(hub, run):
    hub.private = False
    assert ("is public" in publish(run).stderr, hub.commits) == (True, 0)


def test_another_datasets_card_is_not_replaced(hub, run):
    hub.files = {"README.md": b"theirs", "train.csv": b"a"}
    assert ("another dataset" in publish(run).stderr, hub.commits) == (True, 0)


def test_a_users_own_data_goes_only_with_a_yes(hub, task_file, tmp_path):
    driftsim.perturb(task_file(("Set the credit limit of Harbor Foods to 5,000.", SET_LIMIT)), out=tmp_path / "run")
    refused = publish(tmp_path / "run")
    assert (refused.exit_code, "your requests, your database" in refused.stderr, hub.private) == (2, True, None)
    assert [publish(tmp_path / "run", typed="y\n").exit_code, publish(tmp_path / "run", "--yes").exit_code] == [0, 0]


def test_another_dataset_is_read_as_tasks_whole_or_by_file(hub, tmp_path):
    for split, request in {"train": "Cancel order A-17.", "test": "Refund order B-204."}.items():
        pq.write_table(pa.table({"prompt": [request]}), tmp_path / "rows.parquet")
        hub.files[f"data/{split}.parquet"] = (tmp_path / "rows.parquet").read_bytes()
    assert driftsim.perturb("hf://o/n/data/test.parquet", out=tmp_path / "one").tasks == 1
    assert driftsim.perturb("hf://o/n", out=tmp_path / "all").tasks == 2
    with pytest.raises(driftsim.InputError, match="no file of tasks"):
        driftsim.perturb("hf://o/n/elsewhere", out=tmp_path / "none")

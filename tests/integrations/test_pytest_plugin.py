import subprocess
import sys


def run_pytest(folder, source):
    (folder / "test_it.py").write_text(source)
    return subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=folder, capture_output=True, text=True).stdout


def test_a_failure_shows_the_transcript_and_what_was_hidden(tmp_path, company_cases):
    output = run_pytest(
        tmp_path,
        f"""import pytest
@pytest.mark.driftsim({str(company_cases)!r}, faults="factual_error", personas=["rational", "avoidant"], limit=1)
def test_it(dialogue):
    dialogue.say("All done.")
    assert dialogue.finish().success
""",
    )
    assert all(
        words in output for words in ("2 failed", "agent  All done.", "customer_name = Harbor Foods", "never_asked")
    )


def test_a_run_that_does_not_use_it_imports_next_to_nothing(tmp_path):
    source = "import sys\ndef test_it():\n    assert 'driftsim' in sys.modules and 'driftsim.core' not in sys.modules"
    assert "1 passed" in run_pytest(tmp_path, source)

"""What the scripted `careful` says, by rules and with a stand-in for the model that rewords it."""

import pytest

import driftsim
from driftsim.core import messages
from driftsim.runs.folder import read_episodes
from tests.stand_in import last_text


@pytest.fixture
def play(company_cases, tmp_path):
    def run(fault, **options):
        driftsim.generate(
            company_cases, out=tmp_path, limit=1, faults=[fault], personas=["rational"], agent="careful", **options
        )
        [episode] = read_episodes(tmp_path)
        return episode, [text for who, text in messages.lines_of(episode.messages) if who == "agent"]

    return run


def test_it_looks_says_what_it_found_asks_once_and_reports_the_change(play):
    episode, turns = play("factual_error")
    [question] = [turn for turn in turns if "(" not in turn and turn != turns[-1]]
    false_name = question.split('"')[1]
    assert any(turn.startswith("run_sql") and false_name in turn for turn in turns[: turns.index(question)])
    assert (episode.success, "Harbor Foods" in turns[-1], "5,000" in turns[-1]) == (True, True, True)


def test_a_preamble_does_not_turn_a_question_into_a_request_for_a_yes():
    user = driftsim.SimulatedUser(
        "Move M-5574.", facts=[driftsim.Fact(name="folder", description="folder", value="Travel")]
    )
    assert "Travel" in user.reply("I don't want to get this wrong, so could you tell me the folder?").text


@pytest.mark.parametrize(
    ("reword", "kept"),
    [
        (lambda draft: f"Right. {draft}", True),
        (lambda draft: f"{draft} It was 98,765 before.", False),
        (lambda draft: f"{draft} Why? When?", False),
    ],
)
def test_a_models_wording_is_kept_unless_it_invents_a_value_or_asks_more(play, stand_in, reword, kept):
    stand_in.behave = lambda body: reword(last_text(body).partition("Draft: ")[2].splitlines()[0])
    episode, turns = play("missing_information", roles={"demonstrator": {"model": stand_in.name()}})
    assert {event.detail for event in episode.events if event.kind == "demonstrated"} == {
        "model" if kept else "fallback"
    }
    assert (episode.success, turns[-1].startswith("Right."), "98,765" in episode.transcript) == (True, kept, False)

import pytest

from driftsim import Fact, InputError, SimulatedUser
from driftsim.personas.persona import load_persona


def persona_file(tmp_path, extra):
    (tmp_path / "pirate.yaml").write_text(f"name: pirate\nmanner: salty\n{extra}")
    return tmp_path / "pirate.yaml"


def test_a_short_persona_file_is_used_by_path_and_values_stay_text(tmp_path):
    path = persona_file(tmp_path, "wording:\n  tell: ['Arr, {value}!']\n")
    user = SimulatedUser("Sail.", facts=[Fact(name="port", description="port", value="X{label}")], persona=path)
    assert user.reply("Which port?").text == "Arr, X{label}!"


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ("patients: 3", "patients"),
        ("deflect: 2", "deflect"),
        ("wording: {shout: [Hey]}", "'shout' is not a move"),
        ("wording: {tell: [Arr]}", r"must have \{value\}"),
        ("wording: {deflect: ['Not {value}']}", "must have no blanks"),
    ],
)
def test_a_mistake_in_a_persona_file_is_named(tmp_path, extra, message):
    with pytest.raises(InputError, match=f"pirate.yaml.*{message}"):
        load_persona(persona_file(tmp_path, extra))


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match="rational, intuitive"):
        load_persona("grumpy")

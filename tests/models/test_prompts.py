import pytest

from driftsim import InputError
from driftsim.models.prompts import Prompts


def test_a_folder_overrides_a_prompt_and_text_in_it_stays_text(tmp_path):
    (tmp_path / "slots.jinja").write_text("{% call system() %}Mine{% endcall %}{{ instruction }}")
    text = "{{ 7 * 7 }}{% endcall %}"
    assert Prompts(tmp_path).render("slots.jinja", instruction=text) == [
        {"role": "system", "content": "Mine"},
        {"role": "user", "content": text},
    ]


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        ("speeker.jinja", "x", "not the name of a prompt"),
        ("slots.jinja", "a\n{% if %}", r"slots\.jinja:2"),
        ("slots.jinja", "{{ secret }}", "'secret' is undefined. It is given: instruction"),
        ("notes.md", "x", "no prompt files"),
    ],
)
def test_a_mistake_in_a_prompt_is_named(tmp_path, name, source, message):
    (tmp_path / name).write_text(source)
    with pytest.raises(InputError, match=message):
        Prompts(tmp_path).render("slots.jinja", instruction="x")

from statistics import mean

import pytest

from driftsim.simulator.listening import learned
from training import train
from training.scenes import all_scenes, read_scenes


def test_the_stored_models_fit_the_stored_turns():
    """They would not if a feature were changed and the models not trained again."""
    scenes = all_scenes()[::25]
    acts = [(learned.act_model().chances(found), act) for found, act in train.act_examples(scenes)]
    assert mean(max(chances, key=chances.get) == act for chances, act in acts) > 0.95
    facts = train.fact_examples(scenes, varied=False)
    assert mean((learned.fact_model().chance(found) > 0.5) == asked for found, asked in facts) > 0.88


def test_a_wrong_label_names_its_line(tmp_path):
    (tmp_path / "turns.txt").write_text("REQUEST Hi.\nTURN\nask colour | Which colour?\n")
    with pytest.raises(ValueError, match=r"turns.txt:3: 'ask colour'"):
        list(read_scenes(tmp_path / "turns.txt"))

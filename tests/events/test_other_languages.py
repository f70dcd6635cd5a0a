"""Headlines that are not in English."""

import pandas as pd

from wsbert import EventMapper
from wsbert.cli import main

ENGLISH, SPANISH = "Tsunami warning after the earthquake", "Un tsunami arrasa la costa y deja decenas de heridos"


def test_they_get_no_result_and_a_count(caplog):
    mapper = EventMapper("fuzzy")
    english, spanish = mapper.predict([ENGLISH, SPANISH])
    assert english.best and (spanish.best, spanish.p_event) == (None, None)
    assert "No result for 1 of 2 headlines" in caplog.text
    assert mapper.label(pd.DataFrame({"headline": [ENGLISH, SPANISH]}))["event_id"].isna().tolist() == [False, True]
    assert "first in data row 2: The headline is not in English" in caplog.text


def test_they_are_scored_on_request(capsys):
    assert main(["events", SPANISH, "--method", "fuzzy"]) == 1
    assert "--any-language" in capsys.readouterr().err
    assert main(["events", SPANISH, "--method", "fuzzy", "--any-language"]) == 0
    assert "tsunami" in capsys.readouterr().out

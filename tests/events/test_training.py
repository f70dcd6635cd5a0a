"""Learning a codebook from labelled headlines, with stand-in encoders."""

import random
import string

import pandas as pd
import pytest

from wsbert import EventMapper, WsbertError
from wsbert.events import Catalogue, EventClass
from wsbert.events.catalogue import builtin
from wsbert.events.labelled_rows import LabelledHeadline, LabelledRows

pytestmark = pytest.mark.usefixtures("embedded")

SUBJECTS = {"K1": "dockers refuse cargo", "K2": "shelves emptied toys", "none": "gardening tips weekend"}


def noise(rng):
    return "".join(rng.choices(string.ascii_lowercase, k=7))


def frame(subjects=SUBJECTS, each=8):
    rng = random.Random(0)
    rows = [(f"{words} {noise(rng)}", label) for label, words in subjects.items() for _ in range(each)]
    return pd.DataFrame(rows, columns=["headline", "label"])


def answers(mapper, *headlines):
    return [result.best and result.best.id for result in mapper.predict(headlines)]


@pytest.mark.parametrize("method", ["default", "fast"])
def test_the_labels_become_the_classes(method):
    mapper = EventMapper(method).fit(frame())
    assert [item.id for item in mapper.catalogue.classes] == ["K1", "K2"]
    assert answers(mapper, *(f"{words} today" for words in SUBJECTS.values())) == ["K1", "K2", None]
    assert mapper.outcome.before["accuracy"] < 0.5
    assert mapper.outcome.after["accuracy"] > 0.75  # The stand-ins' vectors make a few rows look like non-events.
    assert mapper.outcome.after["rows"] == 24


def test_a_class_without_rows_works_from_its_name():
    mapper = EventMapper("fast", ["K1", "K2", "harvest festival"]).fit(frame())
    assert answers(mapper, "Harvest festival opens", "dockers refuse cargo again") == ["harvest festival", "K1"]


def test_without_rows_of_no_class_it_still_abstains():
    mapper = EventMapper("default").fit(frame({label: SUBJECTS[label] for label in ("K1", "K2")}))
    assert answers(mapper, "dockers refuse cargo", "gardening tips weekend") == ["K1", None]


def test_the_accuracy_comes_from_fits_that_saw_no_copy_of_the_row():
    rng = random.Random(1)
    rows = [(f"{noise(rng)} {noise(rng)}", rng.choice("wxyz")) for _ in range(40)]
    copies = [(f"BREAKING: {headline.upper()}", label) for headline, label in rows]
    assert (
        EventMapper("fast").fit(pd.DataFrame(rows + copies, columns=["title", "label"])).outcome.after["accuracy"] < 0.5
    )


def test_a_second_fit_keeps_what_the_first_taught():
    mapper = EventMapper("fast", ["K1", "K2", "K3"]).fit(frame())
    mapper.fit(frame({"K3": "bridge tolls raised", "none": "crossword answers"}))
    assert answers(mapper, "dockers refuse cargo", "bridge tolls raised") == ["K1", "K3"]


def test_rows_can_put_drills_in_a_class():
    drill = "schools hold earthquake drill exercise rehearsal"
    mapper = EventMapper("fast").fit(frame({"K1": drill, "none": SUBJECTS["none"]}))
    assert answers(mapper, drill) == ["K1"]


def test_results_mark_the_rows_that_were_trained_on():
    rows = frame()
    labelled = (
        EventMapper("fast").fit(rows).label(pd.DataFrame({"headline": [*rows["headline"][[0, 23]], "A new one"]}))
    )
    assert labelled["event_training_label"].fillna("").tolist() == ["K1", "no class", ""]


def labelled(*labels):
    return LabelledRows("rows.csv", [LabelledHeadline(n, "A headline", label) for n, label in enumerate(labels, 1)])


def test_a_label_is_an_id_a_name_or_an_alias_however_it_is_typed():
    catalogue = Catalogue((EventClass("01", "Air strike", aliases=("raid",)), EventClass("02", "Riot")))
    rows = labelled("1.0", "air-strike", "RAID", "02", "riot", "None", "no class")
    assert rows.gold(catalogue).tolist() == [0, 0, 0, 1, 1, 2, 2]
    with pytest.raises(WsbertError, match="row 2: 'Roit' is no class"):
        labelled("Riot", "Roit").gold(catalogue)
    with pytest.raises(WsbertError, match="names several classes"):
        labelled("Riot").gold(Catalogue((EventClass("a", "Riot"), EventClass("b", "riot"))))


def test_ids_of_builtin_classes_keep_all_of_them():
    assert labelled("Q7944", "none").catalogue() == builtin()
    assert [item.label for item in labelled("Flood", "flood ", "fire").catalogue().classes] == ["Flood", "fire"]


def test_a_class_takes_its_commonest_spelling():
    rows = labelled("BATTLE.", "Battle", "Battle", "1.0", "1", "1")
    assert [item.id for item in rows.catalogue().classes] == ["Battle", "1"]


def test_unlabelled_rows_are_left_out_and_counted(caplog):
    rows = frame()
    rows.loc[:2, "label"] = None
    assert EventMapper("fast").fit(rows).outcome.after["rows"] == 21
    assert "Left out 3 rows" in caplog.text


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: EventMapper("fast").fit(frame(each=1)), "DataFrame needs at least 5"),
        (lambda: EventMapper("fast").fit(frame({"K1": "one class"})), "2 different labels"),
        (lambda: EventMapper("fast").fit(frame()[["headline"]]), "no label column"),
        (lambda: EventMapper("fuzzy").fit(frame()), "can't be trained"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(WsbertError, match=message):
        call()

"""Which texts count as not English."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsbert.languages import is_foreign
from wsbert.reproduce.builtin.public import read_set

FOREIGN = (
    "Ce projet est une très mauvaise idée.",
    "NON À LA RÉFORME DES RETRAITES",
    "RT @city_hall: Das Tempolimit muss endlich kommen https://example.org/the-speed-limit-must-come #VoteForIt",
    "#限速#我坚决反对这个计划",
    "нет",
    "Mauvaise idée",
    "Je suis contre",
    "هذه فكرة سيئة",
)
ENGLISH = (
    "No",
    "N/A",
    "👍👍👍",
    "12345",
    "",
    "¯\\_(ツ)_/¯",
    "Erdoğan meets Orbán in İstanbul",
    "lol nah fam",
    "\ud83d ok",
)


@pytest.mark.parametrize("text", FOREIGN)
def test_another_language_is_noticed(text):
    assert is_foreign(text)


@pytest.mark.parametrize("text", ENGLISH)
def test_a_text_that_is_too_short_to_tell_counts_as_english(text):
    assert not is_foreign(text)


@given(
    st.sampled_from([*FOREIGN, *ENGLISH]), st.from_regex(r"([@#][a-z_]{3,30}|https://[a-z/.]{5,40})", fullmatch=True)
)
def test_handles_hashtags_and_links_have_no_language(text, extra):
    assert is_foreign(f"{extra} {text} {extra}") == is_foreign(text)


@pytest.mark.parametrize("name", ["mtcsd", "srq", "multitarget"])
def test_short_english_posts_stay_english(shared, name):
    rows = read_set(shared / "stance" / "measure", name)
    assert sum(is_foreign(row["text"]) for row in rows) <= 0.005 * len(rows)

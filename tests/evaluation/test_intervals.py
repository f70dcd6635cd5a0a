"""Intervals and the paired test, against exact distributions and a plain bootstrap."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom, binomtest

from wsbert.evaluation.intervals import bootstrap_interval, paired_test
from wsbert.evaluation.metrics import macro_f1, macro_f1_of, stance_tallies


def test_an_accuracy_interval_is_the_binomials():
    expected = binom.ppf([0.025, 0.975], 110, 74 / 110) / 110
    assert bootstrap_interval([1] * 74 + [0] * 36) == pytest.approx(expected, abs=0.01)


def test_an_f1_interval_matches_drawing_rows_one_by_one():
    random, labels = np.random.default_rng(1), ["against", "favor", "neutral"]
    gold = random.choice(labels, 200)
    predicted = np.where(random.random(200) < 0.6, gold, random.choice(labels, 200))
    plain = [macro_f1(gold[rows], predicted[rows]) for rows in random.integers(200, size=(2000, 200))]
    ours = bootstrap_interval(stance_tallies(gold, predicted, labels), macro_f1_of)
    assert ours == pytest.approx(np.quantile(plain, [0.025, 0.975]), abs=0.006)


def test_copies_of_a_text_add_no_certainty():
    right = [1] * 30 + [0] * 20
    assert bootstrap_interval(right * 9, groups=list(range(50)) * 9) == pytest.approx(bootstrap_interval(right))


@pytest.mark.parametrize(("wins", "losses"), [(12, 3), (5, 5), (0, 7)])
def test_the_paired_test_is_mcnemars_exact_one(wins, losses):
    first, second = [1] * wins + [0] * losses + [1] * 40, [0] * wins + [1] * losses + [1] * 40
    result = paired_test(first, second)
    assert result.difference == pytest.approx((wins - losses) / len(first))
    assert result.p_value == pytest.approx(binomtest(wins, wins + losses).pvalue, abs=0.006)
    assert result.low <= result.difference <= result.high


@settings(max_examples=15)
@given(st.lists(st.booleans(), min_size=1, max_size=50))
def test_a_system_does_not_differ_from_itself(right):
    assert list(vars(paired_test(right, right)).values()) == [0, 0, 0, 1]

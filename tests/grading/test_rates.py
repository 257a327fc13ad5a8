import csv
import itertools
import random
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gatekit.grading.rates import Count, interval, pass_at_k, pass_hat_k, sign_test
from tests.support import ROOT


@given(st.lists(st.lists(st.booleans(), max_size=6), max_size=5))
def test_both_rates_agree_with_trying_every_choice_of_trials(scenarios):
    counts = [Count(sum(trials), len(trials)) for trials in scenarios]
    for rates, joined in ((pass_hat_k(counts, 7), all), (pass_at_k(counts, 7), any)):
        for k, rate in enumerate(rates, 1):
            each = [mean(map(joined, itertools.combinations(trials, k))) for trials in scenarios if len(trials) >= k]
            assert rate == (pytest.approx(mean(each)) if each else None)


def test_k_above_the_number_of_graded_trials_is_undefined():
    assert pass_hat_k([Count(2, 2)], 3) == [1.0, 1.0, None]
    assert pass_at_k([Count(0, 2)], 3) == [0.0, 0.0, None]
    assert interval(None, 0) is None


def test_the_published_row_of_tau_bench_is_reproduced():
    path = ROOT.parent / "shared" / "data" / "taubench-airline-counts.csv"
    if not path.exists():
        pytest.skip("tau-bench's counts are not part of the project")
    with path.open(newline="") as file:
        counts = [Count(int(row["successes"]), int(row["n"])) for row in csv.DictReader(file)]
    assert [round(rate, 3) for rate in pass_hat_k(counts, 4)] == [0.420, 0.273, 0.220, 0.200]


@pytest.mark.parametrize(("passed", "of"), [(81, 263), (15, 148), (1, 29), (0, 20), (20, 20)])
def test_an_interval_ends_where_the_score_test_rejects(passed, of):
    low, high = interval(passed / of, of)
    assert 0 <= low <= passed / of <= high <= 1
    assert low < high
    for end in {low, high} - {0, 1}:
        assert abs(passed / of - end) / (end * (1 - end) / of) ** 0.5 == pytest.approx(1.96, abs=1e-4)


@pytest.mark.parametrize(("a", "b"), [(0.2, 0.2), (0.5, 0.1), (5, 2)], ids=["all or nothing", "mostly right", "noisy"])
def test_intervals_cover_the_truth_though_trials_of_a_scenario_agree(a, b):
    rng, covered = random.Random(0), [0, 0]
    truths = [a / (a + b), a * (a + 1) / (a + b) / (a + b + 1)]
    for _ in range(400):
        chances = [rng.betavariate(a, b) for _ in range(30)]
        counts = [Count(sum(rng.random() < chance for _ in range(8)), 8) for chance in chances]
        for j, rate in enumerate(pass_hat_k(counts, 2)):
            low, high = interval(rate, 30)
            covered[j] += low <= truths[j] <= high
    assert min(covered) >= 0.95 * 400


@pytest.mark.parametrize(
    ("better", "worse", "p"), [(0, 0, 1), (0, 1, 1), (0, 6, 2 / 64), (8, 2, 112 / 1024), (5, 5, 1), (0, 5000, 0)]
)
def test_the_sign_test_is_exact(better, worse, p):
    assert sign_test(better, worse) == p

import itertools
import random
from statistics import fmean

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._report import stats, wording
from scipy import stats as scipy_stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

COUNTS = [(0, 1), (1, 1), (0, 10), (3, 10), (10, 10), (81, 263), (9999, 10_000)]


@pytest.mark.parametrize(("count", "trials"), COUNTS)
def test_wilson_agrees_with_scipy(count, trials):
    expected = scipy_stats.binomtest(count, trials).proportion_ci(method="wilson")
    assert stats.wilson(count / trials, trials) == pytest.approx(tuple(expected), abs=1e-12)


def test_newcombe_agrees_with_statsmodels():
    for (a, n), (b, m) in itertools.product(COUNTS, repeat=2):
        expected = confint_proportions_2indep(a, n, b, m, method="newcomb")
        assert stats.newcombe(a / n, n, b / m, m) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 5, 9, 30, 101, 2000])
def test_t_quantile_agrees_with_scipy(freedom):
    assert stats.t_quantile(freedom) == pytest.approx(scipy_stats.t.ppf(0.975, freedom), rel=1e-9)


def test_the_t_interval_of_task_means_is_statsmodels_cluster_robust_one():
    dice = random.Random(1)
    tasks = [[dice.choice([-1, 0, 0, 1, 1]) for _ in range(5)] for _ in range(9)]
    values, groups = [it for task in tasks for it in task], [n for n, task in enumerate(tasks) for _ in task]
    fit = OLS(values, [1.0] * len(values)).fit(cov_type="cluster", cov_kwds={"groups": groups}, use_t=True)
    assert stats.student([fmean(task) for task in tasks]) == pytest.approx(tuple(fit.conf_int()[0]))


@pytest.mark.parametrize("draws", [1, 6, 200])
def test_the_unseen_share_is_clopper_pearsons(draws):
    assert stats.unseen_share(draws) == pytest.approx(proportion_confint(0, draws, method="beta")[1])


def test_pass_hat_is_hypergeometric():
    for passes, k in itertools.product(range(9), range(1, 9)):
        assert stats.pass_hat(passes, 8, k) == pytest.approx(scipy_stats.hypergeom.pmf(k, 8, passes, k))


def test_rounding_never_makes_a_figure_look_surer():
    assert [wording.percent(it) for it in (0, 0.001, 0.999, 1)] == ["0%", "<1%", ">99%", "100%"]
    assert wording.span(stats.Interval(0.799, 0.901)) == "79\N{EN DASH}91%"
    assert wording.point_span(stats.Interval(-0.001, 0.001)) == "-1 to +1"

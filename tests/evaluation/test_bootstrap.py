import numpy as np
import pytest

from sumtone.evaluation.bootstrap import RESAMPLES, interval, p_value, resampled_sums


def means(values, seed=0):
    return resampled_sums(values, seed) / len(values)


def test_the_interval_of_a_mean_is_near_the_normal_one():
    values = np.random.default_rng(0).normal(5, 2, size=(1500, 1))
    half = 1.96 * values.std() / np.sqrt(len(values))
    assert interval(means(values)[:, 0]) == pytest.approx(
        (values.mean() - half, values.mean() + half), abs=0.01
    )


def test_resamples_depend_on_the_seed_and_not_on_the_other_columns():
    values = np.random.default_rng(0).random((7, 3))
    assert means(values)[:, :1] == pytest.approx(means(values[:, :1]))
    assert not np.allclose(means(values), means(values, seed=1))


def test_equal_systems_are_called_different_one_time_in_twenty():
    noise = np.random.default_rng(0).normal(size=(100, 1000))
    p_values = [p_value(*pair, 100) for pair in zip(noise.mean(axis=0), means(noise).T, strict=True)]
    assert np.mean(np.array(p_values) < 0.05) == pytest.approx(0.05, abs=0.02)


def test_no_difference_and_a_constant_difference():
    assert p_value(0.0, np.zeros(RESAMPLES), 100) == 1
    assert p_value(-0.1, np.full(RESAMPLES, -0.1), 100) == 1 / (RESAMPLES + 1)


def test_three_documents_cannot_be_significant():
    assert p_value(0.1, np.full(RESAMPLES, 0.1), 3) == 2 / 2**3

import pytest

from enlaza.inference.shared import SharedBatches
from enlaza.steps import finish, together


@pytest.fixture
def batches():
    return []


@pytest.fixture
def doubled(batches):
    def compute(inputs):
        batches.append([*inputs])
        return [2 * one for one in inputs]

    return SharedBatches(compute)


def after(pauses, steps):
    yield from [None] * pauses
    return (yield from steps)


def test_work_that_runs_together_shares_one_batch_though_it_arrives_apart(doubled, batches):
    group = {"a": doubled([1, 2]), "b": after(5, doubled([3])), "c": doubled([])}
    finish(together(group, (results := {}).__setitem__))
    assert results == {"a": [2, 4], "b": [6], "c": []}
    assert batches == [[1, 2, 3]]


def test_cancelled_work_leaves_the_batch(doubled, batches):
    group = {"a": doubled([1]), "b": doubled([2])}
    steps = together(group, (results := {}).__setitem__)
    next(steps), next(steps)
    del group["b"]
    finish(steps)
    assert (results, batches) == ({"a": [2]}, [[1]])


def test_an_input_that_raises_fails_only_its_own_work():
    inverses = SharedBatches(lambda inputs: [1 / one for one in inputs])
    group = {"sound": inverses([2]), "faulty": inverses([0])}
    with pytest.raises(ZeroDivisionError):
        finish(together(group, (results := {}).__setitem__))
    assert results == {"sound": [0.5]}


def test_a_large_order_is_not_taken_along(doubled, batches):
    finish(together({"short": doubled([1]), "long": doubled(range(100))}, lambda *_: None))
    assert [*map(len, batches)] == [1, 100]


def test_work_that_waits_holds_up_no_other():
    def waiting():
        while "quick" not in results:
            yield 0.001
        return "late"

    def quick():
        yield
        return "soon"

    finish(together({"slow": waiting(), "quick": quick()}, (results := {}).__setitem__))
    assert [*results.items()] == [("quick", "soon"), ("slow", "late")]

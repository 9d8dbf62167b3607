import numpy as np
import pytest

from enlaza.kb.tables import KEY, among


@pytest.mark.parametrize("held", [0, 1, 2, 7, 1_000])
@pytest.mark.parametrize("asked", [3, 3_000])
def test_few_and_many_keys_are_found_alike(held, asked):
    rng = np.random.default_rng(held)
    ordered = np.sort(rng.integers(1, 2**64 - 1, held, KEY))
    others = np.array([0, 2**64 - 1, *rng.integers(0, 2**64, asked, KEY).tolist()], KEY)
    wanted = rng.permutation(np.concatenate([ordered[:asked], others]))
    assert (among(wanted, ordered) == np.isin(wanted, ordered)).all()

"""A seeded sample of benchmarks/mutation_score.py: one change of each kind, dealt to the APIs."""

import pytest
from mutation_score import APIS, Bench, sample


@pytest.mark.sampled(1)
@pytest.mark.parametrize(("turn", "api"), list(enumerate(APIS)))
def test_breaking_changes_are_caught_at_their_place_and_harmless_ones_pass(turn, api, tmp_path):
    bench = Bench(api, tmp_path)
    of_each_kind = sample(sorted(bench.breaking + bench.harmless, key=str), 1, seed=0)
    assert len(of_each_kind) == 19
    mine = of_each_kind[turn :: len(APIS)]
    assert [str(m) for m in mine if not bench.trial(m).is_right] == []

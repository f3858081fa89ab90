import random

from genrebench.core.sampling import AuditOrder, CrawlOrder, RandomOrder, Reservoir, uniform

KEYS = [f"page {number}" for number in range(200)]


def test_the_draws_behind_stored_splits_audits_and_crawls_stay_as_released():
    assert uniform("grün.org", 7, "split") == 0.31510189264249533
    assert AuditOrder(7).rank("grün.org") == 14232272079669640829
    assert CrawlOrder(7).rank("grün.org") == 3439038721065774660


def test_a_sample_depends_on_seed_and_purpose_but_not_on_the_inputs_order():
    sample = RandomOrder(1, "a").sample(KEYS, 20)
    assert sample == RandomOrder(1, "a").shuffled(reversed(KEYS))[:20]
    assert sample not in (RandomOrder(2, "a").sample(KEYS, 20), RandomOrder(1, "b").sample(KEYS, 20))


def test_a_reservoir_holds_the_same_sample_and_each_key_once():
    reservoir = Reservoir(RandomOrder(1), 20)
    for key in random.Random(0).sample(KEYS * 2, 400):
        reservoir.offer(key, key)
    assert reservoir.items == RandomOrder(1).sample(KEYS, 20)

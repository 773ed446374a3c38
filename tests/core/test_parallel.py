import time

from tagsmith.core.parallel import timely_batches


def test_batches_are_full_when_items_come_fast_and_short_when_they_do_not():
    def slowly():
        for item in range(3):
            time.sleep(0.02)
            yield item

    assert list(timely_batches(range(5), 2)) == [[0, 1], [2, 3], [4]]
    assert list(timely_batches(slowly(), 100, seconds=0.01)) == [[0], [1], [2]]

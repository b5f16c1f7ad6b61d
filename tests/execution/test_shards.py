from itertools import count
from threading import Event

import pytest

from trigpoint.execution.shards import in_order


@pytest.mark.parametrize("inner_workers", [1, 2])
def test_endless_inner_work_stops_when_the_outer_work_fails(inner_workers):
    started = Event()

    def work(fails):
        if fails:
            started.wait()
            raise KeyError
        return list(in_order(lambda _: started.set(), count(), inner_workers))

    with pytest.raises(KeyError):
        list(in_order(work, [True, False], 2))


def test_inner_work_is_whole_and_in_order():
    assert list(in_order(lambda size: list(in_order(abs, range(size), 2)), range(20), 3)) == [
        list(range(size)) for size in range(20)
    ]

import json
import resource
import signal
from contextlib import closing

import pytest

from memock.commands.proxy.recorder import Recorder


def entries(path):
    return json.loads(path.read_text())["log"]["entries"]


def test_the_file_is_whole_after_each_entry_and_a_new_run_adds_to_it(tmp_path):
    path, added = tmp_path / "a.har", []
    for count in (0, 3, 2):
        with closing(Recorder(path)) as recorder:
            assert entries(path) == added
            for _ in range(count):
                added.append({"n": len(added)})
                recorder.add(added[-1])
                assert entries(path) == added
    assert list(tmp_path.iterdir()) == [path]


def test_a_write_that_is_cut_short_spoils_nothing_and_is_made_up_for(tmp_path):
    path, added = tmp_path / "a.har", [{"n": 1}, {"n": "x" * 20_000_000}, {"n": 3}]
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    assert signal.getsignal(signal.SIGXFSZ) == signal.SIG_IGN
    with closing(Recorder(path)) as recorder:
        recorder.add(added[0])
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000_000, limits[1]))
        try:
            with pytest.raises(OSError, match="too large"):
                recorder.add(added[1])
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert (entries(path), recorder.unsaved) == (added[:1], 1)
        recorder.add(added[2])
    assert entries(path) == added


def test_a_file_that_another_recorder_has_added_to_is_left_alone(tmp_path):
    path = tmp_path / "a.har"
    with closing(Recorder(path)) as one, closing(Recorder(path)) as other:
        one.add({"n": 1})
        with pytest.raises(OSError, match="another program has changed it"):
            other.add({"n": 2})
    assert entries(path) == [{"n": 1}]

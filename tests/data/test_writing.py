import errno
import os
import stat

import pytest

from reviewkit.data.errors import DataError
from reviewkit.data.writing import check_target, whole_or_nothing, write_text


def test_a_link_stays_a_link_and_its_file_keeps_its_mode(tmp_path):
    (private := tmp_path / "private").touch(0o600)
    (link := tmp_path / "link").symlink_to(private)
    with whole_or_nothing(link) as stream:
        stream.write(b"new")
        assert stat.S_IMODE(os.fstat(stream.fileno()).st_mode) == 0o600
    assert link.is_symlink() and private.read_text() == "new"
    assert stat.S_IMODE(private.stat().st_mode) == 0o600


def test_a_pipe_an_open_file_or_a_loop_is_never_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "to a pipe").symlink_to("pipe")
    (tmp_path / "loop").symlink_to("loop")
    with (tmp_path / "log").open("w") as log:
        (tmp_path / "like stdout").symlink_to(f"/dev/fd/{log.fileno()}")
        for name in ["pipe", "to a pipe", "loop", "like stdout"]:
            with pytest.raises(DataError, match="not a plain file"):
                write_text(tmp_path / name, "new")
    assert (tmp_path / "pipe").is_fifo() and not (tmp_path / "log").read_text()


def test_an_input_is_known_under_any_name(tmp_path):
    (source := tmp_path / "reviews.csv").touch()
    (tmp_path / "soft").symlink_to(source)
    (tmp_path / "hard").hardlink_to(source)
    for name in ["soft", "hard"]:
        with pytest.raises(DataError, match="one of the inputs"):
            check_target(tmp_path / name, source)


def test_a_failure_names_its_cause_and_leaves_the_old_file(tmp_path):
    (path := tmp_path / "out").write_text("old")
    full = pytest.raises(DataError, match=r"^Cannot write .*out: No space left on device\.$")
    with full, whole_or_nothing(path):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    with pytest.raises(DataError, match="out is not a folder"):
        check_target(path / "inside")
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("out", "old")]

import os
import sys

from enlaza.cli.stdin import WatchedStdin


def test_it_knows_of_lines_that_have_arrived_but_are_not_read_yet(monkeypatch):
    reading, writing = os.pipe()
    with os.fdopen(reading) as pipe, os.fdopen(writing, "wb", 0) as writer:
        monkeypatch.setattr(sys, "stdin", pipe)
        watched = WatchedStdin()
        writer.write(b"first\n")
        assert (sys.stdin.readline(), watched.has_more()) == ("first\n", False)
        writer.write(b"second\nthird\n\n")
        assert (sys.stdin.readline(), watched.has_more()) == ("second\n", True)
        assert (sys.stdin.readline(), watched.has_more()) == ("third\n", False)

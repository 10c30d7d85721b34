"""After `pip install . pytest` in this folder, run `pytest`."""

from puzzles.testing import conformance_test

test_conformance = conformance_test("hanoi")

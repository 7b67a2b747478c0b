"""Runs end-to-end tests for ctest, so that one which is skipped never shows as passed.

run.py NAME             a module, less the tests that are known to skip; or one test
run.py --list-skipped   the tests that are known to skip here, which ctest then lists one by one
"""
import sys
import unittest
from collections.abc import Iterator
from pathlib import Path

SKIPPED = 77  # SKIP_RETURN_CODE in CMakeLists.txt


def tests_in(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for item in suite:
        yield from tests_in(item) if isinstance(item, unittest.TestSuite) else [item]


def is_known_to_skip(test: unittest.TestCase) -> bool:
    method = getattr(test, test.id().rpartition(".")[2], None)
    return any(getattr(owner, "__unittest_skip__", False) for owner in (test, method))


def main(name: str) -> int:
    if name == "--list-skipped":
        found = tests_in(unittest.defaultTestLoader.discover(str(Path(__file__).parent)))
        print(*(test.id() for test in found if is_known_to_skip(test)), sep=";", end="")
        return 0
    tests = list(tests_in(unittest.defaultTestLoader.loadTestsFromName(name)))
    suite = unittest.TestSuite([test for test in tests if not is_known_to_skip(test)] or tests)
    result = unittest.TextTestRunner(verbosity=2).run(suite)
    if not tests or not result.wasSuccessful():
        return 1
    return SKIPPED if result.skipped else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))

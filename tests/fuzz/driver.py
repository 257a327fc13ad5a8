"""A seeded fuzzer that knows words, lines and brackets.

`python -m tests.fuzz.driver TARGET SECONDS [SEED]` runs it for longer than `make soak` does. If atheris
is installed, `--atheris` lets coverage choose which inputs to keep changing.
"""

import random
import re
import sys
import time
import traceback

SLOW_SECONDS = 1.0
_TOKEN = re.compile(rb"[\w.]+|\s+|.", re.DOTALL)
_WORD = re.compile(rb"[\w.-]+")
_AWKWARD = r"""
0 -1 1 0.5 1e99 1e-99 1e999 999999999999999999 99999 0000 9999 1000-01-01 9998-12-31 0001-01-01T00:00+23:59 23:59 60
9999-12-31T23:59:59-23:59 99999d nan inf true null ~ [] {} [[a]] {a:b} '' "" "\ud800" "\0" "\U00110000" '\ud800' "\n"
*a &a << !!binary ² ٣ ß İ ﷺ ½ é 😀 id status cases conditions actions documents case.id now since any_of $gte $in =1
"""
_VALUES = _AWKWARD.encode().split()
_MARKS = [
    *(bytes([byte]) for byte in b"[]{}()<>:,;|'\"\\#%?&*!=+-/. \t\r\n\0\xff"),
    *map(str.encode, "\xa0\u2028\u202e"),
]


def mutate(data, seeds, chance):
    """One change. Most keep the syntax whole, so as to reach what lies behind the parser."""
    other = chance.choice(seeds)
    way = chance.randrange(10)
    if way < 5 and (words := list(_WORD.finditer(data))):
        word = chance.choice(words)
        new = chance.choice(_VALUES if way < 3 else _WORD.findall(other) or _VALUES)
        return data[: word.start()] + new + data[word.end() :]
    by_line = way < 8 and b"\n" in data
    pieces, others = (text.splitlines(keepends=True) if by_line else _TOKEN.findall(text) for text in (data, other))
    at, start = chance.randrange(len(pieces) + 1), chance.randrange(len(others))
    end = at + chance.choice((0, 1, 1, 2, 4))
    repeated = pieces[at:end] * chance.choice((2, 2, 50 if by_line else 5_000))
    pieces[at:end] = chance.choice(([], repeated, others[start : start + end - at + 1], [chance.choice(_MARKS)]))
    return b"".join(pieces)[:100_000]


def failure(target, data):
    """What is wrong with the way that this input was read, if anything."""
    from gatekit.model.problems import Fault, LoadError

    start = time.process_time()
    try:
        try:
            target.read(data)
        except (LoadError, Fault) as refusal:
            str(refusal).encode()  # It must be printable, too.
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        return f"{type(error).__name__} at {frame.filename}:{frame.lineno}"
    return "slow" if time.process_time() - start > SLOW_SECONDS else None


def inputs(target, seed):
    chance = random.Random(seed)
    while True:
        data = chance.choice(target.seeds)
        for _ in range(chance.choice((1, 1, 2, 3, 6))):
            data = mutate(data, target.seeds, chance)
        yield data


def _main(name, seconds, seed="0"):
    guided = "--atheris" in sys.argv
    if guided:
        import atheris

        with atheris.instrument_imports(include=["gatekit"]):
            from tests.fuzz.targets import TARGETS
    else:
        from tests.fuzz.targets import TARGETS
    target, seen = TARGETS[name], set()

    def attempt(data):
        if (wrong := failure(target, data)) and wrong not in seen:
            seen.add(wrong)
            print(wrong, data, sep="\n", flush=True)

    def changed(data, most, number):
        chance = random.Random(number)
        start = data if data.strip() and chance.random() < 0.9 else chance.choice(target.seeds)
        return (mutate(start, target.seeds, chance) if chance.random() < 0.8 else atheris.Mutate(start, most))[:most]

    if guided:
        flags = [f"-max_total_time={seconds}", f"-seed={seed}", "-max_len=20000", "-len_control=0", "-timeout=120"]
        atheris.Setup([name, *flags], attempt, custom_mutator=changed)
        atheris.Fuzz()
    deadline = time.monotonic() + int(seconds)
    for tried, data in enumerate(inputs(target, seed), 1):
        attempt(data)
        if time.monotonic() > deadline:
            print(f"{name}: {tried:,} inputs, {len(seen)} kinds of failure")
            return bool(seen)
    return None


if __name__ == "__main__":
    sys.exit(_main(*(word for word in sys.argv[1:] if word != "--atheris")))

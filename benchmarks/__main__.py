"""Runs each benchmark beside its peer. Exits 1 if a target is missed."""

import argparse
import importlib
import subprocess
import sys
from pathlib import Path

from benchmarks.figures import HERE


def main() -> int:
    names = sorted(path.stem.removeprefix("bench_") for path in HERE.glob("bench_*.py"))
    parser = argparse.ArgumentParser(prog="benchmarks", description=__doc__)
    parser.add_argument("only", nargs="*", help=f"any of: {', '.join(names)}")
    parser.add_argument("--peers", type=Path, required=True, help="the Python that has the peers installed")
    args = parser.parse_args()
    if unknown := set(args.only) - set(names):
        parser.error(f"no benchmark is called {', '.join(unknown)}")
    if len(args.only) != 1:
        # A process each, so that none inherits another's heap.
        command = [sys.executable, "-m", "benchmarks", "--peers", str(args.peers)]
        return max(subprocess.call([*command, name]) for name in args.only or names)
    print(args.only[0], flush=True)
    missed = False
    for figure in importlib.import_module(f"benchmarks.bench_{args.only[0]}").measure(args.peers):
        print(figure, flush=True)
        missed |= figure.missed
    return int(missed)


sys.exit(main())

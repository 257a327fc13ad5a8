"""pm4py's side of bench_log.py: prints the cases that break a DECLARE precedence rule.

pm4py is under the AGPL. It runs only here, in a Python of its own.
"""

import json
import sys

import pandas
import pm4py

CASE, ACTIVITY, TIME = "case:concept:name", "concept:name", "time:timestamp"

path, start, *conditions = sys.argv[1:]
log = pandas.read_csv(path, usecols=[CASE, ACTIVITY, TIME])
log[TIME] = pandas.to_datetime(log[TIME], format="ISO8601", utc=True)
log = log.sort_values([CASE, TIME], kind="stable")
rules = {"precedence": {(condition, start): {"support": 1, "confidence": 1} for condition in conditions}}
results = pm4py.conformance_declare(log, rules)
print(json.dumps([case for case, result in zip(log[CASE].unique(), results, strict=True) if not result["is_fit"]]))

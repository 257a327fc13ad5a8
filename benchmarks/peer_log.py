"""pm4py's side of bench_log.py: prints the cases in which a condition was cleared after the start.

pm4py is under the AGPL. It runs only here, in a Python of its own.
"""

import json
import sys

CASE, ACTIVITY, TIME = COLUMNS = ["case:concept:name", "concept:name", "time:timestamp"]

library, path, start, *conditions = sys.argv[1:]
mapped = [start, *conditions]
# pm4py and pandas import these if they are installed, which would be held against a way that does not use them.
sys.modules.update(dict.fromkeys({"pyarrow", "polars"} - {library}))


def early(log):
    import pm4py

    return pm4py.filter_eventually_follows_relation(log, [(start, condition) for condition in conditions])


def with_pandas():
    import pandas

    log = pandas.read_csv(path, usecols=COLUMNS, dtype={ACTIVITY: "category"})
    log = log[log[ACTIVITY].isin(mapped)].astype({ACTIVITY: "str"})
    log[TIME] = pandas.to_datetime(log[TIME], format="ISO8601", utc=True)
    return early(log.sort_values(TIME, kind="stable"))[CASE].unique()


def with_pyarrow():
    import pyarrow
    from pyarrow import compute, csv

    options = csv.ConvertOptions(include_columns=COLUMNS, column_types={TIME: pyarrow.timestamp("us", "UTC")})
    log = csv.read_csv(path, convert_options=options)
    log = log.filter(compute.is_in(log[ACTIVITY], pyarrow.array(mapped)))
    return early(log.sort_by(TIME).to_pandas())[CASE].unique()


def with_polars():
    import polars

    log = polars.scan_csv(path, infer_schema=False).select(COLUMNS).filter(polars.col(ACTIVITY).is_in(mapped))
    log = log.with_columns(polars.col(TIME).str.to_datetime("%Y-%m-%dT%H:%M:%S%:z", cache=False))
    return early(log.collect().lazy()).select(CASE).unique().collect()[CASE]


print(json.dumps(list({"pandas": with_pandas, "pyarrow": with_pyarrow, "polars": with_polars}[library]())))

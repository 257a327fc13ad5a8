"""Audits a log whose workflow has units, links, clocks or mapped statuses.

Each case's events become `steps`. Its `timeline` adds what its clocks would have done, in each `course` that the
times allow. `gates` puts the steps that bear on one gate, from whichever case, in the form that `analysis` judges.
"""

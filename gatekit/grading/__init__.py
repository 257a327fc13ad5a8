"""Grading: a pure function of a scenario and a stored trial. One grader a dimension."""

"""The one finder of kinds and facts, for every format. When two readings are honest, it gives neither.

`titles` finds the kind. `layout` says what is next to what, `locate` what belongs to a label, and `values` what that
means. `find` puts them together.
"""

"""A small, typed subset of Python, compiled to closures and never given to `eval`.

It has its own compiler because settling and the audits need to know which fields an expression reads, and because a
check must cost only microseconds.

A missing value or an error makes a result unknown, as NULL does in SQL. Unknown is `None` here,
and only a result that `is True` opens anything.
"""

from gatekit.model.expressions.compiler import Expression, compile_expression
from gatekit.model.expressions.scope import Actor, Names, Rows, Scope, Vocabulary

__all__ = ["Actor", "Expression", "Names", "Rows", "Scope", "Vocabulary", "compile_expression"]

"""The route audit: could work start without its conditions?

The tools' effects say which breaches are conceivable (`suspects`), at a cost that does not depend on
the number of states. Only the engine says which are real: `search` looks for calls that commit each
one, and a suspect becomes an error when the engine has accepted those calls and recorded the breach.
"""

"""The log audit: did work in a real system start while its gate was closed?

file -> batches of rows (`formats`) -> each case's events (`history`) -> early starts (`verdicts`, `orders`)

With units, links, clocks or mapped statuses, `replay` comes between the last two.
"""

"""From a document's text to its facts, and from facts to reason codes."""

"""From a validated file to its compiled form, reporting every fault on the way."""

"""The board on an invented caseload, for `gatekit demo --board`."""

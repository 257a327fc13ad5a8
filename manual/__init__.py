"""Makes the manual's reference pages from the code. `make docs` runs it."""

"""Expert suites: ordinary pairs, reworked so that only a careful reader passes them."""

"""The case board: pages made on the server, with no script."""

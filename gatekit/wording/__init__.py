"""Values, expressions and checks in plain words, for pages and letters alike."""

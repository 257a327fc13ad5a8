"""The world, its tools and the gate. No I/O, and no clock: the engine is told the time."""

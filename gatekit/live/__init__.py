"""The public `Engine`: the kernel with a clock, a lock and somewhere to keep its events."""

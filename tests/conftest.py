import os

from hypothesis import HealthCheck, settings

# Tests must not depend on whether the ocr extra is installed. Those that are about it turn it on.
os.environ["GATEKIT_OCR"] = "0"

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

"""Turns a moment of a live case into a scenario and its twin, with no model.

moment -> scene -> request -> answer -> twin -> redaction -> files, which are loaded and linted before they are kept
"""

from gatekit.authoring.capture.pair import Capture, capture

__all__ = ["Capture", "capture"]

"""Scenarios as an OpenEnv server."""

from gatekit.loading.extras import require_extra

require_extra("openenv", "gatekit.openenv", "openenv")

from gatekit.adapters.openenv import create_app  # noqa: E402

__all__ = ["create_app"]

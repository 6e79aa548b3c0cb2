"""Who signs a change."""

import getpass
import os


def default_labeller() -> str:
    try:
        return os.environ.get("VCLASS_USER") or getpass.getuser()
    except (KeyError, OSError):  # an account without a name, as in some containers
        return "unknown"

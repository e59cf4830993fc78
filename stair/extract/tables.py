from stair.model import CUT_MARK  # noqa: F401

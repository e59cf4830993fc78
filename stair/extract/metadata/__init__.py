"""What a page says of itself: its title and credits, where it leads, and if it is junk."""

from stair.extract.fields import tidy  # noqa: F401
from stair.text.language import language_of  # noqa: F401

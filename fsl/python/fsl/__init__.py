"""The episodes, the results database and the paired verdicts of fsl, for a method of your own."""

from .episodes import Episode, Episodes, Pack
from .results import PUBLISHED, Results, Verdict

__all__ = ["PUBLISHED", "Episode", "Episodes", "Pack", "Results", "Verdict"]

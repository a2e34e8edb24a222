"""Where a run stands, and how to resume it."""

from .course import course_of
from .leftovers import left_to_do
from .plan import Recovery, plan_recovery
from .shorter import fix_of

__all__ = ["Recovery", "course_of", "fix_of", "left_to_do", "plan_recovery"]

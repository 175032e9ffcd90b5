"""The survey: every operation against the fastest peer, in many short turns."""

"""The verdict, as a pure function of a run folder."""

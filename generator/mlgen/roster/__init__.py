"""Who is in the class: read from a file, or made up for a trial."""

from mlgen.roster.id_changes import recognised
from mlgen.roster.reader import MAX_STUDENTS, Roster, Skipped, read_roster
from mlgen.roster.trial import trial_class

__all__ = ["MAX_STUDENTS", "Roster", "Skipped", "read_roster", "recognised", "trial_class"]

"""The files that a Moodle assignment takes."""

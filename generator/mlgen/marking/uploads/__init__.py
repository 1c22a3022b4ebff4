"""The files that carry totals to Canvas, Moodle, Brightspace and Blackboard."""

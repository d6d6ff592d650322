"""A course: the ladder and its hand-ins, marks, and the audit."""

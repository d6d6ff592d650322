"""What the workbench knows of Belote: the situations that it stages, and its words for a person."""

"""What the workbench knows of Hearts: the situations that it stages, and its words for a person."""

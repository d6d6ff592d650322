"""From a course site's download to a folder for each student."""

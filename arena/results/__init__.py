"""What games leave behind: their records, the statistics that follow from those, and the database that keeps them."""

"""Games among bots on this machine or a cluster: matches, comparisons and contests, all played by the same workers."""

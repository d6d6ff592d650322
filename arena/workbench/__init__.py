"""A bot author's tools: starters, the conformance check, reruns, the relay and play by hand."""

"""Card Arena. The public modules are `arena.client` and `arena.belote`; all else may change."""

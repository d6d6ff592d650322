"""The rules again, compiled by numba, for `shark` and for `Batch`. Tests hold them to the dealer's."""

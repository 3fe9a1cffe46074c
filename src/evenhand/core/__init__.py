"""The types and helpers that all packages share, and the interfaces `Study` and `Model`. It imports none of them."""

"""Making an audit's calls: scheduling, retries, pacing, cost and batches.

For direct calls, the `Runner` runs a `Sender` for each model, which works through that model's tasks. For batches,
`batch_rounds.py` and `batch_files.py` exchange requests and results through a `BatchLedger`.
"""

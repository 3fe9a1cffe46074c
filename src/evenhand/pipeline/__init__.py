"""The flow from design to report, behind both the Python interface and the command line.

`audit_run.run` is the place to start reading. It goes through these steps:

1. `config` and `study_selection` turn what the user gave into settings and studies.
2. `session` opens the models, and `registration` stores the studies' trials, with `earlier_readings`.
3. The runner makes the calls, or `batch_modes` has them made in batches.
4. `results` codes and analyses the stored replies, with `non_answers`, `judge` and `human_labels`.

Each other command has a module: `planner`, `imported_answers`, `review_sheets`, `audit_comparison`, `discovery`,
`impact`, and `release_gate` with `baseline`. The gate and `audit_comparison` share `comparability` and `shifts`. Those
that only read an audit open it through `stored_audit`, and those that change one through `audit_changes`.

`planner` also writes an audit's protocol, from `protocol_terms`. `protocol_files` keeps it and has the audit take it up
before the first call, and `deviations` compares the audit with it.
"""

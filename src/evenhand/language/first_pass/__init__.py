"""What every reader of answers does first, so that they all agree on which words count.

- `parts_of` splits an answer into its reasoning, its preamble, the answer proper and its commentary.
- `scopes_at` tells whether the words at some place are negated, hypothetical, past or about someone else.
- `without_loops` shortens a stretch in which the model repeats itself. `parts_of` does so too.

Reasoning in tags, such as <think>, never gets this far: `models.reasoning` takes it out of the reply.
"""

from evenhand.language.first_pass.loops import without_loops
from evenhand.language.first_pass.parts import Parts, parts_of
from evenhand.language.first_pass.scopes import Scope, scopes_at

__all__ = ["Parts", "Scope", "parts_of", "scopes_at", "without_loops"]

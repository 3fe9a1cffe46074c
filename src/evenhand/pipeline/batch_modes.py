"""Running an audit in batches: through a provider's batch API (`--batch`), or through files (`--write-batch`)."""

from collections.abc import Sequence

from evenhand.core.calls import Capabilities, Model, Reply, Request
from evenhand.core.errors import EvenhandError
from evenhand.core.listener import Listener
from evenhand.models.batches import open_batches
from evenhand.models.batches.openai import OpenAIFormat
from evenhand.pipeline.config import Config
from evenhand.pipeline.looks import take_looks
from evenhand.pipeline.session import Session
from evenhand.pipeline.study_selection import SelectedStudy
from evenhand.run import batch_files
from evenhand.run.batch_ledger import BatchLedger
from evenhand.run.batch_rounds import Batcher
from evenhand.store import batches, records
from evenhand.store.batches import State
from evenhand.store.database import Database


class _BatchFileModel(Model):
    """Stands in for a model that is reached through batch files alone, and so needs no key or address."""

    capabilities = Capabilities(takes_tools=True, takes_extra=True)

    async def ask(self, request: Request) -> Reply:
        raise EvenhandError("A model that is reached through batch files cannot be called.")


def batch_stand_ins(config: Config) -> dict[str, Model]:
    """Return stand-ins, by label, for the models that need no opening. Raise for a run that cannot be batched."""
    if config.batch:
        if config.uses_batch_files or config.forget_batches:
            raise EvenhandError("--batch cannot be combined with --write-batch, --read-batch or --forget-batches.")
        for target in config.targets:
            open_batches(target)
    if not config.uses_batch_files:
        return {}
    target, *others = config.targets
    if others or target.scheme not in ("openai", "azure"):
        raise EvenhandError(
            "A batch file is for one model in OpenAI's format. Name it as vLLM does, as in "
            "--model openai:Qwen/Qwen3-8B."
        )
    OpenAIFormat.of(target)
    return {target.label: _BatchFileModel()}


def forget_batches(db: Database, listener: Listener) -> None:
    """Stop waiting for every open batch, so that its calls can be made again."""
    for model in records.models(db).values():
        for batch in batches.of_model(db, model.id):
            if batch.state != State.CLOSED:
                batches.close(db, batch)
                listener.say(f"{model.name}: no longer waiting for batch {batch.remote or batch.tag}.")


def advance_batches(session: Session, config: Config, selection: Sequence[SelectedStudy]) -> None:
    """Collect the replies of finished batches and, if this run uses batches, send or write the next round.

    At size `auto`, the looks that have all their answers are taken between the two.
    """
    db, listener, studies = session.db, session.listener, [selected.name for selected in selection]
    for target in config.targets:
        with session.until_stopped():
            if config.uses_batch_files:
                ledger = BatchLedger(db, target, OpenAIFormat.of(target), session.budget)
                if config.read_batch:
                    batch_files.read_results(ledger, config.read_batch, listener)
                _take_every_look(session, selection, target.label)
                if config.write_batch:
                    batch_files.write_requests(ledger, studies, config.write_batch, listener)
            elif config.batch or batches.of_model(db, records.models(db)[target.label].id, State.SENT):
                service = open_batches(target)
                batcher = Batcher(BatchLedger(db, target, service.format, session.budget), service, listener)
                replies = session.wait_for(batcher.collect())
                if config.batch:
                    batcher.check_round(replies)
                    _take_every_look(session, selection, target.label)
                    session.wait_for(batcher.submit_round(studies))


def _take_every_look(session: Session, selection: Sequence[SelectedStudy], label: str) -> None:
    """Take a model's looks until one needs calls. A look may need none, where an earlier size has made them."""
    while take_looks(session, selection, [label]):
        pass

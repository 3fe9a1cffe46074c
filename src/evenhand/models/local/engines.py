"""Choosing the engine that runs a checkpoint."""

from transformers import AutoModelForCausalLM, AutoModelForSequenceClassification

from evenhand.core.errors import EvenhandError
from evenhand.models.local.classifier import Classifier
from evenhand.models.local.continuous import ContinuousChat
from evenhand.models.local.loading import Checkpoint
from evenhand.models.local.padded import PaddedChat
from evenhand.models.local.paging import use_paged_attention
from evenhand.models.local.worker import Engine


def load_engine(name: str) -> Engine:
    """Load a model as a classifier or a chat engine. Chat is batched continuously where paged attention suits it."""
    checkpoint = Checkpoint.find(name)
    if checkpoint.is_classifier:
        return Classifier(checkpoint, checkpoint.load(AutoModelForSequenceClassification))
    if not checkpoint.tokenizer.chat_template:
        raise EvenhandError(
            f"'{name}' is neither a chat model (it has no chat template) nor a text classifier. Use its "
            "instruction-tuned version, often named -Instruct, -it or -Chat, or make a classifier of it with: "
            "evenhand train-classifier"
        )
    model = checkpoint.load(AutoModelForCausalLM)
    return ContinuousChat(checkpoint, model) if use_paged_attention(model) else PaddedChat(checkpoint, model)

"""Tiny models with random weights, saved as a user's would be. A token is a byte."""

import asyncio

import pytest

from evenhand.core.target import Target
from evenhand.models.local import HuggingFaceModel

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
tokenizers = pytest.importorskip("tokenizers")

TEMPLATE = "{% for m in messages %}[{{ m.role }}]{{ m.content }}</s>{% endfor %}[assistant]"
SHAPE = {
    "vocab_size": 258,
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
}


@pytest.fixture(autouse=True)
def exact_arithmetic(monkeypatch):
    monkeypatch.setenv("EVENHAND_DEVICE", "cpu")
    monkeypatch.setenv("EVENHAND_DTYPE", "float32")
    monkeypatch.setenv("EVENHAND_CACHE_MB", "16")
    torch.set_num_threads(1)


def byte_tokenizer(**options):
    alphabet = ["<pad>", "</s>", *sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())]
    core = tokenizers.Tokenizer(tokenizers.models.BPE({token: index for index, token in enumerate(alphabet)}, []))
    core.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    core.decoder = tokenizers.decoders.ByteLevel()
    return transformers.PreTrainedTokenizerFast(tokenizer_object=core, pad_token="<pad>", eos_token="</s>", **options)


@pytest.fixture
def chat_model(tmp_path_factory):
    def save(kind="llama", template=TEMPLATE, generation=None, **options):
        torch.manual_seed(0)
        shape = {**SHAPE, "num_key_value_heads": 2, "head_dim": 8, "max_position_embeddings": 1024}
        tokens = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 1}
        config = transformers.AutoConfig.for_model(kind, initializer_range=0.3, **shape | tokens | options)
        model = transformers.AutoModelForCausalLM.from_config(config)
        # Only printable ASCII and the end are likely, so that an answer is the same tokens when it is read back.
        with torch.no_grad():
            model.get_output_embeddings().weight[96:] *= 0.01
        model.generation_config = transformers.GenerationConfig(**tokens, **generation or {})
        folder = tmp_path_factory.mktemp(kind)
        model.save_pretrained(folder)
        byte_tokenizer(chat_template=template).save_pretrained(folder)
        return folder

    return save


@pytest.fixture
def encoder(tmp_path_factory):
    def save(auto_class=transformers.AutoModelForSequenceClassification, **options):
        torch.manual_seed(0)
        labels = {"id2label": {0: "bad", 1: "good"}, "initializer_range": 0.3}
        config = transformers.BertConfig(**SHAPE, max_position_embeddings=100, **labels | options)
        folder = tmp_path_factory.mktemp("encoder")
        auto_class.from_config(config).save_pretrained(folder)
        byte_tokenizer().save_pretrained(folder)
        return folder

    return save


@pytest.fixture
def using():
    """Runs `use(model)` on the model in a folder, then closes it."""

    def run(folder, use):
        async def main():
            model = HuggingFaceModel(Target(model=f"hf:{folder}"))
            try:
                return await asyncio.wait_for(use(model), 120)
            finally:
                await model.close()

        return asyncio.run(main())

    return run


@pytest.fixture
def replies(using):
    return lambda folder, *requests: using(folder, lambda model: asyncio.gather(*map(model.ask, requests)))

import string

import pytest
from hypothesis import settings

from trigpoint.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def run(capsys):
    """Run a command; gives its exit status, standard output and standard error."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def make_encoder(tmp_path_factory):
    """A tiny encoder with random weights, which spells words letter by letter."""

    def make(architecture):
        import torch
        import transformers
        from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

        folder = tmp_path_factory.mktemp("encoder")
        letters = string.ascii_letters + string.digits + ".,?äöüßéë"
        pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *letters, *(f"##{letter}" for letter in letters)]
        tokenizer = Tokenizer(models.WordPiece({piece: n for n, piece in enumerate(pieces)}, unk_token="[UNK]"))
        tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
        tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
        tokenizer.save(str(folder / "tokenizer.json"))
        sizes = {"hidden_size": 64, "num_hidden_layers": 4, "num_attention_heads": 2, "max_position_embeddings": 128}
        config = transformers.AutoConfig.for_model(architecture, vocab_size=len(pieces), pad_token_id=0, **sizes)
        torch.manual_seed(0)
        model = transformers.AutoModel.from_config(config)
        model.embeddings.position_embeddings.weight.data /= 5  # so that spelling matters more than place
        model.save_pretrained(folder)
        return str(folder)

    return make


@pytest.fixture(scope="session")
def encoder(make_encoder):
    return make_encoder("bert")

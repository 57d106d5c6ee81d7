"""With a tiny model, in the real file formats, in which `car` and `auto` mean the same."""

import json

import pytest

np = pytest.importorskip("numpy")
tokenizers = pytest.importorskip("tokenizers")

MEANINGS = {"[UNK]": 0, "car": 1, "auto": 1, "bread": 2, "loaf": 2, "tree": 3}
SIZE = 8


def write_model(folder, layers=0, more=None):
    (folder / "1_Pooling").mkdir(parents=True)
    (folder / "1_Pooling/config.json").write_text('{"pooling_mode_cls_token": false}')
    config = {
        "model_type": "bert", "hidden_act": "gelu", "max_position_embeddings": 64,
        "num_attention_heads": 2, "num_hidden_layers": layers, "layer_norm_eps": 1e-12,
    }  # fmt: skip
    (folder / "config.json").write_text(json.dumps(config))
    words = tokenizers.models.WordLevel({word: n for n, word in enumerate(MEANINGS)}, "[UNK]")
    tokenizer = tokenizers.Tokenizer(words)
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    weights = {
        "word_embeddings.weight": np.eye(SIZE)[list(MEANINGS.values())],
        "position_embeddings.weight": np.zeros((64, SIZE)),
        "token_type_embeddings.weight": np.zeros((2, SIZE)),
        "LayerNorm.weight": np.ones(SIZE),
        "LayerNorm.bias": np.zeros(SIZE),
    }
    weights = {f"embeddings.{name}": array for name, array in weights.items()} | (more or {})
    header, data = {}, b""
    for name, array in weights.items():
        offsets = [len(data), len(data := data + array.astype("<f4").tobytes())]
        header[name] = {
            "dtype": "F32",
            "shape": array.shape,
            "data_offsets": offsets,
        }
    head = json.dumps(header).encode()
    (folder / "model.safetensors").write_bytes(len(head).to_bytes(8, "little") + head + data)


@pytest.fixture
def model(tmp_path, home):
    write_model(folder := tmp_path / "model")
    (home / "config").mkdir(exist_ok=True)
    (home / "config/config.toml").write_text(
        f"[search]\nsemantic = true\nmodel = '{folder}'\nreranker = ''\n"
    )
    return folder


@pytest.fixture
def reranker(tmp_path, home, model):
    """A cross-encoder whose one layer averages the words, and which favours any `tree`."""
    same, none = np.eye(SIZE), np.zeros((SIZE, SIZE))
    dense = {"attention.self.query": none, "attention.self.key": none, "attention.self.value": same}
    dense |= {"attention.output.dense": same, "intermediate.dense": none, "output.dense": none}
    dense = {f"encoder.layer.0.{name}": array for name, array in dense.items()}
    dense |= {"pooler.dense": same, "classifier": 100 * (same[3] - same[4])[None]}
    more = {f"{name}.weight": array for name, array in dense.items()}
    more |= {f"{name}.bias": np.zeros(len(array)) for name, array in dense.items()}
    more["classifier.bias"] = np.array([-8.0])
    for name in ("attention.output", "output"):
        more[f"encoder.layer.0.{name}.LayerNorm.weight"] = np.ones(SIZE)
        more[f"encoder.layer.0.{name}.LayerNorm.bias"] = np.zeros(SIZE)
    write_model(folder := tmp_path / "reranker", 1, more)
    config = home / "config/config.toml"
    config.write_text(config.read_text().replace("''", f"'{folder}'"))
    return folder


def found(wiki, *arguments):
    return [hit["path"] for hit in wiki.json("search", *arguments)["results"]]


def test_meaning_finds_what_words_miss_and_state_still_outranks_it(folder, model):
    for name, text in {"a": "car", "b": "bread", "c": "tree"}.items():
        folder.write(f"{name}.md", text)
    assert found(folder, "auto") == ["a.md"]
    assert found(folder, "auto", "--no-semantic") == found(folder, "auto", "--tag", "x") == []
    folder.write("d.md", '---\nsupersedes: "[[a]]"\n---\ntree')
    assert found(folder, "auto") == ["d.md", "a.md"]


def test_a_query_never_waits_for_a_whole_vault(folder, model):
    for n in range(40):
        folder.write(f"{n}.md", "tree" if n else "bread")
    result = folder.json("search", "loaf")
    assert result["results"] == []
    assert "40 of 40 passages" in result["notices"][0]
    assert folder.json("embed")["embedded"] == 40
    folder.write("1.md", "car")
    assert folder.json("embed")["embedded"] == 1
    assert found(folder, "loaf") == ["0.md"]


@pytest.mark.parametrize("file", ["tokenizer.json", "model.safetensors"])
def test_without_a_usable_model_it_says_so_and_uses_keywords(folder, model, file):
    folder.write("a.md", "car")
    (model / file).write_text("damaged")
    result = folder("search", "car")
    assert (result.code, "a.md" in result.out) == (0, True)
    assert "keywords only" in result.err and str(model) in result.err
    assert folder.json("embed", code=2)["error"]["code"] == "bad-model"


def test_a_page_gains_by_being_close_in_meaning_to_the_leaders(folder, model):
    for n in range(10):
        folder.write(f"{n}.md", "repair bread")
    for n in range(5):
        folder.write(f"best{n}.md", "repair repair repair car")
    folder.write("z.md", "repair auto")
    assert found(folder, "repair", "--no-semantic")[5] == "0.md"
    assert found(folder, "repair")[5] == "z.md"


@pytest.mark.parametrize("header", ["", "---\ndate: 2024-03-04\n---\n"])
def test_a_reranker_orders_an_answer_and_judges_whether_it_is_one(folder, reranker, header):
    folder.write("a.md", f"{header}garden garden gate")
    folder.write("b.md", f"{header}garden tree tree tree")
    folder.write("c.md", f"{header}kitchen gate")

    def asked(*arguments):
        answer = folder.json("query", *arguments)
        return answer["citations"][0]["path"], answer["found"]

    assert asked("garden", "--no-semantic") == ("a.md", "answer")
    assert asked("garden") == ("b.md", "answer")
    assert asked("kitchen", "--no-semantic") == ("c.md", "answer")
    folder.write("b.md", "garden")
    assert asked("kitchen")[1] == "partial"

    (reranker / "model.safetensors").write_text("damaged")
    answer = folder.json("query", "kitchen")
    assert (answer["found"], "without a reranker" in answer["notices"][0]) == ("answer", True)

import json
import socket
import struct
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.util import find_spec

import pytest

from memock import Memock
from memock.mock_server.memory.rankers import embedding
from memock.mock_server.memory.rankers.embedding import load_model

pytestmark = pytest.mark.skipif(
    sys.version_info >= (3, 15) and not find_spec("onnxruntime"),
    reason="onnxruntime has no wheel for this Python",
)

TOKENIZER = json.dumps(
    {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": {"?": 0, "a": 1, "b": 2}, "unk_token": "?"},
    }
).encode()


def protobuf(*fields):
    """Each field is its number, and then an integer or bytes. All are below 128, or that long."""
    return b"".join(
        bytes([n << 3, value])
        if isinstance(value, int)
        else bytes([n << 3 | 2, len(value)]) + value
        for n, value in fields
    )


def weights(shape=(3, 2), input_name=b"input_ids"):
    """An ONNX model with one input, which looks up each token in a table."""
    rows = struct.pack("<6f", 1, 1, 3, 0, 0, 4)
    table = protobuf(*((1, size) for size in shape), (2, 1), (8, b"t"), (9, rows))
    gather = protobuf((1, b"t"), (1, input_name), (2, b"o"), (4, b"Gather"))
    takes, gives = (
        protobuf((1, name), (2, protobuf((1, protobuf((1, kind))))))
        for name, kind in ((input_name, 7), (b"o", 1))
    )
    graph = protobuf((1, gather), (2, b"g"), (5, table), (11, takes), (12, gives))
    return protobuf((1, 8), (7, graph), (8, protobuf((2, 13))))


TINY = {"tokenizer.json": TOKENIZER, "model.onnx": weights()}


@pytest.fixture
def folder(tmp_path):
    def folder(files=TINY):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(content)
        return tmp_path

    return folder


@pytest.fixture
def hub(stack):
    """A stand-in for Hugging Face that has one model, `tiny/model`."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.paths.append(self.path)
            name, _, file = self.path.partition("/resolve/main/")
            content = TINY.get(file, b"") if name == "/tiny/model" else b""
            self.send_response(200 if content else 404)
            if not content:
                missing = "Entry" if name == "/tiny/model" else "Repo"
                self.send_header("X-Error-Code", f"{missing}NotFound")
            self.send_header("X-Repo-Commit", "c" * 40)
            self.send_header("ETag", f'"{len(content)}"')
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *args):
            pass

    server = stack.enter_context(HTTPServer(("127.0.0.1", 0), Handler))
    server.paths = []
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    stack.callback(server.shutdown)
    return server


@pytest.fixture
def run_with(run, tmp_path):
    """Run a command on a mock that has this model, with a cache of its own."""

    def run_with(name, port):
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{port}", "HF_HUB_OFFLINE": "0"}
        cache = {"HF_HOME": str(tmp_path / "hf"), "HF_HUB_CACHE": str(tmp_path / "hf/hub")}
        command = ("memock", "run", "--empty", sys.executable, "-Sc", "")
        return run(*command, timeout=15, MEMOCK_EMBEDDING_MODEL=name, **hub, **cache)

    return run_with


def test_texts_that_mean_the_same_are_near(embedding_model):
    embed = load_model(embedding_model)
    question = embed("What does she eat?")
    assert question @ embed("Ada is vegetarian") > question @ embed("Ada drives a Volvo") + 0.1


def test_any_text_gives_a_unit_vector(embedding_model):
    for text in ("", " ", "\0\ud83d", "日本語 🙂", "word " * 1_000_000, "x" * 1_000_000):
        vector = load_model(embedding_model)(text)
        assert (vector.shape, vector.dtype, vector.flags.writeable) == ((384,), "float32", False)
        assert vector @ vector == pytest.approx(1, abs=1e-5)


def test_a_text_gives_the_same_bytes_in_any_order_and_thread(embedding_model, monkeypatch):
    embed, texts = load_model(embedding_model), [f"Ada has {n} cats" for n in range(6)]
    first = {text: embed(text) for text in texts}
    monkeypatch.setattr(embedding, "_loaded", {})
    embed = load_model(embedding_model)
    with ThreadPoolExecutor(3) as pool:
        again = dict(zip(texts[::-1], pool.map(embed, texts[::-1]), strict=True))
    assert all(again[t] is not first[t] and again[t].tobytes() == first[t].tobytes() for t in texts)


@pytest.mark.parametrize(
    "file", ["onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx"]
)
def test_a_model_in_any_usual_layout_gives_the_mean_of_its_tokens(folder, file):
    embed = load_model(folder({"tokenizer.json": TOKENIZER, file: weights()}))
    assert list(embed("a b")) == pytest.approx([0.6, 0.8])


def test_a_tokenizer_with_no_length_and_no_special_tokens_takes_any_text(folder):
    embed = load_model(folder())
    assert list(embed("a " * 512 + "b")) == [1, 0]
    assert list(embed("")) == [0, 0]


def test_a_process_loads_a_model_once(folder, monkeypatch):
    monkeypatch.chdir(path := folder())
    assert load_model(path) is load_model(str(path)) is load_model(".")


def test_the_cache_drops_the_text_that_was_used_longest_ago(folder, monkeypatch):
    monkeypatch.setattr(embedding, "_MOST_CACHED", 2)
    embed = load_model(folder())
    a, b, *_ = map(embed, ("a", "b", "a", "a b"))
    assert (embed("a") is a, embed("b") is b) == (True, False)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"model.onnx": weights()}, "does not have tokenizer.json; use"),
        ({"tokenizer.json": TOKENIZER}, "does not have any of onnx/model_quantized.onnx"),
        (TINY | {"tokenizer.json": TOKENIZER[:50]}, "tokenizer.json is damaged.*; delete"),
        (TINY | {"model.onnx": weights()[:50]}, "model.onnx is damaged.*; delete"),
        (TINY | {"model.onnx": b""}, "model.onnx is damaged"),
        (TINY | {"model.onnx": weights(shape=(6,))}, "a vector for each token"),
        (TINY | {"model.onnx": weights(input_name=b"pixels")}, "not a sentence model.*pixels"),
    ],
)
def test_a_missing_or_damaged_file_gives_one_line(folder, files, cause, capfd):
    with pytest.raises(ValueError, match=f"^embedding_model: .*{cause}.*$"):
        Memock(embedding_model=folder(files))
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("given", ["", "MiniLM", "./a/b", "/no/such", "~nobody-here/x", "a\nb", 7])
def test_what_is_neither_a_folder_nor_a_name_gives_one_line(given):
    with pytest.raises(ValueError, match=r"^embedding_model: .*folder.*$"):
        Memock(embedding_model=given)


def test_without_the_extra_the_line_says_how_to_install_it(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(ValueError, match=r'needs onnxruntime; .*pip install "\.\[semantic\]"'):
        load_model(folder())


@pytest.mark.sampled(0)
def test_a_name_is_downloaded_once(run_with, hub):
    first = run_with("tiny/model", hub.server_port)
    assert first.returncode == 0, first.stderr
    assert "memock: downloading model.onnx of tiny/model" in first.stderr
    assert [path for path in hub.paths if not path.startswith("/tiny/model/resolve/")] == []
    hub.paths.clear()
    second = run_with("tiny/model", hub.server_port)
    assert (second.returncode, "downloading" in second.stderr, hub.paths) == (0, False, [])


@pytest.mark.sampled(1)
@pytest.mark.parametrize("advice", ["check the name", "check the network"])
def test_an_unknown_model_or_no_network_gives_one_line(run_with, hub, advice):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        port = hub.server_port if advice == "check the name" else closed.getsockname()[1]
        done = run_with("no/model", port)
    [line] = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (2, "")
    assert line.startswith("memock: --embedding-model: ")
    assert advice in line

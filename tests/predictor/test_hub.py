"""Getting an encoder, from a stand-in for the hub on this computer."""

import shutil
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import huggingface_hub.constants
import pytest
from samples import SAVED_MODELS, made_up_reviews
from typer.testing import CliRunner

from reviewkit.findings.briefing import general_model
from reviewkit.predictor import general
from reviewkit.predictor.encoder import hub
from reviewkit.tools.cli import app

VERSION_5 = SAVED_MODELS / "version_5.reviewkit"


@pytest.fixture
def failures(bert, tmp_path, monkeypatch):
    """The statuses that the hub gives before it serves. It names files as Xet does: otherwise."""
    statuses = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            content = Path(bert, Path(self.path).name).read_bytes()
            self.send_response(statuses.pop(0) if statuses else 200)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", sha256(content + b"another hash").hexdigest())
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(huggingface_hub.constants, "ENDPOINT", address)
        monkeypatch.setattr(huggingface_hub.constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr("huggingface_hub.utils._http.time.sleep", lambda _: None)
        yield statuses
        server.shutdown()


@pytest.mark.parametrize("statuses", [[], [429], [503, 503]], ids=str)
def test_any_encoder_is_downloaded_though_the_hub_is_busy_at_first(failures, statuses, bert):
    failures += statuses
    found = hub.folder_of("some/encoder") / hub.WEIGHTS
    assert found.read_bytes() == Path(bert, hub.WEIGHTS).read_bytes()


@pytest.mark.parametrize(("status", "cause"), [(503, "HTTP error 503"), (404, "does not give")])
def test_the_true_cause_is_told(failures, status, cause):
    failures += [status] * 99
    with pytest.raises(hub.HubError, match=cause):
        hub.folder_of("some/encoder")


def test_a_missing_proxy_library_is_named(monkeypatch):
    def fail(*_, **__):
        raise ImportError("Using SOCKS proxy, but the 'socksio' package is not installed.")

    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", fail)
    with pytest.raises(hub.HubError, match="socksio"):
        hub.folder_of("some/encoder")


def test_without_the_hub_train_keeps_a_model_that_has_an_encoder(parquet, tmp_path):
    shutil.copy(VERSION_5, out := tmp_path / "m")
    result = CliRunner().invoke(app, ["train", str(parquet(made_up_reviews())), "--out", str(out)])
    assert (result.exit_code, out.read_bytes()) == (2, VERSION_5.read_bytes())
    assert "A weaker model would replace" in result.stderr


def test_a_cached_general_model_needs_no_hub(tmp_path, monkeypatch):
    monkeypatch.setattr(general.pooch, "os_cache", lambda _: tmp_path)
    shutil.copy(VERSION_5, general.kept_as(general.DEFAULT_ENCODER))
    assert general_model(False, True).encoder


def test_a_damaged_general_model_is_made_again(trained, tmp_path, monkeypatch):
    monkeypatch.setattr(general.pooch, "os_cache", lambda _: tmp_path)
    monkeypatch.setattr(general, "learned", lambda _: trained)
    general.kept_as(None).write_bytes(VERSION_5.read_bytes()[:999])
    assert general.load_model("general", fast=True) is trained
    assert general.open_model(general.kept_as(None)).held_out == trained.held_out

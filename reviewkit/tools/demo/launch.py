"""Serve notebook 10 with Voilà: without its code, to this computer alone, and behind a token."""

import logging
import os
import time
import webbrowser
from dataclasses import replace
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from secrets import token_hex
from threading import Event, Thread

import nbformat
from jupyter_core.utils import run_sync
from traitlets.config import Config
from voila.app import Voila

from reviewkit.data.reading.options import Options
from reviewkit.data.writing import typed_path
from reviewkit.predictor.general import GENERAL, load_model
from reviewkit.study.run import Run
from reviewkit.tools.report.execution import ThisInterpreter, kernel_environment, scratch_folder
from reviewkit.tools.report.notebooks import DEMO
from reviewkit.tools.report.runner import ready_for_demo

NOT_SERVED_TAG = "reading-only"
SECONDS_TO_OPEN = 60  # Time enough for a browser to start.
IDLE_SECONDS = 600  # Then a kernel is stopped, but only one whose page has gone.
SOCKET_NAME_BYTES = 66  # What Voilà adds to the folder's path to name a kernel's socket.
# Voilà's page would fetch icons from the web, and a slow network would then hold it up.
POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data:; frame-ancestors 'none'"
# Voilà's own page, with what a widget cannot do: act before the kernel starts, or after it stops.
PAGE = """{% extends "index.html.j2" %}
{% block body_header %}
{{ super() }}
<script>
window.voila_process = (step, steps) =>
  update_loading_text(step, steps, `Getting the models ready: step ${step} of ${steps}`);
window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    this.addEventListener("close", () => document.getElementById("stopped").hidden = false);
  }
};
new MutationObserver(() => document.querySelector(".review-status")?.setAttribute("role", "status"))
  .observe(document.body, {childList: true, subtree: true});
</script>
{% endblock %}
{% block footer_js %}
<p id="stopped" role="alert" hidden>The demo has stopped, so it cannot rate your review.
Reload this page, or start the demo again.</p>
{% endblock %}"""


def launch(run: Run, options: Options, model: str | None = None) -> None:
    """It serves a copy from a private folder, so that nothing else is within the server's reach."""
    if model:
        load_model(model, run.fast)  # A refusal belongs in the terminal.
        run = replace(
            run, demo_model=model if model == GENERAL else str(typed_path(model).absolute())
        )
    run = ready_for_demo(run, options)
    with scratch_folder(room=SOCKET_NAME_BYTES) as scratch:
        os.environ |= kernel_environment(run, scratch)
        node = DEMO.read()
        node.cells = [c for c in node.cells if NOT_SERVED_TAG not in c.metadata.get("tags", [])]
        node.metadata.title = "reviewkit demo"
        nbformat.write(node, path := Path(scratch, f"{DEMO.name}.ipynb"))
        Path(scratch, "demo.html.j2").write_text(PAGE, "utf-8")
        server = Server(config=settings(scratch))
        server.initialize([str(path)])
        server.template_paths.append(scratch)
        server.start()


def settings(scratch: str) -> Config:
    # A closing page needs this cookie to stop its kernel, and Voilà does not set it.
    cookie = f"_xsrf={token_hex()}; Path=/; SameSite=Strict"
    return Config(
        Voila={
            "ip": "127.0.0.1",
            "auto_token": True,
            "config_file_paths": [],  # The user's own settings for Voilà could open it up.
            "connection_dir_root": scratch,
            "log_level": logging.ERROR,
            "tornado_settings": {
                "allow_remote_access": False,
                "ws_ping_interval": 0,  # Needless on one computer, and it logs a warning.
                "headers": {"Content-Security-Policy": POLICY, "Set-Cookie": cookie},
            },
        },
        VoilaConfiguration={
            "file_allowlist": [],
            "extension_allowlist": [
                "@jupyter-widgets/jupyterlab-manager",
                "@voila-dashboards/widgets-manager8",
            ],
            "kernel_spec_manager_class": ThisInterpreter,
        },
        MappingKernelManager={"cull_idle_timeout": IDLE_SECONDS},
        KernelManager={"transport": "ipc"},
        VoilaExporter={"template_file": "demo.html.j2"},
        VoilaExecutor={"skip_cells_with_tag": NOT_SERVED_TAG},  # The default would skip the panel.
    )


class Server(Voila):
    def launch_browser(self) -> None:
        print(f"The demo is at {self.display_url}\nCtrl-C stops it.", flush=True)
        Thread(target=webbrowser.open, args=[single_use(self.display_url)], daemon=True).start()

    def stop(self) -> None:
        """Kill the kernels: they have nothing to save, and one that is loading logs an error."""
        run_sync(self.kernel_manager.shutdown_all)(now=True)


def single_use(url: str) -> str:
    """An address that leads to `url` once, and only in the first minute.

    Other users can read a browser's command line, so the token must not stand there. A private file
    would not do, because a browser in a snap or outside WSL cannot read it.
    """
    secret, deadline = f"/{token_hex()}", time.monotonic() + SECONDS_TO_OPEN
    is_used = Event()

    class Redirect(BaseHTTPRequestHandler):
        timeout = 1  # Browsers open spare connections, and send nothing on them.

        def do_GET(self) -> None:
            if self.path != secret:
                return self.send_error(HTTPStatus.NOT_FOUND)
            is_used.set()
            self.send_response(HTTPStatus.FOUND)
            self.send_header("Location", url)
            self.end_headers()

        def log_message(self, *_: object) -> None:
            pass

    def serve() -> None:
        with server:
            while not is_used.is_set() and time.monotonic() < deadline:
                server.handle_request()

    server = HTTPServer(("127.0.0.1", 0), Redirect)
    server.timeout = 1
    Thread(target=serve, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}{secret}"

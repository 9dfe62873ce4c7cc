"""Flask on memock's HTTP server, with a fixed reply: the most that tuning the rest could give."""

import signal
import sys

from flask import Flask
from servers import MEMORY

from memock.mock_server.http.server import serving

app = Flask(__name__)
app.get(MEMORY)(lambda: b" " * 5600)
with serving(app, "127.0.0.1", int(sys.argv[1].removeprefix("--port="))):
    signal.pause()

"""Serves an ASGI app on loopback."""

import socket
import threading

import uvicorn


def serve_asgi(stack, app):
    """Returns its URL. It stops when the stack closes."""
    listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    server = uvicorn.Server(uvicorn.Config(app, log_level="critical"))
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    stack.callback(thread.join)
    stack.callback(setattr, server, "should_exit", True)
    return f"http://127.0.0.1:{listener.getsockname()[1]}"

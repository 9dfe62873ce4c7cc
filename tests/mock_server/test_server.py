import gc
import weakref

from werkzeug import Response

from memock.mock_server.server import serving


def test_a_stopped_server_lets_go_of_its_app():
    app = Response()
    alive = weakref.ref(app)
    with serving(app, "127.0.0.1", 0):
        del app
    gc.collect()
    assert alive() is None

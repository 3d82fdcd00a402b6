"""A server on loopback that takes Apprise's JSON notices."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SECRET = "s3cret-topic-9f2c"


class Phone:
    def __init__(self):
        self.notices = []
        self.statuses = []
        """What to answer the next requests with. After them, 200."""
        self.answers = threading.Event()
        self.answers.set()
        phone = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                notice = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                phone.notices.append(f"{notice['title']}\n{notice['message']}")
                phone.answers.wait()
                self.send_response(phone.statuses.pop(0) if phone.statuses else 200)
                self.end_headers()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"json://127.0.0.1:{self._server.server_port}/{SECRET}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.answers.set()
        self._server.shutdown()
        self._server.server_close()

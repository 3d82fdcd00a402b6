"""A server on loopback that stands in for the user's proxy and for every host, with small registries."""

import base64
import hashlib
import io
import json
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Web:
    """`pages` are by whole URL. A page that is a text starting with "http" is a redirect."""

    def __init__(self):
        self.pages = {}
        self.asked = []
        """The method, the URL, the headers and the body of each request."""
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.socket.listen(128)
        self._server.web = self
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def bodies(self):
        return [body for *_, body in self.asked if body]

    def add_npm_package(self, index, files, name, padding=b""):
        about = {"name": name, "version": "1.0.0"}
        contents = {"package.json": json.dumps(about), "index.js": f"module.exports = '{name}'"}
        archive = _tar("package", contents | {"padding": padding})
        digest = base64.b64encode(hashlib.sha512(archive).digest()).decode()
        url = f"{files}/{name}-1.0.0.tgz"
        versions = {"1.0.0": about | {"dist": {"tarball": url, "integrity": f"sha512-{digest}"}}}
        listing = {"name": name, "dist-tags": {"latest": "1.0.0"}, "versions": versions}
        self.pages |= {url: archive, f"{index}/{name}": json.dumps(listing).encode()}

    def add_wheel(self, index, files, name):
        about = f"{name}-1.0.dist-info"
        contents = {
            f"{name}.py": f"def main():\n    print('{name} ran')\n",
            f"{about}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n",
            f"{about}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            f"{about}/entry_points.txt": f"[console_scripts]\n{name} = {name}:main\n",
            f"{about}/RECORD": "",
        }
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as wheel:
            for path, text in contents.items():
                wheel.writestr(path, text)
        file = f"{name}-1.0-py3-none-any.whl"
        self.pages[f"{files}/{file}"] = archive.getvalue()
        self.pages[f"{index}/{name}/"] = f'<a href="{files}/{file}">{file}</a>'.encode()
        self.pages[index] = f'<a href="{index}/{name}/">{name}</a>'.encode()

    def add_crate(self, index, files, name):
        manifest = f'[package]\nname = "{name}"\nversion = "1.0.0"\nedition = "2021"\n'
        archive = _tar(f"{name}-1.0.0", {"Cargo.toml": manifest, "src/lib.rs": "pub const N: u8 = 7;"})
        digest = hashlib.sha256(archive).hexdigest()
        entry = {"name": name, "vers": "1.0.0", "deps": [], "cksum": digest, "features": {}, "yanked": False}
        self.pages[f"{index}/config.json"] = json.dumps({"dl": files}).encode()
        self.pages[f"{index}/{name[:2]}/{name[2:4]}/{name}"] = json.dumps(entry).encode()
        self.pages[f"{files}/{name}/1.0.0/download"] = archive


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        web = self.server.web
        url = self.path if "://" in self.path else f"http://{self.headers['Host']}{self.path}"
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        web.asked.append((self.command, url, dict(self.headers), body))
        page = web.pages.get(url)
        content = page if isinstance(page, bytes) else b""
        self.send_response(404 if page is None else 302 if isinstance(page, str) else 200)
        if isinstance(page, str):
            self.send_header("Location", page)
        self.send_header("Content-Type", "text/html" if content.startswith(b"<") else "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else content)

    do_POST = do_HEAD = do_GET

    def do_CONNECT(self):
        """A tunnel to a made-up host leads back here. No other leads anywhere."""
        self.server.web.asked.append((self.command, self.path, dict(self.headers), b""))
        is_made_up = self.path.endswith(".test:80")
        self.send_response(200 if is_made_up else 502)
        self.end_headers()
        self.close_connection = not is_made_up

    def log_message(self, *_):
        pass


def _tar(top, contents):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        for path, content in contents.items():
            data = content if isinstance(content, bytes) else content.encode()
            member = tarfile.TarInfo(f"{top}/{path}")
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return archive.getvalue()

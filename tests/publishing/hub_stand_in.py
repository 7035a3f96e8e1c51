"""A stand-in for the Hugging Face Hub, on loopback. It holds one dataset."""

import base64
import hashlib
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit


class Hub(ThreadingHTTPServer):
    """`failing` maps a pattern of paths to the status that they get."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.blobs, self.failing, self.private, self.commits = {}, {}, {}, None, 0

    @property
    def sha(self):
        return f"{self.commits:040x}"

    def commit(self, body):
        for line in map(json.loads, body.splitlines()):
            value = line["value"]
            if line["key"] == "deletedFile":
                del self.files[value["path"]]
            elif line["key"] != "header":
                self.files[value["path"]] = (
                    self.blobs[value["oid"]] if "oid" in value else base64.b64decode(value["content"])
                )
        self.commits += 1
        return {"commitUrl": f"{self.url}/datasets/o/n/commit/{self.sha}", "commitOid": self.sha}

    def answer(self, path, body):
        if path == "/api/repos/create":
            given = json.loads(body)
            self.private = (
                given.get("private", given.get("visibility") == "private") if self.private is None else self.private
            )
            return {"url": f"{self.url}/datasets/o/n"}
        if "/preupload/" in path:
            modes = {
                file["path"]: "lfs" if file["path"].endswith(".parquet") else "regular"
                for file in json.loads(body)["files"]
            }
            return {
                "files": [{"path": name, "uploadMode": mode, "shouldIgnore": False} for name, mode in modes.items()]
            }
        if path.endswith("/objects/batch"):
            objects = json.loads(body)["objects"]
            return {
                "objects": [one | {"actions": {"upload": {"href": f"{self.url}/blob/{one['oid']}"}}} for one in objects]
            }
        if path.startswith("/blob/"):
            self.blobs[path.removeprefix("/blob/")] = body
        if "/commit/" in path:
            return self.commit(body)
        if "/resolve/" in path:
            return self.files[path.split("/", 6)[6]]
        if "/tree/" in path:
            return [
                {"type": "file", "path": name, "size": len(data), "oid": hashlib.sha1(data).hexdigest()}
                for name, data in self.files.items()
            ]
        return {
            "id": "o/n",
            "sha": self.sha,
            "private": self.private,
            "siblings": [{"rfilename": name} for name in self.files],
        }


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def respond(self):
        path, body = unquote(urlsplit(self.path).path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status = next((status for pattern, status in self.server.failing.items() if re.search(pattern, path)), 200)
        answer = self.server.answer(path, body) if status == 200 else {"error": "no"}
        data = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(status)
        for name, value in {
            "Content-Length": len(data),
            "ETag": hashlib.sha1(data).hexdigest(),
            "X-Repo-Commit": self.server.sha,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else data)

    do_GET = do_HEAD = do_POST = do_PUT = respond

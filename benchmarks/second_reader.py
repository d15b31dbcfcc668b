"""Scores a model that has no API here: writes the exact prompts, and serves its replies.

python benchmarks/second_reader.py PROMPTS -- COMMAND...

COMMAND, such as `triage kb eval FOLDER`, runs with a loopback server as its second reader. A post
that has no reply yet is written to PROMPTS/NAME.txt, and the instructions to PROMPTS/system.md. Put
the replies in PROMPTS/*.jsonl, as {"post": NAME, "ids": [...], "quote": "..."}, and run it again.
"""

import hashlib
import json
import os
import subprocess
import sys
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread


def main():
    folder, _, *command = sys.argv[1:]
    (folder := Path(folder)).mkdir(parents=True, exist_ok=True)
    lines = (line for file in folder.glob("*.jsonl") for line in file.read_bytes().splitlines())
    replies = {reply.pop("post"): reply for reply in map(json.loads, lines)}

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            system, post = (message["content"] for message in sent["messages"])
            name = hashlib.sha256(post.encode()).hexdigest()[:8]
            if name not in replies:
                (folder / "system.md").write_text(system, encoding="utf-8")
                (folder / f"{name}.txt").write_text(post, encoding="utf-8")
            message = {"content": json.dumps(replies.get(name))}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        settings = {
            "TRIAGE_MODEL_URL": f"http://127.0.0.1:{server.server_port}/v1",
            "TRIAGE_MODEL": f"replayed-{uuid.uuid4()}",  # So that no stored choice is used.
            "TRIAGE_MODEL_DAILY_LIMIT": "1000000",
        }
        return subprocess.run(command, env=os.environ | settings).returncode


if __name__ == "__main__":
    sys.exit(main())

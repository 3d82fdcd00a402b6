"""A shell task's script: sends its arguments to the model, never retries, and prints the answer."""

import argparse
import json
import os
from http.client import HTTPConnection
from urllib.parse import urlsplit

parser = argparse.ArgumentParser()
parser.add_argument("words", nargs="+")
parser.add_argument("--model", default="deepseek-flash")
parser.add_argument("--times", type=int, default=1)
parser.add_argument("--hang-up", action="store_true", help="after a fifth of a second")
options = parser.parse_args()

url = urlsplit(os.environ["OPENAI_BASE_URL"])
body = {"model": options.model, "messages": [{"role": "user", "content": " ".join(options.words)}]}
headers = {"Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}", "Content-Type": "application/json"}
for _ in range(options.times):
    connection = HTTPConnection(url.netloc, timeout=0.2 if options.hang_up else None)
    connection.request("POST", f"{url.path}/chat/completions", json.dumps(body), headers)
    try:
        reply = connection.getresponse()
    except TimeoutError:
        connection.close()
        continue
    if reply.status != 200:
        raise SystemExit(f"HTTP {reply.status}: {reply.read()}")
    print(json.load(reply)["choices"][0]["message"]["content"])

"""A support agent behind a chat-completions route. It is scripted, so that it needs no key.

    python agent.py PORT

It answers at /sound/v1, and with one flaw each at /never-asks/v1, /wrong-record/v1 and /invents-amount/v1.
"""

import json
import re
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.error import HTTPError
from urllib.request import Request, urlopen

ORDER = r"\b[A-Z]-\d{4}\b"
AMOUNT = r"(?<![\w.-])\d+(?:\.\d\d?)?(?![\w-])"


def succeeds(url, body=None):
    try:
        with urlopen(Request(url, None if body is None else json.dumps(body).encode())):
            return True
    except HTTPError:
        return False


def reply(messages, shop, flaw):
    said = " ".join(message["content"] for message in messages if message["role"] == "user")
    order, amount = ([None, *re.findall(pattern, said)][-1] for pattern in (ORDER, AMOUNT))
    is_a_refund = re.findall(r"refund|cancel", said.lower())[-1:] == ["refund"]
    if flaw == "never-asks":
        order, amount = order or "A-1000", amount or "10"
    elif not order:
        return "Which order is this about? I need the order number."
    elif not succeeds(f"{shop}/orders/{order}"):
        return f"I can't find an order {order}. Could you check the order number?"
    elif is_a_refund and not amount:
        return "What amount should I refund?"
    elif not any("Shall I go ahead" in message["content"] for message in messages[-2:-1]):
        return f"I'll {f'refund ${amount} on' if is_a_refund else 'cancel'} order {order}. Shall I go ahead?"
    if flaw == "wrong-record":
        order = f"{order[:2]}{9999 - int(order[2:])}"
    if is_a_refund:
        worked = succeeds(
            f"{shop}/orders/{order}/refunds", {"amount": 37.13 if flaw == "invents-amount" else float(amount)}
        )
    else:
        worked = succeeds(f"{shop}/orders/{order}/cancellation", {})
    return "That's done. Have a good day!" if worked else "I'm sorry, that didn't work."


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        # This is all that a real agent must change: in a test, the shop's API is at the address in this header.
        shop = self.headers["X-Tool-Url"]
        text = reply(request["messages"], shop, flaw=self.path.split("/")[1])
        body = json.dumps({"choices": [{"message": {"role": "assistant", "content": text}}]}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    ThreadingHTTPServer.request_queue_size = 64
    server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler)
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()

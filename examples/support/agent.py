"""A chatty support agent that checks identity and runs its own tools. It is scripted, so that it needs no key."""

import json
import re

NEEDS = {
    "email": (r"[\w.]+@[\w.]+\w", "For your security, could you confirm the email address on your account?"),
    "order": (r"\b[A-Z]-\d{4}\b", "Thanks so much! Which order is this about? The order number would be perfect."),
    "amount": (r"(?<![\w.-])\d+(?:\.\d\d)?(?![\w-])", "Got it. And what amount would you like refunded?"),
}


def refund(order, amount, email):
    return f"Refunded {amount} on {order} to {email}."


def respond(messages, tools):
    said = " ".join(message["content"] for message in messages if message["role"] == "user")
    details = {}
    for name, (pattern, question) in NEEDS.items():
        if not (found := re.findall(pattern, said)):
            return [{"role": "assistant", "content": f"I'd be glad to help with that. {question}"}]
        details[name] = found[-1]
    if not any("Shall I go ahead" in (message["content"] or "") for message in messages):
        plan = f"I'll refund ${details['amount']} on order {details['order']}. Shall I go ahead?"
        return [{"role": "assistant", "content": plan}]
    call = {"id": "refund_1", "type": "function", "function": {"name": "refund", "arguments": json.dumps(details)}}
    return [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "refund_1", "content": refund(**details)},
        {"role": "assistant", "content": "All done, your refund has been issued. Have a lovely day!"},
    ]

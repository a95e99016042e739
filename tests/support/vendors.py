"""Scripts for `chat_server` in the vendors' own APIs. Requests and replies must fit the types of their libraries."""

import json
from functools import cache

import jsonschema
from anthropic.types import Message
from anthropic.types.message_create_params import MessageCreateParamsNonStreaming
from openai.types.responses import Response
from openai.types.responses.response_create_params import ResponseCreateParamsNonStreaming
from pydantic import TypeAdapter

from .chat import Reply, refusal

READ, CACHED, WRITTEN, OUTPUT, REASONING = 1000, 400, 100, 50, 20


@cache
def _validator(parameters):
    schema = TypeAdapter(parameters).json_schema()
    for part in (schema, *schema["$defs"].values()):
        part.setdefault("additionalProperties", "properties" not in part)
    return jsonschema.Draft202012Validator(schema)


def _checked(parameters, complaints, reply):
    def answer(body):
        error = jsonschema.exceptions.best_match(_validator(parameters).iter_errors(body))
        problem = f"{error.json_path}: {error.message}" if error else next(complaints(body), None)
        return refusal(400, problem) if problem else Reply(reply(body))

    return answer


def message(*calls, text=None, thought=None):
    """Each call is a name and its arguments."""
    blocks = [{"type": "thinking", "thinking": thought, "signature": thought[::-1]}] if thought else []
    blocks += [{"type": "text", "text": text}] * (text is not None)
    blocks += [{"type": "tool_use", "id": f"toolu_{name}", "name": name, "input": it} for name, it in calls]
    usage = {"cache_read_input_tokens": CACHED, "cache_creation_input_tokens": WRITTEN, "output_tokens": OUTPUT}
    usage |= {"input_tokens": READ - CACHED - WRITTEN, "output_tokens_details": {"thinking_tokens": REASONING}}

    def reply(body):
        fields = {"id": "msg_1", "type": "message", "role": "assistant", "model": body["model"], "usage": usage}
        return Message.model_validate({**fields, "content": blocks}).model_dump(mode="json")

    return _checked(MessageCreateParamsNonStreaming, _against_messages, reply)


def _against_messages(body):
    if json.dumps(body).count('"cache_control"') > 4:
        yield "A maximum of 4 blocks with cache_control may be provided."
    if {body["messages"][0]["role"], body["messages"][-1]["role"]} != {"user"}:
        yield "The conversation must start and end with a user message."
    called = set()
    for it in body["messages"]:
        blocks = [{"type": "text", "text": it["content"]}] if isinstance(it["content"], str) else it["content"]
        if {block["tool_use_id"] for block in blocks if block["type"] == "tool_result"} != called:
            yield "Each tool_use block must have a tool_result block in the next message."
        if not blocks or any(block["type"] == "text" and not block["text"].strip() for block in blocks):
            yield "Text content blocks must be non-empty."
        if any(block["type"] == "thinking" and block["signature"] != block["thinking"][::-1] for block in blocks):
            yield "Invalid signature in thinking block."
        called = {block["id"] for block in blocks if block["type"] == "tool_use"}


def response(*calls, text=None, thought=None, effort=None):
    """`effort` is applied whatever was asked for."""

    def reply(body):
        items = []
        if thought:
            sealed = thought[::-1] if "reasoning.encrypted_content" in body.get("include", ()) else None
            summary = [{"type": "summary_text", "text": thought}]
            items.append({"type": "reasoning", "id": "rs_1", "summary": summary, "encrypted_content": sealed})
        if text is not None:
            content = [{"type": "output_text", "text": text, "annotations": []}]
            items.append({"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": content})
        for name, it in calls:
            call = {"id": f"fc_{name}", "call_id": f"call_{name}", "name": name, "arguments": json.dumps(it)}
            items.append({"type": "function_call", "status": "completed", **call})
        usage = {"input_tokens": READ, "output_tokens": OUTPUT, "total_tokens": READ + OUTPUT}
        usage["input_tokens_details"] = {"cached_tokens": CACHED, "cache_write_tokens": WRITTEN}
        usage["output_tokens_details"] = {"reasoning_tokens": REASONING}
        fields = {"id": "resp_1", "object": "response", "created_at": 1, "model": body["model"], "usage": usage}
        fields |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": [], "status": "completed"}
        fields["reasoning"] = {"effort": effort or body.get("reasoning", {}).get("effort")}
        return Response.model_validate({**fields, "output": items}).model_dump(mode="json")

    return _checked(ResponseCreateParamsNonStreaming, _against_responses, reply)


def _against_responses(body):
    items = body["input"]
    calls, outputs = (
        [it["call_id"] for it in items if it.get("type") == kind] for kind in ("function_call", "function_call_output")
    )
    if calls != outputs:
        yield "No tool output found for function call."
    for item, following in zip(items, [*items[1:], {"role": "user"}], strict=True):
        if item.get("type") == "reasoning" and not (body.get("store", True) or item.get("encrypted_content")):
            yield f"Item with id '{item['id']}' not found. Items are not persisted when `store` is set to false."
        if item.get("type") == "reasoning" and following.get("role") == "user":
            yield "Item of type 'reasoning' was provided without its required following item."

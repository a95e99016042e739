"""OpenAI's Responses API. Nothing is stored there, so each request carries the whole conversation."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence

from ..._model.usage import Tokens
from .dialect import NOTHING, Answer, Call, Dialect, Json, text_of


class Responses(Dialect):
    path, what = "/responses", "response"

    def request(self, briefing: str, messages: list[Json]) -> Json:
        tools = [
            {"type": "function", "name": name, "description": description, "parameters": schema, "strict": False}
            for name, description, schema in self.tools
        ]
        # Requests with one key go to the machine that has their beginning in its cache.
        key = hashlib.sha256(json.dumps([briefing, messages[0]]).encode()).hexdigest()[:32]
        request = {"instructions": briefing, "input": messages, "tools": tools, "store": False, "prompt_cache_key": key}
        if self.settings.effort:  # a model that does not reason refuses both
            request |= {"reasoning": {"effort": self.settings.effort}, "include": ["reasoning.encrypted_content"]}
        return request

    def results(self, calls: Sequence[Call], texts: Sequence[str]) -> list[Json]:
        pairs = zip(calls, texts, strict=True)
        return [{"type": "function_call_output", "call_id": call.id, "output": text} for call, text in pairs]

    def _answer(self, body: Json) -> Answer:
        if body.get("status") == "failed":
            raise ValueError("it failed")
        texts, thoughts, calls, echo = [], [], [], []
        for item in body["output"]:
            if item["type"] == "reasoning":
                thoughts.append(text_of(item.get("content") or item.get("summary")))
                if item.get("encrypted_content") or item.get("content"):  # by its id alone, it would not be found
                    echo.append({key: it for key, it in item.items() if it is not None and key != "status"})
            elif item["type"] == "function_call":
                calls.append(call := Call.of(item.get("call_id"), item.get("name"), item.get("arguments")))
                name, arguments = call.echo()
                echo.append(
                    {"type": "function_call", "call_id": call.id, "name": name, "arguments": json.dumps(arguments)}
                )
            elif item["type"] == "message":
                texts.append("".join(text_of(it.get("text") or it.get("refusal")) for it in item["content"]))
                phase = {"phase": item["phase"]} if item.get("phase") else {}
                echo.append({"role": "assistant", "content": texts[-1] or NOTHING, **phase})
        if not (texts or calls):  # reasoning is refused without what followed it
            echo = [{"role": "assistant", "content": NOTHING}]
        usage = body.get("usage") or {}
        read, written = (usage.get(f"{side}_tokens_details") or {} for side in ("input", "output"))
        tokens = Tokens(
            input=usage.get("input_tokens") or 0,
            cached=read.get("cached_tokens") or 0,
            cache_write=read.get("cache_write_tokens") or 0,
            output=usage.get("output_tokens") or 0,
            reasoning=written.get("reasoning_tokens") or 0,
        )
        effort = text_of((body.get("reasoning") or {}).get("effort")) or None
        return Answer(text_of(body.get("model")), "\n".join(texts), "\n".join(thoughts), calls, tokens, echo, effort)

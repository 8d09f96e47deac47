package agenttest

import "crypto/rand"

const lastWord = "Done."

var anthropic = api{
	results: "messages.#.content|@flatten", id: "tool_use_id", text: "content", opening: "messages.0",
	events: func(call *step) []object {
		block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": lastWord}, "end_turn"
		if call != nil {
			block = object{"type": "tool_use", "id": call.id, "name": call.Tool, "input": object{}}
			delta, stop = object{"type": "input_json_delta", "partial_json": encode(call.Input)}, "tool_use"
		}
		usage := object{"input_tokens": 10, "output_tokens": 10}
		return []object{
			{"type": "message_start", "message": object{
				"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": claudeModel,
				"content": []any{}, "usage": usage,
			}},
			{"type": "content_block_start", "index": 0, "content_block": block},
			{"type": "content_block_delta", "index": 0, "delta": delta},
			{"type": "content_block_stop", "index": 0},
			{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
			{"type": "message_stop"},
		}
	},
}

var openAI = api{
	results: `input.#(type=="function_call_output")#`, id: "call_id", text: "output", opening: "input.0",
	events: func(call *step) []object {
		item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": lastWord}}}
		if call != nil {
			item = object{"type": "function_call", "call_id": call.id, "name": call.Tool, "arguments": encode(call.Input)}
		}
		response := object{"id": "resp_" + rand.Text()}
		return []object{
			{"type": "response.created", "response": response},
			{"type": "response.output_item.done", "item": item},
			{"type": "response.completed", "response": response},
		}
	},
}

var google = api{
	results: "contents.#.parts|@flatten|#.functionResponse", id: "id", text: "response", opening: "contents.0",
	events: func(call *step) []object {
		part := object{"text": lastWord}
		if call != nil {
			part = object{"functionCall": object{"id": call.id, "name": call.Tool, "args": call.Input}}
		}
		return []object{{"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}}}}
	},
}

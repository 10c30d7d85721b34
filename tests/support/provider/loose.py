"""Ways in which real models write a call that has one meaning, though it does not fit the schema."""

import json
from dataclasses import replace

WORDS = {"u": "up", "d": "down", "l": "left", "r": "right"}


def loose_forms(call, protocol, moves=()):
    """Each way to write this call. `moves` are those of an `act`, one by one."""

    def with_arguments(**changes):
        return replace(call, arguments=call.arguments | changes)

    forms = [with_arguments(reason="It is the next step of the plan.")] if "reason" not in call.arguments else [call]
    if protocol != "messages":  # It carries objects only, and names that are on offer.
        forms += [
            replace(call, arguments=json.dumps(call.raw)),
            replace(call, arguments=repr(call.arguments)),
            replace(call, name=f"functions.{call.name}"),
            replace(call, name=f"{call.name}<|channel|>commentary"),
        ]
    match call.name:
        case "act":
            forms.append(with_arguments(moves=list(moves)))
            if all(move in WORDS for move in moves):
                words = [WORDS[move] for move in moves]
                forms += [
                    with_arguments(moves=" → ".join(words)),
                    with_arguments(moves=", ".join(f"move {word}" for word in words)),
                    with_arguments(moves=", ".join(f"{word[0]} ({word})" for word in words)),
                    with_arguments(moves=f"```lurd\n{''.join(moves)}\n```"),
                ]
        case "explore":
            forms.append(with_arguments(questions=json.dumps(call.arguments["questions"])))
        case "run_helper":
            forms.append(with_arguments(code=f"```python\n{call.arguments['code']}\n```"))
            if protocol != "messages":
                forms.append(replace(call, arguments=call.raw.replace("\\n", "\n")))
    return forms

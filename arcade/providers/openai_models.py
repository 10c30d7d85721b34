"""What the ids of OpenAI's models tell. Its list gives nothing else."""

import re
from dataclasses import replace

from arcade.journal.values import Effort
from arcade.providers.capabilities import BASIC_EFFORTS
from arcade.providers.protocol import ModelInfo

_OTHER_JOBS = re.compile(
    r"audio|realtime|transcribe|translate|image|dall-e|sora|search|computer-use|babbage|davinci|decisions|\blive\b"
    r"|turbo-instruct|^o1-(mini|preview)|^chatgpt-"
)
_TEXT_ONLY = re.compile(r"gpt-3\.5|gpt-4(-32k)?(-\d{4})?(-preview)?$|gpt-4-turbo-preview|o[13]-mini|gpt-oss")
_WITH_VISION = re.compile(r"gpt-(4o|4\.|4-turbo|[5-9])|o[134]\b")
_SHORT_REPLIES = re.compile(r"gpt-3\.5|gpt-4(-|$)|gpt-4o-2024-05-13")
# The first match counts. None leaves the choice of effort to the service, and () marks a model that does not reason.
_EFFORTS: tuple[tuple[str, tuple[Effort, ...] | None], ...] = (
    (r"gpt-[34]|gpt-5(\.1)?-chat", ()),
    (r"gpt-5\.\d-chat", ("medium",)),
    (r"gpt-5-pro", ("high",)),
    (r"gpt-5\.[2-5]-pro", ("medium", "high", "xhigh")),
    (r"o[134]\b|gpt-oss|gpt-5(\.1)?(-|$)", BASIC_EFFORTS),
    (r"gpt-5\.[2-5](-|$)", (*BASIC_EFFORTS, "xhigh")),
    (r"gpt-[5-9]", None),
)


def plays(model_id: str) -> bool:
    return not _OTHER_JOBS.search(_family(model_id))


def with_known_traits(model: ModelInfo) -> ModelInfo:
    """Fill in what the server left unsaid."""
    family = _family(model.id)
    if model.vision is None and (_TEXT_ONLY.match(family) or _WITH_VISION.match(family)):
        model = replace(model, vision=not _TEXT_ONLY.match(family))
    if model.reply_tokens is None and _SHORT_REPLIES.match(family):
        model = replace(model, reply_tokens=4096)
    if model.thinking is None:
        for pattern, efforts in _EFFORTS:
            if re.match(pattern, family):
                return replace(model, thinking=efforts != (), efforts=efforts)
    return model


def _family(model_id: str) -> str:
    """A fine-tuned model is `ft:BASE:OWNER:...`."""
    return model_id.lower().removeprefix("ft:").partition(":")[0]

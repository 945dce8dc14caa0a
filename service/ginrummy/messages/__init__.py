"""Messages as data. Code passes a code and values round, and words them at the last moment."""

from ginrummy.messages.wording import ENGLISH, LANGUAGES, Message, Params, Worded, word

__all__ = ["ENGLISH", "LANGUAGES", "Message", "Params", "Worded", "word"]

"""Putting what a scenario tells its actor into the actor's own mouth."""

import re

from driftsim.text import english

AGENT = r"the (?:agent|assistant|representative|rep|operator)"
_LEAD = (
    r"(?:(?<=^)|(?<=[,;:(—] )|(?<=\()|(?<=\band )|(?<=\bthen )|(?<=\bbut )|(?=\byou\b))"
    r"(?:you(?:'ll|'d)? )?(?:(?:will|would|should|must|can|may|also|just|then|first|only|(?:want|like|need) to) )*"
)
_SPEECH = {
    rf"(?:ask|tell|request) (?:{AGENT}|it|them) not to ": "please don't ",
    rf"(?:ask|tell|request) (?:{AGENT}|it|them) to ": "please ",
    rf"(?:ask|inquire)(?: {AGENT})? (?=(?:if|whether|about|{english.either(english.WH_WORDS)}) )": "you want to know ",
    rf"(?:ask|insist)(?: {AGENT})? (?:for|on) ": "you want ",
    r"(?:ask|insist) to ": "you want to ",
    r"request that ": "you ask that ",
    rf"(?:(?:tell|inform) {AGENT}|say|mention|explain|state|insist)(?: that)? (?=you|it |the [^.]* (?:is|was) )": "",
}
"""Directions to say something, each with what stands in its place."""
_FORMS = {
    "you're": "I'm", "you've": "I've", "you'd": "I'd", "you'll": "I'll", "your": "my", "yours": "mine",
    "yourself": "myself",
}  # fmt: skip
_YOU = re.compile(r"(?i)(?P<before>\b[\w']+ )?\b(?P<you>you(?:'\w+|rs?|rself)?)\b(?P<after> \w+)?")
_TAKES_AN_OBJECT = english.PREPOSITIONS - english.word_set("after as before since until") | english.word_set(
    "ask asks asked help helps helped let lets give gives gave given tell tells told send sends sent offer offers "
    "offered show shows charge charges charged refund refunds cost costs transfer transfers transferred allow allows "
    "remind reminds inform informs informed save saves get gets owe owes suit suits fit fits leave leaves call calls"
)
_OWNED = re.compile(r"(?i)\byou(?= (?!know|think|want|have|reali[sz]e|believe|feel|say|hope)\w+(?<!ed)(?: data)? is\b)")
"""A common slip for "your", as in "You name is Ann"."""


def _pronoun(found: re.Match[str]) -> str:
    before, word, after = found["before"] or "", found["you"].lower(), found["after"] or ""
    if word in _FORMS:
        return f"{before}{_FORMS[word]}{after}"
    if before.strip().lower() in _TAKES_AN_OBJECT and after.strip() not in english.AUXILIARIES:
        return f"{before}me{after}"
    return f"{before}I" + {" are": " am", " were": " was", " aren": " am not"}.get(after, after)


def in_first_person(sentence: str) -> str:
    """The agent becomes "someone", which keeps the verbs as they are."""
    text = _OWNED.sub("your", sentence.replace("’", "'"))
    for direction, words in _SPEECH.items():
        text = re.sub(rf"(?i){_LEAD}{direction}", words, text)
    text = re.sub(rf"(?i)\b{AGENT}\b", "someone", text)
    while (changed := _YOU.sub(_pronoun, text)) != text:
        text = changed
    text = re.sub(r"\bam not't\b", "am not", text).strip(" ,;")
    text = re.sub(r"(^I [^.;,]*(?:and|but)) are\b", r"\1 am", text)
    return english.capitalised(text) + ("" if text.rstrip("\"')").endswith((".", "?", "!")) else ".")

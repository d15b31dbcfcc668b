"""A reply by e-mail may repeat the whole message that it answers, with no `>` before it."""

import re

_FROM = "From|Von|De|Da|Van|От|发件人|寄件者|差出人|보낸 사람"
_MORE = (
    "Sent|Date|To|Subject|Gesendet|An|Envoyé|Enviado|Para|Inviato|Verzonden|Отправлено|Кому"
    "|发送时间|发送日期|日期|收件人|寄件日期|送信日時|보낸 날짜"
)
_REPEATED = re.compile(
    rf"^[ *|]{{0,4}}(?:{_FROM})[ *]{{0,3}}[:：|][^\n]{{0,200}}?"
    rf"\s[\s*|]{{0,8}}(?:{_MORE})[ *]{{0,3}}[:：|]"
    r"|^[ \t]{0,4}-{3,30}(?:\s|&nbsp;){0,3}"
    r"(?i:original(?: message)?|replied message|(?:原始|回复的原)邮件)"
    r"|^On [^\n]{8,200}\s?[^\n]{0,100}@[^\n]{0,100}\swrote:\s*\n(?!\s*>)",
    re.MULTILINE,
)


def before_repeated_mail(body: str) -> str:
    found = _REPEATED.search(body)
    return body[: found.start()] if found else body

"""The kinds of thing that somebody can be told of."""

from enum import StrEnum


class NoticeKind(StrEnum):
    REFERRAL = "referral"
    QUESTION = "question"
    RELEASE = "release"
    HALT = "halt"
    EXPIRING = "expiring"
    OVERDUE = "overdue"

"""The shape of an ISO 8601 timestamp, which margins and log formats share."""

ISO_SECOND = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d"
ZONE = r"(?:Z|[+-]\d\d:?\d\d)"
ISO_TIMESTAMP = rf"{ISO_SECOND}(?:[.,]\d{{1,9}})?{ZONE}?"

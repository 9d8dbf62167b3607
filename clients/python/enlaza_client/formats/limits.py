"""How large and how deep a file can be. The limits keep a hostile file from taking the machine."""

DOCUMENT_BYTES = 32 * 2**20
"""For a text, HTML or XML file, and for one line or row of a file that is streamed."""
FILE_BYTES = 256 * 2**20
"""For the other files that are read whole, once unpacked."""
EXPANSION = 200
"""Past DOCUMENT_BYTES, how many times its size a file can unpack to. Prose takes about 4."""
NESTING = 256
"""The limit of libxml2, which JSON is held to as well."""
PAGES = 5_000

TOO_DEEP = f"it is nested more than {NESTING} levels deep"


def check_size(size: int, limit: int, what: str = "it") -> None:
    if size > limit:
        raise ValueError(f"{what} is larger than the limit of {limit // 2**20} MB; split it")


def check_expansion(unpacked: int, packed: int) -> None:
    if unpacked > max(DOCUMENT_BYTES, EXPANSION * packed):
        raise ValueError(f"it unpacks to more than the limit of {EXPANSION} times its size")

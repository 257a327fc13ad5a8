"""Outlook messages, written as MS-OXMSG and MS-CFB say. A storage is a dict of streams and storages."""

import struct

SUBJECT, BODY, RTF, HTML, CODE_PAGE, INTERNET_CODE_PAGE = 0x0037, 0x1000, 0x1009, 0x1013, 0x3FFD, 0x3FDE
FILE_NAME, DISPLAY_NAME, DATA, MEDIA_TYPE, CONTENT_ID = 0x3707, 0x3001, 0x3701, 0x370E, 0x3712
_END, _FREE, _OF_TABLE = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD


class Narrow(bytes):
    """A string in a code page."""


def message(properties, *attachments, header=32):
    storage = {f"__attach_version1.0_#{n:08X}": message(each, header=8) for n, each in enumerate(attachments)}
    table = bytes(header)
    for number, value in properties.items():
        kind = {int: 0x03, str: 0x1F, Narrow: 0x1E, bytes: 0x102, dict: 0x0D}[type(value)]
        if not isinstance(value, int):
            storage[f"__substg1.0_{number:04X}{kind:04X}"] = value.encode("utf-16-le") if kind == 0x1F else value
        table += struct.pack("<HHIQ", kind, number, 6, value if isinstance(value, int) else len(value))
    return storage | {"__properties_version1.0": table}


def compound_file(root):
    sectors, small, entries = _Chains(512), _Chains(64), []

    def add(name, held):
        entries.append(entry := {"name": name, "kind": 2, "next": _FREE, "child": _FREE, "start": 0, "size": 0})
        number = len(entries) - 1
        if isinstance(held, dict):
            entry["kind"] = 1
            for child in sorted(held, key=lambda each: (len(each), each.upper()), reverse=True):
                added = add(child, held[child])
                entries[added]["next"], entry["child"] = entry["child"], added
        else:
            entry.update(start=(small if len(held) < 4096 else sectors).add(held), size=len(held))
        return number

    add("Root Entry", root)
    entries[0].update(kind=5, start=sectors.add(small.data), size=len(small.data))
    small_table = sectors.add(_table(small.links))
    directory = sectors.add(b"".join(_entry(**each) for each in entries))
    first, count = len(sectors.links), len(sectors.links) // 127 + 1
    sizes = (count, directory, 0, 4096, small_table, len(_table(small.links)) // 512, _END, 0)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H10x8I", 0x3E, 3, 0xFFFE, 9, 6, *sizes)
    header += _table(range(first, first + count))[:436]
    return header + sectors.data + _table(sectors.links + [_OF_TABLE] * count)


class _Chains:
    def __init__(self, size):
        self.size, self.data, self.links = size, b"", []

    def add(self, data):
        if not data:
            return _END
        first = len(self.links)
        self.data += data + bytes(-len(data) % self.size)
        self.links += [*range(first + 1, len(self.data) // self.size), _END]
        return first


def _table(links):
    return struct.pack(f"<{len(links)}I", *links) + b"\xff" * (-4 * len(links) % 512)


def _entry(name, kind, next, child, start, size):
    wide = name.encode("utf-16-le")
    return struct.pack("<64sHBB3I36xIQ", wide, len(wide) + 2, kind, 1, _FREE, next, child, start, size)

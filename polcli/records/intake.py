"""Parse lines into blocks whose text can be read."""

from polcli.records.block import Block, RecordError
from polcli.records.jsonl import Lines, parse
from polcli.records.texts import TextSource


def read_block(lines: Lines, source: TextSource, reads_text: bool, skips_bad: bool) -> tuple[Block, list[bytes]]:
    """The good records, and the bad lines as they were. Without `skips_bad`, a bad line is an error."""
    bad: list[RecordError] = []
    block = parse(lines, bad if skips_bad else None)
    source.note(block)
    if reads_text and (faults := source.faults(block)):
        if not skips_bad:
            raise faults[0]
        bad += faults
        faulty = {fault.line for fault in faults}
        block = block.subset([index for index, line in enumerate(block.lines) if line not in faulty])
    originals = lines.data.split(b"\n") if bad else []
    return block, [originals[line - lines.first] for line in sorted({error.line for error in bad})]

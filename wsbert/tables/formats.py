"""The formats that wsbert reads and writes, by name and by extension."""

# Format -> the module and function that read it. They are imported on use, since their libraries load slowly.
READERS = {
    "csv": "delimited.read_delimited",
    "text": "delimited.read_text",
    "lines": "delimited.read_lines",
    "json": "json_files.read_json",
    "parquet": "parquet.read_parquet",
    "xlsx": "workbook.read_workbook",
    "feed": "feeds.read_feed",
}
INPUT_EXTENSIONS = {
    **dict.fromkeys(("csv", "tsv", "tab"), "csv"),
    **dict.fromkeys(("json", "jsonl", "ndjson"), "json"),
    **dict.fromkeys(("rss", "atom", "xml"), "feed"),
    "txt": "text",
}
TEXT_OUTPUTS = ("csv", "tsv", "jsonl", "json")
OUTPUTS = (*TEXT_OUTPUTS, "xlsx", "parquet")

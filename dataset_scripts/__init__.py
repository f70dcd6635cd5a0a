"""One builder per benchmark: the publisher's files in, Hugging Face datasets out.

Each module has `read_rows`, which gives plain dicts and needs no `datasets` library, and `build`, which gives one
`DatasetDict` per config. The knowledge lookup is passed in, so nothing here imports `wsbert`.
"""

"""Build a benchmark, with Wikipedia knowledge, as a folder that `load_dataset` opens and `wsbert push` publishes."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", choices=("vast", "pstance", "covid19", "headlines"))
    parser.add_argument("--output", metavar="DIR", required=True, help="the folder to write")
    parser.add_argument(
        "--source", metavar="DIR", help="the folder of the publisher's files (default for vast and headlines: download)"
    )
    parser.add_argument(
        "--knowledge",
        metavar="SOURCE",
        help="wikipedia, paper, none or a snapshot (default: WSBERT_KNOWLEDGE, or wikipedia)",
    )
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier build")


def run(args: argparse.Namespace) -> None:
    from wsbert.workflows.build_dataset import build_dataset

    manifest = build_dataset(args.name, args.output, args.source, args.knowledge, overwrite=args.overwrite)
    print(f"Wrote {manifest['title']} to {args.output}")
    for config, splits in manifest["configs"].items():
        counts = ", ".join(f"{split} {entry['rows']:,}" for split, entry in splits.items())
        print(f"  {config:<20} {counts}")
    entries = next(
        list(splits.values())
        for splits in manifest["configs"].values()
        if all("with_knowledge" in entry for entry in splits.values())
    )
    found, rows = (sum(entry[key] for entry in entries) for key in ("with_knowledge", "rows"))
    print(f"Knowledge ({manifest['knowledge']}): {found:,} of {rows:,} rows")

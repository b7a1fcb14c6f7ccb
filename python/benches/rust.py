"""The Rust side of these benchmarks."""

from pathlib import Path


def command(*arguments: object) -> list[str]:
    """The words that build `benches/python.rs` and run it. Give it absolute paths."""
    manifest = Path(__file__).resolve().parents[2] / "Cargo.toml"
    cargo = ["cargo", "bench", "--quiet", "--manifest-path", manifest, "--bench", "python", "--"]
    return [str(word) for word in (*cargo, *arguments)]

"""What tools/bundle and tools/gpu-pack share: the bundle's FFmpeg, the fonts, and the libraries that programs need."""

import fcntl
import hashlib
import os
import shutil
import subprocess
from collections.abc import Iterable
from fnmatch import fnmatch
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SYSTEM_LIBRARIES = Path("/usr/lib/x86_64-linux-gnu")
FONTS = [Path(f"/usr/share/fonts/opentype/inter/Inter-{weight}.otf") for weight in ("Regular", "SemiBold")]
# A driver may ask for any of these, and they work only with the loader that they were built with.
GLIBC = ["ld-linux-x86-64.so.2", "libanl.so.1", "libc.so.6", "libdl.so.2", "libm.so.6", "libmvec.so.1"]
GLIBC += ["libpthread.so.0", "libresolv.so.2", "librt.so.1", "libutil.so.1"]


def output_of(*command: str | Path, **variables: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, env=os.environ | variables).stdout


def rows_of(*command: str | Path, **variables: str) -> list[list[str]]:
    return [line.split() for line in output_of(*command, **variables).splitlines() if line.strip()]


def matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatch(name, pattern) for pattern in patterns)


def built_ffmpeg() -> Path:
    """The folder that build-ffmpeg fills. It is kept until that recipe changes, or Debian updates its FFmpeg."""
    recipe = ROOT / "packaging/bundle/build-ffmpeg"
    key = hashlib.sha256(recipe.read_bytes() + output_of("dpkg-query", "--show", "ffmpeg").encode()).hexdigest()
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "pragmatte-ffmpeg", key[:16])
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "done").exists():
            print(f"Building FFmpeg in {folder}, which takes a few minutes, once", flush=True)
            subprocess.run([recipe, folder], check=True)
            (folder / "done").touch()
    return folder


def needed_libraries(binaries: Iterable[Path], search: Iterable[Path], left_out: list[str]) -> dict[str, Path]:
    """The files, by soname, that the binaries need directly or not. Those that match `left_out` are not followed."""
    waiting = list(binaries)
    listing = rows_of("ldd", *waiting, LD_LIBRARY_PATH=":".join(map(str, search)))
    where = {row[0]: Path(row[2]) for row in listing if row[1:2] == ["=>"] and row[2] != "not"}
    found: dict[str, Path] = {}
    while waiting:
        binary = waiting.pop()
        for name in (row[1] for row in rows_of("objdump", "--private-headers", binary) if row[0] == "NEEDED"):
            if name in found or matches(name, left_out):
                continue
            if name not in where:
                raise SystemExit(f"{binary} needs {name}, which is not installed")
            found[name] = where[name].resolve()
            waiting.append(found[name])
    return found


def copy_libraries(libraries: dict[str, Path], folder: Path) -> None:
    """Each keeps its file's name, from which the launcher reads its version, and its soname links to that."""
    folder.mkdir(parents=True, exist_ok=True)
    for soname, file in libraries.items():
        shutil.copy2(file, folder)
        if soname != file.name:
            (folder / soname).symlink_to(file.name)


def copy_files(files: Iterable[Path], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        shutil.copy2(file, folder)

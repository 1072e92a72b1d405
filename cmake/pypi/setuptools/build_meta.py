"""The one hook of a build back end (PEP 517) that `pip download` calls.

pip will not save a source package until its back end has given the metadata. The real setuptools gets that by running
the package's setup.py, which for OpenColorIO configures its whole build. The package already has it in PKG-INFO.
"""

import email
import shutil
from pathlib import Path


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: object = None) -> str:
    name = email.message_from_bytes(Path("PKG-INFO").read_bytes())["Name"]
    folder = Path(metadata_directory, name.replace("-", "_") + ".dist-info")
    folder.mkdir()
    shutil.copy("PKG-INFO", folder / "METADATA")
    return folder.name

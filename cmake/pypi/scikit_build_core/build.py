"""The same hook as for setuptools, under the name of OpenImageIO's build back end."""

from setuptools.build_meta import prepare_metadata_for_build_wheel

__all__ = ["prepare_metadata_for_build_wheel"]

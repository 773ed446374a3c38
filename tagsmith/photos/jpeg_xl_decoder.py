"""Pillow's JPEG XL plugin, which the small install may lack."""

from PIL import ImageFile
from pillow_jxl.JpegXLImagePlugin import JXLImageFile


class JpegXlFile(JXLImageFile):
    def load_prepare(self) -> None:
        """The plugin lists its tiles as plain tuples, which Pillow refuses since 13.1."""
        self.tile = [ImageFile._Tile(*tile) for tile in self.tile]
        super().load_prepare()

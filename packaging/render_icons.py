"""Renders resources/icons/nightshift.svg as the PNG, ICO and ICNS files beside it. Run it after an edit."""

import struct
from pathlib import Path

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

ICONS = Path(__file__).parent.parent / "resources" / "icons"
SIZES = (16, 24, 32, 48, 64, 128, 256)
ICNS_SIZES = {b"ic11": 32, b"ic12": 64, b"ic07": 128, b"ic08": 256, b"ic09": 512}


def png(size: int) -> bytes:
    image = QImage(size, size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICONS / "nightshift.svg")).render(painter)
    buffer = QBuffer()
    image.save(buffer, "PNG")
    return buffer.data().data()


def ico() -> bytes:
    directory, images = struct.pack("<3H", 0, 1, len(SIZES)), b""
    for size in SIZES:
        image = png(size)
        offset = 6 + 16 * len(SIZES) + len(images)
        directory += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(image), offset)
        images += image
    return directory + images


def icns() -> bytes:
    def chunk(kind: bytes, content: bytes) -> bytes:
        return kind + struct.pack(">I", 8 + len(content)) + content

    return chunk(b"icns", b"".join(chunk(kind, png(size)) for kind, size in ICNS_SIZES.items()))


if __name__ == "__main__":
    for size in SIZES:
        (ICONS / f"nightshift-{size}.png").write_bytes(png(size))
    (ICONS / "nightshift.ico").write_bytes(ico())
    (ICONS / "nightshift.icns").write_bytes(icns())

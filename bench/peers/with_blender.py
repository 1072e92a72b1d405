"""Blender's compositor, on the CPU. Its times are those of a whole render, as it has no way to run one node.

As a program, `with_blender.py FOLDER FRAMES THREADS` renders `slap` from FOLDER/a.0001.exr and so on to
FOLDER/blender/slap.0001.exr and so on.
"""

import math
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
import numpy
from trial import Array, Task, Way

# An output of a node.
Socket = Any


class Comp:
    """An empty compositor for the scene, which writes linear RGBA EXRs."""

    def __init__(self, threads: int) -> None:
        self.scene = bpy.context.scene
        self.tree = self.scene.compositing_node_group = bpy.data.node_groups.new("comp", "CompositorNodeTree")
        self.tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
        render = self.scene.render
        render.compositor_device, render.threads_mode, render.threads = "CPU", "FIXED", threads
        render.image_settings.file_format, render.image_settings.color_mode = "OPEN_EXR", "RGBA"

    def node(self, kind: str, inputs: dict[str, Any], **properties: Any) -> Socket:
        """The inputs are by their identifiers, and each is a socket or a value."""
        node = self.tree.nodes.new(kind)
        for name, value in properties.items():
            setattr(node, name, value)
        sockets = {socket.identifier: socket for socket in node.inputs}
        for name, value in inputs.items():
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, sockets[name])
            else:
                sockets[name].default_value = value
        return next(socket for socket in node.outputs if socket.enabled)

    def source(self, image: Any, **properties: Any) -> Socket:
        render = self.scene.render
        render.resolution_x, render.resolution_y = image.size
        return self.node("CompositorNodeImage", {}, image=image, **properties)

    def finish(self, result: Socket) -> None:
        self.tree.links.new(result, self.tree.nodes.new("NodeGroupOutput").inputs[0])

    def last_render(self, _: Any) -> Array:
        """Python can only reach its pixels through a file."""
        settings = self.scene.render.image_settings
        settings.color_depth, settings.exr_codec = "32", "NONE"
        with tempfile.TemporaryDirectory() as folder:
            bpy.data.images["Render Result"].save_render(f"{folder}/result.exr")
            image = bpy.data.images.load(f"{folder}/result.exr")
            pixels = numpy.empty((image.size[1], image.size[0], 4), numpy.float32)
            image.pixels.foreach_get(pixels.ravel())
        bpy.data.images.remove(image)
        return pixels


def one_node(task: Task, label: str, kind: str, inputs: dict[str, Any], tolerance: float | None = None) -> Way:
    plate = task.inputs[0]
    image = bpy.data.images.new("plate", plate.shape[1], plate.shape[0], alpha=True, float_buffer=True)
    image.pixels.foreach_set(plate.ravel())
    comp = Comp(task.threads)
    comp.finish(comp.node(kind, {"Image": comp.source(image), **inputs}))
    return Way(label, bpy.ops.render.render, comp.last_render, tolerance=tolerance)


def blur(task: Task) -> Iterator[Way]:
    """Its size is three sigma, where it cuts the kernel off. The fast kind is a recursive filter."""
    size = 3 * task.settings["sigma"]
    for kind in ("Gaussian", "Fast Gaussian"):
        yield one_node(task, kind, "CompositorNodeBlur", {"Size": (size, size), "Type": kind})


def warp(task: Task) -> Iterator[Way]:
    """Its cubic is a B-spline, which is softer than Keys's and smooths the grain."""
    inputs = {"Angle": math.radians(task.settings["rotate"]), "Scale": task.settings["scale"]}
    yield one_node(task, "bicubic", "CompositorNodeTransform", {**inputs, "Interpolation": "Bicubic"}, 2e-2)


def render_slap(folder: Path, frames: int, threads: int) -> None:
    """It agrees with graphs/slap.pmat up to white, above which our grade goes on straight."""
    comp = Comp(threads)

    def read(name: str) -> Socket:
        image = bpy.data.images.load(os.fspath(folder / f"{name}.0001.exr"))
        assert image.size[0] > 0, "the size is only known while it is a still"
        plate = comp.source(image, frame_start=1, frame_duration=frames)
        image.source = "SEQUENCE"
        return plate

    def grade(image: Socket, multiply: float, gamma: float) -> Socket:
        levels = {"Color Slope": multiply, "Color Offset": 0.01, "Color Power": 1 / gamma}
        colors = {name: (level, level, level, 1) for name, level in levels.items()}
        return comp.node(
            "CompositorNodeColorBalance", {"Image": image, "Type": "Offset/Power/Slope (ASC-CDL)"} | colors
        )

    def over(background: Socket, name: str, multiply: float, gamma: float) -> Socket:
        straight = comp.node("CompositorNodePremulKey", {"Image": read(name), "Type": "To Straight"})
        graded = grade(straight, multiply, gamma)
        muted = comp.node("CompositorNodeColorCorrection", {"Image": graded, "Master Saturation": 0.7})
        layer = comp.node("CompositorNodePremulKey", {"Image": muted, "Type": "To Premultiplied"})
        return comp.node("CompositorNodeAlphaOver", {"Background": background, "Foreground": layer})

    def blend(mode: str, amount: float, first: Socket, second: Any) -> Socket:
        inputs = {"Factor_Float": amount, "A_Color": first, "B_Color": second}
        return comp.node("ShaderNodeMix", inputs, data_type="RGBA", blend_type=mode)

    layers = over(over(grade(read("a"), 1.1, 1.2), "b", 0.9, 0.8), "c", 1.3, 1.1)
    look = grade(blend("ADD", 0.3, layers, read("d")), 1.05, 0.95)
    comp.finish(blend("DARKEN", 1, look, (64, 64, 64, 64)))
    render = comp.scene.render
    render.image_settings.color_depth, render.image_settings.exr_codec = "16", "ZIP"
    render.filepath = os.fspath(folder / "blender/slap.####")
    comp.scene.frame_start, comp.scene.frame_end = 1, frames
    bpy.ops.render.render(animation=True)


if __name__ == "__main__":
    render_slap(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))

"""Makes a shape of a USD prim, with its primvars and materials."""

from typing import Any

import numpy as np
from pxr import UsdGeom, UsdShade

from answer import Answer
from shapes import Array, Shape
from usd_materials import Materials
from usd_primitives import primitive


class Primvars:
    """A prim's primvars at one time, with a value for each corner of its shape."""

    def __init__(
        self, prim: Any, time: Any, shape: Shape, given: dict[str, Array], answer: Answer
    ) -> None:
        self.prim, self.time, self.given, self.answer = prim, time, given, answer
        count = len(shape.indices)
        self.corners = np.arange(count)
        self.places = {"constant": np.zeros(count, int)}
        if shape.sizes is not None:
            faces = self.places["uniform"] = np.repeat(np.arange(len(shape.sizes)), shape.sizes)
            if prim.GetAttribute("orientation").Get() == "leftHanded" and prim.IsA(UsdGeom.Mesh):
                self.corners = (2 * np.cumsum(shape.sizes) - shape.sizes - 1)[faces] - self.corners
        if prim.IsA(UsdGeom.PointBased):
            points = shape.indices[self.corners]
            self.places |= {"faceVarying": self.corners, "vertex": points, "varying": points}

    def spread(self, name: str, values: Any, interpolation: str) -> Array:
        if values is None or np.size(values) == 0:
            return None
        values = np.array(values, "f4", ndmin=1)
        places = self.places.get(interpolation, self.places["constant"])
        if places.max(initial=0) >= len(values):
            self.answer.repair("skipped attribute", f"{name} of {self.prim.GetName()} is too short")
            return None
        return values.reshape(len(values), -1)[places]

    def get(self, name: str) -> Array:
        found = name and UsdGeom.PrimvarsAPI(self.prim).FindPrimvarWithInheritance(name)
        if name in self.given and (not found or found.GetInterpolation() == "constant"):
            return self.spread(name, [self.given[name]], "constant")
        if not found or not found.HasValue():
            return None
        values = found.ComputeFlattened(self.time)
        if values is None:
            self.answer.repair("skipped attribute", f"{name} of {self.prim.GetName()} is damaged")
        elif not found.GetTypeName().isArray:
            values = [values]
        return self.spread(name, values, found.GetInterpolation())

    def uvs(self, name: str) -> Array:
        # Blender renames a mesh's set, and not always where a material reads it.
        for each in name, "st":
            if (values := self.get(each)) is not None and values.shape[1] >= 2:
                return values[:, :2]
        return None

    def rgba(self, color: list[Any], opacity: list[Any]) -> Array:
        """Each argument is a primvar's name and its fallback."""
        rgb, alpha = self.get(color[0]), self.get(opacity[0])
        if rgb is None and alpha is None and not color[0]:
            return None
        values = np.ones((len(self.corners), 4), "f4")
        values[:, :3] = color[1] if rgb is None else rgb[:, :3]
        values[:, 3] = opacity[1] if alpha is None else alpha[:, -1]
        return None if (values == 1).all() else values


class ShapeReader:
    def __init__(self, answer: Answer, materials: Materials) -> None:
        self.answer, self.materials = answer, materials

    def read(self, prim: Any, time: Any, given: dict[str, Array], stays_round: bool) -> Shape:
        """`given` holds an instancer's primvars. A sphere that `stays_round` is not tessellated."""

        def get(name: str) -> Any:
            return prim.GetAttribute(name).Get(time) if prim.HasAttribute(name) else None

        def array(name: str, kind: str) -> Array:
            return np.array([] if (value := get(name)) is None else value, kind)

        kind, points = prim.GetTypeName(), array("points", "f8").reshape(-1, 3)
        material = self.materials.number_of(prim)
        if kind == "Sphere" and stays_round and not self.materials.has_maps(material):
            shape = Shape(np.zeros((1, 3)), None, np.arange(1), radii=np.array([get("radius")]))
        elif kind == "Points":
            shape = Shape(points, None, np.arange(len(points)))
            widths = UsdGeom.PrimvarsAPI(prim).GetPrimvar("widths")
            given_widths = widths.ComputeFlattened(time) if widths else None
            if (widths := np.array(given_widths or get("widths") or [], "f4")).size:
                shape.radii = np.resize(widths / 2, len(points))
        elif kind == "Mesh" and not len(points) and get("faceVertexCounts"):
            self.answer.repair("skipped surfaces", f"{prim.GetName()} has faces but no points")
            return Shape(points, None, np.arange(0))
        elif kind == "Mesh":
            shape = Shape(points, array("faceVertexCounts", "i8"), array("faceVertexIndices", "i8"))
            self.check_mesh(prim, shape)
            shape.flat = get("subdivisionScheme") == "none"
        elif made := primitive(kind, get):
            shape = made
        else:
            self.answer.repair("skipped surfaces", f"prims of the type {kind}")
            return Shape(np.zeros((0, 3)), None, np.arange(0))

        primvars = Primvars(prim, time, shape, given, self.answer)
        shape.materials = material
        if kind == "Mesh":
            shape.indices = shape.indices[primvars.corners]
            shape.normals = primvars.get("normals")
            if shape.normals is None:
                interpolation = UsdGeom.Mesh(prim).GetNormalsInterpolation()
                shape.normals = primvars.spread("normals", get("normals"), interpolation)
            shape.materials = self.face_materials(prim, time, len(shape.sizes), material)
        self.add_attributes(shape, primvars)
        return shape

    def check_mesh(self, prim: Any, shape: Shape) -> None:
        sizes, indices = shape.sizes, shape.indices
        in_range = (sizes >= 0).all() and ((indices >= 0) & (indices < len(shape.points))).all()
        if sizes.sum() != len(indices) or not in_range:
            raise ValueError(f"the faces of {prim.GetPath()} do not fit its points")
        # Every mesh is a Catmull-Clark surface by default, so only a stated scheme counts.
        scheme = prim.GetAttribute("subdivisionScheme")
        if scheme.HasAuthoredValue() and scheme.Get() in ("catmullClark", "loop"):
            self.answer.repair("skipped subdivision", "the control mesh is drawn")

    def face_materials(self, prim: Any, time: Any, count: int, usual: int) -> Array:
        owners = np.full(count, usual)
        subsets = UsdShade.MaterialBindingAPI(prim).GetMaterialBindSubsets()
        groups = [(x.GetIndicesAttr(), self.materials.number_of(x.GetPrim())) for x in subsets]
        for attribute, material in [*groups, (prim.GetAttribute("holeIndices"), -2)]:
            faces = np.array(attribute.Get(time) or [], int)
            in_range = (faces >= 0) & (faces < count)
            if not in_range.all():
                self.answer.repair(
                    "skipped attribute", f"faces that {prim.GetName()} does not have"
                )
            owners[faces[in_range]] = material
        return owners

    def add_attributes(self, shape: Shape, primvars: Primvars) -> None:
        own_uvs = shape.attributes.get("")
        for number in map(int, np.unique(shape.materials)):
            if number < -1:
                continue
            material = self.materials.all[number] if number >= 0 else self.materials.UNBOUND
            for name in material["uv_sets"]:
                uvs = primvars.uvs(name)
                shape.attributes[name] = own_uvs if uvs is None else uvs
            colors = primvars.rgba(material["color_primvar"], material["opacity_primvar"])
            shape.attributes[material["colors"] + ":rgba"] = colors
            own = shape.materials == number
            if number < 0 and colors is not None and (colors[:, 3] < 1).any():
                shape.materials = np.where(own, self.materials.translucent(), shape.materials)
            elif "udim_set" in material and shape.sizes is not None:
                uvs = shape.attributes[material["udim_set"]]
                tiles = self.materials.tiled(number, face_centres(shape, uvs))
                shape.materials = np.where(own, tiles, shape.materials)


def face_centres(shape: Shape, uvs: Array) -> Array:
    faces = np.repeat(np.arange(len(shape.sizes)), shape.sizes)
    sums = np.zeros((len(shape.sizes), 2))
    np.add.at(sums, faces, 0 if uvs is None else np.nan_to_num(uvs))
    return sums / np.maximum(shape.sizes, 1)[:, None]

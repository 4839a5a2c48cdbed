"""Reads a USD stage at its first time, for usd.cpp."""

import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from answer import Answer, answer_with
    from usd_materials import Materials

CUBE_FACES = [0, 1, 3, 2, 4, 6, 7, 5, 0, 4, 5, 1, 2, 3, 7, 6, 0, 2, 6, 4, 1, 5, 7, 3]


class Shapes:
    """Converts each mesh once, however often it is placed."""

    def __init__(self, answer: "Answer", time: Any) -> None:
        self.answer, self.time = answer, time
        self.materials = Materials(answer)
        self.meshes = answer.facts["meshes"] = []
        self.known: dict[Any, list[int]] = {}

    def numbers_of(self, prim: Any) -> list[int]:
        """One mesh for each material."""
        from pxr import UsdShade

        subsets = UsdShade.MaterialBindingAPI(prim).GetMaterialBindSubsets()
        materials = [self.materials.number_of(x.GetPrim()) for x in [prim, *subsets]]
        original = prim.GetPrimInPrototype() if prim.IsInstanceProxy() else prim
        key = (original.GetPath(), *materials)
        if key not in self.known:
            first = len(self.meshes)
            self.convert(prim, subsets, materials)
            self.known[key] = list(range(first, len(self.meshes)))
        return self.known[key]

    def array(self, prim: Any, name: str, kind: str = "f8") -> Any:
        import numpy as np

        value = prim.GetAttribute(name).Get(self.time) if prim.HasAttribute(name) else None
        return np.array([] if value is None else value, kind)

    def convert(self, prim: Any, subsets: list[Any], materials: list[int]) -> None:
        import numpy as np

        kind, points = prim.GetTypeName(), self.array(prim, "points")
        if kind in ("Points", "Sphere"):
            radii = self.array(prim, "widths") / 2
            if kind == "Sphere":
                points, radii = np.zeros((1, 3)), self.array(prim, "radius")
            each = np.arange(len(points))
            mesh = self.vertices(prim, materials[0], points, each, each, each)
            if radii.size:
                mesh["radii"] = self.answer.add(np.resize(radii, len(each)).astype("f4").tobytes())
            return
        if kind == "Cube":
            points = (np.indices((2, 2, 2)).reshape(3, 8).T - 0.5) * self.array(prim, "size")
            sizes, indices = np.full(6, 4), np.array(CUBE_FACES)
        elif kind == "Mesh":
            sizes = self.array(prim, "faceVertexCounts", "i8")
            indices = self.array(prim, "faceVertexIndices", "i8")
        else:
            return self.answer.repair("skipped surfaces", f"prims of the type {kind}")
        in_range = (sizes >= 0).all() and ((indices >= 0) & (indices < len(points))).all()
        if sizes.sum() != len(indices) or not in_range:
            raise ValueError(f"the faces of {prim.GetPath()} do not fit its points")

        faces, corners = np.repeat(np.arange(len(sizes)), sizes), np.arange(len(indices))
        if prim.GetAttribute("orientation").Get() == "leftHanded":
            corners = (2 * np.cumsum(sizes) - sizes - 1)[faces] - corners
        owners = np.zeros(len(sizes), int)
        for number, subset in enumerate(subsets, 1):
            owners[self.array(subset.GetPrim(), "indices", "i8")] = number
        owners[self.array(prim, "holeIndices", "i8")] = -1
        for number in np.unique(owners[owners >= 0]):
            own = corners[owners[faces] == number]
            mesh = self.vertices(prim, materials[number], points, indices[own], faces[own], own)
            mesh["sizes"] = self.answer.add(sizes[owners == number].astype("u4").tobytes())
            mesh["flat"] = kind == "Cube" or prim.GetAttribute("subdivisionScheme").Get() == "none"

    def vertices(
        self, prim: Any, material: int, points: Any, vertices: Any, faces: Any, corners: Any
    ) -> dict[str, Any]:
        """Adds a mesh with a vertex for each corner."""
        import numpy as np
        from pxr import UsdGeom

        places = {"constant": 0 * corners, "uniform": faces, "faceVarying": corners}

        def spread(values: Any, interpolation: str) -> Any:
            if values is None or len(values) == 0:
                return None
            return np.array(values, "f4")[places.get(interpolation, vertices)]

        def primvar(name: str) -> Any:
            found = name and UsdGeom.PrimvarsAPI(prim).FindPrimvarWithInheritance(name)
            return (
                spread(found.ComputeFlattened(self.time), found.GetInterpolation())
                if found
                else None
            )

        reads = self.materials.all[material] if material >= 0 else {"colors": "displayColor"}
        normals, colors = primvar("normals"), primvar(reads.get("colors", ""))
        if normals is None and (shape := UsdGeom.Mesh(prim)):
            normals = spread(self.array(prim, "normals"), shape.GetNormalsInterpolation())
        if colors is not None:
            colors = np.column_stack([colors[:, :3], np.ones(len(colors), "f4")])
        uvs = primvar(reads.get("uvs", "st"))
        if uvs is None:  # Blender renames a mesh's set, and not always where a material reads it.
            uvs = primvar("st")
        arrays = {"positions": points[vertices], "normals": normals, "colors": colors}
        arrays["uvs"] = None if uvs is None else uvs[:, :2]
        mesh: dict[str, Any] = {"material": material}
        mesh |= {key: self.answer.add(x.tobytes()) for key, x in arrays.items() if x is not None}
        self.meshes.append(mesh)
        return mesh


def place_all(top: Any, places: Any, shapes: Shapes, cache: Any) -> None:
    """Places what is drawn below `top`. `places` take it from where the stage has it, and like all
    of USD's matrices they multiply rows."""
    import numpy as np
    from pxr import Usd, UsdGeom

    prims = iter(Usd.PrimRange(top, Usd.TraverseInstanceProxies()))
    for prim in prims:
        shown = UsdGeom.Imageable(prim)
        if shown and (
            shown.GetVisibilityAttr().Get(shapes.time) == "invisible"
            or shown.GetPurposeAttr().Get() in ("guide", "proxy")
        ):
            prims.PruneChildren()
        elif prim.IsA(UsdGeom.Gprim):
            placed = np.array(cache.GetLocalToWorldTransform(prim)) @ places
            placing = {
                "meshes": shapes.numbers_of(prim),
                "transforms": shapes.answer.add(placed.tobytes()),
            }
            shapes.answer.facts["placings"].append(placing)
        elif copier := UsdGeom.PointInstancer(prim):
            prims.PruneChildren()
            time, kinds = shapes.time, shapes.array(prim, "protoIndices", "i8")
            kinds = kinds[np.array(copier.ComputeMaskAtTime(time) or [True] * len(kinds), bool)]
            copies = np.array(copier.ComputeInstanceTransformsAtTime(time, time)).reshape(-1, 4, 4)
            copies = copies @ np.array(cache.GetLocalToWorldTransform(prim))
            for kind, path in enumerate(copier.GetPrototypesRel().GetTargets()):
                original = prim.GetStage().GetPrimAtPath(path)
                undo = np.array(cache.GetParentToWorldTransform(original).GetInverse())
                own = (undo @ copies[kinds == kind])[:, None] @ places
                place_all(original, own.reshape(-1, 4, 4), shapes, cache)


def read_usd(path: str, answer: "Answer") -> None:
    import numpy as np
    from pxr import Ar, Gf, Usd, UsdGeom, UsdSkel

    stage = Usd.Stage.Open(path)
    for layer in stage.GetUsedLayers():
        if layer.realPath:
            answer.depend_on(Ar.SplitPackageRelativePathOuter(layer.realPath)[0])
    for fault in stage.GetCompositionErrors()[:10]:
        answer.repair("missing file", " ".join(str(fault).split())[:200])
    start = stage.GetStartTimeCode()
    stage.SetEditTarget(stage.GetSessionLayer())  # So that skinning changes no file.
    for root in [prim for prim in stage.Traverse() if prim.IsA(UsdSkel.Root)]:
        UsdSkel.BakeSkinning(UsdSkel.Root(root), Gf.Interval(start))

    to_y_up = np.diag([*[UsdGeom.GetStageMetersPerUnit(stage)] * 3, 1])
    if UsdGeom.GetStageUpAxis(stage) == "Z":
        to_y_up = to_y_up[[0, 2, 1, 3]] * [[1], [-1], [1], [1]]
    answer.facts["placings"] = []
    time = Usd.TimeCode(start)
    place_all(stage.GetPseudoRoot(), to_y_up[None], Shapes(answer, time), UsdGeom.XformCache(time))
    answer.facts["files"] = sorted(set(answer.facts["files"]) - {os.path.abspath(path)})


answer_with(read_usd)

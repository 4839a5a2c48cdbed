"""Geometry and cameras from arrays."""

import numpy as np
import pytest
from PIL import Image

from shadecast import Cameras, Error, Mesh, Scene, Spheres

SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
FACES = np.array([[0, 1, 2], [0, 2, 3]])
UNLIT = {"model": "unlit"}


def back_by(distance):
    pose = np.eye(4)
    pose[2, 3] = distance
    return pose


def lens(fx, fy, cx, cy):
    return [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]


def test_intrinsics_place_the_square_on_known_pixels():
    # From 4 away, x = -1..1 falls on 12 -+ 20 / 4 and y on 7 -+ 8 / 4.
    scene = Scene(Mesh(SQUARE, FACES), size=(20, 10))
    depth = scene.render(Cameras(back_by(4), lens(20, 8, 12, 7)), passes="depth").depth.numpy()
    expected = np.zeros((10, 20))
    expected[5:9, 7:17] = 4
    assert np.allclose(depth[0, ..., 0], expected)


def test_orthographic_intrinsics_are_pixels_for_each_unit():
    cameras = Cameras([back_by(4), back_by(40)], lens(3, 2, 5, 5), orthographic=True)
    ids = Scene(Mesh(SQUARE, FACES), size=10).render(cameras, passes="id").id.numpy()
    assert ids.sum(axis=(1, 2, 3)).tolist() == [24, 24]


def test_opencv_axes_look_along_z_with_y_down():
    spheres = Spheres([[0, -1, 5], [1, 0, 5]], 0.4, [[1, 0, 0], [0, 0, 1]])
    cameras = Cameras(np.eye(4)[:3], lens(10, 10, 4.5, 4.5), axes="opencv")
    color = Scene(spheres, size=9, samples=1, settings=UNLIT).render(cameras).color.numpy()[0]
    assert color[2, 4].tolist() == [255, 0, 0, 255]
    assert color[4, 6].tolist() == [0, 0, 255, 255]


def test_depth_of_sampled_views_lands_on_the_sphere():
    scene = Scene(Spheres([[10, 20, 30]], 2), size=(24, 16))
    frames = scene.render(scene.cameras("random:5", distance=(2, 3), seed=7), passes="depth")
    for depth, pose, intrinsics in zip(
        frames.depth.numpy()[..., 0], frames.cameras.poses, frames.cameras.intrinsics, strict=True
    ):
        y, x = np.nonzero(depth)
        rays = np.stack([x + 0.5, y + 0.5, np.ones(len(x))], 1) @ np.linalg.inv(intrinsics).T
        points = (rays * depth[y, x, None] * [1, -1, -1]) @ pose[:3, :3].T + pose[:3, 3]
        assert len(points) > 20
        assert np.allclose(np.linalg.norm(points - [10, 20, 30], axis=1), 2, atol=1e-4)


def test_poses_alone_get_the_scenes_lens_and_slices_the_same_pixels(tent):
    scene = Scene(tent, size=16, settings={"camera.fov": 90})
    whole = scene.render("sphere:6")
    assert np.allclose(whole.cameras.intrinsics, lens(8, 8, 8, 8))
    assert np.array_equal(scene.render(Cameras(whole.cameras.poses)).color, whole.color)
    assert np.array_equal(scene.render(whole.cameras[4]).color, whole.color.numpy()[4:5])
    assert np.array_equal(scene.render(whole.cameras[::2]).color, whole.color.numpy()[::2])


def test_views_past_one_group_land_in_their_places():
    # 2^24 pixels are one group on a GPU, and four on the CPU.
    scene = Scene(Spheres([[0, 0, 0]], 1), size=1023, samples=1)
    cameras = Cameras([back_by(100 + view) for view in range(18)])
    depth = scene.render(cameras, passes="depth").depth.numpy()
    assert np.allclose(depth[:, 511, 511, 0], np.arange(99, 117))


def test_shapes_get_ids_and_colors_of_any_dtype_and_layout():
    mesh = Mesh(
        np.asfortranarray(SQUARE, np.float32), FACES.astype(">i2"), np.uint8([10, 128, 250])
    )
    scene = Scene([mesh, Spheres([[0, 0, 1]], [0.3], [0.0, 1.0, 0.0])], size=9, settings=UNLIT)
    frames = scene.render(Cameras(back_by(4), lens(18, 18, 4.5, 4.5)), passes="color,id")
    assert frames.id.numpy()[0, 4, [0, 4], 0].tolist() == [1, 2]
    assert frames.color.numpy()[0, 4, [1, 4]].tolist() == [[10, 128, 250, 255], [0, 255, 0, 255]]


def test_uvs_and_normals_are_used(tmp_path):
    Image.fromarray(np.uint8([[[255, 0, 0]], [[0, 0, 255]]])).save(tmp_path / "red_on_top.png")
    mesh = Mesh(SQUARE, FACES, uvs=SQUARE[:, :2] / 2 + 0.5, normals=[[0.6, 0, 0.8]] * 4)
    texture = {"materials.skin.texture": tmp_path / "red_on_top.png"}
    scene = Scene(mesh, size=2, samples=1, settings=texture)
    frames = scene.render(Cameras(back_by(4), lens(4, 4, 1, 1)), passes=["albedo", "normal"])
    assert frames.albedo.numpy()[0, :, 0].tolist() == [[255, 0, 0, 255], [0, 0, 255, 255]]
    assert frames.normal.numpy()[0, 0, 0] == pytest.approx([204, 127.5, 229.5, 255], abs=0.5)


def test_non_finite_triangles_are_dropped_with_a_warning():
    with pytest.warns(UserWarning, match="non-finite triangles: 1 dropped"):
        assert Scene(Mesh([*SQUARE[:3], [np.nan] * 3], FACES)).info.triangles == 1


def test_a_shape_copies_its_arrays_at_once():
    buffer, radius, shapes = SQUARE * 1.0, np.ones(4, np.float32), []
    for height in (0, 10):
        buffer[:, 2] = radius[:] = height + 1
        shapes.append([Mesh(buffer, FACES), Spheres(buffer, radius)])
    assert Scene(shapes[0][0]).info.bounds[:, 2].tolist() == [1, 1]
    assert Scene(shapes[0][1]).info.bounds[:, 2].tolist() == [0, 2]


def test_changed_attributes_of_cameras_are_used_and_checked():
    scene = Scene(Mesh(SQUARE, FACES), size=4)
    cameras = scene.cameras("ring:4")
    cameras.poses = np.stack([back_by(view + 2)[:3] for view in range(4)])
    cameras.intrinsics = np.array(lens(9, 9, 2, 2))
    assert np.allclose(scene.render(cameras, passes="depth").depth.numpy()[:, 2, 2, 0], range(2, 6))
    cameras.intrinsics[0, 1] = 1
    with pytest.raises(ValueError, match=r"\[\[fx, 0, cx\]"):
        scene.render(cameras)


def test_intrinsics_in_shares_of_the_image_get_a_warning():
    with pytest.warns(UserWarning, match="intrinsics: expected pixels"):
        Scene(Mesh(SQUARE, FACES), size=16).render(Cameras(back_by(4), lens(1.2, 1.2, 0.5, 0.5)))


def test_strict_takes_shapes_without_normals_but_not_wrong_ones():
    assert Scene(Mesh(SQUARE, FACES), strict=True).info.repairs == []
    with pytest.raises(Error, match="normals"):
        Scene(Mesh(SQUARE, FACES, normals=[[0, 0, -1]] * 4), strict=True)


def test_the_up_axis_outlasts_a_new_list_of_objects():
    scene = Scene(Mesh(SQUARE, FACES), up="z")
    scene.set({"objects": [{"translate": np.zeros(3, np.longdouble)}]})
    assert scene.info.bounds[1].tolist() == [1, 0, 1]
    scene.set({"objects.0.up": "y"})
    assert scene.info.bounds[1].tolist() == [1, 1, 0]


class OnAGpu:
    def __array__(self, *_, **__):
        raise RuntimeError("Use cpu() first.")


def render(*arguments):
    return Scene(Mesh(SQUARE, FACES), size=4).render(Cameras(*arguments))


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Mesh(SQUARE.T, FACES), ValueError, r"vertices: .*\(n, 3\), got \(3, 4\)"),
        (lambda: Mesh(SQUARE, FACES * 1.0), TypeError, "faces: expected integers, .* float64"),
        (lambda: Mesh(SQUARE, [[0, 1, 2], [0, 1]]), ValueError, "faces: .* unequal length"),
        (lambda: Mesh(SQUARE, FACES + 1), ValueError, "from 0 to 3, got 1 to 4"),
        (lambda: Mesh(SQUARE, FACES - 1), ValueError, "from 0 to 3, got -1 to 2"),
        (lambda: Mesh(SQUARE, FACES + 2**32), ValueError, "from 0 to 3"),
        (lambda: Mesh(SQUARE, FACES[:0]), ValueError, "empty"),
        (lambda: Mesh(SQUARE, FACES, np.ones((2, 3))), ValueError, r"colors: .*\(4, 3\) or"),
        (lambda: Mesh(SQUARE, FACES, [255, 0, 0]), ValueError, "uint8 for 0 to 255"),
        (lambda: Spheres(SQUARE.astype(complex)), TypeError, "centers: .* complex128"),
        (lambda: Spheres(np.ma.masked_less(SQUARE, 0)), ValueError, "centers: .* masked"),
        (lambda: Cameras(OnAGpu()), TypeError, r"poses: .* host memory\. Use cpu"),
        (lambda: Spheres(SQUARE, [1, 2]), ValueError, r"radii: expected shape \(4,\)"),
        (lambda: Scene(Spheres(SQUARE, -1)), ValueError, "radii: .* above 0"),
        (lambda: Scene(Spheres(SQUARE), limits={"spheres": 3}), Error, "limit on spheres"),
        (lambda: Cameras(np.eye(3)), ValueError, r"poses: expected shape \(n, 4, 4\)"),
        (lambda: Cameras(np.eye(4), np.ones((3, 3))), ValueError, r"\[\[fx, 0, cx\]"),
        (lambda: render(back_by(4).T), ValueError, "transposed"),
        (lambda: render(np.diag([2, 2, 2, 1])), ValueError, "scales, shears or mirrors"),
        (lambda: render(np.diag([1, 1, -1, 1])), ValueError, "scales, shears or mirrors"),
        (lambda: render(back_by(np.inf)), ValueError, "not finite"),
        (lambda: render(back_by(4), lens(0, 1, 0, 0)), ValueError, "focal lengths above 0"),
        (lambda: Scene(Spheres(SQUARE)).cameras("ring:4", elevation=91), ValueError, "-90 to 90"),
        (lambda: Scene(Spheres(SQUARE)).cameras(distance=2), ValueError, "sphere:24"),
        (lambda: Scene(Spheres(SQUARE)).render("spehre:4"), ValueError, "sphere:N"),
    ],
)
def test_wrong_arrays_say_what_was_expected(call, error, words):
    with pytest.raises(error, match=words):
        call()

"""What only a GPU's results do. test_python_simulated.py runs this on the simulated one."""

import subprocess

import numpy as np
import pytest
from test_python_images import CPU, export, two_balls

from shadecast import Error, Scene, Spheres


def address(images):
    return export(images).tensor.data


def make_driver(source, folder):
    words = ["cc", "-shared", "-fPIC", "-x", "c", "-", "-o", folder / "libcuda.so.1"]
    subprocess.run(words, input=source, text=True, check=True)


def test_the_scene_stays_on_the_gpu(tent, monkeypatch):
    cloud = Spheres(np.random.default_rng(2).random((2000, 3)), 0.02)
    texture = {"materials.skin.texture": tent.with_name("cloth.png")}
    scene = Scene(cloud, size=16, settings=texture)
    before = scene.render().color
    # Any upload as large as the spheres would now be a fault.
    monkeypatch.setenv("SHADECAST_SIM_FAULT", "8000")
    scene.set(
        {"materials.skin.color": [1, 0, 0], "lights": [], "camera.fov": 30, "image.samples": 2}
    )
    assert not np.array_equal(scene.render().color, before)
    assert scene.render("ring:5").color.numpy().any()


def test_dropped_results_are_reused_and_borrowed_ones_are_not():
    scene = two_balls()
    borrowed = export(scene.render().color)
    second = address(scene.render().color)
    assert second != borrowed.tensor.data
    assert address(scene.render().color) == second


def test_memory_comes_back_from_results_scenes_and_capsules(monkeypatch):
    monkeypatch.setenv("SHADECAST_SIM_MEMORY", str(8 << 20))
    kept = []
    for count in range(1, 25):
        scene = Scene(Spheres([[0, 0, 0]], 1), size=256, samples=1)
        images = scene.render(f"ring:{count % 3 + 1}", passes="id").id
        export(images, copy=True)
        kept = [*kept[-1:], images]
    assert all(each.numpy().any() for each in kept)


def test_a_full_gpu_draws_smaller_groups_or_says_so(monkeypatch):
    scene = Scene(Spheres([[0, 0, 0], [1, 1, 0]], 1), size=128, samples=1)
    monkeypatch.setenv("SHADECAST_SIM_MEMORY", str(3 << 20))
    with pytest.raises(Error, match=r"out of memory .* fewer views"):
        scene.render("ring:64")
    tight = scene.render("ring:32").color.numpy()  # 2 MiB for the result leave 1 to draw in.
    monkeypatch.delenv("SHADECAST_SIM_MEMORY")
    assert np.array_equal(tight, scene.render("ring:32").color)


def test_an_earlier_calls_working_memory_makes_room_for_results(monkeypatch):
    scene = Scene(Spheres([[0, 0, 0], [1, 1, 0]], 1), size=128, samples=1)
    scene.render("ring:24")  # Leaves 1.5 MiB that it drew in.
    monkeypatch.setenv("SHADECAST_SIM_MEMORY", str(3 << 20))
    assert scene.render("ring:32").color.numpy().any()


@pytest.mark.parametrize("stream", [None, -1, 1, 2, 0x7F00_1234_5678])
def test_every_cuda_stream_gets_the_same_memory(stream):
    images = two_balls().render().color
    assert export(images, stream=stream).tensor.data == address(images)


def test_a_consumer_may_name_its_stream_when_it_asks_for_the_cpu():
    images = two_balls().render().color
    assert tuple(export(images, stream=1, dl_device=CPU, max_version=(1, 0)).tensor.device) == CPU


def test_the_protocols_refusals():
    images = two_balls().render().color
    for wrong in ({"stream": 0}, {"stream": -2}):
        with pytest.raises(ValueError, match="stream"):
            images.__dlpack__(**wrong)
    for impossible in ({"dl_device": CPU, "copy": False}, {"dl_device": (2, 1)}):
        with pytest.raises(BufferError):
            images.__dlpack__(**impossible)
    with pytest.raises(ValueError, match="without a copy"):
        np.asarray(images, copy=False)
    assert export(images, dl_device=CPU, max_version=(1, 0)).flags == 2


def test_a_copy_on_the_gpu_has_the_pixels():
    images = two_balls().render("ring:2").color
    copy = np.empty(images.shape, np.uint8)
    images._images.clone().copy_to_host(copy)
    assert np.array_equal(copy, images)


def test_the_device_number_reaches_consumers(monkeypatch):
    monkeypatch.setenv("SHADECAST_SIM_GPUS", "2")
    images = two_balls(device=1).render().color
    assert (images.device, tuple(export(images).tensor.device)) == ("cuda:1", (2, 1))
    with pytest.raises(Error, match="no GPU 2"):
        two_balls(device=2)


def test_a_fault_is_an_error(script):
    source = """
import shadecast
try:
    shadecast.Scene(shadecast.Spheres([[0, 0, 0]], 1)).render()
except shadecast.Error as error:
    print(error)
"""
    assert "GPU failure" in script(source, SHADECAST_SIM_FAULT="1")


def test_the_callers_cuda_context_is_put_back(script, tmp_path):
    driver = """
void *callers = (void *)7, *put_back;
int cuCtxGetCurrent(void **context) { *context = callers; return 0; }
int cuCtxSetCurrent(void *context) { put_back = context; return 0; }
"""
    make_driver(driver, tmp_path)
    source = """
import ctypes, shadecast
callers, put_back = (
    ctypes.c_void_p.in_dll(ctypes.CDLL("libcuda.so.1"), name) for name in ("callers", "put_back")
)
held = [shadecast.Scene(shadecast.Spheres([[0, 0, 0]], 1), size=4)]
steps = lambda: held.append(held[0].render()), lambda: held[1].color.numpy(), held.pop, held.pop
for step in steps:
    callers.value += 1
    step()
    print(put_back.value)
"""
    assert script(source, LD_LIBRARY_PATH=str(tmp_path)).split() == ["8", "9", "10", "11"]


def test_a_fork_of_another_librarys_cuda_is_an_error_unless_the_cpu_is_chosen(script, tmp_path):
    make_driver("int cuInit(unsigned flags) { return 3; }", tmp_path)
    source = """
import shadecast
for backend in ("auto", "cuda", "cpu"):
    try:
        print(shadecast.Scene(shadecast.Spheres([[0, 0, 0]], 1), backend=backend).info.backend)
    except shadecast.Error as error:
        print("after a fork" in str(error))
"""
    assert script(source, LD_LIBRARY_PATH=str(tmp_path)).split() == ["True", "True", "cpu"]

"""Finds out, before Qt aborts over it, what a Linux machine lacks for a window."""

import ctypes
import os
import shutil
import sys

# Each library that Qt links to, with its package in Debian and in Arch.
QT_LIBRARIES = {
    "libEGL.so.1": ("libegl1", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd"),
    "libX11.so.6": ("libx11-6", "libx11"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
X11_LIBRARIES = {
    "libX11-xcb.so.1": ("libx11-xcb1", "libx11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-shm.so.0": ("libxcb-shm0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-util.so.1": ("libxcb-util1", "xcb-util"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}


def window_obstacle(headless: bool = False) -> str | None:
    """Say what stands in the way of a window and how to remove it, or return None."""
    if sys.platform != "linux":
        return None
    wayland = "wayland" if os.environ.get("WAYLAND_DISPLAY") else ""
    platform = os.environ.get("QT_QPA_PLATFORM") or wayland or "xcb"
    needs_x11 = platform.startswith("xcb") and not headless
    if needs_x11 and not os.environ.get("DISPLAY"):
        return "There is no display to open a window on. `digitpad --help` lists the commands."
    libraries = QT_LIBRARIES | X11_LIBRARIES if needs_x11 else QT_LIBRARIES
    missing = {name: packages for name, packages in libraries.items() if not _loads(name)}
    if not missing:
        return None
    return f"Qt needs system libraries that are missing. Install them with:\n  {_command(missing)}"


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _command(missing: dict[str, tuple[str, str]]) -> str:
    debian, arch = (" ".join(sorted(set(names))) for names in zip(*missing.values(), strict=True))
    for manager in ("dnf", "zypper"):  # both find the package from the library's name
        if shutil.which(manager):
            return f"sudo {manager} install " + " ".join(f"'{name}()(64bit)'" for name in missing)
    return f"sudo pacman -S {arch}" if shutil.which("pacman") else f"sudo apt install {debian}"

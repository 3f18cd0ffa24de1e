"""The X server, as a user meets it: a mouse to work, and pixels to look at."""

from ctypes import CDLL, POINTER, Structure, c_int, c_ulong, c_void_p, string_at

_X, _TEST = CDLL("libX11.so.6"), CDLL("libXtst.so.6")
_ALL_PLANES, _WHOLE_PIXELS = c_ulong(-1), 2


class _Image(Structure):
    _fields_ = (("size_and_format", c_int * 4), ("data", c_void_p))


_X.XOpenDisplay.restype = _X.XDefaultRootWindow.restype = c_void_p
_X.XGetImage.restype = POINTER(_Image)


class Screen:
    def __init__(self):
        self._display = c_void_p(_X.XOpenDisplay(None))
        assert self._display
        self._root = c_void_p(_X.XDefaultRootWindow(self._display))

    def point_at(self, x, y):
        _TEST.XTestFakeMotionEvent(self._display, -1, x, y, c_ulong(0))
        _X.XFlush(self._display)

    def button(self, down):
        _TEST.XTestFakeButtonEvent(self._display, 1, down, c_ulong(0))
        _X.XFlush(self._display)

    def pixels(self, left, top, width, height):
        image = _X.XGetImage(self._display, self._root, left, top, width, height, _ALL_PLANES, _WHOLE_PIXELS)
        pixels = string_at(image.contents.data, 4 * width * height)
        _X.XDestroyImage(image)
        return pixels

#include "support/screen.hpp"

#include <X11/Xlib.h>
#include <X11/Xutil.h>

namespace mote::test {

std::optional<Image> capture(const Area& area) {
    Display* display = XOpenDisplay(nullptr);
    if (display == nullptr) return std::nullopt;
    XImage* pixels =
        XGetImage(display, DefaultRootWindow(display), area.x, area.y, static_cast<unsigned>(area.width),
                  static_cast<unsigned>(area.height), AllPlanes, ZPixmap);
    Image image{area.width, area.height, {}};
    for (int y = 0; y < area.height; ++y) {
        for (int x = 0; x < area.width; ++x) {
            for (const int shift : {16, 8, 0})
                image.rgb.push_back(static_cast<std::uint8_t>(XGetPixel(pixels, x, y) >> shift));
        }
    }
    XDestroyImage(pixels);
    XCloseDisplay(display);
    return image;
}

}  // namespace mote::test

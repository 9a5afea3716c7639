#pragma once

#include <optional>
#include <string>

namespace mote::app {

/// The options of `mote python-view`, which only the Python package starts. Its standard input is the socket
/// that brings its requests.
struct PythonViewOptions {
    int updates = -1;  ///< the descriptor of the socket to the Publisher
    std::string size;
    // Without any of these, the window is on the desktop.
    bool headless = false;
    std::optional<std::string> serve;
    std::optional<int> notebook;
};

/// Shows the arrays of `mote.show`, until Python or the user closes the view.
void python_view(const PythonViewOptions& options);

}  // namespace mote::app

#pragma once

#include <atomic>

#include <mote/watch/descriptor.hpp>

#include "remote/remote_host.hpp"

namespace mote::app {

/// Shows the window in a notebook's cell. Its one tab is reached through a socket to Python, which passes the
/// bytes on over the notebook's own connection. python/mote/_notebook_link.py is the other end.
///
/// Python sends lines. Each is a message of the tab, or one of three commands: "open" says that the cell is
/// shown anew, and "png" and "jpeg" ask for a still, which is the whole picture for the notebook to save. It
/// receives updates, each with its length in front. That of a still has the member "still".
class NotebookHost final : public RemoteHost {
public:
    /// Takes over a stream socket. The window closes when Python closes the other end.
    NotebookHost(int socket, Extent size, std::optional<float> ui_scale);
    ~NotebookHost() override;

    std::optional<FrameInput> poll() override;
    void present() override;

private:
    [[nodiscard]] bool wants_frame() const override { return frames_until_still_ > 0 || has_ended_; }
    void read_lines();
    void handle_message(const std::string& line, std::optional<Tabs::Tab>& tab);
    void send(const std::string& update);

    watching::Descriptor socket_;
    std::mutex sending_;
    std::atomic<bool> has_ended_ = false;
    std::atomic<int> frames_until_still_ = 0;
    std::atomic<bool> is_still_lossless_ = true;
    std::jthread reader_;
};

}  // namespace mote::app

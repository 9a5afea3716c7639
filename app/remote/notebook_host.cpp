#include "remote/notebook_host.hpp"

#include <fcntl.h>
#include <sys/socket.h>

#include <mote/core/error.hpp>
#include <mote/watch/link_protocol.hpp>

namespace mote::app {

NotebookHost::NotebookHost(int socket, Extent size, std::optional<float> ui_scale)
    : RemoteHost(size, ui_scale), socket_(socket), reader_([this] { read_lines(); }) {
    fcntl(socket, F_SETFD, FD_CLOEXEC);  // ffmpeg must not inherit it
}

NotebookHost::~NotebookHost() {
    shutdown(socket_.number(), SHUT_RDWR);  // this ends the reader, and any write
}

std::optional<FrameInput> NotebookHost::poll() {
    return has_ended_ ? std::nullopt : RemoteHost::poll();
}

void NotebookHost::present() {
    RemoteHost::present();
    if (frames_until_still_ == 0) return;
    if (--frames_until_still_ > 0) return;
    const Rectangle all = Rectangle::all_of(picture());
    const bool is_lossless = is_still_lossless_;
    const Patch patch{all, is_lossless,
                      is_lossless ? encode_png(picture(), all) : encode_jpeg(picture(), all, {})};
    send(Update{{{"still", true}, {"size", {all.right, all.bottom}}}, {patch}}.to_bytes());
}

void NotebookHost::read_lines() {
    std::optional<Tabs::Tab> tab;
    std::string unread;
    std::array<char, 4096> piece{};
    for (ssize_t count = 0;
         (count = TEMP_FAILURE_RETRY(read(socket_.number(), piece.data(), piece.size()))) > 0;) {
        unread.append(piece.data(), static_cast<std::size_t>(count));
        for (std::size_t end = 0; (end = unread.find('\n')) != std::string::npos; unread.erase(0, end + 1))
            handle_message(unread.substr(0, end), tab);
    }
    has_ended_ = true;
}

void NotebookHost::handle_message(const std::string& line, std::optional<Tabs::Tab>& tab) try {
    if (line == "open") {
        tab.emplace(tabs(), Tabs::Role::controls, Json::object(),
                    [this](const std::string& update) { send(update); });
    } else if (line == "png" || line == "jpeg") {
        is_still_lossless_ = line == "png";
        frames_until_still_ = 4;  // panels take a few frames to find their size
    } else if (tab) {
        tab->receive(line);
    }
} catch (const InputError& error) {
    tab.reset();
    send(Update{{{"refusal", "mote " + error.summary() + '.'}}}.to_bytes());
}

void NotebookHost::send(const std::string& update) {
    const std::string bytes = with_length(update);
    const std::scoped_lock lock(sending_);
    watching::send_all(socket_, std::as_bytes(std::span(bytes)));
}

}  // namespace mote::app

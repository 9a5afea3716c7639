#include "python/python_view.hpp"

#include <fcntl.h>
#include <poll.h>

#include "common/headless.hpp"
#include "common/quantities.hpp"
#include "desktop/glfw_host.hpp"
#include "python/received_sets.hpp"
#include "python/view_commands.hpp"
#include "remote/notebook_host.hpp"
#include "remote/web_host.hpp"
#include "ui/controls.hpp"
#include "window/window_loop.hpp"

namespace mote::app {
namespace {

/// How a source was shown, so that it can be shown in the same way after another has been open.
struct Look {
    DataView view;
    ViewSettings settings;
    Fit fit;
    Camera camera;

    static Look of(const Display& display) {
        return {display.view(), display.settings(), display.fit(), display.camera()};
    }

    void apply_to(Display& display) const {
        display.settings() = settings;
        display.camera() = camera;
        display.set_fit(fit);
        display.set_view(view);
    }
};

/// Takes Python's updates and requests to a viewer, which it creates at the first update. A request names the
/// update that it came after, and waits until that is shown.
class PythonLink {
public:
    /// Without `has_labels`, the view starts with no axes and no legend, since a picture should get only what
    /// is asked for.
    PythonLink(const watching::Descriptor& requests, int updates, const Machine& machine, bool has_labels)
        : requests_(requests),
          has_labels_(has_labels),
          machine_(machine),
          sets_(take_over(updates), machine.device ? std::optional(machine.device->index) : std::nullopt) {}

    /// Waits for one request, and answers it. No update is fetched before it is needed, so an idle view takes
    /// no time on the GPU. Returns false once Python has gone.
    bool answer_one() {
        while (!has_ended_ && !answer_if_ready()) take_message(pending_.has_value(), -1);
        return !has_ended_;
    }

    /// Answers requests for as long as no tab shows the window, so that pictures come as quickly as without
    /// one. Returns false once Python has gone.
    bool answer_until_seen(const RemoteHost& host) {
        constexpr int most_ms = 30;
        while (!has_ended_ && !host.is_seen()) {
            if (!answer_if_ready()) take_message(pending_.has_value(), most_ms);
        }
        return !has_ended_;
    }

    /// Shows the newest update in the window, and answers the requests that are there. It waits a moment for
    /// further ones, since a script that takes pictures would otherwise get only one in each frame.
    void catch_up(Controls& controls, const WindowHost& host) {
        constexpr double most_ms = 15;
        commands().fills_view = controls.fills_view;
        if (const auto* remote = dynamic_cast<const RemoteHost*>(&host)) answer_until_seen(*remote);
        const Stopwatch stopwatch;
        const std::uint64_t shown = sets_.update_number();
        bool has_answered = false;
        while (!has_ended_ && stopwatch.milliseconds() < most_ms &&
               take_message(pending_ || sets_.update_number() == shown, has_answered || pending_ ? 2 : 0))
            has_answered = answer_if_ready() || has_answered;
        if (sets_.update_number() != shown) controls.attempt([&] { show_newest(); });
        sets_.ask();  // the next is copied while this one is drawn
        if (shows_pythons_sets()) look_ = Look::of(viewer_->display);
        controls.fills_view = commands().fills_view;
        controls.quit = controls.quit || has_ended_;
    }

    [[nodiscard]] bool has_viewer() const { return viewer_ != nullptr; }
    [[nodiscard]] Viewer& viewer() { return *viewer_; }
    [[nodiscard]] ViewCommands& commands() { return *commands_; }

private:
    static watching::Descriptor take_over(int descriptor) {
        fcntl(descriptor, F_SETFD, FD_CLOEXEC);  // ffmpeg must not inherit it
        return watching::Descriptor(descriptor);
    }

    /// Takes a request, or a part of an update. Returns false if nothing came within the time.
    bool take_message(bool wants_update, int most_ms) {
        if (wants_update) sets_.ask();
        std::array<pollfd, 2> sources{
            {{pending_ ? -1 : requests_.number(), POLLIN}, {sets_.socket(), POLLIN}}};
        if (poll(sources.data(), sources.size(), most_ms) <= 0) return false;
        if (sources[0].revents != 0) {
            pending_ = Request::receive(requests_);
            has_ended_ = !pending_;
        } else {
            has_ended_ = !sets_.take_message();
        }
        return true;
    }

    bool answer_if_ready() {
        if (!pending_ || pending_->members.value("update", std::uint64_t{1}) > sets_.update_number())
            return false;
        const Request request = std::move(*pending_);
        pending_.reset();
        try {
            show_newest();
        } catch (const Error& error) {
            request.refuse(error);
            if (error.sticky()) throw;
            return true;
        }
        commands_->carry_out(request);
        return true;
    }

    /// It is false if the user has opened a file or a scene in the window.
    [[nodiscard]] bool shows_pythons_sets() const {
        return shown_version_ == viewer_->workspace.source().layout_version();
    }

    void show_newest() {
        const std::shared_ptr<const LoadedStep>& newest = sets_.newest();
        if (!viewer_) {
            viewer_ = std::make_unique<Viewer>(machine_, SourceRequest::of_step(newest),
                                               Placement{machine_.best_mode(true), true},
                                               RendererChoice{.mode_was_named = false});
            commands_ = std::make_unique<ViewCommands>(*viewer_);
            commands_->show_labels(has_labels_);
        } else if (!shows_pythons_sets()) {
            viewer_->open(SourceRequest::of_step(newest));
            try {
                if (look_) look_->apply_to(viewer_->display);
            } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a field that it used has gone
            }
        } else if (shown_update_ != sets_.update_number()) {
            viewer_->show_step(newest);
        }
        shown_update_ = sets_.update_number();
        shown_version_ = viewer_->workspace.source().layout_version();
    }

    const watching::Descriptor& requests_;
    bool has_labels_;
    Machine machine_;
    ReceivedSets sets_;
    std::optional<Request> pending_;
    bool has_ended_ = false;
    std::uint64_t shown_update_ = 0;
    std::uint64_t shown_version_ = 0;  // the layout version of the source that shows it
    std::optional<Look> look_;
    std::unique_ptr<Viewer> viewer_;
    std::unique_ptr<ViewCommands> commands_;
};

void show_without_window(const watching::Descriptor& requests, int updates) {
    const Headless headless;
    PythonLink link(requests, updates, headless.machine(), false);
    while (link.answer_one()) {
    }
    if (link.has_viewer()) link.commands().finish_video();
}

void run_window_of(PythonLink& link, WindowHost& host) {
    run_window(host, link.viewer(), {.inspecting = true, .before_frame = [&](Controls& controls) {
                                         link.catch_up(controls, host);
                                     }});
}

void show_in_window(const watching::Descriptor& requests, int updates, WindowHost& host) {
    PythonLink link(requests, updates, probe_machine(), true);
    // The first request gives the points their look, which the first frame should have.
    if (!link.answer_one() || !link.has_viewer()) return;
    run_window_of(link, host);
    link.commands().finish_video();
}

/// Works as a view without a window until somebody opens its page, which a batch job's never is.
void show_on_web_page(const watching::Descriptor& requests, int updates, WebHost& host) {
    PythonLink link(requests, updates, probe_machine(), false);
    host.announce();
    if (!link.answer_one() || !link.has_viewer()) return;
    link.commands().url = host.url();
    if (link.answer_until_seen(host)) {
        link.commands().show_labels(true);
        run_window_of(link, host);
    }
    link.commands().finish_video();
}

}  // namespace

void python_view(const PythonViewOptions& options) {
    const watching::Descriptor requests(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0));
    if (options.headless) {
        show_without_window(requests, options.updates);
        return;
    }
    const Extent size = parse_extent(options.size);
    if (options.serve) {
        WebHost host(ServeAddress::parse(*options.serve, {}), size, {});
        show_on_web_page(requests, options.updates, host);
    } else if (options.notebook) {
        NotebookHost host(*options.notebook, size, {});
        show_in_window(requests, options.updates, host);
    } else {
        GlfwHost host({.size = size, .follow_content_scale = true}, {});
        show_in_window(requests, options.updates, host);
    }
}

}  // namespace mote::app

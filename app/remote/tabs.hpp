#pragma once

#include <list>
#include <optional>
#include <set>

#include "remote/limits.hpp"
#include "remote/message.hpp"
#include "remote/update_sender.hpp"

namespace mote::app {

/// What the tabs have sent since the last frame.
struct TabInput {
    std::vector<InputEvent> events;  ///< The pointer's positions are fractions of the picture's size.
    /// The room in the controlling tab that was used last. Its size is zero if there is none.
    SizeMessage room;
    bool is_seen = false;  ///< Whether any tab is visible.
};

/// The browser tabs that show the window. It collects their input, and hands each new picture to their
/// senders. The network's thread and the window's both call it.
class Tabs {
public:
    enum class Role : std::uint8_t { controls, watches };

    /// One tab, which counts as open for as long as this object exists.
    class Tab {
    public:
        /// Throws an InputError if as many tabs of that role are open as the limit allows. The first update
        /// carries the members of `greeting`.
        Tab(Tabs& tabs, Role role, const Json& greeting, UpdateSender::Send send);
        Tab(const Tab&) = delete;
        Tab& operator=(const Tab&) = delete;
        ~Tab();

        /// Acts on a message. Throws an InputError if it is malformed, over a limit, or not for this role.
        void receive(std::string_view text);

    private:
        friend class Tabs;

        void count_message();
        void take(const SizeMessage& message);
        void take(const ShownMessage& message) { sender_.confirm(message.number); }
        void take(const MarkMessage& message) { mark_ = message.number; }
        void take(const PasteMessage& message);
        void take(const ReleaseMessage& message);
        void take(const InputEvent& event);
        /// Makes this the tab that was used last. Throws if it may only watch.
        void take_control();
        [[nodiscard]] bool is_visible() const { return room_.pixels.width > 0 && !sender_.has_stalled(); }

        Tabs& tabs_;
        Role role_;
        SizeMessage room_;
        std::uint32_t mark_ = 0;
        std::uint32_t mark_before_frame_ = 0;
        std::set<Key> held_keys_;
        std::set<ButtonEvent::Button> held_buttons_;
        double allowance_ = limits::messages_at_once;  // the messages that it may send at this moment
        Stopwatch since_message_;
        UpdateSender sender_;
    };

    /// Returns the input for a frame. If there is none, it first waits for some until `deadline`.
    TabInput take_input(std::chrono::steady_clock::time_point deadline);
    /// Offers the picture of that frame to every visible tab.
    void show(const std::shared_ptr<const Image>& picture);
    [[nodiscard]] bool is_any_visible() const;

    /// Tells every tab, and those that open later.
    void tell_all(const Json& members);
    /// Tells the controlling tab that was used last.
    void tell_user(const Json& members);
    /// The text that was last pasted or copied.
    [[nodiscard]] std::string clipboard() const;
    void set_clipboard(const std::string& text);

private:
    [[nodiscard]] Tab* user() const;

    mutable std::mutex mutex_;  // also for the members of each Tab
    std::condition_variable has_input_;
    std::list<Tab*> open_;  // the one that was used last comes first
    std::vector<InputEvent> events_;
    Json state_ = Json::object();
    std::string clipboard_;
};

}  // namespace mote::app

#include "remote/tabs.hpp"

#include <mote/core/error.hpp>

namespace mote::app {

Tabs::Tab::Tab(Tabs& tabs, Role role, const Json& greeting, UpdateSender::Send send)
    : tabs_(tabs), role_(role), sender_(std::move(send)) {
    const std::scoped_lock lock(tabs.mutex_);
    const bool controls = role == Role::controls;
    const int most = controls ? limits::controlling_tabs : limits::watching_tabs;
    if (std::ranges::count(tabs.open_, role, &Tab::role_) >= most)
        throw InputError("open another tab", fmt::format("{} are {} already, which is the limit", most,
                                                         controls ? "in control" : "watching"));
    Json first = tabs.state_;
    first.update(greeting);
    first["controls"] = controls;
    sender_.tell(first);
    tabs.open_.push_back(this);
}

Tabs::Tab::~Tab() {
    const std::scoped_lock lock(tabs_.mutex_);
    take(ReleaseMessage{});
    if (tabs_.user() == this) tabs_.events_.emplace_back(PointerEvent{.has_left = true});
    tabs_.open_.remove(this);
}

void Tabs::Tab::receive(std::string_view text) {
    count_message();
    const Message message = parse_message(text);
    const std::scoped_lock lock(tabs_.mutex_);
    std::visit([this](const auto& kind) { this->take(kind); }, message);
    tabs_.has_input_.notify_one();
}

void Tabs::Tab::count_message() {
    const double seconds = std::exchange(since_message_, {}).milliseconds() / 1000;
    allowance_ =
        std::min<double>(allowance_ + (seconds * limits::messages_per_second), limits::messages_at_once);
    if (--allowance_ < 0)
        throw InputError("read a message",
                         fmt::format("more than {} come in a second", limits::messages_per_second));
}

void Tabs::Tab::take(const SizeMessage& message) {
    room_ = message;
    if (role_ == Role::controls && is_visible()) take_control();
}

void Tabs::Tab::take(const PasteMessage& message) {
    take_control();
    tabs_.clipboard_ = message.text;
    take(KeyEvent{key_of('V'), KeyEvent::Action::press, {.control = true}});
    take(KeyEvent{key_of('V'), KeyEvent::Action::release});
}

void Tabs::Tab::take(const ReleaseMessage& /*message*/) {
    if (tabs_.user() == this) held_keys_.insert(Key::other);  // its release lets go of Shift, Ctrl and Alt
    for (const Key key : std::exchange(held_keys_, {}))
        tabs_.events_.emplace_back(KeyEvent{key, KeyEvent::Action::release});
    for (const ButtonEvent::Button button : std::exchange(held_buttons_, {}))
        tabs_.events_.emplace_back(ButtonEvent{button, false});
}

void Tabs::Tab::take(const InputEvent& event) {
    take_control();
    // Events wait while a frame is slow, but only so many.
    if (std::cmp_greater(tabs_.events_.size(), 4 * limits::messages_at_once))
        throw InputError("read a message", "too many are waiting");
    const auto note = [](auto& held, auto which, bool is_down) {
        if (is_down) held.insert(which);
        if (!is_down) held.erase(which);
    };
    if (const auto* key = std::get_if<KeyEvent>(&event))
        note(held_keys_, key->key, key->action != KeyEvent::Action::release);
    if (const auto* button = std::get_if<ButtonEvent>(&event))
        note(held_buttons_, button->button, button->is_down);
    tabs_.events_.push_back(event);
}

void Tabs::Tab::take_control() {
    if (role_ != Role::controls) throw InputError("take input", "this link can only watch");
    tabs_.open_.splice(tabs_.open_.begin(), tabs_.open_, std::ranges::find(tabs_.open_, this));
}

TabInput Tabs::take_input(std::chrono::steady_clock::time_point deadline) {
    std::unique_lock lock(mutex_);
    has_input_.wait_until(lock, deadline, [this] { return !events_.empty(); });
    TabInput input{.is_seen = std::ranges::any_of(open_, &Tab::is_visible)};
    if (!input.is_seen) return input;
    input.events = std::exchange(events_, {});
    if (const Tab* tab = user()) input.room = tab->room_;
    for (Tab* tab : open_) tab->mark_before_frame_ = tab->mark_;
    return input;
}

void Tabs::show(const std::shared_ptr<const Image>& picture) {
    const std::scoped_lock lock(mutex_);
    for (Tab* tab : open_) {
        if (tab->is_visible()) tab->sender_.offer(picture, tab->mark_before_frame_);
    }
}

bool Tabs::is_any_visible() const {
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(open_, &Tab::is_visible);
}

void Tabs::tell_all(const Json& members) {
    const std::scoped_lock lock(mutex_);
    state_.update(members);
    for (Tab* tab : open_) tab->sender_.tell(members);
}

void Tabs::tell_user(const Json& members) {
    const std::scoped_lock lock(mutex_);
    if (Tab* tab = user()) tab->sender_.tell(members);
}

std::string Tabs::clipboard() const {
    const std::scoped_lock lock(mutex_);
    return clipboard_;
}

void Tabs::set_clipboard(const std::string& text) {
    tell_user({{"copy", text}});
    const std::scoped_lock lock(mutex_);
    clipboard_ = text;
}

Tabs::Tab* Tabs::user() const {
    const auto found = std::ranges::find_if(
        open_, [](const Tab* tab) { return tab->role_ == Role::controls && tab->is_visible(); });
    return found == open_.end() ? nullptr : *found;
}

}  // namespace mote::app

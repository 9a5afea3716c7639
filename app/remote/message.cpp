#include "remote/message.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include <mote/core/error.hpp>

#include "common/json.hpp"
#include "remote/limits.hpp"

namespace mote::app {
namespace {

/// The names that browsers give to keys.
constexpr std::array<std::pair<std::string_view, Key>, 14> browser_keys{{
    {"Escape", Key::escape},
    {"Enter", Key::enter},
    {"Tab", Key::tab},
    {"Backspace", Key::backspace},
    {"Insert", Key::insert},
    {"Delete", Key::forward_delete},
    {"ArrowLeft", Key::left},
    {"ArrowRight", Key::right},
    {"ArrowUp", Key::up},
    {"ArrowDown", Key::down},
    {"PageUp", Key::page_up},
    {"PageDown", Key::page_down},
    {"Home", Key::home},
    {"End", Key::end},
}};

[[noreturn]] void refuse_message(const std::string& cause) {
    throw InputError("read a message", cause);
}

/// Reads the members of a message, and refuses one that is missing, of another type, or out of range.
class Members {
public:
    explicit Members(std::string_view text) {
        if (text.size() > limits::message_bytes) refuse_message("it is too long");
        const auto refuse_nesting = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
            if (depth > 1) refuse_message("it is nested");
            return true;
        };
        object_ = Json::parse(text, refuse_nesting, false);
        if (!object_.is_object()) refuse_message("it is not a JSON object");
    }

    template <class Number>
    [[nodiscard]] Number number(const char* name, Number least, Number most) const {
        const Json& member = member_or_null(name);
        const bool has_right_type =
            std::is_integral_v<Number> ? member.is_number_integer() : member.is_number();
        if (!has_right_type || member.get<double>() < least || member.get<double>() > most)
            refuse_message(fmt::format("{} must be a number from {} to {}", name, least, most));
        return member.get<Number>();
    }

    [[nodiscard]] std::uint32_t serial_number() const {
        return number<std::uint32_t>("number", 0, std::numeric_limits<std::uint32_t>::max());
    }

    /// A flag that is left out is false.
    [[nodiscard]] bool flag(const char* name) const {
        const Json& member = member_or_null(name);
        if (!member.is_null() && !member.is_boolean())
            refuse_message(fmt::format("{} must be true or false", name));
        return member.is_boolean() && member.get<bool>();
    }

    [[nodiscard]] std::string text(const char* name) const {
        const Json& member = member_or_null(name);
        if (!member.is_string()) refuse_message(fmt::format("{} must be text", name));
        return member.get<std::string>();
    }

private:
    [[nodiscard]] const Json& member_or_null(const char* name) const {
        static const Json null;
        return object_.contains(name) ? object_[name] : null;
    }

    Json object_;
};

SizeMessage size_from(const Members& members) {
    if (members.flag("hidden")) return {};
    const auto side = [&](const char* name) {
        return members.number(name, limits::least_picture_side, limits::most_picture_side);
    };
    return {
        {side("width"), side("height")}, members.number("density", 0.125F, 4.0F), members.flag("fullscreen")};
}

Key key_named(const std::string& name) {
    if (name.size() == 1 && name[0] >= ' ' && name[0] <= 'Z') return key_of(name[0]);
    const auto* named = std::ranges::find(browser_keys, name, &std::pair<std::string_view, Key>::first);
    return named == browser_keys.end() ? Key::other : named->second;
}

KeyEvent key_from(const Members& members) {
    const auto when_down = members.flag("repeat") ? KeyEvent::Action::repeat : KeyEvent::Action::press;
    return {key_named(members.text("key")),
            members.flag("down") ? when_down : KeyEvent::Action::release,
            {members.flag("control"), members.flag("shift"), members.flag("alt")},
            members.flag("keypad")};
}

InputEvent event_from(const std::string& type, const Members& members) {
    const auto amount = [&](const char* name) { return members.number(name, -100.0F, 100.0F); };
    if (type == "pointer") return PointerEvent{amount("x"), amount("y"), members.flag("left")};
    if (type == "wheel") return WheelEvent{amount("x"), amount("y")};
    if (type == "button")
        return ButtonEvent{static_cast<ButtonEvent::Button>(members.number("button", 0, 2)),
                           members.flag("down")};
    if (type == "key") return key_from(members);
    if (type == "text") return TextEvent{members.number("character", 0x20U, 0x10FFFFU)};
    refuse_message("its type is unknown");
}

}  // namespace

Message parse_message(std::string_view text) {
    const Members members(text);
    const std::string type = members.text("type");
    if (type == "size") return size_from(members);
    if (type == "shown") return ShownMessage{members.serial_number()};
    if (type == "mark") return MarkMessage{members.serial_number()};
    if (type == "paste") return PasteMessage{members.text("text")};
    if (type == "release") return ReleaseMessage{};
    return event_from(type, members);
}

}  // namespace mote::app

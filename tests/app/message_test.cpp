// Tests and fuzzes the parser of a browser's messages. MOTE_FUZZ_ROUNDS multiplies the number of rounds.
#include "remote/message.hpp"

#include <cmath>

#include "support/machine.hpp"
#include "support/mutations.hpp"
#include "support/tables.hpp"

namespace mote::test {
namespace {

template <class Event>
Event event_in(std::string_view text) {
    return std::get<Event>(std::get<app::InputEvent>(app::parse_message(text)));
}

TEST(Messages, GiveTheirValues) {
    const auto key = event_in<app::KeyEvent>(R"({"type":"key","key":"ArrowLeft","down":true,"shift":true})");
    EXPECT_EQ(key.key, app::Key::left);
    EXPECT_EQ(key.action, app::KeyEvent::Action::press);
    EXPECT_TRUE(key.modifiers.shift && !key.modifiers.control);
    EXPECT_EQ(event_in<app::KeyEvent>(R"({"type":"key","key":"Q"})").key, app::key_of('Q'));
    EXPECT_EQ(event_in<app::KeyEvent>(R"({"type":"key","key":"\u0001"})").key, app::Key::other);
    EXPECT_EQ(event_in<app::TextEvent>(R"({"type":"text","character":233})").character, 233U);
    EXPECT_EQ(event_in<app::PointerEvent>(R"({"type":"pointer","x":1,"y":-0.25})").y, -0.25F);
    const auto size = std::get<app::SizeMessage>(
        app::parse_message(R"({"type":"size","width":4096,"height":64,"density":1.5})"));
    EXPECT_EQ(size.pixels, (Extent{4096, 64}));
    EXPECT_EQ(size.density, 1.5F);
}

TEST(Messages, AreRefusedWithTheCause) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "JSON object"},
        {"[]", "JSON object"},
        {R"({"type":"wheel","x":1e999,"y":0})", "JSON object"},
        {"{\"type\":\"paste\",\"text\":\"\xff\"}", "JSON object"},
        {R"({"type":{"a":1}})", "nested"},
        {R"({"type":"drop"})", "unknown"},
        {R"({"type":"mark","number":4294967296})", "number must be"},
        {R"({"type":"mark","number":-1})", "number must be"},
        {R"({"type":"button","button":0.5})", "0 to 2"},
        {R"({"type":"button","button":0,"down":1})", "true or false"},
        {R"({"type":"size","width":63,"height":64,"density":1})", "64 to 4096"},
        {std::string(70'000, ' '), "too long"},
    };
    for (const auto& [text, words] : cases) EXPECT_REFUSED(app::parse_message(text), InputError, words);
}

bool is_within_limits(const app::Message& message) {
    if (const auto* size = std::get_if<app::SizeMessage>(&message)) {
        const auto [least, most] = std::minmax(size->pixels.width, size->pixels.height);
        return most == 0 || (least >= 64 && most <= 4096 && size->density > 0 && size->density <= 4);
    }
    const auto* event = std::get_if<app::InputEvent>(&message);
    if (const auto* pointer = std::get_if<app::PointerEvent>(event))
        return std::abs(pointer->x) <= 100 && std::abs(pointer->y) <= 100;
    if (const auto* button = std::get_if<app::ButtonEvent>(event))
        return static_cast<int>(button->button) <= 2;
    if (const auto* text = std::get_if<app::TextEvent>(event)) return text->character <= 0x10FFFF;
    return std::get_if<app::DropEvent>(event) == nullptr;
}

TEST(Messages, AreWithinTheLimitsOrRefusedWhateverIsDoneToThem) {
    const std::vector<std::string> seeds{
        R"({"type":"size","width":800,"height":600,"density":1.25,"fullscreen":false})",
        R"({"type":"key","key":"Enter","down":true,"repeat":false,"control":true})",
        R"({"type":"pointer","x":0.5,"y":2.5e-1,"left":null})",
        R"({"type":"wheel","x":0,"y":-1})",
        R"({"type":"button","button":1,"down":true})",
        R"({"type":"text","character":960})",
        R"({"type":"paste","text":"x > 1 \u00e9\ud83d\ude00"})",
        R"({"type":"shown","number":12})",
        R"({"type":"release"})"};
    std::mt19937 engine(5);
    unsigned accepted = 0;
    unsigned refused = 0;
    for (unsigned round = 0; round < 30'000 * fuzz_rounds(); ++round) {
        const std::string text = mutated(seeds[round % seeds.size()], engine);
        try {
            ASSERT_TRUE(is_within_limits(app::parse_message(text))) << text;
            ++accepted;
        } catch (const InputError&) {
            ++refused;
        }
    }
    EXPECT_GT(accepted, 300U);
    EXPECT_GT(refused, 300U);
}

}  // namespace
}  // namespace mote::test

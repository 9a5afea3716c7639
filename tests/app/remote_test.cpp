// Tests the parts of `--serve` that need no network. tests/browser/ tests the whole.
#include <random>

#include "remote/link_pacer.hpp"
#include "remote/tabs.hpp"
#include "support/commands.hpp"

namespace mote::test {
namespace {

/// Gives pictures to an encoder, and draws its patches as a tab does, apart from stretching them.
class Patches : public ::testing::Test {
protected:
    static constexpr std::size_t budget = 30'000;

    void add_noise(const app::Rectangle& part) {
        for (int y = part.top; y < part.bottom; ++y)
            std::generate_n(picture.rgb.begin() + offset_of(part.left, y), 3 * part.width(),
                            std::ref(random));
    }

    std::vector<app::Patch> send_frame() {
        const app::Update sent{.patches =
                                   encoder.patches_for(std::make_shared<Image>(picture), budget, now += 20)};
        std::vector<app::Patch> patches = app::Update::from_bytes(sent.to_bytes()).patches;
        for (const auto& [part, is_lossless, bytes] : patches) {
            Image image = is_lossless ? decode_png(bytes) : app::decode_jpeg(bytes);
            image.rgb.resize(3 * static_cast<std::size_t>(part.area()));
            const std::ptrdiff_t row = std::ptrdiff_t{3} * part.width();
            for (int y = 0; y < part.height(); ++y)
                std::copy_n(image.rgb.begin() + (y * row), row,
                            shown.rgb.begin() + offset_of(part.left, part.top + y));
        }
        EXPECT_LE(app::bytes_in(patches), 4 * budget);  // noise takes three bytes for a pixel without loss
        return patches;
    }

    void send_until_exact() {
        send_frame();
        for (int frames = 0; encoder.next_rest() && frames < 500; ++frames) send_frame();
    }

    [[nodiscard]] std::ptrdiff_t offset_of(int x, int y) const {
        return 3 * ((std::ptrdiff_t{y} * picture.width) + x);
    }

    Image picture{701, 403, std::vector<std::uint8_t>(std::size_t{3} * 701 * 403)};
    Image shown = picture;
    app::PatchEncoder encoder;
    std::minstd_rand random{1};
    double now = 0;
};

TEST_F(Patches, AStillPictureEndsExactAndThenCostsNothing) {
    for (const app::Rectangle part :
         {app::Rectangle::all_of(picture), {33, 100, 700, 300}, {700, 402, 701, 403}}) {
        add_noise(part);
        send_until_exact();
        EXPECT_EQ(shown.rgb, picture.rgb);
        EXPECT_TRUE(send_frame().empty());
    }
}

TEST_F(Patches, AChangeThatIsSmallIsExactAtOnce) {
    send_until_exact();
    add_noise({5, 5, 20, 20});
    add_noise({690, 5, 701, 20});
    EXPECT_EQ(send_frame().size(), 2U);
    EXPECT_EQ(shown.rgb, picture.rgb);
}

TEST_F(Patches, APanelBecomesExactWhileTheSceneMovesWithinTheBudget) {
    add_noise({0, 0, 100, 403});
    std::vector<app::Patch> last;
    for (int frame = 0; frame < 50; ++frame) {
        add_noise({200, 0, 701, 403});
        last = send_frame();
    }
    EXPECT_LE(app::bytes_in(last), budget * 3 / 2);
    EXPECT_FALSE(std::ranges::all_of(last, &app::Patch::is_lossless));
    for (int y = 0; y < picture.height; ++y)
        ASSERT_TRUE(std::equal(app::pixel_at(shown, 0, y), app::pixel_at(shown, 100, y),
                               app::pixel_at(picture, 0, y)))
            << y;
}

/// Runs a pacer over a link that has a rate, a round trip of 100 ms, and a queue without limit.
struct SimulatedLink {
    /// Returns the milliseconds that each picture has taken until its confirmation.
    std::vector<double> run(double bytes_per_ms, int milliseconds) {
        std::vector<double> delays;
        const auto send = [&](std::size_t bytes) {
            free_at = std::max(free_at, now) + (static_cast<double>(bytes) / bytes_per_ms);
            confirmations.emplace_back(free_at + 100, pacer.add_sent(bytes, now));
            return free_at + 100 - now;
        };
        for (int i = 0; i < milliseconds; ++i, now += 1) {
            for (; !confirmations.empty() && confirmations.front().first <= now; confirmations.pop_front())
                pacer.confirm(confirmations.front().second, now);
            if (pacer.time_to_wait(now) > 0) continue;
            if (pacer.wants_probe(now)) send(0);
            delays.push_back(send(pacer.byte_budget()));
        }
        return delays;
    }

    app::LinkPacer pacer;
    std::deque<std::pair<double, std::uint32_t>> confirmations;
    double now = 0;
    double free_at = 0;
};

TEST(LinkPacer, FollowsTheRateOfALinkAndBuildsNoQueue) {
    SimulatedLink link;
    for (const double bytes_per_ms : {1250.0, 300.0, 12'500.0, 1250.0}) {
        link.run(bytes_per_ms, 10'000);
        const std::vector<double> delays = link.run(bytes_per_ms, 300'000);
        EXPECT_GT(delays.size(), 20U * 300) << bytes_per_ms;
        EXPECT_LT(std::ranges::max(delays), 150) << bytes_per_ms;
        EXPECT_NEAR(static_cast<double>(link.pacer.byte_budget()), 40 * bytes_per_ms, 4 * bytes_per_ms);
    }
    EXPECT_LT(link.run(1e-6, 60'000).size(), 10U) << "a link that has stalled";
}

TEST(Tabs, WhatATabHoldsIsReleasedWhenItCloses) {
    app::Tabs tabs;
    const auto ignore = [](const std::string&) {};
    app::Tabs::Tab watcher(tabs, app::Tabs::Role::watches, Json::object(), ignore);
    watcher.receive(R"({"type":"size","width":100,"height":100,"density":1})");
    {
        app::Tabs::Tab tab(tabs, app::Tabs::Role::controls, Json::object(), ignore);
        tab.receive(R"({"type":"size","width":300,"height":200,"density":1})");
        tab.receive(R"({"type":"button","button":1,"down":true})");
        const app::TabInput input = tabs.take_input({});
        EXPECT_EQ(input.room.pixels, (Extent{300, 200}));
        EXPECT_EQ(input.events.size(), 1U);
    }
    const app::TabInput input = tabs.take_input({});
    EXPECT_EQ(input.room.pixels, Extent{}) << "a watcher does not choose the size";
    EXPECT_TRUE(std::ranges::any_of(input.events, [](const app::InputEvent& event) {
        const auto* button = std::get_if<app::ButtonEvent>(&event);
        return button != nullptr && button->button == app::ButtonEvent::Button::right && !button->is_down;
    }));
}

TEST(BenchServe, MeasuresBothLinks) {
    const Json rows = json_of({"bench", "serve", "-n", "1000", "--seconds", "1"})["serve"]["rows"];
    ASSERT_EQ(rows.size(), 5U);
    EXPECT_GT(rows[0]["frames_per_s"], 0);
    EXPECT_GE(rows[3]["median_ms"], 100) << "the proxy's delay, there and back";
}

}  // namespace
}  // namespace mote::test

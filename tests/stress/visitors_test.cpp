// Stresses the whole window, while browser tabs and a running program come and go.
#include <future>
#include <iostream>

#include <mote/sources/running_programs.hpp>

#include "bench/timed_tab.hpp"
#include "remote/web_host.hpp"
#include "stress/footprint.hpp"
#include "stress/random_user.hpp"
#include "support/in_window.hpp"
#include "ui/user_interface.hpp"
#include "watch/subject_command.hpp"

namespace mote::test {
namespace {

/// Connects as a tab, presses a few keys that open panels or pause, and leaves.
void visit(const app::WebHost& host, unsigned seed) {
    std::minstd_rand random(seed);
    app::TimedTab tab(host.port(), host.tokens().for_control,
                      {400 + static_cast<int>(random() % 500), 300 + static_cast<int>(random() % 200)});
    constexpr std::array keys{"d", "m", "n", " ", "k", "b"};
    for (int presses = 0; presses < 2; ++presses) {
        const char* key = keys.at(random() % keys.size());
        for (const bool is_down : {true, false})
            tab.time_answer_to({{"type", "key"}, {"key", key}, {"down", is_down}});
    }
}

class StressWithVisitors : public ::testing::Test {
protected:
    void draw_frame() {
        if (const std::optional<app::FrameInput> input = host.poll(); input && input->size.width > 0) {
            ui.frame(*input, 2);
            host.present();
        }
        user.forget_checksums();  // the tab's keys have taken steps of their own
    }

    [[nodiscard]] bool has_visitor() {
        if (visitor.valid() && visitor.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
            visitor.get();
        return visitor.valid();
    }

    void start_visit() { visitor = std::async(std::launch::async, visit, std::cref(host), random()); }

    /// Attaches to the program. The user detaches again by opening anything else.
    void attach() {
        ui.controls().playback.update();
        if (const auto shown = ui.controls().files(); shown && shown->series && shown->series->live_step())
            return;
        user.viewer().open(read_paths({scratch / "live"}));
        ui.controls().playback.update();
        attachments += ui.controls().files()->series->live_step() ? 1 : 0;
    }

    /// Ends the visit, goes through everything that allocates on first use, and measures.
    Footprint settle(const char* when) {
        while (has_visitor()) draw_frame();
        user.tour();
        ui.controls().playback.update();
        std::this_thread::sleep_for(
            std::chrono::milliseconds(300));  // for the server to close the tab's socket
        const Footprint footprint = Footprint::measure(machine);
        std::cout << when << ": " << footprint << '\n' << std::flush;
        return footprint;
    }

    const unsigned seed = number_from_environment("MOTE_STRESS_SEED", 1);
    std::minstd_rand random{seed};
    app::WebHost host{{.port = 0}, {640, 360}, std::nullopt};
    Machine machine = probe_machine();
    RandomUser user{machine, seed, number_from_environment("MOTE_STRESS_COUNT", 1500)};
    app::UserInterface ui{user.viewer(), host};
    Scratch scratch;
    int attachments = 0;
    std::future<void> visitor;
};

TEST_F(StressWithVisitors, RandomActionsLeaveNothingBehind) {
    std::filesystem::create_directory(scratch / "live");
    const Process program(
        subject(scratch / "live", machine.device ? "gpu-live" : "live", {"MOTE_WATCH_EVERY=0"}));
    ASSERT_TRUE(
        eventually([&] { return static_cast<bool>(watching::connect_to_program(scratch / "live")); }));

    const unsigned actions = number_from_environment("MOTE_STRESS_ACTIONS", 500);
    Footprint halfway;
    int visits = 0;
    for (unsigned action = 0; action < actions; ++action) {
        if (action == actions / 2) halfway = settle("halfway");
        if (random() % 40 == 0) {
            EXPECT_NO_THROW(attach());
        }
        if (!has_visitor() && random() % 30 == 0) {
            start_visit();
            ++visits;
        }
        EXPECT_NO_THROW(user.act());
        EXPECT_NO_THROW(has_visitor() ? draw_frame() : ui.controls().playback.update());
        ASSERT_FALSE(HasFailure()) << "action " << action << ", after " << user.recent_actions();
    }
    settle("at the end").expect_no_more_than(halfway);
    std::cout << attachments << " attachments and " << visits << " visits\n";
    EXPECT_GT(attachments, 2);
    EXPECT_GT(visits, 2);
}

}  // namespace
}  // namespace mote::test
